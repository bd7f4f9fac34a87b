"""Produces every page of a league's site. The templates get only public reports, and never a BotDetails."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arena.engine.setup import Setup
from arena.errors import InputError, Say
from arena.league.stored import StoredLeague
from arena.reports.bot_page import build_bot_pages
from arena.reports.crosstable import build_crosstables, ranked_games
from arena.reports.history import LeagueHistory
from arena.reports.leaderboard import title_of
from arena.reports.replay import build_replay
from arena.reports.rounds import build_rounds, has_rounds
from arena.site import addresses, rendering, selection
from arena.site.chart import line_chart
from arena.site.replay_json import ReplayJson
from arena.store.outcomes import OVERALL
from arena.store.reader import Store

File = tuple[str, str]
"""An address, and the text to write there."""


class ReplayLink(NamedTuple):
    """What a list of replays shows about one game."""

    id: int
    game: str
    seats: tuple[str, ...]
    ranks: tuple[int, ...]
    faults: dict[int, str]

    def result_for(self, seat: int) -> str:
        winners = [other for other, rank in enumerate(self.ranks) if rank == 1 and other not in self.faults]
        if seat not in winners:
            return "Lost"
        return "Won" if len(winners) == 1 else "Drew"


class Site:
    def __init__(self, league: StoredLeague, replays_per_bot: int, say: Say) -> None:
        self._league, self._replays_per_bot = league, replays_per_bot
        self._board = board = league.leaderboard().public_copy()
        self._setups = dict(_installed_games(league.store, say))
        self._history = LeagueHistory(league)
        has_section = {
            "standings": True,
            "crosstable": board.shown_tables,
            "rounds": has_rounds(league),
            "nights": self._history.nights,
            "rules": self._setups,
        }
        self._sections = [section for section in has_section if has_section[section]]
        rows = board.tables[OVERALL]
        self._bot_addresses = {name: addresses.of_bot(row.bot) for row in rows for name in (row.key, row.bot)}
        self._published = datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z")
        self.replays: dict[int, ReplayLink] = {}
        """The replays that `files` has yielded so far."""

    def files(self) -> Iterator[File]:
        yield from rendering.static_files()
        yield from self._tabbed_pages("standings", self._board.tab_order)
        if "crosstable" in self._sections:
            report = build_crosstables(self._league, self._board.with_changes(tables=self._board.shown_tables))
            yield from self._tabbed_pages("crosstable", self._board.tab_order, report=report)
        yield from self._tabbed_pages("rules", list(self._setups), setups=self._setups)
        if "rounds" in self._sections:
            rounds = build_rounds(self._league)
            by_title = groupby(rounds.matches, key=lambda match: match.title)
            titled = [(title, list(matches)) for title, matches in by_title]
            yield self._page("rounds", "rounds.html", rounds=rounds, titled=titled)
        if nights := self._history.nights:
            ratings = {row.bot: self._history.ratings[row.bot] for row in self._board.tables[OVERALL]}
            chart, change = line_chart(ratings, len(nights)), self._history.method_change(len(nights))
            yield self._page("nights", "nights.html", nights=nights, chart=chart, method_change=change)
        yield from self._bot_pages_and_replays()

    def _page(self, template: str, address: str, **values: object) -> File:
        return rendering.page(
            template,
            address,
            board=self._board,
            section=template,
            sections=self._sections,
            bot_addresses=self._bot_addresses,
            published=self._published,
            **values,
        )

    def _tabbed_pages(self, section: str, scopes: list[str], **values: object) -> Iterator[File]:
        tabs = {scope: addresses.of_section(section, scope, scope == scopes[0]) for scope in scopes}
        for scope, address in tabs.items():
            yield self._page(section, address, scope=scope, tabs=tabs, **values)

    def _bot_pages_and_replays(self) -> Iterator[File]:
        league, rows = self._league, self._board.tables[OVERALL]
        installed = [league.store.game_ids.index(game) for game in self._setups]
        games = (part.where(np.isin(part.games, installed)) for part in ranked_games(league.store, self._board))
        chosen = selection.choose_replays(games, {row.bot: row.rank for row in rows}, self._replays_per_bot)
        yield from map(self._replay_page, sorted({number for numbers in chosen.values() for number in numbers}))
        keys_by_bot = {row.bot: [row.key] for row in rows}
        for bot, page in build_bot_pages(league, self._board, keys_by_bot, self._history).items():
            replays = [self.replays[number] for number in chosen.get(bot, ())]
            chart = line_chart({bot: page.history.ratings}, page.night.number)
            yield self._page("bot", addresses.of_bot(bot), page=page, replays=replays, chart=chart)

    def _replay_page(self, number: int) -> File:
        record = self._league.store.game(number).as_seen_by(())
        link = ReplayLink(number, record.game, record.seats, record.ranks, record.fault_kinds)
        self.replays[number] = link
        data = ReplayJson(build_replay(self._league.store, record)).as_json()
        return self._page("replay", addresses.of_game(number), replay=link, replay_data=data)


def _installed_games(store: Store, say: Say) -> Iterator[tuple[str, Setup]]:
    for game in store.game_ids:
        try:
            yield game, store.setup(game)
        except InputError as error:
            say(f"The site has no rules and no replays of {title_of(game)}: {error}")
