"""What both games tell someone who watches."""

import re

import pytest

from arena.games.four_armies import Suit
from arena.plugins.games import get_game
from tests.games import walks
from tests.games.four_armies import tables as armies
from tests.games.reinforcements import tables as kingdoms


def narrated(state, start):
    view = state.view(0)
    sentences, scene = get_game(view.game).narrate(view.events_since(start), view.options)
    return [sentence.text for sentence in sentences], scene


def battle(attacking, defending, dice, **options):
    state = armies.table(*(f"{card} A{card[-1]} 2{card[-1]}" for card in (attacking, defending)), **options)
    armies.suit_dice(state, Suit.CLUBS, 1)
    start = len(state.view(0).history) + 1
    armies.battle(state, attacking, defending, dice)
    return narrated(state, start)


def test_the_bonus_of_clubs_is_not_part_of_the_die():
    sentences, scene = battle("10C", "3H", (6, 1))
    assert "The 10 of Clubs rolls 6, +1 for Clubs: 10 + 6 + 1 = 17." in sentences
    assert [side.die for side in scene.sides] == [6, 1] and scene.sides[1].cards[0][1:] == ("−7", True)
    assert "The 10 of Clubs rolls 6: 10 + 6 = 16." in battle("10C", "3H", (6, 1), powers="off")[0]
    assert "The 10 of Clubs rolls 6: 10 + 6 = 16." in battle("3H", "10C", (1, 6))[0]


def test_a_tie_says_that_the_defender_wins_it():
    _, scene = battle("JH", "10S", (2, 3))
    assert scene.outcome == "It is a tie, and the defender wins it. The Jack of Hearts takes 3 damage."


@pytest.mark.parametrize(
    ("card", "target", "stacks", "more", "expected"),
    [
        (
            "r6",
            "red-6 1:0",
            "g5 g2",
            {},
            ["Power 6 destroys the green 2.", "Power 4 is too low against the green 5."],
        ),
        ("rM", "red-mage 1", "g2 / b3 / b7", {}, ["Power 4 destroys the green 2.", "Power 4 destroys the blue 3."]),
        ("rA", "red-assassin 1:0:0", "b7 b6", {}, ["It destroys the blue 7, with no battle."]),
        ("r7", "red-7 1:0", "b1 bA", {}, ["@1's Assassin stops any attack, and is then discarded."]),
        (
            *("r3", "red-3 1:0", "b1 b3", {"pile": "g6 g1"}),
            [
                'Power 3 ties with the blue 3. Both shout "REINFORCEMENTS!!!"',
                "@0 flips the green 1 and @1 flips the green 6.",
                "@1 wins the tie, and keeps the blue 3.",
            ],
        ),
    ],
)
def test_an_attack_is_told_card_by_card(card, target, stacks, more, expected):
    state = kingdoms.table(card, "r1", stacks, **more)
    start = len(state.view(0).history)
    sentences, _ = narrated(kingdoms.play(state, f"attack {target}"), start)
    assert sentences[0].startswith("@0 attacks ") and sentences[1 : 1 + len(expected)] == expected


@pytest.mark.parametrize(("game", "options", "players"), [*walks.VARIANTS, ("reinforcements", {}, 4)])
def test_every_seat_gets_the_same_story_in_words_without_the_others_secrets(game, options, players):
    *_, state = walks.walk(game, players, 1, **options)
    rules = get_game(game)
    stories = [rules.narrate(view.history, view.options).sentences for view in walks.views(state)]
    for versions in zip(*stories, strict=True):
        texts = [sentence.text for sentence in versions]
        assert not re.search(r"None|Seat \d|\b(red|blue|green)-|\b[\dAJQK]+[HSDC]\b", " ".join(texts))
        if len(set(texts)) > 1:
            del texts[int(texts[0][1])]  # The owner of the secret.
            assert len(set(texts)) == 1 and re.search(r"hidden card|draws \d+ card", texts[0])
    assert ("reached its limit" in rules.describe_ending(state)) == (state.ranks.count(1) > 1)
