"""What a league is, in a few plain sentences for someone who has never seen it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from arena.engine.game import Game
from arena.league.stored import StoredLeague
from arena.reports.leaderboard import title_of
from arena.reports.league_rules import limits_text
from arena.reports.listings import submission_statuses
from arena.standings.building import format_of
from arena.standings.leaderboard import Leaderboard
from arena.store.outcomes import OVERALL
from arena.store.submissions import SubmissionState
from arena.wording import count, join_with_and


@dataclass(frozen=True)
class Overview:
    introduction: str
    limits: str
    players: int
    games: Counter[str]
    """The number of games that count, over all nights, by scope."""
    unranked: dict[str, str]
    """Each bot that has a version in the league but no row in the table, with the reason."""
    never_accepted: int
    """The number of uploads that have never played. They are not named, since any stray file can be one."""

    def counts_text(self, board: Leaderboard, scope: str) -> str:
        """Explain how the table's counts of games relate to the heading's."""
        games, stored = self.games[scope], board.earlier_games + board.progress.played
        text = f"This table is based on {count(games, 'game')}"
        if games < stored:
            text = f"This table is based on {games:,} of the league's {count(stored, 'game')}"
        text += f". Each game is in the W-D-L of each of its {self.players} bots."
        if sum(row.games for row in board.tables[scope]) < games * self.players:
            text += " Old versions and bots that have left have no row, but the games against them still count."
        return text


def build_overview(league: StoredLeague, board: Leaderboard) -> Overview:
    store, games = league.store, Counter[str]()
    for part in store.counted_parts():
        games.update(dict(zip(part.game_ids, np.bincount(part.games).tolist(), strict=False)))
    games[OVERALL] = games.total()
    players, ranked = store.settings.players, {row.bot for row in board.rows}
    decider = (
        f"the rules of its format, {board.format}" if board.is_ordered_by_place(board.main_scope) else "rating"
    )
    introduction = (
        f"This is a league of {count(len(league.night().playing), 'bot')}: computer programs that play cards. "
        f"They play {join_with_and(map(title_of, store.game_ids))}, at tables of {players} seats. "
        "Each deal is played once for each seat, and the bots change seats, so that nobody gets better cards. "
        f"{format_of(store).description or f'Places are decided by {decider}.'}"
    )
    outsiders = [
        status
        for status in submission_statuses(store)
        if status.bot not in ranked and status.state != SubmissionState.DISQUALIFIED
    ]
    unranked = {
        status.bot: "no games yet" if status.state == SubmissionState.PLAYING else str(status.state)
        for status in outsiders
        if store.keys_of(status.bot)
    }
    never_accepted = sum(
        status.state in (SubmissionState.REJECTED, SubmissionState.WAITING)
        for status in outsiders
        if status.bot not in unranked
    )
    return Overview(introduction, limits_text(store.settings), players, games, unranked, never_accepted)


def summary_of(game: Game) -> str:
    """Return the game's summary, or else the first paragraph of its rules."""
    paragraphs = (text for text in game.rules_page().split("\n\n") if not text.startswith("#"))
    return game.summary or next(paragraphs, "")
