"""Plays one game, and turns what the players do into a record."""

import struct
from collections.abc import Sequence
from typing import Protocol

from arena.engine.game import Setup
from arena.engine.luck import new_luck
from arena.engine.state import State
from arena.referee import seeds
from arena.sandbox.process import BotFault
from arena.store.records import Fault, GameRecord, ranks_with_faults


class Player(Protocol):
    """Any method but `stop` may raise BotFault. A player passes on only what its seat may see."""

    def start(self, state: State, seat: int, seed: int) -> None: ...

    def choose(self, state: State) -> int:
        """The code of a legal move."""

    def finish(self, state: State) -> None: ...

    def stop(self) -> None: ...


def play_game(
    setup: Setup, table_seed: bytes, deal: int, names: tuple[str, ...], players: Sequence[Player]
) -> GameRecord:
    key = seeds.derive(table_seed, "deal", deal)
    state = setup.start(key)
    stand_in = new_luck(key + b"stand-in", setup.players)
    faults: dict[int, Fault] = {}

    def charge(seat: int, fault: BotFault) -> None:
        faults[seat] = Fault(seat, str(fault.kind), fault.detail, fault.output)
        players[seat].stop()

    for seat, player in enumerate(players):
        try:
            player.start(state, seat, seeds.bot_seed(table_seed, deal, seat))
        except BotFault as fault:
            charge(seat, fault)

    moves = []
    most_faults = setup.players - 1
    while not state.is_over and len(faults) < most_faults:
        seat = state._seat
        try:
            code = stand_in.pick(seat, state._legal) if seat in faults else players[seat].choose(state)
        except BotFault as fault:
            charge(seat, fault)
            continue
        moves.append(code)
        state._step(code)

    for seat, player in enumerate(players):
        try:
            if seat not in faults:
                player.finish(state)
        except BotFault as fault:
            charge(seat, fault)

    ranks = ranks_with_faults(state.ranks, setup.players, set(faults))
    ending = "forfeit" if faults else "won" if ranks.count(1) == 1 else "capped"
    packed = struct.pack(f"<{len(moves)}H", *moves)
    return GameRecord(deal, names, ranks, ending, key, packed, state.figures, tuple(sorted(faults.values())))
