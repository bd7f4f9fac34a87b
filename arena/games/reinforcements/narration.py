"""Describes the events of Reinforcements to someone who watches, and says why a game ended."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.engine.narration import Emphasis, Narration, Scene, SceneCard, Sentence, Side, narrate_in_groups
from arena.games.reinforcements.board import tile
from arena.games.reinforcements.cards import Card, Colour, Face
from arena.games.reinforcements.fields import Event
from arena.games.reinforcements.moves_in_words import STACKS, card_name
from arena.wording import count, join_with_and

SUMMARY = (
    "Each player builds stacks of red, blue and green cards, and attacks the others' stacks with cards from the "
    "hand. A higher card destroys the top card of a stack. A stack of three turns face up, and earns an extra "
    "move in each turn. An Assassin destroys any one card, a Mage attacks every stack of one player, and Peasants "
    "grow stronger as other Peasants are discarded. The last player with a stack wins."
)
SHOUT = "REINFORCEMENTS!!!"
FOLLOW_UPS = ("draw", "reshuffle", "show", "take", "meet", "tie", "flip", "destroy", "hold")
RESHUFFLE = Sentence("The discard pile is shuffled into a new draw pile.")
EXTRA_MOVES = {Colour.RED: "red attack", Colour.BLUE: "blue defence", Colour.GREEN: "green swap and a larger hand"}


def narrate(events: Sequence[Event], options: Mapping[str, Any]) -> Narration:
    fallen = {event.seat for event in events if event.kind == "out"}
    shown = [event for index, event in enumerate(events) if not (fallen and _is_hand_of_fallen(events, index))]
    return narrate_in_groups(shown, FOLLOW_UPS, _narrate_group)


def _is_hand_of_fallen(events: Sequence[Event], index: int) -> bool:
    """A fallen player's hand is discarded card by card, which needs no sentence."""
    event = events[index]
    return event.kind == "discard" and any(old.kind == "out" and old.seat == event.seat for old in events[:index])


def _narrate_group(events: Sequence[Event]) -> Narration:
    if events[0].kind in ("attack", "mage-attack", "union-totem"):
        return _Attack(events).narration()
    sentences, scene = _action(events)
    if any(event.kind == "reshuffle" for event in events):
        sentences.append(RESHUFFLE)
    draws = [event for event in events if event.kind == "draw"]
    for seat in dict.fromkeys(event.seat for event in draws):
        cards = [event.card for event in draws if event.seat == seat]
        drawn = join_with_and(map(_the, cards)) if all(cards) else count(len(cards), "card")
        sentences.append(Sentence(f"@{seat} draws {drawn}."))
    return Narration(sentences, scene)


def _the(card: Card | None) -> str:
    return f"the {card_name(card)}" if card else "a hidden card"


def _action(events: Sequence[Event]) -> Narration:
    """Describe any action other than an attack, without its draws."""
    event = events[0]
    player, card, stack = f"@{event.seat}", _the(event.card), STACKS[event.stack or 0]
    emphasis, cards = Emphasis.NONE, [event.card]
    match event.kind:
        case "found":
            text = f"{player} starts its {stack} with {card}."
        case "defend":
            text = f"{player} puts {card} on its {stack}."
        case "discard":
            text = f"{player} discards {card}."
        case "adapt":
            text = f"{player} swaps {card} into its {stack}, and takes {_the(events[1].card)}."
            cards.append(events[1].card)
        case "reorder":
            text = f"{player} moves {card} up in its {stack}."
        case "green-totem":
            text = f"{player} uses the Green Totem to take {card} from the discard pile."
        case "red-totem":
            text, cards = f"{player} uses the Red Totem, which doubles the power of its next attack.", []
        case "blue-totem":
            text, cards = f"{player} uses the Blue Totem, which shields its stacks until its next turn.", []
        case "face-up":
            extra = EXTRA_MOVES[events[1].card.colour] if events[1].card else ""
            text, cards = f"That stack is full, and turns face up. It earns {player} a {extra} in each turn.", []
        case "summon":
            owner = "" if event.opponent is None else f" from @{event.opponent}"
            text, cards = f"{player} takes the {str(event.totem).title()} Totem{owner}, for use once.", []
        case "out":
            text, cards, emphasis = f"{player} has no stack left, and is out.", [], Emphasis.HIGHLIGHT
        case "turn":
            text, cards, emphasis = f"Turn {event.amount}: {player}.", [], Emphasis.CHAPTER
        case "end":
            text, cards = f"{player} ends its turn.", []
        case _:
            return Narration([])
    places = () if event.stack is None else ((event.stack,),)
    side = Side(event.seat, tuple(SceneCard(tile(each)) for each in cards), places=places)
    return Narration([Sentence(text, emphasis)], Scene(text, (side,)) if cards else None)


class _Attack:
    """Follows the events of one attack, or of the Union Totem."""

    def __init__(self, events: Sequence[Event]) -> None:
        self._start, self._events = events[0], events
        self._attacker, self._defender = f"@{events[0].seat}", f"@{events[0].opponent}"
        self._power = events[0].amount
        self._sentences = [Sentence(self._opening())]
        self._attacking = [SceneCard(tile(events[0].card))] if events[0].card else []
        self._defending: list[SceneCard] = []
        self._destroyed: list[Card | None] = []

    @property
    def _target(self) -> str:
        if self._start.stack is None:
            return f"each of {self._defender}'s stacks"
        return f"{self._defender}'s {STACKS[self._start.stack]}"

    def _opening(self) -> str:
        weapon = _the(self._start.card) if self._start.card else "the Union Totem"
        return f"{self._attacker} attacks {self._target} with {weapon}."

    def narration(self) -> Narration:
        starts = [index for index, event in enumerate(self._events) if event.kind == "meet"]
        for start, end in zip(starts, [*starts[1:], None], strict=False):
            self._fight(self._events[start:end])
        if not starts:
            self._destroy_without_a_fight()
        lost = join_with_and(map(_the, self._destroyed)) if self._destroyed else "nothing"
        is_assassin = self._start.card and self._start.card.face is Face.ASSASSIN
        if not is_assassin and any(event.kind == "destroy" and event.amount == 0 for event in self._events):
            lost += ", which empties a stack"  # The amount is the card's position, and 0 is the bottom.
        stacks = dict.fromkeys((event.stack,) for event in self._events if event.stack is not None)
        note = f"power {self._start.amount}" if starts else "no battle"
        sides = (
            Side(self._start.seat, tuple(self._attacking), note=note if self._start.card else "Union Totem"),
            Side(self._start.opponent or 0, tuple(self._defending), places=tuple(stacks)),
        )
        shout = SHOUT if any(event.kind == "tie" for event in self._events) else ""
        scene = Scene(f"{self._attacker} attacks {self._target}", sides, f"{self._defender} loses {lost}.", shout)
        return Narration(self._sentences, scene)

    def _destroy_without_a_fight(self) -> None:
        self._destroyed = [event.card for event in self._events if event.kind == "destroy"]
        self._defending = [SceneCard(tile(card), is_destroyed=True) for card in self._destroyed]
        self._say(f"It destroys {join_with_and(map(_the, self._destroyed))}, with no battle.")

    def _fight(self, events: Sequence[Event]) -> None:
        """The events begin when the attack meets a stack's lead card."""
        lead, kinds = events[0], {event.kind for event in events}
        card, is_destroyed = _with_power(lead), "destroy" in kinds
        self._defending.append(SceneCard(tile(lead.card), is_destroyed=is_destroyed))
        if is_destroyed:
            self._destroyed.append(lead.card)
        if "tie" in kinds:
            self._say(f'Power {self._power} ties with {card}. Both shout "{SHOUT}"', Emphasis.HIGHLIGHT)
            self._break_tie(events, is_destroyed)
        elif is_destroyed and "hold" in kinds:
            self._say(f"{self._defender}'s Assassin stops any attack, and is then discarded.")
        else:
            self._say(f"Power {self._power} {'destroys' if is_destroyed else 'is too low against'} {card}.")
        if self._start.card and self._start.card.face is not Face.MAGE:
            self._power -= lead.amount

    def _break_tie(self, events: Sequence[Event], is_won: bool) -> None:
        if any(event.kind == "reshuffle" for event in events):
            self._sentences.append(RESHUFFLE)
        flips = [event for event in events if event.kind == "flip"]
        for flip in flips:
            side = self._attacking if flip.seat == self._start.seat else self._defending
            side.append(SceneCard(tile(flip.card), "flip"))
        if flips:
            self._say(f"{join_with_and(f'@{flip.seat} flips {_with_power(flip)}' for flip in flips)}.")
        if not is_won:
            self._say(f"{self._defender} wins the tie, and keeps {_the(events[0].card)}.")
        else:
            reason = "" if flips else " with no flip, because it has a face-up red stack"
            self._say(f"{self._attacker} wins the tie{reason}, and destroys {_the(events[0].card)}.")

    def _say(self, text: str, emphasis: Emphasis = Emphasis.NONE) -> None:
        self._sentences.append(Sentence(text, emphasis))


def _with_power(event: Event) -> str:
    """Name the event's card, with its power if that is not the number on the card."""
    is_obvious = event.card and event.card.face.value == str(event.amount)
    return _the(event.card) if is_obvious else f"{_the(event.card)} (power {event.amount})"


def describe_ending(state: Any) -> str:
    reasons, turn, player = [], 0, 0
    for event in state.view(0).history:
        if event.kind == "turn":
            turn, player = event.amount, event.seat
        elif event.kind == "out":
            reasons.append(f"@{player} destroyed @{event.seat}'s last stack in turn {turn}.")
    rule = "The last player with a stack wins."
    if len(reasons) < state.players - 1:
        result = "everyone with a stack shares first place"
        if state.variant.ranks_survivors:
            result = "the players who are left are ranked by the number of cards in their stacks"
        rule = f"The game reached its limit of {turn} turns, so {result}."
    return " ".join([rule, *reasons])
