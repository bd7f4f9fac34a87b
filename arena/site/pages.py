"""Every page of a league's site. A template is given nothing that is only for the organiser or one author."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from arena.engine.setup import Setup
from arena.errors import InputError, Say
from arena.reports import words
from arena.reports.leaderboard import leaderboard
from arena.reports.pairs import crosstables_of, parts_among
from arena.reports.replay import build_replay
from arena.reports.rounds import has_rounds, rounds
from arena.reports.term import term
from arena.site import addresses, rendering, selection
from arena.site.chart import chart
from arena.site.replay_json import ReplayJson
from arena.store.outcomes import OVERALL
from arena.store.reader import Store

File = tuple[str, str]
"""An address, and its text."""


class ReplayLink(NamedTuple):
    """What a list says of one."""

    id: int
    game: str
    seats: tuple[str, ...]
    ranks: tuple[int, ...]
    faults: dict[int, str]

    def result_for(self, seat: int) -> str:
        firsts = [own for own, rank in enumerate(self.ranks) if rank == 1 and own not in self.faults]
        return "Won" if firsts == [seat] else "Drew" if seat in firsts else "Lost"


class Site:
    def __init__(self, store: Store, replays: int, say: Say) -> None:
        self._store, self._each = store, replays
        self._board = board = leaderboard(store).for_others()
        self._setups = dict(_playable(store, say))
        self._scopes = list(dict.fromkeys([board.main, *board.shown]))
        self._crosstables = crosstables_of(store, board, board.shown)
        self._nights = list(term(store))
        self._histories: dict[str, dict[int, float]] = defaultdict(dict)
        for night in self._nights:
            for row in night.rows:
                self._histories[row["bot"]][night.number] = row["rating"]
        self._has = {
            "standings": True,
            "crosstable": bool(board.shown),
            "rounds": has_rounds(store),
            "nights": bool(board.night),
            "rules": bool(self._setups),
        }
        self._bots = {board.stored_as(row): row["bot"] for row in board.tables[OVERALL]}
        self._published = datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z")
        self.replays: dict[int, ReplayLink] = {}
        """Those that have been given so far."""

    def files(self) -> Iterator[File]:
        yield from rendering.static_files()
        yield from self._tables()
        yield from self._rules()
        if self._has["rounds"]:
            yield self._rounds()
        if self._has["nights"]:
            lines = chart(self._histories, list(self._bots.values()), self._board.night)
            yield self._page("nights", "nights.html", nights=self._nights, chart=lines)
        chosen = self._chosen_replays()
        yield from map(self._replay, sorted({number for own in chosen.values() for number in own}))
        for stored_as, bot in self._bots.items():
            yield self._bot(bot, stored_as, [self.replays[number] for number in chosen.get(bot, ())])

    def _page(self, template: str, address: str, **values: object) -> File:
        return rendering.page(
            template,
            address,
            board=self._board,
            section=template,
            sections=[section for section, has_it in self._has.items() if has_it],
            bot_pages=self._bot_pages,
            published=self._published,
            **values,
        )

    @cached_property
    def _bot_pages(self) -> dict[str, str]:
        """By each name that a table or a game has for a bot."""
        return {name: addresses.of_bot(bot) for stored_as, bot in self._bots.items() for name in (stored_as, bot)}

    def _tables(self) -> Iterator[File]:
        for section in filter(self._has.get, ("standings", "crosstable")):
            tabs = _tabs(section, self._scopes)
            for scope, address in tabs.items():
                yield self._page(section, address, scope=scope, tabs=tabs, crosstable=self._crosstables.get(scope))

    def _rules(self) -> Iterator[File]:
        tabs = _tabs("rules", list(self._setups))
        for game, setup in self._setups.items():
            rules = setup.game.rules_under(setup.options)
            yield self._page("rules", tabs[game], scope=game, tabs=tabs, rules=rules, players=setup.players)

    def _rounds(self) -> File:
        played = rounds(self._store)
        titled = [(title, list(own)) for title, own in groupby(played.meetings, key=lambda meeting: meeting.title)]
        return self._page("rounds", "rounds.html", rounds=played, titled=titled)

    def _chosen_replays(self) -> dict[str, list[int]]:
        store, ranks = self._store, {row["bot"]: row["rank"] for row in self._board.tables[OVERALL]}
        playable = [store.game_ids.index(game) for game in self._setups]
        parts = (part.where(np.isin(part.games, playable)) for part in parts_among(store, self._board))
        return selection.replays(parts, ranks, self._each)

    def _replay(self, number: int) -> File:
        record = self._store.game(number).as_seen_by(())
        self.replays[number] = replay = ReplayLink(
            number, record.game, record.seats, record.ranks, record.fault_kinds
        )
        reel = ReplayJson(build_replay(self._store, record)).as_json()
        return self._page("replay", addresses.of_game(number), replay=replay, reel=reel)

    def _bot(self, bot: str, stored_as: str, replays: list[ReplayLink]) -> File:
        board = self._board
        return self._page(
            "bot",
            addresses.of_bot(bot),
            bot=bot,
            stored_as=stored_as,
            rows=[row for scope in self._scopes for row in board.tables[scope] if row["bot"] == bot],
            misconduct=[found for found in board.misconduct if found.bot == stored_as],
            replays=replays,
            chart=chart(self._histories, [bot], board.night),
            scores={scope: table.scores for scope, table in self._crosstables.items() if scope != OVERALL},
        )


def _tabs(section: str, scopes: list[str]) -> dict[str, str]:
    return {scope: addresses.of_section(section, scope, scope == scopes[0]) for scope in scopes}


def _playable(store: Store, say: Say) -> Iterator[tuple[str, Setup]]:
    for game in store.game_ids:
        try:
            yield game, store.setup(game)
        except InputError as error:
            say(f"The site has no rules and no replays of {words.title_of(game)}: {error}")
