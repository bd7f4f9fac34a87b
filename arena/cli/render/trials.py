"""Draws what `arena check` measured."""

from arena.checking.compliance import CheckResult
from arena.cli.render.delays import delays
from arena.cli.terminal import new_table, out, show_output
from arena.plugins.limits import Limits
from arena.safe_text import clean
from arena.store.records import BotReport
from arena.wording import duration


def show_trials(name: str, verdict: CheckResult, limits: Limits) -> None:
    slowest_start = max(trial.usage.start_seconds for trial in verdict.tables)
    chosen = f" (class {clean(verdict.loaded.class_name[:100])})" if verdict.loaded.class_name else ""
    out.print(f"{name}{chosen} loads in {duration(slowest_start)} of {limits.start_seconds:g} s allowed.\n")
    table = new_table("game", ">seats", ">games", ">legal", ">slowest move", ">peak memory", ">repeats")
    unsteady = "no" if verdict.watches_the_clock else "NO"
    for trial in verdict.tables:
        legal, repeats = (trial.fault.kind, "") if trial.fault else ("yes", "yes" if trial.repeats else unsteady)
        used = (duration(trial.usage.slowest), f"{trial.usage.peak_mb:.0f} MB")
        table.add_row(trial.game, str(trial.players), str(trial.games_played), legal, *used, repeats)
    table.add_row("allowed", "", "", "", f"{limits.move_seconds:g} s", f"{limits.memory_mb} MB", style="dim")
    out.print(table, "")
    usage = BotReport()
    for trial in verdict.tables:
        usage.add(trial.usage)
    for sentence in delays(usage):
        out.print(sentence)
    if verdict.watches_the_clock:
        out.print("It searches against the clock, so its games will not repeat. Their replays stay exact.")
    if verdict.cold_start_reason:
        out.print(
            f"It is imported anew for each seating, which slows a league, since {clean(verdict.cold_start_reason)}."
        )
    if verdict.finish_fault:
        out.print("It had a fault in finish, which changes no result:")
        show_output(verdict.finish_fault[:1000])
