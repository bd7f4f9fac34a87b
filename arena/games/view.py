"""Reads the views that the first release pickled, which look here for `_unpickled`."""

from collections.abc import Callable

from arena.engine.history import NO_CARD, Kinds
from arena.engine.numbers import NO_NUMBERS, numbers
from arena.engine.packed import PackedView, survival_scores
from arena.engine.packing import Reader
from arena.engine.setup import Setup
from arena.games.four_armies import cards as army_cards
from arena.games.four_armies import events as army_events
from arena.games.four_armies import table as armies
from arena.games.reinforcements import cards as kingdom_cards
from arena.games.reinforcements import events as kingdom_events
from arena.games.reinforcements import seen
from arena.games.reinforcements import table as kingdoms

# The kinds of event, in the order of that release's codes.
ARMIES_EVENTS = "suit attack defend heal revive round roll clubs-roll diamonds-roll damage death spades-roll"
KINGDOMS_EVENTS = (
    "found attack defend discard adapt reorder red-totem blue-totem green-totem union-totem end turn draw "
    "reshuffle meet tie flip destroy hold face-up summon out take show mage-attack"
)


def _unpickled(setup: Setup, seat: int, table: bytes, legal: list[int], events: list[int]) -> PackedView:
    reader = Reader(table)
    mover, goes_on, fallen = reader.byte(), reader.flag(), reader.counted()
    scores = survival_scores(fallen, setup.players)
    ranks = None if goes_on else tuple(1 + sum(other > own for other in scores) for own in scores)
    view: PackedView = setup.view_class(setup, seat, mover if goes_on else None, ranks, numbers(legal))
    read, old_kinds, kinds = _GAMES[setup.game.id]
    codes = [kinds.names.index(name) for name in old_kinds.split()]
    view._seen = read(reader, setup.players, seat, fallen)
    view._take_events(numbers([event & ~31 | codes[event & 31] for event in events]))
    return view


def _four_armies(reader: Reader, players: int, seat: int, fallen: list[int]) -> armies.Table:
    cards, suits = army_cards.CARDS, [*army_cards.SUITS, None]
    phase, leader, turn, attacking = reader.several(4)
    rounds, battles = reader.number(), reader.number()
    seated = [armies.army_of(suits[suit]) for suit in reader.several(players)]
    health = numbers(reader.several(len(cards)))
    fought, choices = ([cards[number] for number in reader.counted()] for _ in range(2))
    for army in seated:
        hand = reader.counted()
        army.hand, army.hidden = [cards[number] for number in hand if number != NO_CARD], hand.count(NO_CARD)
    table = armies.Table(seated, health, fought, choices, fallen)
    table.phase, table.round, table.battles = armies.PHASES[phase], rounds, battles
    table.leader, table.turn = leader, turn
    table.attacking = cards[attacking] if table.phase == armies.DEFEND else None
    return table


def _reinforcements(reader: Reader, players: int, seat: int, fallen: list[int]) -> seen.SeenTable:
    cards = kingdom_cards.CARDS
    phase, flags, pile_size = reader.several(3)
    actions = kingdoms.Actions(bool(flags & 1), *reader.several(3))
    actions.discarding, actions.doubled, actions.unclear = bool(flags & 2), bool(flags & 4), bool(flags & 8)
    counts = [reader.number() for _ in range(5)]
    holders, discard_pile = numbers(reader.several(4)), [cards[number] for number in reader.counted()]
    public = kingdoms.Table([], actions, NO_NUMBERS, discard_pile, holders, fallen)
    public.phase = kingdoms.PHASES[phase]
    public.turn, public.attacks, public.ties, public.reveals, public.summons = counts
    bounds, hands, seated = reader.counted(), [], []
    for owner in range(players):
        hands.append(reader.counted())
        known_cards, header = [cards[number] for number in reader.counted()], reader.byte()
        stacks = [_stack(reader, is_own=owner == seat) for _ in range(header >> 1)]
        seated.append(seen.SeenKingdom(stacks, len(hands[owner]), known_cards, bool(header & 1)))
    hand = [cards[number] for number in hands[seat]]
    return seen.SeenTable(public, hand, seated, pile_size, numbers(bounds) if bounds else None)


def _stack(reader: Reader, is_own: bool) -> seen.SeenStack:
    """`see` leaves out what is hidden, so any card can stand for that."""
    flags, cards, marks = reader.byte(), [], []
    stand_in = (flags & 3) % len(kingdom_cards.COLOURS) * kingdom_cards.FACES_IN_A_COLOUR
    for _ in range(flags >> 4):
        number = reader.byte()
        cards.append(kingdom_cards.CARDS[stand_in if number == NO_CARD else number])
        marks.append(reader.number() - 1)
    return seen.see(kingdoms.Stack(cards[0].colour, cards, marks, bool(flags & 4), bool(flags & 8)), is_own)


_GAMES: dict[str, tuple[Callable[[Reader, int, int, list[int]], object], str, Kinds]] = {
    "four-armies": (_four_armies, ARMIES_EVENTS, army_events.KINDS),
    "reinforcements": (_reinforcements, KINGDOMS_EVENTS, kingdom_events.KINDS),
}
