"""Tests the rules of 4 Armies, in the order of its rules.md."""

import random
from collections import Counter

import pytest

import arena
from arena.games.four_armies import Attack, Card, Rank, Suit
from arena.games.four_armies.cards import CARDS
from tests.games.four_armies.tables import CARD, battle, damages, events, health, suit_dice, table, texts
from tests.games.walks import walk


def test_suits_are_drafted_in_seat_order_and_none_twice():
    state = arena.new_game("four-armies", 3)
    assert (state.to_move, len(state.legal_moves)) == (0, 4)
    state.play("choose clubs")
    assert (state.to_move, texts(state)) == (1, ["choose diamonds", "choose hearts", "choose spades"])


def test_dealt_suits_are_random_and_no_decision():
    states = [arena.new_game("four-armies", 2, seed, suits="dealt") for seed in range(150)]
    assert len({tuple(state.figures["suits"]) for state in states}) == 12
    assert {state.view(0).phase for state in states} == {"attack"}


def test_values_and_health():
    assert [Card(rank, Suit.SPADES).value for rank in Rank] == [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]
    assert all(card.full_health == card.value + (card.suit is Suit.DIAMONDS) for card in CARDS)


def test_every_seat_is_equally_likely_to_lead():
    leaders = Counter(arena.new_game("four-armies", 3, seed, suits="dealt").to_move for seed in range(900))
    assert all(250 < leaders[seat] < 350 for seat in range(3))


def test_each_round_draws_three_living_cards_or_all_there_are():
    for state in walk("four-armies", 2, 2):
        view = state.view(0)
        if view.phase == "attack" and not any(army.fought for army in view.armies):
            assert [army.hand_size for army in view.armies] == [min(3, len(army.living)) for army in view.armies]


def test_a_hand_is_hidden_and_sampled_evenly_from_cards_that_have_not_fought():
    state = table("5H 6H 7H", "5S 6S 7S", health={"AS": 0})
    battle(state, "5H", "5S", (1, 6))
    rng, view = random.Random(0), state.view(0)
    seen = Counter(str(card) for _ in range(2200) for card in view.sample_state(rng).view(1).hand)
    assert set(seen) == {name for name in CARD if name[-1] == "S"} - {"AS", "5S"}
    assert all(330 < count < 470 for count in seen.values())


def test_players_attack_once_each_clockwise_and_the_next_seat_leads():
    state = table("5C 6C 7C", "5D 6D 7D", "5S 6S 7S")
    for attacking, defending, opponent in (("5C", "5D", 1), ("6D", "5S", 2), ("6S", "6C", 0)):
        battle(state, attacking, defending, (1, 1), opponent)
    assert [event.seat for event in events(state, "attack")] == [0, 1, 2]
    assert (state.view(0).round, state.view(0).leader, state.to_move) == (2, 1, 1)


def test_attacking_is_compulsory_and_names_a_card_and_an_opponent():
    state = table("5H 6H", "5S", "5D")
    assert set(state.legal_moves) == {Attack(CARD[name], seat) for name in ("5H", "6H") for seat in (1, 2)}


def test_a_player_with_no_card_neither_attacks_nor_is_attacked():
    state = table("5H 6H 7H", "5S", "5D 6D")
    battle(state, "5H", "5S", (1, 1))
    assert (state.to_move, texts(state)) == (2, ["attack 5D 0", "attack 6D 0"])


def test_nobody_attacks_when_no_opponent_has_a_card():
    state = table("9C", "5D 6D 7D")
    battle(state, "9C", "5D", (1, 1))
    assert (state.figures["battles"], state.figures["rounds"]) == (1, 2)


def test_the_defender_sees_the_attacking_card_and_both_cards_leave_the_hand():
    state = table("5H 6H 7H", "5S 6S 7S")
    state.play("attack 6H 1")
    assert state.view(1).battle.card is CARD["6H"]
    state.play("defend 7S")
    assert [list(map(str, state.view(seat).hand)) for seat in (0, 1)] == [["5H", "7H"], ["5S", "6S"]]


def test_the_loser_takes_the_winners_die():
    assert damages("9H", "8S", (3, 3)) == (0, 3)
    assert damages("8H", "9S", (2, 5)) == (5, 0)


def test_tie_goes_to_the_defender():
    assert damages("9H", "8S", (3, 4)) == (4, 0)


def test_a_jack_counts_eleven_only_in_attack():
    assert damages("JH", "10S", (2, 2)) == (0, 2)
    assert damages("10H", "JS", (3, 2)) == (0, 3)


def test_a_queen_counts_eleven_only_in_defence():
    assert damages("10H", "QS", (3, 2)) == (2, 0)
    assert damages("QH", "10S", (2, 2)) == (2, 0)


def test_attacking_clubs_add_one_to_the_roll_and_so_to_the_damage():
    assert damages("9C", "9S", (3, 3)) == (0, 4)
    assert damages("9S", "9C", (4, 3)) == (0, 4)


def test_margin_damage_is_the_difference_and_at_least_one():
    assert damages("10H", "8S", (5, 1), damage="margin") == (0, 6)
    assert damages("9H", "9S", (4, 4), damage="margin") == (1, 0)


def test_clubs_even_roll_adds_damage_only_when_they_attack_and_win():
    assert damages("9C", "9S", (3, 3), extra=2) == (0, 5)
    assert damages("8C", "10S", (1, 3), extra=2) == (3, 0)
    assert damages("8S", "10C", (1, 3), extra=2) == (3, 0)


def test_diamonds_even_roll_blocks_only_when_they_are_attacked_and_lose():
    assert damages("10H", "8D", (3, 1), block=4) == (0, 2)
    assert damages("10H", "8D", (3, 1), block=5) == (0, 3)
    assert damages("8D", "10H", (1, 3), block=4) == (3, 0)


def test_a_block_can_bring_damage_to_nothing():
    assert damages("10H", "8D", (1, 1), block=2) == (0, 0)


def wounded_hearts(*dice):
    state = table("7H 8H 9H", "QD JD KD", health={"9H": 4})
    suit_dice(state, Suit.HEARTS, *dice)
    battle(state, "7H", "QD", (1, 3))
    battle(state, "JD", "8H", (4, 1), opponent=0)
    return state


def test_hearts_pick_among_wounded_cards_that_fought_after_all_attacks():
    assert texts(wounded_hearts()) == ["heal 7H", "heal 8H"]


def test_an_even_roll_heals_by_a_second_die_and_ends_the_healing():
    state = wounded_hearts(2, 2, 2, 2)
    state.play("heal 8H")
    assert (health(state, "7H"), health(state, "8H"), state.view(0).round) == (4, 6, 2)


def test_an_odd_roll_goes_on_to_another_card_and_healing_stops_at_full_health():
    state = wounded_hearts(1, 4, 6)
    state.play("heal 8H")
    assert (health(state, "7H"), health(state, "8H")) == (7, 4)


def test_each_card_is_picked_once():
    state = wounded_hearts(1, 3, 2)
    state.play("heal 8H")
    assert (len(events(state, "heal")), state.view(0).round) == (2, 2)


def test_a_dead_card_is_not_healed():
    state = table("AH", "QD JD")
    battle(state, "AH", "QD", (1, 3))
    assert (health(state, "AH"), events(state, "heal")) == (0, [])


def dead_spades(roll):
    state = table("KS", "AD 2D", health={"2S": 0, "4S": 0, "6S": 0, "7S": 0})
    suit_dice(state, Suit.SPADES, roll)
    battle(state, "KS", "AD", (1, 1))
    return state


def test_spades_revive_one_card_up_to_the_roll_at_full_health():
    state = dead_spades(4)
    assert texts(state) == ["revive 2S", "revive 4S"]
    state.play("revive 4S")
    assert (health(state, "2S"), health(state, "4S"), state.view(0).round) == (0, 4, 2)


def test_nothing_above_six_is_revived():
    assert texts(dead_spades(6)) == ["revive 2S", "revive 4S", "revive 6S"]


def test_a_single_revival_is_played_by_the_referee_and_a_low_roll_gives_none():
    assert (health(dead_spades(3), "2S"), health(dead_spades(1), "2S")) == (2, 0)


@pytest.mark.parametrize(
    ("hands", "order"), [(("7H", "7S"), ["heal", "spades-roll"]), (("7S", "7H"), ["spades-roll", "heal"])]
)
def test_powers_act_in_the_rounds_order(hands, order):
    state = table(*(f"{name} 8{name[-1]}" for name in hands), health={"7H": 6})
    suit_dice(state, Suit.HEARTS, 2, 1)
    battle(state, hands[0], hands[1], (2, 1))
    while state.view(0).round == 1:
        state.play(state.legal_moves[0])
    assert list(dict.fromkeys(event.kind for event in events(state, "heal", "spades-roll"))) == order


def test_the_last_living_king_wins_at_once():
    state = table("JH QH", "KS QS", health={"KS": 1})
    battle(state, "JH", "KS", (6, 1))
    assert (state.ranks, state.figures) == ((1, 2), {"rounds": 1, "battles": 1, "suits": ["hearts", "spades"]})


def test_a_player_without_a_king_plays_on_and_the_first_to_fall_is_last():
    state = table("JH QH", "KS QS JS", "KD QD", health={"KS": 1, "KD": 1})
    battle(state, "JH", "KS", (6, 1))
    assert state.to_move == 1
    suit_dice(state, Suit.DIAMONDS, 1)
    battle(state, "JS", "KD", (6, 1), opponent=2)
    assert state.ranks == (1, 3, 2)


def test_after_max_rounds_living_kings_share_first_place():
    state = table("JH QH", "KS QS JS", "KD QD", health={"KS": 1}, max_rounds=1)
    battle(state, "JH", "KS", (6, 1))
    assert (state.playout(random.Random(0)), state.figures["rounds"]) == ((1, 3, 1), 1)
