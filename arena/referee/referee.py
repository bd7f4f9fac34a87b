"""Plays one game, and turns what the players do into a record.

No move is ever taken back. When a bot's process or the whole game is interrupted, play continues from the moves
that were made. Otherwise a bot could get a second try by causing the interruption.
"""

import struct
from collections.abc import Sequence
from typing import final

from mypy_extensions import i64, mypyc_attr

from arena.engine.luck import new_luck
from arena.engine.moves import Move
from arena.engine.setup import Setup
from arena.engine.state import ENDLESS_GAME_MESSAGE, MAX_GAME_LENGTH
from arena.engine.view import View
from arena.referee import seeds
from arena.referee.bench_rules import BenchReason
from arena.sandbox.backend import NeedsColdStart
from arena.sandbox.process import BotFault
from arena.store.records import BEFORE_THE_GAME, Fault, FaultKind, GameRecord, Note, ranks_with_faults


@mypyc_attr(allow_interpreted_subclasses=True)
class Player:
    """A player receives its own seat's views, and never the state. The first four methods may raise BotFault."""

    def start(self, view: View, seed: int) -> None:
        pass

    def rejoin(self, view: View, seed: int, decisions: Sequence[tuple[View, Move]]) -> None:
        """Continue an interrupted game. `view` is the first one, and `decisions` are those that this seat made."""
        self.start(view, seed)

    def choose(self, view: View) -> Move:
        """Return one of `view.legal_moves`."""
        raise NotImplementedError

    def finish(self, view: View) -> None:
        pass

    def notes(self) -> list[Note] | None:
        """Return what the player has noted or printed since the last call."""
        return None

    def stop(self) -> None:
        pass


class Benched(Player):
    """Takes a benched bot's seat, and forfeits at once."""

    def __init__(self, benching: BenchReason) -> None:
        self._benching = benching

    def start(self, view: View, seed: int) -> None:
        raise BotFault(FaultKind(self._benching.kind), self._benching.detail)


@mypyc_attr(allow_interpreted_subclasses=True)
class Recorder:
    """Receives each move and fault as it happens. This base class discards them."""

    def add_move(self, code: int) -> None:
        pass

    def add_fault(self, fault: Fault) -> None:
        pass


class UnfinishedGame:
    """The moves and faults that were recorded before a game was interrupted."""

    def __init__(self) -> None:
        self.codes: list[int] = []
        self.faults: list[Fault] = []


def play_game(
    setup: Setup,
    table_seed: bytes,
    deal: int,
    names: tuple[str, ...],
    players: Sequence[Player],
    recorder: Recorder | None = None,
    unfinished: UnfinishedGame | None = None,
) -> GameRecord:
    key = seeds.derive(table_seed, "deal", deal)
    bot_seeds = [seeds.bot_seed(table_seed, deal, seat) for seat in range(setup.players)]
    game = _Game(setup, key, list(players), bot_seeds, recorder or Recorder())
    if unfinished and (unfinished.codes or unfinished.faults):
        game.resume(unfinished)
    else:
        game.start()
    game.play()
    game.finish()

    faults = game.faults
    ranks = ranks_with_faults(game.state.ranks, setup.players, set(faults))
    is_won = ranks.count(1) == 1 and not game.state.capped_seats()
    normal_ending = "won" if is_won else setup.game.shared_ending
    return GameRecord(
        game=setup.game.id,
        deal=deal,
        seats=names,
        ranks=ranks,
        ending="forfeit" if faults else normal_ending,
        seed=key,
        moves=struct.pack(f"<{len(game.codes)}H", *game.codes),
        figures=game.state.figures,
        faults=tuple(sorted(faults.values())),
        notes=tuple(game.notes),
    )


@final
class _Game:
    def __init__(
        self, setup: Setup, key: bytes, players: list[Player], bot_seeds: list[int], recorder: Recorder
    ) -> None:
        self.state = setup.start(key)
        self.codes: list[int] = []
        self.faults: dict[int, Fault] = {}
        self.notes: list[Note] = []
        self._setup, self._key, self._catalogue = setup, key, setup.game.catalogue
        self._players, self._bot_seeds, self._recorder = players, bot_seeds, recorder
        self._decisions: i64 = 0
        self._stand_in = new_luck(key + b"stand-in", setup.players)
        self._killed: set[int] = set()
        """The seats that have had their one restart after a kill."""

    def start(self) -> None:
        for seat, player in enumerate(self._players):
            try:
                player.start(self.state.view(seat), self._bot_seeds[seat])
            except (BotFault, NeedsColdStart) as error:
                self._restart_or_charge(seat, error)
            self._take_notes(seat, BEFORE_THE_GAME)

    def resume(self, unfinished: UnfinishedGame) -> None:
        self.faults = {fault.seat: fault for fault in unfinished.faults}
        for code in unfinished.codes:
            seat = self.state.to_move
            if seat is not None and seat in self.faults and self._decisions >= (self.faults[seat].decision or 0):
                self._choose(seat)  # The stand-in must draw the same random numbers as before.
            self.codes.append(code)
            self.state.play(self._catalogue.moves[code])
            self._decisions += 1
        if self.state.to_move is None or len(self.faults) >= len(self._players) - 1:
            self._players = [Player() for _ in self._players]  # Only `finish` was left, and it changes no result.
        for seat in range(len(self._players)):
            if seat not in self.faults:
                self._rejoin(seat)

    def play(self) -> None:
        """Play to the end, or until only one player has not faulted."""
        max_faults = len(self._players) - 1
        code_of = self._catalogue.code_of
        while (seat := self.state.to_move) is not None and len(self.faults) < max_faults:
            try:
                move = self._choose(seat)
            except (BotFault, NeedsColdStart) as error:
                self._restart_or_charge(seat, error)
                self._take_notes(seat, self._decisions)
                continue
            self._take_notes(seat, self._decisions)
            self._decisions += 1
            self.codes.append(code := code_of(move))
            self._recorder.add_move(code)
            self.state.play(move)
            if self._decisions > MAX_GAME_LENGTH:
                raise RuntimeError(ENDLESS_GAME_MESSAGE)

    def _choose(self, seat: int) -> Move:
        if self.faults and seat in self.faults:
            legal = self.state.legal_moves
            return legal[self._stand_in.below(len(legal), seat)]
        return self._players[seat].choose(self.state.view(seat))

    def _restart_or_charge(self, seat: int, error: Exception) -> None:
        """Restart the bot or record its fault. A kill may come from outside, so one per game is forgiven."""
        if isinstance(error, BotFault):
            if not error.was_killed or seat in self._killed:
                self._charge(seat, error)
                return
            self._killed.add(seat)
        self._rejoin(seat)

    def _rejoin(self, seat: int) -> None:
        state = self._setup.start(self._key)
        first_view = state.view(seat)
        decisions: list[tuple[View, Move]] = []
        for code in self.codes:
            move = self._catalogue.moves[code]
            if state.to_move == seat:
                decisions.append((state.view(seat), move))
            state.play(move)
        try:
            self._players[seat].rejoin(first_view, self._bot_seeds[seat], decisions)
        except (BotFault, NeedsColdStart) as error:
            self._restart_or_charge(seat, error)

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
            if not (note.is_printed and seat in self.faults):  # The fault already quotes the output.
                self.notes.append(note._replace(seat=seat, decision=decision))

    def _charge(self, seat: int, fault: BotFault) -> None:
        self.faults[seat] = fault.as_record(seat, self._decisions)
        self._recorder.add_fault(self.faults[seat])
        self._players[seat].stop()
