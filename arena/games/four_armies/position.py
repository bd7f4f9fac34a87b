"""A position of 4 Armies as plain data. docs/positions.md has the form."""

from typing import Any

from arena import typed
from arena.engine.history import History
from arena.engine.numbers import no_numbers
from arena.engine.positions import insist, items, one_of, order_of_falling, table, texts
from arena.games.four_armies.cards import CARDS, SUITS, Card, Suit
from arena.games.four_armies.knowledge import FourArmies
from arena.games.four_armies.rules import HAND_SIZE
from arena.games.four_armies.table import ATTACK, DEFEND, DRAFT, HEAL, REVIVE, Table, army_of, new_table

KEYS = ("phase", "round", "leader", "armies", "attacking", "choices", "fallen", "battles")
ARMY_KEYS = ("suit", "hand", "fought", "health")

_card = one_of(CARDS, "card", 'Write one as "10H" or "KS".')


def write(state: FourArmies) -> dict[str, Any]:
    laid = state.table
    armies = [
        {
            "suit": army.suit and army.suit.value,
            "hand": texts(army.hand),
            "fought": texts(card for card in laid.fought if card.suit is army.suit),
            "health": {str(card): laid.health(card) for card in army.cards if laid.health(card) < card.full_health},
        }
        for army in laid.armies
    ]
    return {
        "phase": laid.phase,
        "round": laid.round,
        "leader": laid.leader,
        "armies": armies,
        "attacking": laid.attacking and str(laid.attacking),
        "choices": texts(laid.choices),
        "fallen": list(laid.fallen),
        "battles": laid.battles,
    }


def read(state: FourArmies, given: typed.Keys) -> None:
    given, players = table(given.values, KEYS), state.players
    state.table, state.history = new_table(players), History(no_numbers())
    laid = state.table
    laid.phase = given.choice("phase", (DRAFT, ATTACK, DEFEND, HEAL, REVIVE), ATTACK, what="phase")
    first, last = (0, 0) if laid.phase == DRAFT else (1, state.max_rounds)
    laid.round = given.whole("round", first, last, default=first)
    laid.battles = given.whole("battles", 0, 10**6, default=0)
    insist("armies" in given.values, "it has no armies")
    for seat, army in enumerate(
        given.read("armies", lambda value: items(value, lambda one: table(one, ARMY_KEYS), players))
    ):
        with typed.at(f"armies[{seat}]"):
            _read_army(laid, seat, army)
    _check_suits(state)
    laid.attacking = given.read("attacking", lambda value: None if value is None else _card(value))
    laid.choices.extend(sorted(set(given.read("choices", _cards, [])), key=lambda card: card.number))
    kings = {seat: army.cards[-1] for seat, army in enumerate(laid.armies) if army.cards}
    laid.fallen.extend(
        order_of_falling(given, [seat for seat, king in kings.items() if not laid.health(king)], players)
    )
    _check_choices(state)
    actor = _attacker(state) if laid.phase == DEFEND else state.seat
    insist(laid.phase == DEFEND or laid.attacking is None, "a card is attacking outside the phase defend")
    if laid.phase != DRAFT:
        laid.leader = given.whole("leader", 0, players - 1, default=actor)
        laid.turn = (actor - laid.leader) % players


def _cards(value: object) -> list[Card]:
    return items(value, _card)


def _read_army(laid: Table, seat: int, given: typed.Keys) -> None:
    laid.armies[seat] = army = army_of(
        given.read("suit", lambda value: (value and one_of(SUITS, "suit")(value)) or None)
    )
    hand, fought = given.read("hand", _cards, []), given.read("fought", _cards, [])
    health = {_card(name): left for name, left in given.read("health", typed.section, {}).items()}
    for card in (*hand, *fought, *health):
        insist(card.suit is army.suit, f"{card} is not of this army's suit")
        insist(
            [*hand, *fought].count(card) <= 1, f"{card} is there twice, in the hand or among those that have fought"
        )
    for card, left in health.items():
        with typed.at(f"health: {card}"):
            laid.set_health(card, typed.whole(left, 0, card.full_health))
    for card in hand:
        insist(laid.health(card), f"{card} is in the hand, and is dead")
    insist(len(hand) + len(fought) <= HAND_SIZE, f"it has held or played more than {HAND_SIZE} cards in this round")
    insist(not hand or laid.phase in (ATTACK, DEFEND), f"no cards are held in the phase {laid.phase}")
    insist(laid.phase != DRAFT or not (fought or health), "no card has fought before the draft ends")
    army.hand = sorted(hand, key=lambda card: card.number)
    laid.fought.extend(fought)


def _check_suits(state: FourArmies) -> None:
    suits = [army.suit for army in state.table.armies]
    chosen = state.seat if state.table.phase == DRAFT else state.players
    insist(all(suits[:chosen]), "an army has no suit")
    insist(not any(suits[chosen:]), "suits are chosen in seat order, and an army has one before its turn")
    insist(len(set(suits[:chosen])) == chosen, "two armies have the same suit")


def _attacker(state: FourArmies) -> int:
    laid, card = state.table, state.table.attacking
    insist(card, "the phase defend needs an attacking card")
    assert card is not None
    owners = [seat for seat, army in enumerate(laid.armies) if army.suit is card.suit and seat != state.seat]
    insist(owners, f"{card} attacks, and is no opponent's card")
    insist(laid.health(card), f"{card} attacks, and is dead")
    insist(card in laid.fought, f"{card} attacks, so it belongs among its army's cards that have fought")
    return owners[0]


def _check_choices(state: FourArmies) -> None:
    laid = state.table
    power = {HEAL: Suit.HEARTS, REVIVE: Suit.SPADES}.get(laid.phase)
    insist(bool(laid.choices) == bool(power), "there are choices in the phases heal and revive, and in no other")
    insist(power in (None, laid.armies[state.seat].suit), f"only {power} can {laid.phase}")
    for card in laid.choices:
        is_wounded = card in laid.fought and 0 < laid.health(card) < card.full_health
        can_return = laid.health(card) == 0 and card.value <= 6
        insist(
            card.suit is power and (is_wounded if laid.phase == HEAL else can_return),
            f"{power} cannot {laid.phase} {card}",
        )
