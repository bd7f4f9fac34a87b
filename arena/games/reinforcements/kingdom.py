"""One player's cards, with what the other players have learnt of them."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from arena.engine.events import NO_CARD
from arena.engine.packing import Reader, Writer
from arena.engine.state import insert_sorted
from arena.games.reinforcements.codes import BLUE, FULL_STACK, NO_COLOUR

SHOWN: Final = -1


class Pile:
    """A stack. Its lead card is the last."""

    def __init__(self, colour: i64, cards: list[int], marks: list[int], face_up: bool, known: bool) -> None:
        self.colour = colour
        self.cards = cards
        # For each card, SHOWN; or, for a hidden one, how many of its owner's clues it could be.
        self.marks = marks
        self.face_up = face_up
        self.colour_known = known

    def copy(self) -> Pile:
        return Pile(self.colour, self.cards.copy(), self.marks.copy(), self.face_up, self.colour_known)


class Realm:
    """A Kingdom and its player's hand."""

    def __init__(self, hand: list[int], stacks: list[Pile], clues: list[int], shielded: bool) -> None:
        self.hand = hand
        self.stacks = stacks
        # The cards that all saw enter the hand and none saw leave, oldest first. Each is still in the
        # hand, or is a hidden card that was laid later.
        self.clues = clues
        self.shielded = shielded

    def copy(self) -> Realm:
        return Realm(self.hand.copy(), [s.copy() for s in self.stacks], self.clues.copy(), self.shielded)

    def face_up(self, colour: i64) -> i64:
        count = 0
        for stack in self.stacks:
            if stack.face_up and stack.colour == colour:
                count += 1
        return count

    def has_room(self, stack: Pile) -> bool:
        return len(stack.cards) < FULL_STACK + (1 if stack.colour == BLUE and self.face_up(BLUE) else 0)

    def take_openly(self, card: i64) -> None:
        insert_sorted(self.hand, card)
        self.clues.append(card)

    def play_openly(self, card: i64) -> None:
        self.hand.remove(card)
        self._spend_clue(card, len(self.clues))

    def add(self, card: i64, stack: Pile) -> None:
        self.hand.remove(card)
        stack.cards.append(card)
        stack.marks.append(len(self.clues))
        if stack.face_up:
            self.turn_up(stack, len(stack.cards) - 1)

    def turn_up(self, stack: Pile, position: i64) -> None:
        mark = stack.marks[position]
        stack.marks[position] = SHOWN
        stack.colour_known = True
        self._spend_clue(stack.cards[position], mark)

    def _spend_clue(self, card: i64, candidates: i64) -> None:
        # The newest clue that fits goes: an older one allows more places, so it stays true.
        for index in range(candidates - 1, -1, -1):
            if self.clues[index] == card:
                self.clues.pop(index)
                for stack in self.stacks:
                    stack.marks = [mark - 1 if mark > index else mark for mark in stack.marks]
                return

    def write(self, table: Writer, own: bool) -> None:
        table.counted(self.hand if own else [NO_CARD] * len(self.hand))
        table.counted(self.clues)
        table.byte(len(self.stacks) << 1 | (1 if self.shielded else 0))
        for stack in self.stacks:
            colour = stack.colour if own or stack.colour_known else NO_COLOUR
            flags = (4 if stack.face_up else 0) | (8 if stack.colour_known else 0)
            table.byte(colour | flags | len(stack.cards) << 4)
            for position, mark in enumerate(stack.marks):
                table.byte(stack.cards[position] if own or mark == SHOWN else NO_CARD)
                table.number(mark + 1)


def read_realm(reader: Reader) -> Realm:
    hand = reader.counted()
    clues = reader.counted()
    header = reader.byte()
    realm = Realm(hand, [], clues, header & 1 != 0)
    for _ in range(header >> 1):
        flags = reader.byte()
        stack = Pile(flags & 3, [], [], flags & 4 != 0, flags & 8 != 0)
        for _ in range(flags >> 4):
            stack.cards.append(reader.byte())
            stack.marks.append(reader.number() - 1)
        realm.stacks.append(stack)
    return realm
