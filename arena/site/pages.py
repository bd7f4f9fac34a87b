"""Produces every page of a league's site. The templates get only public reports, and never a BotDetails."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arena import validation
from arena.config.model import LeagueRules
from arena.config.site import SiteConfig
from arena.engine.event import with_names
from arena.engine.setup import Setup
from arena.errors import InputError, Say
from arena.league.stored import StoredLeague
from arena.reports import league_rules
from arena.reports.bot_page import BotPage, build_bot_pages
from arena.reports.crosstable import build_crosstables
from arena.reports.history import LeagueHistory
from arena.reports.leaderboard import title_of
from arena.reports.overview import build_overview, summary_of
from arena.reports.replay import build_replay
from arena.reports.rounds import MatchKey, RoundsReport, rounds_if_any
from arena.site import addresses, rendering, selection
from arena.site.chart import line_chart
from arena.site.presentation import Presentation
from arena.site.replay_json import encode_replay
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.reader import Store
from arena.store.records import GameRecord

File = tuple[str, str]
"""An address, and the text to write there."""


class ReplayLink(NamedTuple):
    """What a list of replays shows about one game."""

    record: GameRecord
    occasion: str

    def result_for(self, key: str) -> str:
        winners = self.record.winners
        if self.record.seats.index(key) not in winners:
            return "Lost"
        return "Won" if len(winners) == 1 else "Drew"


class Site:
    def __init__(self, league: StoredLeague, config: SiteConfig, say: Say) -> None:
        self._league, self._config = league, config
        board = league.leaderboard().public_copy()
        self._board = board if config.name_disqualified else board.with_changes(disqualified=[])
        self._setups = dict(_installed_games(league.store, say))
        self._summaries = {game: summary_of(setup.game) for game, setup in self._setups.items()}
        self._history = LeagueHistory(league)
        self._overview = build_overview(league, board)
        self._rounds = rounds_if_any(league, config.name_disqualified)
        with validation.at("include"):
            self._included = selection.included_games(league.store, self._rounds, config.include)
        self.has_presentation = bool(self._rounds and any(not match.is_bye for match in self._rounds.matches))
        has_section = {
            "standings": True,
            "crosstable": board.shown_tables,
            "rounds": self._rounds,
            "nights": self._history.nights,
            "rules": self._setups,
        }
        self._sections = [section for section in has_section if has_section[section]]
        bots = [*(row.bot for row in board.tables[OVERALL]), *self._overview.unranked]
        self._keys_by_bot = {bot: league.store.keys_of(bot) for bot in bots}
        self._bot_addresses = {
            name: addresses.of_bot(bot) for bot, keys in self._keys_by_bot.items() for name in (*keys, bot)
        }
        self._published = datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z")
        self.replays: dict[int, ReplayLink] = {}
        """The replays that `files` has yielded so far."""

    def files(self) -> Iterator[File]:
        yield from rendering.static_files()
        yield league_rules.FILE_NAME, league_rules.rules_toml(LeagueRules.of_league(self._league.store.settings))
        bot_pages = build_bot_pages(self._league, self._board, self._keys_by_bot, self._history)
        by_key = self._choose_replays(bot_pages.values())
        per_match = self._config.replays if self._rounds else 0
        featured = self._included.union(selection.choose_match_replays(self._replayable_games(), per_match))
        featured = {number for number in featured if self._league.store.game(number).game in self._setups}
        yield from map(self._replay_page, sorted(featured.union(*by_key.values())))
        yield from self._tabbed_pages(
            "standings",
            self._board.tab_order,
            introduction=self._config.introduction,
            overview=self._overview,
            summaries=self._summaries,
            featured=[] if self._rounds else [self.replays[number] for number in sorted(featured)],
        )
        if "crosstable" in self._sections:
            report = build_crosstables(self._league, self._board.with_changes(tables=self._board.shown_tables))
            yield from self._tabbed_pages("crosstable", self._board.tab_order, report=report)
        yield from self._tabbed_pages("rules", list(self._setups), setups=self._setups, overview=self._overview)
        if self._rounds:
            yield from self._round_pages(self._rounds, featured)
        if nights := self._history.nights:
            ratings = {row.bot: self._history.ratings(row.bot) for row in self._board.tables[OVERALL]}
            chart, change = line_chart(ratings, len(nights)), self._history.method_change(len(nights))
            yield self._page("nights", "nights.html", nights=nights, chart=chart, method_change=change)
        for bot, page in bot_pages.items():
            replays = [self.replays[number] for number in by_key.get(page.key or "", ())]
            chart = line_chart({bot: page.history.ratings}, page.night.number)
            yield self._page("bot", addresses.of_bot(bot), page=page, replays=replays, chart=chart, nights=nights)

    def _choose_replays(self, pages: Iterable[BotPage]) -> dict[str, list[int]]:
        ranks = {row.key: row.rank for row in self._board.tables[OVERALL]}
        hardest = {
            (page.key or "", game): next(iter(scores)) for page in pages for game, scores in page.scores.items()
        }
        return selection.choose_replays(self._replayable_games(), ranks, hardest, self._config.replays)

    def _replayable_games(self) -> Iterator[Outcomes]:
        store = self._league.store
        installed = [store.game_ids.index(game) for game in self._setups]
        return (part.where(np.isin(part.games, installed)) for part in store.counted_parts())

    def _page(self, template: str, address: str, **values: object) -> File:
        return rendering.page(
            template,
            address,
            site_title=self._config.title or self._board.name,
            board=self._board,
            players=self._overview.players,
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

    def _round_pages(self, rounds: RoundsReport, featured: Collection[int]) -> Iterator[File]:
        """A bot's own replays are its latest games. Those could give away a tie, so a presentation lacks them."""

        def by_match(numbers: Iterable[int]) -> dict[MatchKey, list[ReplayLink]]:
            games = defaultdict(list)
            for link in map(self.replays.__getitem__, sorted(numbers)):
                if match := rounds.match_of(link.record):
                    games[match.key].append(link)
            return games

        titled = [
            (title, list(matches)) for title, matches in groupby(rounds.matches, key=lambda match: match.title)
        ]
        values = {"rounds": rounds, "titled": titled, "has_presentation": self.has_presentation}
        yield self._page("rounds", "rounds.html", show=None, games=by_match(self.replays), **values)
        if self.has_presentation:
            show = Presentation(rounds)
            yield self._page("presentation", addresses.PRESENTATION, show=show, games=by_match(featured), **values)

    def _replay_page(self, number: int) -> File:
        record = self._league.store.game(number).as_seen_by(())
        replay = build_replay(self._league, record, self._rounds)
        self.replays[number] = ReplayLink(record._replace(moves=b""), replay.occasion)
        return self._page(
            "replay",
            addresses.of_game(number),
            record=record,
            title=replay.title,
            match=self._rounds and self._rounds.match_of(record),
            summary=self._summaries[record.game],
            rules_address=addresses.of_section("rules", record.game, record.game == next(iter(self._setups))),
            result=with_names(" ".join(replay.ending), record.seats),
            has_chances=bool(replay.chances),
            replay_data=encode_replay(replay),
        )


def _installed_games(store: Store, say: Say) -> Iterator[tuple[str, Setup]]:
    for game in store.game_ids:
        try:
            yield game, store.setup(game)
        except InputError as error:
            say(f"The site has no rules and no replays of {title_of(game)}: {error}")
