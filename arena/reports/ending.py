"""Says who won a game, and why. In these texts, @0 stands for the name of seat 0, and so on."""

from typing import NamedTuple

from arena.engine.game import Game
from arena.engine.state import State
from arena.store.records import Fault, FaultKind, GameRecord
from arena.wording import join_with_and

FAULTS_IN_WORDS: dict[str, str] = {
    FaultKind.CRASH: "crashed",
    FaultKind.TIMEOUT: "ran out of time",
    FaultKind.ILLEGAL_MOVE: "made an illegal move",
    FaultKind.OUT_OF_MEMORY: "ran out of memory",
    FaultKind.NO_START: "could not start",
}


class Ending(NamedTuple):
    headline: str
    reason: str
    places: str


def fault_text(fault: Fault, game_goes_on: bool = False) -> str:
    text = f"@{fault.seat} {FAULTS_IN_WORDS[fault.kind]}, and forfeits the game."
    return f"{text} Random moves are played in its place." if game_goes_on else text


def build_ending(game: Game, record: GameRecord, last_state: State) -> Ending:
    winners = [f"@{seat}" for seat in record.winners]
    headline = "Nobody wins."
    if winners:
        headline = f"{winners[0]} wins." if len(winners) == 1 else f"{join_with_and(winners)} share first place."
    reasons = list(map(fault_text, record.faults))
    if len(record.faults) < len(record.seats) - 1:
        if record.faults:
            reasons.append("That counts as last place, and the others played on.")
        reasons.append(game.describe_ending(last_state))
    in_order = sorted(range(len(record.seats)), key=lambda seat: (record.ranks[seat], record.seats[seat]))
    places = ", ".join(f"{record.ranks[seat]}. @{seat}" for seat in in_order)
    return Ending(headline, " ".join(reasons), f"Result: {places if winners else 'every seat loses'}")
