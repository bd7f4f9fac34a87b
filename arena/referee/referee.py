"""Plays one game, and turns what the players do into a record."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import final

from mypy_extensions import i64

from arena.engine.luck import new_luck
from arena.engine.moves import Move
from arena.engine.setup import Setup
from arena.engine.state import ENDLESS, LONGEST_GAME
from arena.referee import seeds
from arena.referee.players import Player
from arena.sandbox.process import BotFault
from arena.store.records import BEFORE_THE_GAME, Fault, GameRecord, Note, ranks_with_faults


def play_game(
    setup: Setup, table_seed: bytes, deal: int, names: tuple[str, ...], players: Sequence[Player]
) -> GameRecord:
    key = seeds.derive(table_seed, "deal", deal)
    game = _Game(setup, key, list(players))
    game.start([seeds.bot_seed(table_seed, deal, seat) for seat in range(setup.players)])
    moves = game.play()
    game.finish()

    faults = game.faults
    ranks = ranks_with_faults(game.state.ranks, setup.players, set(faults))
    return GameRecord(
        game=setup.game.id,
        deal=deal,
        seats=names,
        ranks=ranks,
        ending="forfeit" if faults else "won" if ranks.count(1) == 1 else setup.game.shared_ending,
        seed=key,
        moves=struct.pack(f"<{len(moves)}H", *setup.game.catalogue.codes(moves)),
        figures=game.state.figures,
        faults=tuple(sorted(faults.values())),
        notes=tuple(game.notes),
    )


@final
class _Game:
    def __init__(self, setup: Setup, key: bytes, players: list[Player]) -> None:
        self.state = setup.start(key)
        self.faults: dict[int, Fault] = {}
        self.notes: list[Note] = []
        self._decisions: i64 = 0
        self._players = players
        self._stand_in = new_luck(key + b"stand-in", setup.players)

    def start(self, bot_seeds: list[int]) -> None:
        for seat, player in enumerate(self._players):
            try:
                player.start(self.state.view(seat), bot_seeds[seat])
            except BotFault as fault:
                self._charge(seat, fault)
            self._take_notes(seat, BEFORE_THE_GAME)

    def play(self) -> list[Move]:
        """To the end, or until only one player has not faulted."""
        moves = []
        most_faults = len(self._players) - 1
        while (seat := self.state.to_move) is not None and len(self.faults) < most_faults:
            try:
                move = self._choose(seat)
            except BotFault as fault:
                self._charge(seat, fault)
                self._take_notes(seat, self._decisions)
                continue
            self._take_notes(seat, self._decisions)
            self._decisions += 1
            moves.append(move)
            self.state.play(move)
            if self._decisions > LONGEST_GAME:
                raise RuntimeError(ENDLESS)
        return moves

    def _choose(self, seat: int) -> Move:
        if self.faults and seat in self.faults:
            legal = self.state.legal_moves
            return legal[self._stand_in.below(len(legal), seat)]
        return self._players[seat].choose(self.state.view(seat))

    def finish(self) -> None:
        for seat, player in enumerate(self._players):
            try:
                if seat not in self.faults:
                    player.finish(self.state.view(seat))
            except BotFault as fault:
                self._charge(seat, fault)
            self._take_notes(seat, self._decisions)

    def _take_notes(self, seat: int, decision: int) -> None:
        notes = self._players[seat].notes()
        if notes is None:
            return
        for note in notes:
            if not (note.is_printed and seat in self.faults):  # The fault quotes that.
                self.notes.append(note._replace(seat=seat, decision=decision))

    def _charge(self, seat: int, fault: BotFault) -> None:
        self.faults[seat] = Fault(seat, str(fault.kind), fault.detail, fault.output, self._decisions)
        self._players[seat].stop()
