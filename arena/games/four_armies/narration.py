"""Describes the events of 4 Armies to someone who watches, and says why a game ended."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from arena.engine.narration import (
    SEAT_PLACEHOLDERS,
    Emphasis,
    Narration,
    Scene,
    SceneCard,
    Sentence,
    Side,
    narrate_in_groups,
)
from arena.games.four_armies.board import ARMY_ROW, tile
from arena.games.four_armies.cards import Card, Rank, Suit
from arena.games.four_armies.fields import Event
from arena.games.four_armies.moves_in_words import card_name

SUMMARY = (
    "Each player has an army: the 13 cards of one suit. The number at the foot of a card is its health. "
    "In a battle, both players lay a card from their hand, and add a die to its value. "
    "A picture card is worth 10, or 11 for an attacking Jack or a defending Queen. The higher score wins, "
    "and the other card loses health, usually as much as the winner rolled. The last living King wins the game."
)
PARTS_OF_A_BATTLE = ("show", "roll", "clubs-roll", "diamonds-roll", "damage", "death")


def narrate(events: Sequence[Event], options: Mapping[str, Any]) -> Narration:
    return narrate_in_groups(events, PARTS_OF_A_BATTLE, partial(_narrate_group, options))


def _narrate_group(options: Mapping[str, Any], events: Sequence[Event]) -> Narration:
    event = events[0]
    player, card = f"@{event.seat}", _the(event.card)
    match event.kind:
        case "defend":
            return _battle(events, has_powers=options["powers"] != "off")
        case "attack":
            scene = Scene(f"{player} attacks @{event.opponent}", (_side(event), Side(event.opponent or 0)))
            return Narration(
                [Sentence(f"{player} attacks @{event.opponent}, and lays {card} with a showy snap.")], scene
            )
        case "round":
            return Narration([Sentence(f"Round {event.amount}: {player} leads.", Emphasis.CHAPTER)])
        case "suit" if event.card:
            return _one_sided(f"{player} takes the army of {event.card.suit.title()}.", _side(event))
        case "heal":
            outcome = (
                f"That is even, so a second die heals {event.amount}."
                if event.amount
                else "An odd roll heals nothing."
            )
            side = _side(event, mark=f"+{event.amount}" if event.amount else "")._replace(die=event.roll)
            return _one_sided(f"{player} rolls {event.roll} to heal {card}.", side, outcome)
        case "spades-roll":
            return Narration(
                [Sentence(f"{player} rolls {event.roll}: if a Spade up to that is dead, it may return.")]
            )
        case "revive":
            return _one_sided(f"{player} brings {card} back to life.", _side(event))
    return Narration([Sentence(event.to_text(SEAT_PLACEHOLDERS))])


def _the(card: Card | None, article: str = "the") -> str:
    return f"{article} {card_name(card)}" if card else "a hidden card"


def _side(event: Event, mark: str = "", is_destroyed: bool = False) -> Side:
    places = ((ARMY_ROW, event.card.rank - 1),) if event.card else ()
    return Side(event.seat, (SceneCard(tile(event.card), mark, is_destroyed),), places=places)


def _one_sided(action: str, side: Side, outcome: str = "") -> Narration:
    return Narration([Sentence(f"{action} {outcome}".strip())], Scene(action, (side,), outcome))


def _battle(events: Sequence[Event], has_powers: bool) -> Narration:
    """The events begin with the defence."""
    by_kind = {event.kind: event for event in events}
    attack, defence = (event for event in events if event.kind == "roll")
    damage, has_died = by_kind["damage"], "death" in by_kind
    bonus = 1 if has_powers and attack.card and attack.card.suit is Suit.CLUBS else 0
    texts = [f"@{defence.seat} defends with {_the(defence.card)}."]
    if "show" in by_kind:
        texts.append(f"@{attack.seat} turns up {_the(attack.card)}.")
    sides = []
    for roll, added in ((attack, bonus), (defence, 0)):
        die = roll.roll - added  # The event's roll includes the bonus.
        total = f"{roll.amount - roll.roll} + {die}{' + 1' if added else ''} = {roll.amount}"
        texts.append(f"{_the(roll.card, 'The')} rolls {die}{', +1 for Clubs' if added else ''}: {total}.")
        side = _side(roll, f"−{damage.amount}", has_died) if roll.seat == damage.seat else _side(roll)
        sides.append(side._replace(die=die, note=total))
    for kind, suit, effect in (("clubs-roll", "Clubs", "adds"), ("diamonds-roll", "Diamonds", "blocks")):
        if extra := by_kind.get(kind):
            texts.append(f"{suit} roll again: {extra.roll} {effect} {extra.amount or 'no'} damage.")
    verdict = f"@{attack.seat if damage.seat == defence.seat else defence.seat} wins the battle."
    if attack.amount == defence.amount:
        verdict = "It is a tie, and the defender wins it."
    outcome = f"{verdict} {_the(damage.card, 'The')} takes {damage.amount} damage{' and dies' if has_died else ''}."
    sentences = list(map(Sentence, [*texts, outcome]))
    if has_died and damage.card and damage.card.rank is Rank.KING:
        sentences.append(Sentence(f"@{damage.seat} has lost the King, and cannot win.", Emphasis.HIGHLIGHT))
    return Narration(sentences, Scene(f"@{attack.seat} attacks @{defence.seat}", tuple(sides), outcome))


def describe_ending(state: Any) -> str:
    reasons, round_number, fighters = [], 0, set()
    for event in state.view(0).history:
        if event.kind == "round":
            round_number = event.amount
        elif event.kind == "defend":
            fighters = {event.seat, event.opponent}
        elif event.kind == "death" and event.card.rank is Rank.KING:
            killer = f"@{min(fighters - {event.seat})}"
            reasons.append(f"@{event.seat}'s King died in round {round_number}, in a battle with {killer}.")
    rule = "The last living King wins."
    if len(reasons) < state.players - 1:
        result = "every living King shares first place"
        if state.variant.ranks_survivors:
            result = "the armies with a living King are ranked by their total health"
        rule = f"The game reached its limit of {round_number} rounds, so {result}."
    return " ".join([rule, *reasons])
