"""A position of 4 Armies as plain data. docs/positions.md has the form."""

from typing import Any

from arena import validation
from arena.engine.positions import insist, items, one_of, order_of_falling, table, texts
from arena.games.four_armies.cards import CARDS, SUITS, Card, Suit
from arena.games.four_armies.knowledge import FourArmies
from arena.games.four_armies.rules import HAND_SIZE
from arena.games.four_armies.table import ATTACK, DEFEND, DRAFT, HEAL, REVIVE, Table, army_of, marked, marks_of
from arena.games.four_armies.variant import Variant

KEYS = ("phase", "round", "leader", "armies", "attacking", "choices", "fallen", "battles", "last_battle")
ARMY_KEYS = ("suit", "hand", "fought", "health", "used", "known_cards")

_card = one_of(CARDS, "card", 'Write one as "10H" or "KS".')


def write(state: FourArmies) -> dict[str, Any]:
    laid, variant = state.table, state.variant
    position = {
        "phase": laid.phase,
        "round": laid.round,
        "leader": laid.leader,
        "armies": [_written_army(laid, variant, seat) for seat in range(state.players)],
        "attacking": laid.attacking and str(laid.attacking),
        "choices": texts(laid.choices),
        "fallen": list(laid.fallen),
        "battles": laid.battles,
    }
    return position | ({"last_battle": texts(laid.fought[-2:])} if _follows_a_battle(state) else {})


def _written_army(laid: Table, variant: Variant, seat: int) -> dict[str, Any]:
    army = laid.armies[seat]
    wounded = [card for card in army.cards if laid.health(card) < variant.full_health(card)]
    written = {
        "suit": army.suit and army.suit.value,
        "hand": texts(army.hand),
        "fought": texts(card for card in laid.fought if card.suit is army.suit),
        "health": {str(card): laid.health(card) for card in wounded},
    }
    if variant.has_decks or variant.powers_end_a_battle:
        written["used"] = texts(laid.used_by(seat))
    return written | ({"known_cards": texts(marked(army.cards, laid.known))} if variant.has_decks else {})


def _follows_a_battle(state: FourArmies) -> bool:
    return state.variant.powers_end_a_battle and state.table.phase in (HEAL, REVIVE)


def read(state: FourArmies, given: validation.Keys) -> None:
    given, players = table(given.values, KEYS), state.players
    state.clear_the_table()
    laid = state.table
    laid.phase = given.choice("phase", (DRAFT, ATTACK, DEFEND, HEAL, REVIVE), ATTACK, what="phase")
    first, last = (0, 0) if laid.phase == DRAFT else (1, state.variant.max_rounds)
    laid.round = given.whole("round", first, last, default=first)
    laid.battles = given.whole("battles", 0, 10**6, default=0)
    insist("armies" in given.values, "it has no armies")
    for seat, army in enumerate(
        given.read("armies", lambda value: items(value, lambda one: table(one, ARMY_KEYS), players))
    ):
        with validation.at(f"armies[{seat}]"):
            _read_army(state, seat, army)
            _read_deck(state, seat, army)
    _check_suits(state)
    laid.attacking = given.read("attacking", lambda value: None if value is None else _card(value))
    laid.choices.extend(sorted(set(given.read("choices", _cards, [])), key=lambda card: card.number))
    kings = {seat: army.cards[-1] for seat, army in enumerate(laid.armies) if army.cards}
    laid.fallen.extend(
        order_of_falling(given, [seat for seat, king in kings.items() if not laid.health(king)], players)
    )
    _check_choices(state)
    last_battle = given.read("last_battle", _cards, [])
    insist(
        _follows_a_battle(state) or not last_battle, 'only a power has a last_battle, where `powers` is "battle"'
    )
    if laid.phase == DEFEND:
        actor = _attacker(state)
    else:
        actor = _last_attacker(state, last_battle) if _follows_a_battle(state) else state.seat
    insist(laid.phase == DEFEND or laid.attacking is None, "a card is attacking outside the phase defend")
    if state.variant.has_decks:
        _put_away_those_that_fought(state)
    if laid.phase != DRAFT:
        laid.leader = given.whole("leader", 0, players - 1, default=actor)
        laid.turn = (actor - laid.leader) % players


def _cards(value: object) -> list[Card]:
    return items(value, _card)


def _read_army(state: FourArmies, seat: int, given: validation.Keys) -> None:
    laid, variant = state.table, state.variant
    laid.armies[seat] = army = army_of(
        given.read("suit", lambda value: (value and one_of(SUITS, "suit")(value)) or None)
    )
    hand, fought = given.read("hand", _cards, []), given.read("fought", _cards, [])
    health = {_card(name): left for name, left in given.read("health", validation.section, {}).items()}
    for card in (*hand, *fought, *health):
        insist(card.suit is army.suit, f"{card} is not of this army's suit")
        insist(
            [*hand, *fought].count(card) <= 1, f"{card} is there twice, in the hand or among those that have fought"
        )
    for card, left in health.items():
        with validation.at(f"health: {card}"):
            laid.set_health(card, validation.whole(left, 0, variant.full_health(card)))
    for card in hand:
        insist(laid.health(card), f"{card} is in the hand, and is dead")
    insist(len(hand) + len(fought) <= HAND_SIZE, f"it has held or played more than {HAND_SIZE} cards in this round")
    keeps_cards = laid.phase != DRAFT and (variant.has_decks or variant.powers_end_a_battle)
    insist(
        not hand or keeps_cards or laid.phase in (ATTACK, DEFEND), f"no cards are held in the phase {laid.phase}"
    )
    insist(laid.phase != DRAFT or not (fought or health), "no card has fought before the draft ends")
    army.hand = sorted(hand, key=lambda card: card.number)
    laid.fought.extend(fought)


def _read_deck(state: FourArmies, seat: int, given: validation.Keys) -> None:
    laid, variant, army = state.table, state.variant, state.table.armies[seat]
    used, known = given.read("used", _cards, []), given.read("known_cards", _cards, [])
    insist(
        variant.has_decks or variant.powers_end_a_battle or not used,
        "`used` needs the option hands=deck or powers=battle",
    )
    insist(variant.has_decks or not known, 'no card is known unless `hands` is "deck"')
    for card in used:
        is_free = card in army.cards and card not in army.hand and laid.health(card)
        insist(is_free, f"{card} is used, so it must be alive, of this army's suit and not in the hand")
    for card in known:
        is_held = card in army.hand or (card in army.cards and card in laid.fought and card not in used)
        insist(is_held, f"{card} is among the known_cards, and neither in the hand nor attacking")
    laid.used |= marks_of(used)
    laid.known |= marks_of(known)


def _put_away_those_that_fought(state: FourArmies) -> None:
    laid = state.table
    for card in laid.fought:
        if card is not laid.attacking:
            insist(not marked([card], laid.known), f"{card} is among the known_cards, and has fought")
            state.put_away(card)
    insist(
        not marked([laid.attacking] if laid.attacking else [], laid.used), f"{laid.attacking} attacks, and is used"
    )


def _move_to_the_end(cards: list[Card], last: list[Card]) -> None:
    cards[:] = [*(card for card in cards if card not in last), *last]


def _last_attacker(state: FourArmies, battle: list[Card]) -> int:
    laid = state.table
    have_fought = len(battle) == 2 and all(card in laid.fought for card in battle)
    insist(
        have_fought, "a power needs the last_battle: the attacking card and the defending one, which have fought"
    )
    owners = [laid.owner(card) for card in battle]
    insist(owners.count(state.seat) == 1, "one card of the last_battle must be of the army that uses its power")
    insist(
        laid.phase != HEAL or set(laid.choices) <= set(battle), "only the card that has just fought can be healed"
    )
    _move_to_the_end(laid.fought, battle)
    return owners[0]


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
    _move_to_the_end(laid.fought, [card])
    return owners[0]


def _check_choices(state: FourArmies) -> None:
    laid = state.table
    power = {HEAL: Suit.HEARTS, REVIVE: Suit.SPADES}.get(laid.phase)
    insist(bool(laid.choices) == bool(power), "there are choices in the phases heal and revive, and in no other")
    insist(state.variant.has_powers or not power, f'there is no phase {laid.phase} where `powers` is "off"')
    insist(laid.phase != REVIVE or not state.variant.revives_all, 'nobody picks a card where `revive` is "all"')
    insist(power in (None, laid.armies[state.seat].suit), f"only {power} can {laid.phase}")
    for card in laid.choices:
        is_wounded = card in laid.fought and 0 < laid.health(card) < card.full_health
        can_return = laid.health(card) == 0 and card.value <= 6
        insist(
            card.suit is power and (is_wounded if laid.phase == HEAL else can_return),
            f"{power} cannot {laid.phase} {card}",
        )
