"""An entrant over the nights: its versions, and whether each is better than the one before."""

from collections import defaultdict
from collections.abc import Collection
from math import sqrt
from typing import Any, NamedTuple, Self

from arena.league import summaries
from arena.reports import night_table
from arena.standings.leaderboard import Leaderboard
from arena.stats.intervals import Estimate
from arena.stats.versions import expected_score
from arena.store.outcomes import OVERALL
from arena.store.reader import Store


class Spell(NamedTuple):
    """A version that has games."""

    version: int
    first_night: int
    games: int
    mu: float
    sigma: float
    against_the_last: Estimate | None
    """The score that it should have against the spell before."""


class Career(NamedTuple):
    nights: list[tuple[int, float]]
    """Each night on which it was ranked, and its overall mu after it."""
    spells: list[Spell]

    def dump(self) -> list[Any]:
        """Return the form that a feedback folder stores."""
        spells = []
        for spell in self.spells:
            score = spell.against_the_last and spell.against_the_last.dump()
            spells.append([spell.version, spell.first_night, spell.games, spell.mu, spell.sigma, score])
        return [self.nights, spells]

    @classmethod
    def load(cls, stored: list[Any]) -> Self:
        nights, versions = stored
        spells = [
            Spell(
                version=version,
                first_night=first_night,
                games=games,
                mu=mu,
                sigma=sigma,
                against_the_last=score and Estimate.load(score),
            )
            for version, first_night, games, mu, sigma, score in versions
        ]
        return cls(nights=nights, spells=spells)


def careers(store: Store, bots: Collection[str], latest: Leaderboard) -> dict[str, Career]:
    """None in a league without nights. `latest` has an overall table."""
    if excerpt := store.excerpt:
        return {excerpt.bot: Career.load(excerpt.career)} if excerpt.career else {}
    if not latest.night:
        return {}
    nights, spells = _nights(store, latest), _spells(store, bots)
    return {bot: Career(nights[bot], spells[bot]) for bot in bots}


def _nights(store: Store, latest: Leaderboard) -> dict[str, list[tuple[int, float]]]:
    by_bot = defaultdict(list)
    for night in store.nights(range(1, latest.night + 1)):
        kept = store.board(night.number) if night.number == latest.night else night_table.stored_form(store, night)
        for row in (kept["tables"] if kept else latest.tables)[OVERALL]:
            by_bot[row["bot"]].append((night.number, row["mu"]))
    return by_bot


def _spells(store: Store, bots: Collection[str]) -> dict[str, list[Spell]]:
    night = store.night()
    assert night
    summary = summaries.through(store, night, [OVERALL])[OVERALL]
    skills, numbers = summary.skills(), {key: number for number, key in enumerate(store.names())}
    by_bot: dict[str, list[Spell]] = defaultdict(list)
    last: dict[str, int] = {}
    for version in store.versions():
        bot, number = version.bot, numbers[version.key]
        if bot in bots and (games := int(summary.records[number, 0])):
            score = expected_score(skills, number, last[bot]) if bot in last else None
            mu, sigma = float(skills.mu[number]), sqrt(skills.variance[number])
            by_bot[bot].append(Spell(version.number, version.night, games, mu, sigma, score))
            last[bot] = number
    return by_bot
