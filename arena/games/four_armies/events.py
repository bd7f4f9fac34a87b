"""The kinds of event in 4 Armies, each with the template of the sentence that describes it."""

from typing import Final

from mypy_extensions import i64

from arena.engine.history import EventKinds

KINDS: Final = EventKinds()

SUIT: Final[i64] = KINDS.add("suit", "{seat} leads the army of {card.suit}.")
ROUND: Final[i64] = KINDS.add("round", "Round {amount}: {seat} leads.")
ATTACK: Final[i64] = KINDS.add("attack", "{seat} lays {card} against {opponent} with a showy snap.")
DEFEND: Final[i64] = KINDS.add("defend", "{seat} snaps down {card} in defence.")
ROLL: Final[i64] = KINDS.add("roll", "{card} rolls {roll} and scores {amount}.")
CLUBS_ROLL: Final[i64] = KINDS.add("clubs-roll", "Clubs roll {roll}, which adds {amount} damage.")
DIAMONDS_ROLL: Final[i64] = KINDS.add("diamonds-roll", "Diamonds roll {roll}, which blocks {amount} damage.")
DAMAGE: Final[i64] = KINDS.add("damage", "{card} takes {amount} damage.")
DEATH: Final[i64] = KINDS.add("death", "{card} dies.")
HEAL: Final[i64] = KINDS.add("heal", "{seat} tends {card} and rolls {roll}: it regains {amount} health.")
SPADES_ROLL: Final[i64] = KINDS.add("spades-roll", "{seat} rolls {roll} to revive.")
REVIVE: Final[i64] = KINDS.add("revive", "{seat} revives {card}.")

# These events occur only under some options.
SHOW: Final[i64] = KINDS.add("show", "{seat} turns up the attacking card: {card}.")
RESHUFFLE: Final[i64] = KINDS.add("reshuffle", "{seat} shuffles the used pile into a new deck.")
PASS: Final[i64] = KINDS.add("pass", "{seat} declines to revive a card.")

# These events are in no seat's history. Only `export --events` includes them.
DRAW: Final[i64] = KINDS.add("draw", "{seat} draws {card}.")
HEALING_ROLL: Final[i64] = KINDS.add("healing-roll", "{seat} rolls {roll} for the health of {card}.")
