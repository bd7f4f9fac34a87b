"""Keeps the first release's pickled views loadable. They refer to `arena.games.view._unpickled`."""

from collections.abc import Callable

from arena.engine.history import NO_CARD, EventKinds
from arena.engine.numbers import EMPTY_INT_LIST, int_list
from arena.engine.packed import PackedView, survival_scores
from arena.engine.packing import BinaryReader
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
    reader = BinaryReader(table)
    mover, is_ongoing, fallen = reader.byte(), reader.flag(), reader.sized_byte_list()
    scores = survival_scores(fallen, [0] * setup.players)
    ranks = None if is_ongoing else tuple(1 + sum(other > score for other in scores) for score in scores)
    view: PackedView = setup.view_class(setup, seat, mover if is_ongoing else None, ranks, int_list(legal))
    read, old_kinds, kinds = _GAMES[setup.game.id]
    codes = [kinds.names.index(name) for name in old_kinds.split()]
    view._seen_table = read(reader, setup.players, seat, fallen)
    view._set_events(int_list([event & ~31 | codes[event & 31] for event in events]))
    return view


def _read_four_armies(reader: BinaryReader, players: int, seat: int, fallen: list[int]) -> armies.GameTable:
    cards, suits = army_cards.CARDS, [*army_cards.SUITS, None]
    phase, leader, turn, attacking = reader.byte_list(4)
    rounds, battles = reader.number(), reader.number()
    seated = [armies.new_army(suits[suit]) for suit in reader.byte_list(players)]
    health = int_list(reader.byte_list(len(cards)))
    fought, choices = ([cards[number] for number in reader.sized_byte_list()] for _ in range(2))
    for army in seated:
        hand = reader.sized_byte_list()
        army.hand, army.hidden = [cards[number] for number in hand if number != NO_CARD], hand.count(NO_CARD)
    table = armies.GameTable(seated, health, fought, choices, fallen)
    table.phase, table.round, table.battles = armies.PHASES[phase], rounds, battles
    table.leader, table.turn = leader, turn
    table.attacking = cards[attacking] if table.phase == armies.DEFEND else None
    return table


def _read_reinforcements(reader: BinaryReader, players: int, seat: int, fallen: list[int]) -> seen.SeenTable:
    cards = kingdom_cards.CARDS
    phase, flags, pile_size = reader.byte_list(3)
    actions = kingdoms.MutableActions(bool(flags & 1), *reader.byte_list(3))
    actions.discarding, actions.doubled, actions.ambiguous = bool(flags & 2), bool(flags & 4), bool(flags & 8)
    counts = [reader.number() for _ in range(5)]
    totem_holders = int_list(reader.byte_list(4))
    discard_pile = [cards[number] for number in reader.sized_byte_list()]
    public = kingdoms.GameTable([], actions, EMPTY_INT_LIST, discard_pile, totem_holders, fallen)
    public.phase = kingdoms.PHASES[phase]
    public.turn, public.attacks, public.ties, public.reveals, public.summons = counts
    bounds, hands, seated = reader.sized_byte_list(), [], []
    for owner in range(players):
        hands.append(reader.sized_byte_list())
        known_cards, header = [cards[number] for number in reader.sized_byte_list()], reader.byte()
        stacks = [_read_stack(reader, is_own=owner == seat) for _ in range(header >> 1)]
        seated.append(seen.SeenKingdom(stacks, len(hands[owner]), known_cards, bool(header & 1)))
    hand = [cards[number] for number in hands[seat]]
    return seen.SeenTable(public, hand, seated, pile_size, int_list(bounds) if bounds else None)


def _read_stack(reader: BinaryReader, is_own: bool) -> seen.SeenStack:
    """Read one stack. A hidden card gets a placeholder of the right colour, which `observe_stack` hides again."""
    flags, cards, marks = reader.byte(), [], []
    placeholder = (flags & 3) % len(kingdom_cards.COLOURS) * kingdom_cards.FACES_PER_COLOUR
    for _ in range(flags >> 4):
        number = reader.byte()
        cards.append(kingdom_cards.CARDS[placeholder if number == NO_CARD else number])
        marks.append(reader.number() - 1)
    stack = kingdoms.MutableStack(cards[0].colour, cards, marks, bool(flags & 4), bool(flags & 8))
    return seen.observe_stack(stack, is_own)


_GAMES: dict[str, tuple[Callable[[BinaryReader, int, int, list[int]], object], str, EventKinds]] = {
    "four-armies": (_read_four_armies, ARMIES_EVENTS, army_events.KINDS),
    "reinforcements": (_read_reinforcements, KINGDOMS_EVENTS, kingdom_events.KINDS),
}
