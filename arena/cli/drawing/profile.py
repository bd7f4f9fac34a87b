"""`arena show`."""

import plotext
from rich.text import Text

from arena import advice
from arena.cli.drawing import standing
from arena.cli.drawing.delays import delays
from arena.cli.drawing.faults import show_fault
from arena.cli.drawing.leaderboard import title_of
from arena.cli.terminal import clean, count, duration, new_table, out, percent, show_output
from arena.league.reports.career import Career, careers
from arena.league.reports.leaderboard import leaderboard
from arena.league.reports.profile import Profile, entrant, profile, versions_of
from arena.store.outcomes import OVERALL
from arena.store.reader import Store
from arena.store.records import BotReport

LOG_LINES, LOSSES = 15, 10


def _heading(text: str) -> None:
    out.print(Text("\n" + text, "bold"))


def _plot(history: list[tuple[int, float]]) -> str:
    """Over games, or nights."""
    games, ratings = map(list, zip(*history, strict=True))
    figure = plotext.figure
    figure.clear()
    figure.plot_size(min(out.width, 100), 12)
    line = figure.signal(games, ratings)
    line.lines()
    figure.draw(line)
    figure.ruler("x").ticks(sorted({round(games[0] + (games[-1] - games[0]) * step / 4) for step in range(5)}))
    return str(figure.build().string(colorless=True)).rstrip()


def _show_game(record: Profile, game: str, limit: float) -> None:
    _heading(title_of(game))
    table = new_table("", ">% (95% interval)", ">of")
    for rival, score in sorted(record.opponents[game].items(), key=lambda item: item[1]):
        table.add_row(f"score against {clean(rival)}", percent(*score), count(score.size, "deal"))
    for (_, label), share in record.wins[game].items():
        table.add_row(f"first as {label}", percent(*share), count(share.size, "game"))
    out.print(table)
    if (report := record.reports.get(game, BotReport())).decisions:
        out.print(
            f"Thinks {duration(report.seconds / report.decisions)} a move; slowest {duration(report.slowest)} "
            f"of {limit:g} s allowed. Peak memory {report.peak_mb:.0f} MB."
        )
    for sentence in delays(report):
        out.print(sentence)


def show(store: Store, typed: str) -> None:
    (receipt, keys), outcomes = entrant(store, typed), store.outcomes()
    counted = outcomes.without(store.disqualified)
    board = leaderboard(store, OVERALL, counted)
    name, words = clean(receipt.bot), "\n".join(standing.standing(receipt, board))
    out.print(Text.assemble((name, "bold"), words.removeprefix(name)))
    if receipt.reason:
        out.print(standing.refusal(receipt))
        show_output(receipt.reason)
    if store.excerpt and store.excerpt.bot != receipt.bot:
        out.print(f"This is the feedback of {clean(store.excerpt.bot)}, and has no more about any other bot.")
        return
    if career := careers(store, [receipt.bot], board).get(receipt.bot):
        _show_career(career)
    if keys and keys[-1] in counted.present():
        _show_profile(store, profile(store, keys[-1], outcomes))


def _show_career(career: Career) -> None:
    if len(career.nights) > 1:
        _heading("Rating (mu) by night, as the table had it")
        out.print(_plot(career.nights), soft_wrap=True)
    if len(career.spells) > 1:
        _heading("Versions")
        out.print(standing.versions_table(career))
        out.print(standing.improvement(career))


def _show_profile(store: Store, record: Profile) -> None:
    if store.night() or store.excerpt:
        out.print(
            f"\nThe rest is of {clean(record.bot)}{', in the games that this folder has' * bool(store.excerpt)}."
        )
    if record.history:
        _heading("Rating (mu) by games played")
        out.print(_plot(record.history), soft_wrap=True)
    for game in record.wins:
        _show_game(record, game, store.settings.limits["move_seconds"])
    if record.faults:
        _heading("Faults, the first of each kind")
    for number, fault in record.faults:
        out.print(f"Game {number}: {fault.kind}")
        show_fault(fault.told, fault.kind)
    if log := "".join(report.log for report in record.reports.values()).rstrip():
        _heading("The end of its log (--log has all that is kept)")
        show_output("\n".join(line[:200] for line in log.split("\n")[-LOG_LINES:]))
    if record.losses:
        _heading("Losses to replay")
        more = f", and {len(record.losses) - LOSSES:,} more" if len(record.losses) > LOSSES else ""
        out.print(f"Games {', '.join(map(str, record.losses[:LOSSES]))}{more}")
        show_output(advice.command("replay", store.folder.parent, store.name, record.losses[0]))


def show_log(store: Store, typed: str) -> None:
    for report in store.all_reports(versions_of(store, typed)[-1:]).values():
        if report.log:
            show_output(report.log.rstrip(), indent="")
