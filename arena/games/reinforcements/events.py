"""The kinds of event in Reinforcements, each with the template of the sentence that describes it."""

from typing import Final

from mypy_extensions import i64

from arena.engine.history import EventKinds

KINDS: Final = EventKinds()

FOUND: Final[i64] = KINDS.add("found", "{seat} founds stack {stack} with {card}.")
TURN: Final[i64] = KINDS.add("turn", "Turn {amount}: {seat}.")
DRAW: Final[i64] = KINDS.add("draw", "{seat} draws {card}.")
RESHUFFLE: Final[i64] = KINDS.add("reshuffle", "The discard pile is shuffled into a new draw pile.")
END: Final[i64] = KINDS.add("end", "{seat} ends the turn.")
DISCARD: Final[i64] = KINDS.add("discard", "{seat} discards {card}.")
DEFEND: Final[i64] = KINDS.add("defend", "{seat} adds {card} to stack {stack}.")
FACE_UP: Final[i64] = KINDS.add("face-up", "{seat} turns stack {stack} face up.")
SHOW: Final[i64] = KINDS.add("show", "Position {amount} holds {card}.")
ADAPT: Final[i64] = KINDS.add("adapt", "{seat} swaps {card} into stack {stack}, position {amount}.")
TAKE: Final[i64] = KINDS.add("take", "{seat} takes {card} into the hand.")
REORDER: Final[i64] = KINDS.add("reorder", "{seat} swaps {card} up to position {amount} of stack {stack}.")
ATTACK: Final[i64] = KINDS.add("attack", "{seat} attacks {opponent}'s stack {stack} with {card} (power {amount}).")
MAGE_ATTACK: Final[i64] = KINDS.add(
    "mage-attack", "{seat} sends {card} (power {amount}) against each of {opponent}'s stacks."
)
MEET: Final[i64] = KINDS.add("meet", "It meets {card} (power {amount}).")
TIE: Final[i64] = KINDS.add("tie", 'A tie! {seat} and {opponent} yell "REINFORCEMENTS!!!"')
FLIP: Final[i64] = KINDS.add("flip", "{seat} flips {card} (power {amount}).")
DESTROY: Final[i64] = KINDS.add("destroy", "{seat} loses {card}.")
HOLD: Final[i64] = KINDS.add("hold", "{card} stops the attack.")
SUMMON: Final[i64] = KINDS.add("summon", "{seat} takes the {totem} Totem.")
RED_TOTEM: Final[i64] = KINDS.add("red-totem", "{seat} uses the Red Totem: the next attack has double power.")
BLUE_TOTEM: Final[i64] = KINDS.add("blue-totem", "{seat} uses the Blue Totem and is shielded.")
GREEN_TOTEM: Final[i64] = KINDS.add("green-totem", "{seat} uses the Green Totem to take back {card}.")
UNION_TOTEM: Final[i64] = KINDS.add("union-totem", "{seat} uses the Union Totem on {opponent}'s stack {stack}.")
OUT: Final[i64] = KINDS.add("out", "{seat}'s Kingdom has fallen.")
