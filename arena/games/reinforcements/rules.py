"""The rules of Reinforcements, in the order of rules.md."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Final

from mypy_extensions import i64

from arena.engine.events import NO_CARD, NO_SEAT, SECRET, pack
from arena.engine.luck import new_luck
from arena.engine.numbers import Numbers, no_numbers, numbers
from arena.engine.packing import Reader, Writer
from arena.engine.state import State, insert_sorted
from arena.games.reinforcements import codes as c
from arena.games.reinforcements.codes import colour_of, face_of, move_code, power_of
from arena.games.reinforcements.kingdom import Pile, Realm, read_realm
from arena.games.reinforcements.sampling import deal

if TYPE_CHECKING:
    from arena.engine.game import Setup

SHUFFLES: Final = 0  # The one stream of luck.


class Reinforcements(State):
    def __init__(self, setup: Setup, players: i64, moves: list[Any], max_turns: i64) -> None:
        super().__init__(setup, players, moves)
        self._max_turns = max_turns
        self._phase: i64 = c.SETTING_UP
        self._realms: list[Realm] = []
        self._draw_pile = no_numbers()
        self._discard_pile: list[int] = []
        self._holders = no_numbers()  # By Totem.
        # Once the public discard pile has become the draw pile: for each seat, the most of each card
        # that can still be in it.
        self._pile_most: list[list[int]] = []
        self._main = False
        self._actions = no_numbers()  # The Kingdom actions left, by colour.
        self._discarding = False
        self._doubled = False
        self._blind = False  # Opponents cannot tell whether a Defend took the Main action or a Fortify.
        self._turns: i64 = 0
        self._attacks: i64 = 0
        self._ties: i64 = 0
        self._reveals: i64 = 0
        self._totems: i64 = 0

    @property
    def figures(self) -> dict[str, Any]:
        names = ("turns", "attacks", "ties", "reveals", "totems")
        return dict(zip(names, self._counts(), strict=True))

    def _counts(self) -> list[int]:
        return [self._turns, self._attacks, self._ties, self._reveals, self._totems]

    def _record(
        self,
        kind: i64,
        seat: i64,
        card: i64 = NO_CARD,
        other: i64 = NO_SEAT,
        stack: i64 = -1,
        amount: i64 = 0,
    ) -> None:
        self._events.add(pack(kind, seat, card, other, stack + 1, amount))

    def _record_secret(self, kind: i64, seat: i64, card: i64, stack: i64 = -1) -> None:
        self._events.add(pack(kind, seat, card, NO_SEAT, stack + 1, 0) | SECRET)

    # The deck

    def _draw(self, seat: i64, openly: bool = False) -> i64:
        """The next card, or NO_CARD when both piles are empty."""
        if not self._draw_pile.size:
            if not self._discard_pile:
                return NO_CARD
            self._reshuffle(seat)
        # In a shuffled pile any place is as good as the top. Odd and even seats draw from opposite ends
        # and flips come from the middle, so that a seat's cards stay alike when the other's moves differ.
        size = self._draw_pile.size
        card = self._draw_pile.pull(size // 2 if openly else 0 if seat % 2 else size - 1)
        for watcher, most in enumerate(self._pile_most):
            if openly or watcher == seat:
                most[card] -= 1
        return card

    def _reshuffle(self, seat: i64) -> None:
        counts = [0] * c.KINDS_OF_CARD
        for card in self._discard_pile:
            counts[card] += 1
        self._draw_pile, self._discard_pile = numbers(self._discard_pile), []
        self._luck.shuffle(SHUFFLES, self._draw_pile)
        self._pile_most = [counts.copy() for _ in range(self._players)]
        self._record(c.RESHUFFLE, seat)

    def _draw_up_to(self, seat: i64, size: i64) -> None:
        hand = self._realms[seat].hand
        while len(hand) < size:
            card = self._draw(seat)
            if card == NO_CARD:
                return
            insert_sorted(hand, card)
            self._record_secret(c.DRAW, seat, card)

    # Set-up

    def _start(self, key: bytes) -> None:
        self._luck = new_luck(key, 1)
        self._draw_pile = numbers(c.DECK)
        self._luck.shuffle(SHUFFLES, self._draw_pile)
        self._holders = numbers([NO_SEAT] * 4)
        self._actions = numbers([0, 0, 0])
        self._realms = [Realm([], [], [], False) for _ in range(self._players)]
        for seat in range(self._players):
            self._draw_up_to(seat, c.HAND_SIZE)
        self._settle()

    def _found(self, realm: Realm, card: i64) -> None:
        realm.hand.remove(card)
        self._start_stack(realm, card)
        if len(realm.stacks) < c.FOUNDATIONS:
            return
        if self._seat + 1 < self._players:
            self._seat += 1
        else:
            self._phase = c.PLAYING
            self._next_turn()

    def _start_stack(self, realm: Realm, card: i64) -> None:
        self._record_secret(c.FOUND, self._seat, card, len(realm.stacks))
        realm.stacks.append(Pile(colour_of(card), [card], [0], False, False))

    # A turn

    def _next_turn(self) -> None:
        if self._turns == self._max_turns:
            self._phase = c.OVER
            return
        self._turns += 1
        self._seat = (self._seat + 1) % self._players
        while not self._realms[self._seat].stacks:
            self._seat = (self._seat + 1) % self._players
        realm = self._realms[self._seat]
        realm.shielded = False
        self._main, self._doubled, self._blind = True, False, False
        for colour in range(3):
            self._actions.set(colour, realm.face_up(colour))
        self._record(c.TURN, self._seat, amount=self._turns)
        self._draw_up_to(self._seat, c.HAND_SIZE + self._actions.at(c.GREEN))

    def _list_moves(self, legal: Numbers) -> None:
        if self._phase == c.OVER:
            return
        realm = self._realms[self._seat]
        unspent = self._main or self._discarding or self._phase == c.SETTING_UP
        previous: i64 = NO_CARD
        for card in realm.hand:
            if card != previous and (unspent or self._actions.at(colour_of(card))):
                self._list_uses(realm, card, legal)
            previous = card
        if self._phase == c.PLAYING:
            if self._actions.at(c.GREEN):
                self._list_reorders(realm, legal)
            self._list_totems(legal)
            legal.add(move_code(c.END_TURN))

    def _list_uses(self, realm: Realm, card: i64, legal: Numbers) -> None:
        if self._phase == c.SETTING_UP:
            legal.add(move_code(c.FOUND, card))
            return
        colour = colour_of(card)
        spare = self._actions.at(colour) > 0
        if self._main or (spare and colour == c.RED):
            self._list_attacks(card, legal)
        if self._main or (spare and colour == c.BLUE):
            for number, stack in enumerate(realm.stacks):
                if stack.colour == colour and realm.has_room(stack):
                    legal.add(move_code(c.DEFEND, card, 0, number))
        if self._main or self._discarding:
            legal.add(move_code(c.DISCARD, card))
        if spare and colour == c.GREEN:
            for number, stack in enumerate(realm.stacks):
                if stack.face_up and stack.colour == c.GREEN:
                    for position, laid in enumerate(stack.cards):
                        if laid != card:
                            legal.add(move_code(c.ADAPT, card, 0, number, position))

    def _is_target(self, seat: i64) -> bool:
        realm = self._realms[seat]
        return seat != self._seat and not realm.shielded and len(realm.stacks) > 0

    def _list_attacks(self, card: i64, legal: Numbers) -> None:
        face = face_of(card)
        for opponent in range(self._players):
            if not self._is_target(opponent):
                continue
            if face == c.MAGE:
                legal.add(move_code(c.ATTACK, card, opponent))
                continue
            for number, stack in enumerate(self._realms[opponent].stacks):
                for position in range(len(stack.cards) if face == c.ASSASSIN else 1):
                    legal.add(move_code(c.ATTACK, card, opponent, number, position))

    def _list_reorders(self, realm: Realm, legal: Numbers) -> None:
        for number, stack in enumerate(realm.stacks):
            if stack.face_up and stack.colour == c.GREEN:
                for second in range(len(stack.cards)):
                    for first in range(second):
                        if stack.cards[first] != stack.cards[second]:
                            legal.add(move_code(c.REORDER, 0, second, number, first))

    def _list_totems(self, legal: Numbers) -> None:
        for totem in range(4):
            if self._holders.at(totem) != self._seat:
                continue
            kind = c.USE_TOTEM + totem
            if totem == c.GREEN:
                for card in sorted(set(self._discard_pile)):
                    legal.add(move_code(kind, card))
            elif totem == c.UNION:
                for opponent, realm in enumerate(self._realms):
                    if self._is_target(opponent):
                        for number in range(len(realm.stacks)):
                            legal.add(move_code(kind, 0, opponent, number))
            else:
                legal.add(move_code(kind))

    def _apply(self, code: i64) -> None:
        kind, card, other, number, position = (
            code >> 12,
            code >> 7 & 31,
            code >> 5 & 3,
            code >> 2 & 7,
            code & 3,
        )
        realm = self._realms[self._seat]
        self._discarding = kind == c.DISCARD
        if kind == c.END_TURN:
            self._record(c.END_TURN, self._seat)
            self._next_turn()
        elif kind == c.ATTACK:
            self._attack(realm, card, other, number, position)
        elif kind == c.DISCARD:
            self._main = self._blind = False
            realm.play_openly(card)
            self._discard_pile.append(card)
            self._record(c.DISCARD, self._seat, card)
        elif kind == c.DEFEND:
            self._defend(realm, card, number)
        elif kind == c.FOUND:
            self._found(realm, card)
        elif kind == c.ADAPT:
            self._adapt(realm, card, number, position)
        elif kind == c.REORDER:
            self._actions.raise_by(c.GREEN, -1)
            cards = realm.stacks[number].cards
            cards[position], cards[other] = cards[other], cards[position]
            self._record(c.REORDER, self._seat, cards[other], stack=number, amount=other)
        else:
            self._use_totem(realm, kind - c.USE_TOTEM, card, other, number)

    def _spend(self, card: i64, colour: i64) -> None:
        """A Kingdom action of that colour where the card allows it and one is left, or else the Main."""
        if colour_of(card) == colour and self._actions.at(colour):
            self._actions.raise_by(colour, -1)
        else:
            self._main = self._blind = False

    def _defend(self, realm: Realm, card: i64, number: i64) -> None:
        stack = realm.stacks[number]
        unclear = self._blind or (self._main and self._actions.at(c.BLUE) > 0)
        self._spend(card, c.BLUE)
        realm.add(card, stack)
        if stack.face_up:
            self._record(c.DEFEND, self._seat, card, stack=number)
        else:
            self._record_secret(c.DEFEND, self._seat, card, number)
            if len(stack.cards) == c.FULL_STACK:
                self._turn_face_up(realm, number)
        self._blind = unclear and (not stack.colour_known or (self._blind and stack.colour == c.BLUE))

    def _turn_face_up(self, realm: Realm, number: i64) -> None:
        stack = realm.stacks[number]
        stack.face_up = True
        self._reveals += 1
        self._actions.raise_by(stack.colour, 1)
        self._record(c.FACE_UP, self._seat, stack=number)
        for position, card in enumerate(stack.cards):
            realm.turn_up(stack, position)
            self._record(c.SHOW, self._seat, card, stack=number, amount=position)
        if len(realm.stacks) < c.MOST_STACKS:
            card = self._draw(self._seat)
            if card != NO_CARD:
                self._start_stack(realm, card)
        if realm.face_up(stack.colour) >= 2:
            self._summon(stack.colour)
        elif realm.face_up(c.RED) and realm.face_up(c.BLUE) and realm.face_up(c.GREEN):
            self._summon(c.UNION)

    def _adapt(self, realm: Realm, card: i64, number: i64, position: i64) -> None:
        self._actions.raise_by(c.GREEN, -1)
        cards = realm.stacks[number].cards
        realm.play_openly(card)
        realm.take_openly(cards[position])
        self._record(c.ADAPT, self._seat, card, stack=number, amount=position)
        self._record(c.TAKE, self._seat, cards[position])
        cards[position] = card

    # An attack

    def _attack(self, realm: Realm, card: i64, opponent: i64, number: i64, position: i64) -> None:
        self._spend(card, c.RED)
        realm.play_openly(card)
        self._attacks += 1
        power = power_of(card, self._discard_pile) * (2 if self._doubled else 1)
        self._doubled = False
        wins_ties = colour_of(card) == c.RED and realm.face_up(c.RED) > 0
        if face_of(card) == c.MAGE:
            self._record(c.MAGE_ATTACK, self._seat, card, opponent, amount=power)
            for number in range(len(self._realms[opponent].stacks)):
                self._fight(power, wins_ties, opponent, number)
        else:
            self._record(c.ATTACK, self._seat, card, opponent, number, power)
            if face_of(card) == c.ASSASSIN:
                self._destroy(opponent, number, position)
            else:
                while power > 0 and self._realms[opponent].stacks[number].cards:
                    power = self._fight(power, wins_ties, opponent, number)
        self._clear_away(opponent)
        self._discard_pile.append(card)

    def _fight(self, power: i64, wins_ties: bool, opponent: i64, number: i64) -> i64:
        """One battle with a lead card. Gives the power left over."""
        stack = self._realms[opponent].stacks[number]
        lead = len(stack.cards) - 1
        card = stack.cards[lead]
        self._realms[opponent].turn_up(stack, lead)
        defence = power_of(card, self._discard_pile)
        self._record(c.MEET, opponent, card, self._seat, number, defence)
        if face_of(card) == c.ASSASSIN:
            self._record(c.HOLD, opponent, card, self._seat, number)
            self._destroy(opponent, number, lead)
            return 0
        if power == defence:
            self._ties += 1
            self._record(c.TIE, self._seat, other=opponent)
        if power > defence or (power == defence and (wins_ties or self._wins_flips(opponent))):
            self._destroy(opponent, number, lead)
            return power - defence
        self._record(c.HOLD, opponent, card, self._seat, number)
        return 0

    def _wins_flips(self, opponent: i64) -> bool:
        flipped: list[int] = []
        attack = defence = 0
        while attack == defence and attack >= 0:
            attack = self._flip(self._seat, flipped)
            defence = self._flip(opponent, flipped)
        self._discard_pile.extend(flipped)
        return attack > defence >= 0

    def _flip(self, seat: i64, flipped: list[int]) -> i64:
        """The power of the flipped card; -1 when the cards have run out."""
        card = self._draw(seat, openly=True)
        if card == NO_CARD:
            return -1
        flipped.append(card)
        power = power_of(card, self._discard_pile)
        self._record(c.FLIP, seat, card, amount=power)
        return power

    def _destroy(self, owner: i64, number: i64, position: i64) -> None:
        stack = self._realms[owner].stacks[number]
        self._realms[owner].turn_up(stack, position)
        stack.marks.pop(position)
        card = stack.cards.pop(position)
        self._discard_pile.append(card)
        self._record(c.DESTROY, owner, card, self._seat, number, position)

    def _clear_away(self, owner: i64) -> None:
        """Emptied stacks go, and a player with none left is out."""
        realm = self._realms[owner]
        for number in range(len(realm.stacks) - 1, -1, -1):
            if not realm.stacks[number].cards:
                realm.stacks.pop(number)
        if realm.stacks:
            return
        self._record(c.OUT, owner)
        for card in realm.hand:
            self._discard_pile.append(card)
            self._record(c.DISCARD, owner, card)
        realm.hand, realm.clues = [], []
        self._holders = numbers([NO_SEAT if holder == owner else holder for holder in self._holders.as_list()])
        self._fallen.append(owner)
        if len(self._fallen) == self._players - 1:
            self._phase = c.OVER

    # Totems

    def _summon(self, totem: i64) -> None:
        if self._holders.at(totem) != self._seat:
            self._record(c.SUMMON, self._seat, other=self._holders.at(totem), amount=totem)
            self._holders.set(totem, self._seat)
            self._totems += 1

    def _use_totem(self, realm: Realm, totem: i64, card: i64, opponent: i64, number: i64) -> None:
        self._holders.set(totem, NO_SEAT)
        kind = c.USE_TOTEM + totem
        if totem == c.GREEN:
            self._record(kind, self._seat, card)
            self._discard_pile.remove(card)
            realm.take_openly(card)
        elif totem == c.UNION:
            self._record(kind, self._seat, other=opponent, stack=number)
            for position in range(len(self._realms[opponent].stacks[number].cards) - 1, -1, -1):
                self._destroy(opponent, number, position)
            self._clear_away(opponent)
        else:
            self._record(kind, self._seat)
            self._doubled = self._doubled or totem == c.RED
            realm.shielded = realm.shielded or totem == c.BLUE

    # Copies, views and samples

    def _copy_table(self) -> State:
        twin = Reinforcements(self._setup, self._players, self._moves, self._max_turns)
        twin._phase, twin._main, twin._blind = self._phase, self._main, self._blind
        twin._discarding, twin._doubled = self._discarding, self._doubled
        twin._turns, twin._attacks, twin._ties = self._turns, self._attacks, self._ties
        twin._reveals, twin._totems = self._reveals, self._totems
        twin._realms = [realm.copy() for realm in self._realms]
        twin._draw_pile = self._draw_pile.copy()
        twin._discard_pile = self._discard_pile.copy()
        twin._holders = self._holders.copy()
        twin._pile_most = [most.copy() for most in self._pile_most]
        twin._actions = self._actions.copy()
        return twin

    def _write_table(self, seat: i64, table: Writer) -> None:
        main, fortify = 1 if self._main else 0, self._actions.at(c.BLUE)
        if self._blind and seat != self._seat:
            main, fortify = 0, main + fortify
        flags = (2 if self._discarding else 0) | (4 if self._doubled else 0) | (8 if self._blind else 0)
        table.several([self._phase, main | flags, self._draw_pile.size])
        table.several([self._actions.at(c.RED), fortify, self._actions.at(c.GREEN)])
        for count in self._counts():
            table.number(count)
        table.several(self._holders.as_list())
        table.counted(self._discard_pile)
        table.counted(self._pile_most[seat] if self._pile_most else [])
        for owner, realm in enumerate(self._realms):
            realm.write(table, owner == seat)

    def _read_table(self, reader: Reader) -> None:
        self._phase, flags, pile_size = reader.several(3)
        self._main, self._discarding = flags & 1 != 0, flags & 2 != 0
        self._doubled, self._blind = flags & 4 != 0, flags & 8 != 0
        self._draw_pile = numbers([NO_CARD] * pile_size)
        self._actions = numbers(reader.several(3))
        self._turns, self._attacks, self._ties = reader.number(), reader.number(), reader.number()
        self._reveals, self._totems = reader.number(), reader.number()
        self._holders = numbers(reader.several(4))
        self._discard_pile = reader.counted()
        most = reader.counted()
        self._pile_most = [most] if most else []
        self._realms = [read_realm(reader) for _ in range(self._players)]

    def _deal_unknown(self, seat: i64, key: bytes) -> None:
        self._luck = new_luck(key, 1)
        most = self._pile_most[0] if self._pile_most else []
        self._draw_pile = deal(self._realms, seat, self._discard_pile, self._draw_pile.size, most, self._luck)
        if most:
            self._pile_most = [most.copy() for _ in range(self._players)]
        if self._blind and seat != self._seat and self._actions.at(c.BLUE) and self._luck.below(SHUFFLES, 2):
            self._main = True
            self._actions.raise_by(c.BLUE, -1)
