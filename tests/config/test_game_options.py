"""Leagues under other options: storing them, stating their rules, and studying what they do."""

import re

import pytest

from arena.config import game_options
from arena.plugins.games import get_game
from tests.organiser import ROOT

PUSHY = str(ROOT / "bots/any-language/pushy.pl")
DECK = {"7": 8, "mage": 0}
OTHER = {"hands": "deck", "defence": "blind", "powers": "battle", "revive": "optional", "max_rounds": 9}


def words(ran):
    return " ".join(ran.stdout.split())


def test_a_league_with_a_changed_deck_is_stored_resumed_and_replayed_and_never_mixed_with_another(organiser):
    def keys(deck, deals):
        return {"games": "reinforcements", "deals": deals, "options": {"reinforcements": {"deck": deck}}}

    first = organiser.play(**keys(DECK, 1))
    games = organiser.play(**keys(DECK | {"1": 4}, 3))
    assert games[:2] == first and games == organiser.play("at-once", **keys(DECK, 3))
    events = organiser.arena("export", "league", "--events").stdout
    assert "mage" not in events and events.count("-7") > events.count("-6")
    assert "Result: 1." in organiser.arena("replay", "league", 6).stdout
    for other in ({"7": 8}, {}):
        refusal = organiser.arena("run", organiser.league(**keys(other, 4)), status=2).stderr
        assert "options.reinforcements.deck.mage was 0 and is now 1" in refusal
    assert organiser.export() == games
    assert "copies 4 4 4 3 3 2 8 1 0 2" in words(organiser.arena("rules", "reinforcements", "league"))
    assert "these 31 cards" in words(organiser.arena("rules", "league"))


def test_bots_of_every_kind_play_under_other_options_and_a_replay_shows_what_is_new(organiser):
    options = {"four-armies": OTHER, "reinforcements": {"deck": DECK, "opening": "truce", "max_turns": 9}}
    games = organiser.play(bots=["tactician", PUSHY], deals=1, options=options)
    assert len(games) == 4 and not any(game["faults"] for game in games)
    whole, from_a_seat = (words(organiser.arena("replay", "league", 1, *more)) for more in ([], ["--seat", 0]))
    assert "deck 10 cards" in whole and "shuffles the used pile" in whole and "a hidden card" not in whole
    assert "lays a hidden card" in from_a_seat and "turns up the" in from_a_seat


@pytest.mark.parametrize(
    ("game", "option", "usually", "then"),
    [
        ("four-armies", "hands=deck", "You get a new hand each round", "used pile is shuffled"),
        ("four-armies", "defence=blind", "sees the attacking card first", "nobody but the attacker"),
        ("four-armies", "powers=battle", "after the round's last attack", "after each battle"),
        ("four-armies", "powers=off", "Diamonds have 1 more", "No suit has any power"),
        ("four-armies", "revive=optional", "one must if it can", "the move pass"),
        ("four-armies", "revive=all", "One card returns", "Every such card returns"),
        ("reinforcements", "totems=off", "double power", "No Totem is ever summoned"),
        ("reinforcements", "opening=truce", "opening free", "no card may attack"),
        ("reinforcements", "deck.7=3,deck.mage=5,Deck.Mage=0", "2 2 1 1 2", "2 3 1 0 2"),
        ("reinforcements", "deck={7=3, mage=0}", "2 2 1 1 2", "2 3 1 0 2"),
    ],
)
def test_the_rules_are_stated_as_an_option_has_them(game, option, usually, then):
    rules = get_game(game)
    pages = rules.rules_page(), rules.rules_under(rules.resolve_options(game_options.parse([option])))
    usual, changed = (" ".join(re.sub("[|`*]", "", page).split()) for page in pages)
    assert (usually in usual, then in usual, usually in changed, then in changed) == (True, False, False, True)


def test_the_rules_of_reinforcements_name_each_source_and_what_is_not_played(organiser):
    text = words(organiser.arena("rules", "reinforcements", "--option", "max_turns=50"))
    for sentence in ("turned up (video)", "There are four (review)", "when it shrinks (FAQ)", "After 50 turns"):
        assert sentence in text
    assert all(words in text for words in ("Meeple University", "Blue Mercenaries", "Totems is our own"))


def test_a_study_plays_each_choice_on_the_same_deals_and_stores_nothing(organiser):
    study = ["balance", "--game", "four-armies", "--option", "suits=dealt", "--bot", "random", "--seed", 1]
    rows = organiser.json(*study, "--vary", "powers=battle,off", "--vary", "max_rounds=2", "--deals", 40)
    rounds = {row["league"]: row["value"] for row in rows if row["measure"] == "rounds a game"}
    assert list(rounds) == ["suits=dealt", "powers=battle", "powers=off", "max_rounds=2"]
    assert rounds["max_rounds=2"] == 2 < rounds["powers=off"] < rounds["suits=dealt"]
    assert len({row["size"] for row in rows if row["measure"] == "hearts wins"}) == 1
    lines = organiser.arena(
        *study, "--vary", "hands", "--vary", "defence", "--combine", "--deals", 9
    ).stdout.splitlines()
    assert sum("%" in line and "=" in line for line in lines) == 4 and max(map(len, lines)) <= 80
    assert not (organiser.folder / "results").exists()


def test_a_study_tells_of_forfeits(organiser):
    study = ["balance", "--game", "reinforcements", "--deals", 10, "--seed", 1, "--option", "max_turns=4", "--bot"]
    moody = organiser.bot("moody", "assert self.rng.random() > 0.02, 'bad mood'")
    assert "bad mood" in organiser.arena(*study, moody, "--bot", "greedy").stderr
    assert "Give another --bot" in organiser.arena(*study, organiser.bot("broken", "1 / 0"), status=1).stderr
