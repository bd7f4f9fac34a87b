"""The rules of Reinforcements, in the same order as rules.md.

`record` adds an event to the history, and does not affect play. Some small steps, such as `play_openly`, are
separate methods because knowledge.py overrides them. legal_moves.py lists the moves that the rules allow.
`i64` is an int that compiles to a machine integer.
"""

from collections.abc import Sequence
from typing import Any, Final

from mypy_extensions import i64

from arena.engine.cards import insert_sorted, remove
from arena.engine.history import NO_SEAT, History, pack
from arena.engine.luck import Luck
from arena.engine.numbers import IntList, empty_int_list, int_list
from arena.engine.packed import CAPPED_FIGURE, PackedState, survival_scores, survivors_at_cap
from arena.engine.setup import Setup
from arena.games.reinforcements import events
from arena.games.reinforcements import table as tables
from arena.games.reinforcements.cards import CARDS, COLOURS, TOTEMS, Card, Colour, Face, Totem
from arena.games.reinforcements.legal_moves import list_legal_moves
from arena.games.reinforcements.moves import Adapt, Attack, Defend, Discard, EndTurn, Found, Reorder, UseTotem
from arena.games.reinforcements.table import FULL_STACK, MAX_STACKS, OVER, TURN, Variant

HAND_SIZE: Final = 5
FOUNDATIONS: Final = 3
NO_STACK: Final = -1


class Rules(PackedState):
    """The rules, as methods that change `self.table`. `self.seat` is the player who must decide."""

    def __init__(self, setup: Setup, luck: Luck) -> None:
        super().__init__(setup, luck)
        self.table = tables.EMPTY_TABLE
        self.variant: Variant = setup.variant

    @property
    def kingdom(self) -> tables.MutableKingdom:
        return self.table.kingdoms[self.seat]

    # The deck

    def draw(self, seat: i64) -> Card | None:
        # In a shuffled pile, any position is as random as the top. Odd and even seats draw from opposite ends,
        # and flips come from the middle, so that a deal stays similar when the moves differ.
        if not self.refill_draw_pile(seat):
            return None
        pile = self.table.draw_pile
        if seat % 2:
            return CARDS[pile.pop(0)]
        return CARDS[pile.pop(pile.size - 1)]

    def flip(self, seat: i64) -> Card | None:
        if not self.refill_draw_pile(seat):
            return None
        pile = self.table.draw_pile
        return CARDS[pile.pop(pile.size // 2)]

    def refill_draw_pile(self, seat: i64) -> bool:
        """Reshuffle the discards if the draw pile is empty. Return whether there is now a card to draw."""
        if not self.table.draw_pile.size and self.table.discard_pile:
            self.reshuffle(seat)
        return self.table.draw_pile.size > 0

    def reshuffle(self, seat: i64) -> None:
        table = self.table
        table.draw_pile = int_list([card.number for card in table.discard_pile])
        table.discard_pile.clear()
        self.luck.shuffle(table.draw_pile)
        self.record(events.RESHUFFLE, seat)

    def draw_up_to(self, seat: i64, size: i64) -> None:
        hand = self.table.kingdoms[seat].hand
        while len(hand) < size and (card := self.draw(seat)) is not None:
            insert_sorted(hand, card)
            self.record_hidden(events.DRAW, seat, card)

    # Set-up

    def start(self) -> None:
        self.table, self.history = tables.new_table(self.players), History(empty_int_list(), has_secrets=True)
        self.table.draw_pile = self.variant.deck.copy()
        self.luck.shuffle(self.table.draw_pile)
        for seat in range(self.players):
            self.draw_up_to(seat, HAND_SIZE)

    def found(self, move: Found) -> None:
        card = move.card
        remove(self.kingdom.hand, card)
        self.lay_foundation(card)
        if len(self.kingdom.stacks) < FOUNDATIONS:
            return
        if self.seat + 1 < self.players:
            self.seat += 1
        else:
            self.table.phase = TURN
            self.next_turn()

    # Stacks

    def lay_foundation(self, card: Card) -> None:
        stacks = self.kingdom.stacks
        self.record_hidden(events.FOUND, self.seat, card, len(stacks))
        stacks.append(tables.new_stack(card))

    def add_to_stack(self, card: Card, stack: tables.MutableStack) -> None:
        remove(self.kingdom.hand, card)
        stack.add(card)

    def turn_face_up(self, stack_index: i64) -> None:
        kingdom = self.kingdom
        stack = kingdom.stacks[stack_index]
        stack.face_up = True
        self.table.reveals += 1
        self.table.actions.gain(stack.colour)
        self.record(events.FACE_UP, self.seat, stack=stack_index)
        for position, card in enumerate(stack.cards):
            self.turn_up(kingdom, stack, position)
            self.record(events.SHOW, self.seat, card, stack=stack_index, amount=position)
        if len(kingdom.stacks) < MAX_STACKS and (foundation := self.draw(self.seat)) is not None:
            self.lay_foundation(foundation)
        if self.variant.has_totems:
            self.check_for_totem(stack.colour)

    def turn_up(self, kingdom: tables.MutableKingdom, stack: tables.MutableStack, position: i64) -> None:
        """Reveal a card to everyone. This does not affect play, so only knowledge.py implements it."""

    # A turn

    def next_turn(self) -> None:
        table = self.table
        if table.turn == self.variant.max_turns:
            table.phase = OVER
            return
        table.turn += 1
        self.seat = (self.seat + 1) % self.players
        while not self.kingdom.stacks:
            self.seat = (self.seat + 1) % self.players
        kingdom = self.kingdom
        kingdom.shielded = False
        self.record(events.TURN, self.seat, amount=table.turn)
        red, blue = kingdom.count_face_up(Colour.RED), kingdom.count_face_up(Colour.BLUE)
        green = kingdom.count_face_up(Colour.GREEN)
        self.draw_up_to(self.seat, HAND_SIZE + green)
        table.actions = tables.MutableActions(main=True, barrage=red, fortify=blue, adapt=green)

    def end_turn(self) -> None:
        self.record(events.END, self.seat)
        self.next_turn()

    def spend_main_action(self) -> None:
        self.table.actions.main = False

    def play_openly(self, card: Card) -> None:
        remove(self.kingdom.hand, card)

    def take_openly(self, card: Card) -> None:
        insert_sorted(self.kingdom.hand, card)

    def defend(self, move: Defend) -> None:
        card, stack_index, actions = move.card, move.stack, self.table.actions
        if card.colour is Colour.BLUE and actions.fortify:
            actions.fortify -= 1
        else:
            self.spend_main_action()
        stack = self.kingdom.stacks[stack_index]
        self.add_to_stack(card, stack)
        if stack.face_up:
            self.record(events.DEFEND, self.seat, card, stack=stack_index)
            return
        self.record_hidden(events.DEFEND, self.seat, card, stack_index)
        if len(stack.cards) == FULL_STACK:
            self.turn_face_up(stack_index)

    def discard(self, move: Discard) -> None:
        card = move.card
        self.spend_main_action()
        self.table.actions.discarding = True
        self.play_openly(card)
        self.table.discard_pile.append(card)
        self.record(events.DISCARD, self.seat, card)

    def adapt(self, move: Adapt) -> None:
        self.table.actions.adapt -= 1
        cards = self.kingdom.stacks[move.stack].cards
        taken, cards[move.position] = cards[move.position], move.card
        self.play_openly(move.card)
        self.take_openly(taken)
        self.record(events.ADAPT, self.seat, move.card, stack=move.stack, amount=move.position)
        self.record(events.TAKE, self.seat, taken)

    def reorder(self, move: Reorder) -> None:
        """Use an Adapt action to swap two cards within one stack."""
        self.table.actions.adapt -= 1
        cards = self.kingdom.stacks[move.stack].cards
        cards[move.first], cards[move.second] = cards[move.second], cards[move.first]
        self.record(events.REORDER, self.seat, cards[move.second], stack=move.stack, amount=move.second)

    # An attack

    def attack(self, move: Attack) -> None:
        table, actions = self.table, self.table.actions
        card, opponent = move.card, move.opponent
        if card.colour is Colour.RED and actions.barrage:
            actions.barrage -= 1
        else:
            self.spend_main_action()
        self.play_openly(card)
        table.attacks += 1
        power = table.power(card) * (2 if actions.doubled else 1)
        actions.doubled = False

        if card.face is Face.MAGE:
            self.attack_with_mage(card, power, opponent)
        elif card.face is Face.ASSASSIN:
            self.attack_with_assassin(move, power)
        else:
            stack_index = required(move.stack)
            self.record(events.ATTACK, self.seat, card, opponent, stack_index, amount=power)
            while power > 0 and table.kingdoms[opponent].stacks[stack_index].cards:
                power = self.fight_lead_card(card, power, opponent, stack_index)
        self.remove_empty_stacks(opponent)
        table.discard_pile.append(card)

    def fight_lead_card(self, attacking: Card, power: i64, opponent: i64, stack_index: i64) -> i64:
        """Fight the stack's lead card, and return the attacking power that is left over."""
        kingdom = self.table.kingdoms[opponent]
        stack = kingdom.stacks[stack_index]
        lead: i64 = len(stack.cards) - 1
        card = stack.cards[lead]
        self.turn_up(kingdom, stack, lead)
        defence = self.table.power(card)
        self.record(events.MEET, opponent, card, self.seat, stack_index, amount=defence)
        if card.face is Face.ASSASSIN:
            self.record(events.HOLD, opponent, card, self.seat, stack_index)
            self.destroy(opponent, stack_index, lead)
            return 0
        if power > defence or (power == defence and self.wins_tie(attacking, opponent)):
            self.destroy(opponent, stack_index, lead)
            return power - defence
        self.record(events.HOLD, opponent, card, self.seat, stack_index)
        return 0

    def wins_tie(self, attacking: Card, opponent: i64) -> bool:
        self.table.ties += 1
        self.record(events.TIE, self.seat, opponent=opponent)
        if attacking.colour is Colour.RED and self.kingdom.count_face_up(Colour.RED):
            return True
        flipped: list[Card] = []
        while True:
            attack = self.call_reinforcement(self.seat, flipped)
            defence = self.call_reinforcement(opponent, flipped)
            cards_ran_out = attack == 0 or defence == 0
            if cards_ran_out or attack != defence:
                self.table.discard_pile.extend(flipped)
                return attack > defence and not cards_ran_out

    def call_reinforcement(self, seat: i64, flipped: list[Card]) -> i64:
        """Flip a card to break a tie. Return its power, or 0 if there is no card to flip."""
        card = self.flip(seat)
        if card is None:
            return 0
        flipped.append(card)
        power = self.table.power(card)
        self.record(events.FLIP, seat, card, amount=power)
        return power

    def destroy(self, owner: i64, stack_index: i64, position: i64) -> None:
        kingdom = self.table.kingdoms[owner]
        stack = kingdom.stacks[stack_index]
        self.turn_up(kingdom, stack, position)
        card = stack.remove(position)
        self.table.discard_pile.append(card)
        self.record(events.DESTROY, owner, card, self.seat, stack_index, amount=position)

    def remove_empty_stacks(self, owner: i64) -> None:
        """Remove the seat's empty stacks. A seat with no stacks left is out of the game."""
        stacks = self.table.kingdoms[owner].stacks
        for stack_index in range(len(stacks) - 1, -1, -1):
            if not stacks[stack_index].cards:
                stacks.pop(stack_index)
        if not stacks:
            self.fall(owner)

    # Special cards. Peasants are in `GameTable.power`, and an Assassin as a lead card is in `fight_lead_card`.

    def attack_with_assassin(self, move: Attack, power: i64) -> None:
        stack_index, position = required(move.stack), required(move.position)
        self.record(events.ATTACK, self.seat, move.card, move.opponent, stack_index, amount=power)
        self.destroy(move.opponent, stack_index, position)

    def attack_with_mage(self, mage: Card, power: i64, opponent: i64) -> None:
        self.record(events.MAGE_ATTACK, self.seat, mage, opponent, amount=power)
        for stack_index in range(len(self.table.kingdoms[opponent].stacks)):
            self.fight_lead_card(mage, power, opponent, stack_index)

    # Totems

    def check_for_totem(self, colour: Colour) -> None:
        """Summon at most one Totem. The Totem of this colour takes priority over the Union Totem."""
        kingdom = self.kingdom
        if kingdom.count_face_up(colour) >= 2:
            self.summon(Totem(colour))
        elif all(kingdom.count_face_up(each) > 0 for each in COLOURS):
            self.summon(Totem.UNION)

    def summon(self, totem: Totem) -> None:
        holder = self.table.holder(totem)
        if holder != self.seat:
            self.table.set_holder(totem, self.seat)
            self.table.summons += 1
            self.record(events.SUMMON, self.seat, opponent=holder, amount=TOTEMS.index(totem))

    def use_totem(self, move: UseTotem) -> None:
        table = self.table
        table.set_holder(move.totem, NO_SEAT)
        if move.totem is Totem.RED:
            self.record(events.RED_TOTEM, self.seat)
            table.actions.doubled = True
        elif move.totem is Totem.BLUE:
            self.record(events.BLUE_TOTEM, self.seat)
            self.kingdom.shielded = True
        elif move.totem is Totem.GREEN:
            assert move.card is not None
            self.record(events.GREEN_TOTEM, self.seat, move.card)
            remove(table.discard_pile, move.card)
            self.take_openly(move.card)
        else:
            opponent, stack_index = required(move.opponent), required(move.stack)
            self.record(events.UNION_TOTEM, self.seat, opponent=opponent, stack=stack_index)
            stack = table.kingdoms[opponent].stacks[stack_index]
            while stack.cards:
                self.destroy(opponent, stack_index, len(stack.cards) - 1)
            self.remove_empty_stacks(opponent)

    # The end

    def fall(self, seat: i64) -> None:
        table, hand = self.table, self.table.kingdoms[seat].hand
        self.record(events.OUT, seat)
        for card in hand:
            table.discard_pile.append(card)
            self.record(events.DISCARD, seat, card)
        hand.clear()
        for totem in table.totems_of(seat):
            table.set_holder(totem, NO_SEAT)
        table.fallen.append(seat)
        if len(table.fallen) == self.players - 1:
            table.phase = OVER

    def scores(self) -> Sequence[float]:
        strengths = [self.strength(seat) if self.variant.ranks_survivors else 0 for seat in range(self.players)]
        return survival_scores(self.table.fallen, strengths)

    def strength(self, seat: int) -> int:
        """Return the number of cards in the seat's stacks. The number of stacks breaks a tie."""
        stacks = self.table.kingdoms[seat].stacks
        return 100 * sum([len(stack.cards) for stack in stacks]) + len(stacks)

    def capped_seats(self) -> list[int]:
        return survivors_at_cap(self.table.fallen, self.players) if self.is_over else []

    @property
    def figures(self) -> dict[str, Any]:
        table = self.table
        counts = {"turns": table.turn, "attacks": table.attacks, "ties": table.ties, "reveals": table.reveals}
        counts["totems"] = table.summons
        if self.variant.ranks_survivors:  # Otherwise a shared first place shows that the game was capped.
            counts[CAPPED_FIGURE] = 1 if self.capped_seats() else 0
        return counts

    # Listing and dispatching moves

    def list_codes(self, legal: IntList) -> None:
        list_legal_moves(self.table, self.seat, self.variant.is_truce(self.table.turn), legal)

    def apply(self, move: Any) -> None:
        self.table.actions.discarding = False  # Any move ends the discarding, unless it is another Discard.
        kind = type(move)
        if kind is _END_TURN:
            self.end_turn()
        elif kind is _ATTACK:
            self.attack(move)
        elif kind is _DISCARD:
            self.discard(move)
        elif kind is _DEFEND:
            self.defend(move)
        elif kind is _FOUND:
            self.found(move)
        elif kind is Adapt:
            self.adapt(move)
        elif kind is Reorder:
            self.reorder(move)
        else:
            self.use_totem(move)

    def record(
        self,
        kind: i64,
        seat: i64,
        card: Card | None = None,
        opponent: i64 = NO_SEAT,
        stack: i64 = NO_STACK,
        amount: i64 = 0,
    ) -> None:
        self.history.add(pack(kind, seat, card, opponent, stack + 1, amount))

    def record_hidden(self, kind: i64, seat: i64, card: Card, stack: i64 = NO_STACK) -> None:
        """Record an event whose card only `seat` can see."""
        self.history.add_secret(pack(kind, seat, card, NO_SEAT, stack + 1, 0))


def required(target: int | None) -> int:
    """Return an optional field of a move, in a case where the field is always set."""
    assert target is not None
    return target


# The most common move classes, as Final names so that compiled code does not have to look them up.
_END_TURN: Final = EndTurn
_ATTACK: Final = Attack
_DISCARD: Final = Discard
_DEFEND: Final = Defend
_FOUND: Final = Found
