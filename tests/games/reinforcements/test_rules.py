"""Tests the rules of Reinforcements, in the order of its rules.md."""

from collections import Counter

import arena
from arena.games.reinforcements.cards import CARDS
from tests.games.reinforcements.tables import names, play, stacks, table, texts


def after_attack(card, defence, own="b1", **given):
    """Play one attack on seat 1's first stack, and return what is left of that stack."""
    state = table(card, own, f"{defence} / g7", **given)
    state.play(texts(state, "attack")[0])
    return stacks(state, 1).removesuffix("g7").strip(" /")


def events(state, kind):
    return [event for event in state.view(0).history if event.kind == kind]


def totems(state, seat=0):
    return state.view(0).kingdoms[seat].totems


def test_the_deck_has_78_cards():
    deck = arena.new_game("reinforcements").variant.deck
    red = Counter((card.face, card.base_power) for card in deck.look_up(CARDS)[:26])
    assert (deck.size, list(red.values())) == (78, [4, 4, 4, 3, 3, 2, 2, 1, 1, 2])
    assert [power for _, power in red] == [1, 2, 3, 4, 5, 6, 7, 1, 4, 2]


def test_each_seat_in_order_lays_three_of_five_cards_face_down_and_seat_0_starts():
    state, movers = arena.new_game("reinforcements", 3, 1), []
    assert [len(state.view(seat).hand) for seat in range(3)] == [5, 5, 5]
    while state.view(0).phase == "set-up":
        movers.append(state.to_move)
        state.play(state.legal_moves[0])
    assert (movers, state.to_move, stacks(state, 1, seen_by=0)) == ([0, 0, 0, 1, 1, 1, 2, 2, 2], 0, "? / ? / ?")


def test_an_empty_draw_pile_is_refilled_from_the_discards_and_then_nothing_is_drawn():
    state = play(table("r1", "r2", "b2", pile="g1", discards="g2 g3"), "end")
    assert (names(state.view(1).hand), state.view(1).discard_pile) == ("g1 g2 g3", ())


def test_opponents_see_a_face_down_stacks_height_and_not_its_colour_or_draws():
    state = play(table("r1 r2", "r5", "b2"), "defend red-1 0")
    assert (stacks(state, 0), stacks(state, 0, seen_by=1)) == ("r5 r1", "? ?")
    assert state.view(1).kingdoms[0].stacks[0].colour is None
    assert [event.card for event in state.view(1).history if event.seat == 0 and event.kind != "end"] == [None] * 6


def test_a_card_that_an_attack_turned_up_stays_known_and_shows_the_colour():
    state = play(table("r1", "r2", "b2 b6"), "attack red-1 1:0")
    assert (stacks(state, 1, seen_by=0), state.view(0).kingdoms[1].stacks[0].colour) == ("? b6", "blue")


def test_a_defence_needs_the_stacks_colour_and_room():
    assert texts(table("r1 g1", "r2 / b2 / ^r3 r3 r3", "b1"), "defend") == ["defend red-1 0"]


def test_blue_stacks_hold_four_with_a_face_up_blue_stack():
    state = play(table("b1 b2", "^b3 b3 b3", "r1"), "defend blue-1 0")
    assert (stacks(state, 0), texts(state, "defend")) == ("^b3 b3 b3 b1", [])


def test_the_third_card_turns_a_stack_up_and_starts_a_new_one():
    state = play(table("r1", "r2 r3", "b1", pile="g4 g4"), "defend red-1 0")
    assert (stacks(state, 0), stacks(state, 0, seen_by=1)) == ("^r2 r3 r1 / g4", "^r2 r3 r1 / ?")
    assert state.figures["reveals"] == 1


def test_there_is_no_sixth_stack():
    assert stacks(play(table("r1", "r2 r3 / b1 / b1 / b1 / b1", "g1"), "defend red-1 0"), 0).count("/") == 4


def test_a_face_up_stack_stays_up_and_refilling_it_gives_nothing():
    assert after_attack("r2", "^b5 b5 b1") == "^b5 b5"
    state = play(table("r1", "^r2 r3 / ^r4", "b1"), "defend red-1 0")
    assert (stacks(state, 0), totems(state), state.figures["reveals"]) == ("^r2 r3 r1 / ^r4", (), 0)


def test_a_turn_draws_up_to_five_and_one_more_for_each_face_up_green_stack():
    assert len(play(table("r1", "r2", "^g1 / ^g2 / g3", hands=["b1"]), "end").view(1).hand) == 7


def test_a_larger_hand_is_kept():
    assert len(play(table("r1", "r2", "g3", hands=["b1 b1 b2 b2 b3 b3"]), "end").view(1).hand) == 6


def test_there_is_one_main_action_and_ending_is_always_legal():
    state = table("r1 r2", "r3", "b7")
    assert "end" in texts(state)
    assert play(state, "attack red-1 1:0").to_move == 1


def test_discards_after_the_first_are_free_until_another_kind_of_move():
    state = play(table("r1 r2 g1 g2", "^r3 / ^r4", "b7"), "discard green-1", "discard green-2")
    assert texts(state, "discard") == ["discard red-1", "discard red-2"]
    assert texts(play(state, "attack red-1 1:0")) == ["attack red-2 1:0", "end"]


def test_a_red_attack_spends_a_barrage_before_the_main_action():
    state = play(table("r1 r2 g1", "^r3", "b7"), "attack red-1 1:0")
    assert (state.view(0).actions.main, state.view(0).actions.barrage) == (True, 0)


def test_a_barrage_needs_a_red_card():
    assert texts(play(table("r1 g1 g2", "^r3", "b7"), "attack green-1 1:0")) == ["attack red-1 1:0", "end"]


def test_a_blue_defence_spends_a_fortify_before_the_main_action():
    state = play(table("b1 b2", "^b3", "r7"), "defend blue-1 0")
    assert (state.view(0).actions.main, state.view(0).actions.fortify) == (True, 0)


def test_which_action_a_hidden_defence_spent_does_not_show_its_colour():
    blue = play(table("b1 b2 g5", "^b3 / b4", "r7"), "defend blue-1 1")
    red = play(table("r1 b2 g5", "^b3 / r4", "r7"), "defend red-1 1")
    assert blue.view(1) == red.view(1)


def test_a_kingdom_action_is_usable_in_the_turn_its_stack_is_turned_up():
    assert texts(play(table("r1 r6", "r2 r3", "b1"), "defend red-1 0")) == ["attack red-6 1:0", "end"]


def test_adapt_swaps_a_green_card_of_the_hand_with_a_different_one():
    state = table("g1 r1", "^g1 g5 / g6", "b1")
    assert texts(state, "adapt") == ["adapt green-1 0:1"]
    state.play("adapt green-1 0:1")
    assert (stacks(state, 0), names(state.view(0).hand), texts(state, "adapt")) == ("^g1 g1 / g6", "r1 g5", [])


def test_adapt_swaps_two_different_cards_within_a_stack():
    state = table("r1", "^g5 g1 g1", "b1")
    assert texts(state, "reorder") == ["reorder 0:0:1", "reorder 0:0:2"]
    assert stacks(play(state, "reorder 0:0:2"), 0) == "^g1 g1 g5"


def test_equal_cards_give_one_move():
    assert texts(table("r1 r1", "b1", "b2")) == ["attack red-1 1:0", "discard red-1", "end"]


def test_higher_power_destroys_and_the_rest_carries_on():
    assert after_attack("r6", "b5 b2") == "b5"
    assert after_attack("r6", "b3 b2") == ""


def test_a_weaker_attack_does_nothing():
    assert after_attack("r2", "b1 b3") == "b1 b3"


def test_an_emptied_stack_is_gone_and_leftover_power_is_lost():
    assert stacks(play(table("r7", "r1", "b1 / b2"), "attack red-7 1:0"), 1) == "b2"


def test_a_tie_is_settled_by_flips_with_the_attacker_first_and_nothing_carries_on():
    # Flips come from the middle of the pile: of two cards, the second comes first.
    assert after_attack("r3", "b1 b3", pile="g1 g6") == "b1"
    assert after_attack("r3", "b1 b3", pile="g6 g1") == "b1 b3"


def test_equal_flips_are_repeated_and_all_are_discarded_before_the_attacking_card():
    state = play(table("r3", "b5", "b3 / g7", pile="g1 g2 b2 g6", hands=["b1 b1 b1 b4 b4"]), "attack red-3 1:0")
    assert (names(state.view(0).discard_pile), state.figures["ties"]) == ("b2 g2 g6 g1 b3 r3", 1)
    assert "REINFORCEMENTS!!!" in str(events(state, "tie")[0])


def test_the_defender_holds_when_the_cards_run_out():
    assert after_attack("r3", "b3", pile="g6") == "b3"


def test_red_cards_win_ties_with_a_face_up_red_stack_even_with_carried_power():
    assert after_attack("r5", "b1 b3 b2", own="^r1", pile="") == "b1"
    assert after_attack("g3", "b3", own="^r1", pile="") == "b3"


def test_an_assassin_destroys_any_position_with_no_battle():
    state = table("rA", "r1", "b7 b6")
    assert texts(state, "attack") == ["attack red-assassin 1:0:0", "attack red-assassin 1:0:1"]
    assert stacks(play(state, "attack red-assassin 1:0:0"), 1, seen_by=0) == "?"
    assert (stacks(state, 1), events(state, "meet")) == ("b6", [])


def test_a_leading_assassin_stops_any_attack_and_is_discarded():
    assert after_attack("r7", "b1 bA b1") == "b1"
    assert after_attack("r1", "b1 bA") == "b1"


def test_a_mage_fights_each_lead_card_at_full_power_and_nothing_carries_on():
    state = play(table("rM", "r1", "b1 b1 / g5 / gA / g2 g3"), "attack red-mage 1")
    assert (stacks(state, 1), state.figures["attacks"]) == ("b1 / g5 / g2", 1)
    assert names(event.card for event in events(state, "meet")) == "b1 g5 gA g3"


def test_peasants_grow_with_the_peasants_discarded():
    assert after_attack("rP", "b3", discards="gP gP") == ""
    assert after_attack("r3", "bP", discards="gP gP") == "bP"


def test_attacking_peasants_are_counted_once_and_defending_ones_when_reached():
    state = play(table("r7", "r1", "bP bP / g1"), "attack red-7 1:0")
    assert [event.amount for event in events(state, "meet")] == [2, 3]
    state = play(table("rP", "r1", "bP b1 / g1", discards="gP gP", pile=""), "attack red-peasants 1:0")
    assert events(state, "attack")[0].amount == 4


def test_two_face_up_stacks_of_a_colour_summon_its_totem_before_the_union():
    state = play(table("r1 r1", "r2 r3 / ^r4 / ^b1 / ^g1", "b2"), "defend red-1 0")
    assert (totems(state), state.figures["totems"]) == (("red",), 1)


def test_one_face_up_stack_of_each_colour_summons_the_union_totem():
    assert totems(play(table("r1", "r2 r3 / ^b1 / ^g1", "b2"), "defend red-1 0")) == ("union",)


def test_an_unused_totem_is_stolen():
    state = play(table("r1", "r2 r3 / ^r4", "b2", totems={"red": 1}), "defend red-1 0")
    assert (totems(state, 0), totems(state, 1)) == (("red",), ())


def test_the_red_totem_doubles_the_next_attack_only_costs_no_action_and_is_spent():
    state = play(table("r3 r2", "^r1", "b5 / b3", totems={"red": 0}), "totem red", "attack red-3 1:0")
    assert (stacks(play(state, "attack red-2 1:0"), 1), totems(state)) == ("b3", ())


def test_the_blue_totem_shields_until_the_next_turn():
    state = play(table("r1", "r2", "b2", totems={"blue": 0, "union": 1}), "totem blue", "end")
    assert (state.to_move, texts(state, "attack"), texts(state, "totem")) == (1, [], [])
    assert texts(play(state, "end", "end"), "totem") == ["totem union 0:0"]


def test_the_green_totem_takes_any_discarded_card():
    state = table("r1", "r2", "b2", discards="g7 g7 b1", totems={"green": 0})
    assert texts(state, "totem") == ["totem green blue-1", "totem green green-7"]
    assert names(play(state, "totem green green-7").view(0).hand) == "r1 g7"


def test_the_union_totem_destroys_a_whole_stack():
    assert stacks(play(table("r1", "r2", "^b7 b7 bA / g1", totems={"union": 0}), "totem union 1:0"), 1) == "g1"


def test_a_player_with_no_stack_is_out_and_the_first_out_is_last():
    state = play(table("r7 r6", "^r2", "b1", "g1", hands=["b5"], totems={"blue": 1}), "attack red-7 1:0")
    view = state.view(0)
    assert (view.kingdoms[1].is_out, totems(state, 1), names(view.discard_pile)) == (True, (), "b1 b5 r7")
    assert play(state.copy(), "end").to_move == 2
    assert play(state, "attack red-6 2:0").ranks == (1, 3, 2)


def test_after_max_turns_all_who_stand_share_first_place():
    state = play(table("r7", "r2", "b1", "g1", options={"max_turns": 2}), "attack red-7 1:0", "end")
    assert (state.ranks, state.figures["turns"]) == ((1, 3, 1), 2)
