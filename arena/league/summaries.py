"""The summary of a league's earlier nights, for each game and overall."""

from collections.abc import Sequence

from arena.stats.summary import Summary
from arena.store.nights import Night
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.reader import Store
from arena.store.writer import StoreWriter


def games_of(store: Store, night: Night, disqualified: Sequence[str]) -> Outcomes:
    """Those that count."""
    following = store.night(night.number + 1)
    return store.outcomes(night.start.block, following and following.start.block).without(disqualified)


def before(store: Store, night: Night, scopes: Sequence[str]) -> dict[str, Summary]:
    """From the stored ones, where they will do. After a disqualification, every night is summed up anew."""
    out, stored = night.disqualified, [store.summary(scope) for scope in scopes]
    usable = [kept for kept in stored if kept and kept.nights < night.number and kept.without == out]
    if len(usable) == len(scopes):
        summaries, done = [Summary.unpacked(kept.packed) for kept in usable], usable[0].nights
    else:
        summaries, done = [Summary.of_nothing()] * len(scopes), 0
    for earlier in store.nights(range(done + 1, night.number)):
        games = games_of(store, earlier, out)
        summaries = [summary.after(games.of(scope)) for scope, summary in zip(scopes, summaries, strict=True)]
    return dict(zip(scopes, summaries, strict=True))


def through(store: Store, night: Night, scopes: Sequence[str]) -> dict[str, Summary]:
    """With that night's games too, as far as they are stored."""
    games = games_of(store, night, night.disqualified)
    return {scope: summary.after(games.of(scope)) for scope, summary in before(store, night, scopes).items()}


def bring_up_to_date(store: StoreWriter, tonight: Night) -> Summary:
    """Gives the overall one."""
    summaries = before(store, tonight, [*store.game_ids, OVERALL])
    for scope, summary in summaries.items():
        store.set_summary(scope, tonight.number - 1, tonight.disqualified, summary.packed())
    return summaries[OVERALL]
