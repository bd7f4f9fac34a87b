"""`arena tune`: searches for a bot's best settings."""

import json
from math import inf
from typing import Annotated, Any

import typer
from rich.text import Text

from arena import advice
from arena.cli import params
from arena.cli.progress import StatusLine
from arena.cli.render import data
from arena.cli.terminal import new_table, out, say, show_output
from arena.config import entries, game_options
from arena.config.loading import load_rules
from arena.config.model import LeagueRules
from arena.errors import InputError
from arena.games import DEFAULT_GAMES
from arena.league.entrants import entrant_from_argument
from arena.safe_text import clean, without_credentials
from arena.tools.tune.objective import Objective
from arena.tools.tune.search import TRIALS_TO_FINISH, Confirmation, Search
from arena.tools.tune.space import parse_space
from arena.tools.tune.suggesting import require_optuna
from arena.tools.versus import MatchConfig, score_to_dict
from arena.wording import count, duration, percent, percentage_points
from arena.workers.pool import LocalPool

DEFAULT_TRIALS, MAX_TRIALS = 40, 1000
TRIALS_SHOWN = 5


def command(
    bot: params.BotSource,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=LOW:HIGH", help="A setting to search. Also KEY=LOW:HIGH:log and KEY=A,B,C."),
    ] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="An opponent. Repeat it for each. Default: tactician.")
    ] = None,
    game: params.OnlyGame = None,
    players: Annotated[int | None, params.number("Seats. An opponent fills the rest. Default: 2.", 2, 4)] = None,
    trials: Annotated[
        int | None, params.number("Trials in total. Default: 40, or as --minutes allows.", 1, MAX_TRIALS)
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="M", help="The time for this run, including the confirmation.")
    ] = None,
    deals: Annotated[int, params.number("Deals for each trial, game and opponent.", 1, 10_000)] = 50,
    seed: params.Seed = None,
    no_luck: params.NoLuck = False,
    output: params.Output = params.TableOrJson.TABLE,
    rules: params.Rules = None,
    option: params.GameOptions = None,
    move_seconds: params.MoveSeconds = None,
    game_seconds: params.GameSeconds = None,
    memory_mb: params.MemoryMb = None,
    read: params.Read = None,
    workers: params.Workers = None,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """It reports a gain only when new deals confirm it. The same command resumes a search that was stopped, and
    more --trials extend one. It needs Optuna.
    """
    if minutes is not None and not minutes > 0:
        raise InputError(f"--minutes is {minutes:g}, which leaves no time. Give minutes above 0.")
    base = load_rules(rules) if rules else LeagueRules()
    config = MatchConfig(
        rules=base,
        game=game,
        players=players or base.players,
        options=game_options.parse(option or []),
        limits=params.limit_flags(move_seconds, game_seconds, memory_mb),
        deals=deals,
        seed=seed,
        adjusts_for_luck=not no_luck,
    )
    require_optuna()
    space = parse_space(vary or [])
    against = against or ["tactician" if set(config.games) <= set(DEFAULT_GAMES) else "random"]
    entrant, *opponents = (entrant_from_argument(argument, say, read or []) for argument in [bot, *against])
    with LocalPool(workers) as pool:
        objective = Objective(entrant, opponents, config, results, pool, say)
        search = Search(entrant.name, objective, space, deals, seed, results)
        try:
            confirmation = _run_search(search, trials or (MAX_TRIALS if minutes else DEFAULT_TRIALS), minutes)
        except KeyboardInterrupt:
            say(f"Interrupted after {count(len(search.trials), 'trial')}. The same command resumes the search.")
            raise
    if forfeiting := objective.forfeiting_settings:
        first = _bot_argument(bot, entrant.settings | dict(forfeiting[0]))
        number = len({_settings_text(dict(settings)) for settings in forfeiting})
        say(f"It forfeited games with {number:,} of the settings played. To see why:\n  arena check {first}")
    elif len(search.trials) > 1 and len({trial.score for trial in search.trials}) == 1:
        say(f"Every trial scored the same. Does the bot read {', '.join(space)} from self.settings?")
    if output is params.TableOrJson.JSON:
        data.write_json(_to_dict(search, confirmation, entrant.name))
        return
    kind = "with the luck taken out" if objective.measures_luck else "as played"
    out.print(f"Scores against {clean(' and '.join(opponent.name for opponent in opponents))}, {kind}.")
    _show_trials(search)
    _show_confirmation(confirmation, _bot_argument(bot, entrant.settings | confirmation.settings))


def _run_search(search: Search, trials: int, minutes: float | None) -> Confirmation:
    def show_progress() -> None:
        if status.is_due():
            done, best = len(search.trials), search.best_first()[0]
            left = duration((trials - done + TRIALS_TO_FINISH) * search.seconds_per_trial)
            position = f"Trial {done}" if minutes else f"Trial {done} of {trials}, {left} left"
            settings = clean(_settings_text(search.settings_of(best)))
            line = f"{position}. The best so far: {best.score:.1%} with {settings}"
            status.show(line, line)

    def announce() -> None:
        say(f"Confirming on new deals, for about {duration(TRIALS_TO_FINISH * search.seconds_per_trial)}.")

    if search.trials:
        say(f"Resuming after {count(len(search.trials), 'trial')}, from {search.path}.")
    with StatusLine() as status:
        search.run_trials(trials, 60 * (minutes or inf), show_progress)
    return search.confirm(announce)


def _to_toml(value: Any) -> str:
    """Return the value as TOML, on one line."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}={_to_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_to_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def _settings_text(settings: dict[str, Any]) -> str:
    return ",".join(f"{key}={_to_toml(value)}" for key, value in settings.items())


def _bot_argument(typed: str, settings: dict[str, Any]) -> str:
    typed = without_credentials(typed)
    return advice.command_line([entries.replace_settings(typed, _settings_text(settings)) if settings else typed])


def _to_dict(search: Search, confirmation: Confirmation, bot: str) -> dict[str, Any]:
    return {
        "bot": bot,
        "settings": confirmation.settings,
        "confirmed": confirmation.gain.low > 0,
        **{name: score_to_dict(getattr(confirmation, name)) for name in ("before", "after", "gain")},
        "deals": confirmation.gain.size,
        "trials": [{"settings": search.settings_of(trial), "score": trial.score} for trial in search.trials],
    }


def _show_trials(search: Search) -> None:
    table = new_table(f"the best of {count(len(search.trials), 'trial')}", ">score")
    for trial in search.best_first()[:TRIALS_SHOWN]:
        table.add_row(clean(_settings_text(search.settings_of(trial))), f"{trial.score:.1%}")
    out.print("", table, "", sep="\n")


def _show_confirmation(confirmation: Confirmation, bot_argument: str) -> None:
    table = new_table(f"on {count(confirmation.gain.size, 'new deal')}", ">score (95% interval)")
    table.add_row("its own settings", percent(*confirmation.before))
    table.add_row(clean(_settings_text(confirmation.settings)), percent(*confirmation.after))
    gain, low, high = map(percentage_points, confirmation.gain[:3])
    out.print(table, "", sep="\n")
    if confirmation.gain.low > 0:
        out.print(
            Text(f"A gain is confirmed: {gain} points ({low} to {high}).", "bold"),
            "To play with these settings, give this as BOT:",
        )
        show_output(bot_argument)
    else:
        out.print(Text(f"No gain is confirmed: {gain} points ({low} to {high}).", "bold"))
        out.print("Keep its settings, or search again with more --deals, or in other ranges.")
