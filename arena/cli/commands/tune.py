"""`arena tune`."""

import json
import shlex
from dataclasses import dataclass
from math import inf
from pathlib import Path
from typing import Any

from rich.text import Text

from arena.cli.progress import Ticker
from arena.cli.render import data
from arena.cli.terminal import new_table, out, say, show_output
from arena.config import entries
from arena.games import DEFAULT_GAMES
from arena.plugins.games import game_id
from arena.safe_text import clean, without_credentials
from arena.tools.tune import space
from arena.tools.tune.objective import Objective
from arena.tools.tune.search import TRIALS_TO_FINISH, Confirmation, Search
from arena.tools.versus import MatchConfig
from arena.wording import count, duration, percent, points
from arena.workers.pool import LocalPool

USUAL_TRIALS, MOST_TRIALS = 40, 1000
TRIALS_SHOWN = 5


@dataclass(frozen=True)
class Request:
    bot: str
    vary: list[str]
    against: list[str]
    contest: MatchConfig
    trials: int | None
    minutes: float | None
    read: list[str]
    workers: int | None
    results: Path


def tune(request: Request, as_json: bool) -> None:
    searched, contest = space.read(request.vary), request.contest
    usual = "tactician" if contest.game is None or game_id(contest.game) in DEFAULT_GAMES else "random"
    bot, *opponents = (
        entries.from_argument(one, say, request.read) for one in [request.bot, *(request.against or [usual])]
    )
    with LocalPool(request.workers) as pool:
        ground = Objective(bot, opponents, contest, request.results, pool, say)
        search = Search(bot.name, ground, searched, contest.deals or 1, contest.seed, request.results)
        try:
            found = _carry_out(search, request)
        except KeyboardInterrupt:
            say(f"Interrupted after {count(len(search.trials), 'trial')}. The same command carries on.")
            raise
    if ground.forfeited_with:
        first = _as_a_bot(request.bot, bot.settings | dict(ground.forfeited_with[0]))
        settings = len({_inline(dict(own)) for own in ground.forfeited_with})
        say(f"It forfeited games with {settings:,} of the settings played. To see why:\n  arena check {first}")
    elif len(search.trials) > 1 and len({trial.score for trial in search.trials}) == 1:
        say(f"Every trial scored the same. Does the bot read {', '.join(searched)} from self.settings?")
    if as_json:
        data.write_json(_as_data(search, found, bot.name))
        return
    kind = "with the luck taken out" if ground.measures_luck else "as the games fell"
    out.print(f"Scores against {clean(' and '.join(one.name for one in opponents))}, {kind}.")
    _show_trials(search)
    _show_confirmation(found, _as_a_bot(request.bot, bot.settings | found.settings))


def _carry_out(search: Search, request: Request) -> Confirmation:
    trials = request.trials or (MOST_TRIALS if request.minutes else USUAL_TRIALS)

    def progress() -> None:
        if ticker.is_due():
            done, best = len(search.trials), search.best_first()[0]
            left = f" of {trials}, {duration((trials - done + TRIALS_TO_FINISH) * search.seconds_a_trial)} left"
            line = f"Trial {done}{left * (not request.minutes)}. The best so far: {best.score:.1%}"
            ticker.show(line := clean(f"{line} with {_inline(search.settings_of(best))}"), line)

    def announce() -> None:
        say(f"Confirming on new deals, for about {duration(TRIALS_TO_FINISH * search.seconds_a_trial)}.")

    if search.trials:
        say(f"Carrying on after {count(len(search.trials), 'trial')}, from {search.path}.")
    with Ticker() as ticker:
        search.try_up_to(trials, 60 * (request.minutes or inf), progress)
    return search.confirm(announce)


def _written(value: Any) -> str:
    """As TOML has it on one line."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}={_written(own)}" for key, own in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_written, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _inline(settings: dict[str, Any]) -> str:
    return ",".join(f"{key}={_written(value)}" for key, value in settings.items())


def _as_a_bot(typed: str, settings: dict[str, Any]) -> str:
    typed = without_credentials(typed)
    return shlex.quote(entries.with_settings(typed, _inline(settings)) if settings else typed)


def _as_data(search: Search, found: Confirmation, bot: str) -> dict[str, Any]:
    estimates = {name: getattr(found, name) for name in ("before", "after", "gain")}
    return {
        "bot": bot,
        "settings": found.settings,
        "confirmed": found.gain.low > 0,
        **{name: dict(zip(("score", "low", "high"), own, strict=False)) for name, own in estimates.items()},
        "deals": found.gain.size,
        "trials": [{"settings": search.settings_of(trial), "score": trial.score} for trial in search.trials],
    }


def _show_trials(search: Search) -> None:
    table = new_table(f"the best of {count(len(search.trials), 'trial')}", ">score")
    for trial in search.best_first()[:TRIALS_SHOWN]:
        table.add_row(clean(_inline(search.settings_of(trial))), f"{trial.score:.1%}")
    out.print("", table, "", sep="\n")


def _show_confirmation(found: Confirmation, as_a_bot: str) -> None:
    table = new_table(f"on {count(found.gain.size, 'new deal')}", ">score (95% interval)")
    table.add_row("as it is", percent(*found.before))
    table.add_row(clean(_inline(found.settings)), percent(*found.after))
    gain, low, high = map(points, found.gain[:3])
    out.print(table, "", sep="\n")
    if found.gain.low > 0:
        out.print(
            Text(f"A gain is confirmed: {gain} points ({low} to {high}).", "bold"),
            "To play it so, give this as BOT:",
        )
        show_output(as_a_bot)
    else:
        out.print(Text(f"No gain is confirmed: {gain} points ({low} to {high}).", "bold"))
        out.print("Keep its settings, or search again with more --deals, or in other ranges.")
