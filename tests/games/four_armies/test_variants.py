"""Tests the rules of 4 Armies that apply only under non-default options."""

from collections import Counter
from random import Random

import pytest

import arena
from arena.games.four_armies import Pass, Suit
from arena.plugins.games import get_game
from tests.games.four_armies.tables import CARD, battle, damages, events, health, suit_dice, table, texts
from tests.games.walks import walk


def names(cards):
    return " ".join(map(str, cards))


def a_round_with_decks(health=None, **options):
    state = table("8C 9C 10C", "AD 2D KD", health=health, hands="deck", **options)
    battle(state, "10C", "AD", (6, 1))
    battle(state, "KD", "9C", (1, 1), opponent=0)
    return state


def test_with_decks_a_card_that_was_not_played_is_kept_and_the_hand_is_filled_up():
    state = a_round_with_decks()
    assert state.view(0).round == 2 and [army.hand_size for army in state.view(0).armies] == [3, 3]
    assert CARD["8C"] in state.view(0).hand and CARD["2D"] in state.view(1).hand


def test_with_decks_a_card_that_fought_and_lives_goes_to_the_public_used_pile():
    decks = a_round_with_decks().view(1).decks
    assert [(names(deck.used), deck.size) for deck in decks] == [("9C 10C", 8), ("KD", 8)]


def test_with_decks_a_revived_card_goes_to_the_used_pile():
    state = table("KS", "AD 2D", health={"2S": 0}, hands="deck")
    suit_dice(state, Suit.SPADES, 2)
    battle(state, "KS", "AD", (1, 1))
    assert names(state.view(1).decks[0].used) == "2S KS"


def one_card_left_in_the_deck():
    return a_round_with_decks(health=dict.fromkeys(["AC", "2C", "3C", "4C", "5C", "6C", "7C", "JC", "QC"], 0))


def test_the_used_pile_is_shuffled_only_when_a_card_must_be_drawn_from_an_empty_deck():
    state = one_card_left_in_the_deck()
    assert [event.seat for event in events(state, "reshuffle")] == [0]
    assert names(state.view(0).hand) in ("8C 9C KC", "8C 10C KC")
    assert (state.view(0).decks[0].size, state.view(0).decks[0].used) == (1, ())
    assert not events(a_round_with_decks(), "reshuffle")


def test_a_sample_keeps_in_a_hand_what_was_there_when_its_deck_ran_out():
    view, rng = one_card_left_in_the_deck().view(1), Random(0)
    assert names(view.decks[0].known_cards) == "8C KC"
    hands = Counter(names(view.sample_state(rng).view(0).hand) for _ in range(200))
    assert set(hands) == {"8C 9C KC", "8C 10C KC"} and min(hands.values()) > 70


def test_a_deck_has_no_order_that_a_sample_could_give_away():
    view, rng = table("8C 9C 10C", "AD 2D KD", hands="deck").view(0), Random(0)
    drawn = set()
    for _ in range(60):
        state = view.sample_state(rng)
        while not state.is_over and state.view(0).round == 1:
            state.play(state.legal_moves[0])
        drawn |= set(state.view(0).hand)
    assert len(drawn) >= 11


def test_a_blind_attack_is_seen_by_the_attacker_alone_until_the_defence_is_laid():
    state = table("5H 6H 7H", "5S 6S 7S", "5D 6D", defence="blind")
    state.play("attack 6H 1")
    for seat, card in enumerate([CARD["6H"], None, None]):
        view = state.view(seat)
        assert view.battle.card == view.history[-1].card == card
        assert view.armies[0].fought == ((card,) if card else ())
        laid = get_game("four-armies").board(view).seats[0][-1]
        assert (laid.label, laid.cards[0].hidden) == ("laid", card is None)
    assert "lays a card against" in str(state.view(1).history[-1])
    state.play("defend 7S")
    assert [str(event.card) for event in state.view(2).history if event.kind == "show"] == ["6H"]


def test_a_blind_attacker_is_sampled_evenly_from_the_cards_that_it_could_be():
    state = table("5H 6H 7H", "5S 6S 7S", health={"AH": 0}, defence="blind")
    state.play("attack 6H 1")
    view, rng = state.view(1), Random(0)
    seen = Counter(str(view.sample_state(rng).view(0).battle.card) for _ in range(1200))
    assert len(seen) == 12 and "AH" not in seen and all(65 < count < 135 for count in seen.values())


@pytest.mark.parametrize(
    ("attacking", "defending", "order"),
    [("7H", "7S", ["heal", "spades-roll"]), ("7S", "7H", ["spades-roll", "heal"])],
)
def test_powers_after_a_battle_act_at_once_and_the_attackers_first(attacking, defending, order):
    hands = (f"{name} 8{name[-1]} 9{name[-1]}" for name in (attacking, defending))
    state = table(*hands, health={"7H": 6}, powers="battle")
    battle(state, attacking, defending, (2, 1))
    assert [event.kind for event in events(state, "heal", "spades-roll")] == order
    assert (state.view(0).round, state.view(0).phase, state.to_move) == (1, "attack", 1)


def test_powers_after_a_battle_are_only_for_those_who_fought_and_not_for_the_end_of_the_round():
    state = table("9C 10C", "5D 6D", "KS", powers="battle")
    battle(state, "9C", "5D", (1, 1))
    assert not events(state, "spades-roll")
    battle(state, "6D", "10C", (1, 1), opponent=0)
    assert state.view(0).round == 2 and not events(state, "spades-roll")


def test_after_a_battle_hearts_tend_only_the_card_that_has_just_fought():
    state = table("7H 8H 9H", "QD JD KD", powers="battle")
    suit_dice(state, Suit.HEARTS, 1, 1, 2, 6)
    battle(state, "7H", "QD", (1, 3))
    battle(state, "JD", "8H", (4, 1), opponent=0)
    assert names(event.card for event in events(state, "heal")) == "7H 8H"


def test_a_card_that_is_revived_after_a_battle_joins_neither_the_hand_nor_a_sample_of_it():
    state = table("KS QS JS", "AD 2D 3D", health={"2S": 0}, powers="battle")
    suit_dice(state, Suit.SPADES, 2)
    battle(state, "KS", "AD", (1, 1))
    assert (health(state, "2S"), names(state.view(0).hand)) == (2, "JS QS")
    rng = Random(0)
    assert not any(CARD["2S"] in state.view(1).sample_state(rng).view(0).hand for _ in range(100))


def test_with_no_powers_diamonds_have_no_extra_health_and_block_nothing():
    assert health(table("8D", "9H 10H", "5C", powers="off"), "QD") == 10
    assert damages("10H", "8D", (3, 1), block=4, powers="off") == (0, 3)


def test_with_no_powers_clubs_add_nothing_and_a_jack_still_counts_eleven():
    assert damages("9C", "9S", (3, 3), powers="off") == (3, 0)
    assert damages("JC", "10S", (2, 2), extra=2, powers="off") == (0, 2)


def test_with_no_powers_nobody_heals_revives_or_rolls_another_die():
    *_, end = walk("four-armies", 4, 0, powers="off")
    assert events(end, "death") and not events(end, "heal", "revive", "spades-roll", "clubs-roll", "diamonds-roll")


def dead_spades(roll, revive):
    state = table("KS", "AD 2D", health={"2S": 0, "4S": 0, "6S": 0}, revive=revive)
    suit_dice(state, Suit.SPADES, roll)
    battle(state, "KS", "AD", (1, 1))
    return state


def test_an_optional_revival_can_be_declined_but_only_where_a_card_could_return():
    state = dead_spades(3, "optional")
    assert texts(state) == ["pass", "revive 2S"]
    state.play(Pass())
    assert (health(state, "2S"), state.view(0).round, len(events(state, "pass"))) == (0, 2, 1)
    assert dead_spades(1, "optional").view(0).round == 2


def test_reviving_all_brings_back_every_card_that_the_roll_covers_with_no_decision():
    state = dead_spades(5, "all")
    assert [health(state, name) for name in ("2S", "4S", "6S")] == [2, 4, 0] and state.view(0).round == 2


def test_a_switch_may_be_typed_as_true_or_false():
    assert arena.new_game("four-armies", powers=False).options["powers"] == "off"
