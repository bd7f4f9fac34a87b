"""`arena show`."""

import plotext
from rich.text import Text

from arena import advice
from arena.cli.drawing.delays import delays
from arena.cli.drawing.faults import show_fault
from arena.cli.drawing.leaderboard import title_of
from arena.cli.terminal import clean, count, duration, new_table, out, percent, show_output
from arena.league.reports.leaderboard import leaderboard
from arena.league.reports.profile import Profile, entrant, profile
from arena.store.outcomes import OVERALL
from arena.store.reader import Store
from arena.store.records import BotReport

LOG_LINES, LOSSES = 15, 10


def _heading(text: str) -> None:
    out.print(Text("\n" + text, "bold"))


def _plot(history: list[tuple[int, float]]) -> str:
    games, ratings = map(list, zip(*history, strict=True))
    figure = plotext.figure
    figure.clear()
    figure.plot_size(min(out.width, 100), 12)
    line = figure.signal(games, ratings)
    line.lines()
    figure.draw(line)
    figure.ruler("x").ticks(sorted({round(1 + (games[-1] - 1) * step / 4) for step in range(5)}))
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
    name, outcomes = entrant(store, typed), store.outcomes()
    bot, rows = clean(name), leaderboard(store, OVERALL, outcomes.without(store.disqualified)).rows
    row = next((row for row in rows if row["bot"] == name), None)
    if row is None:
        state = "is disqualified" if name in store.disqualified else "has played no game"
        out.print(f"{bot} {state} in {clean(store.name)}.")
        return
    record = profile(store, name, outcomes)
    out.print(
        Text(bot, "bold") + f" in {clean(store.name)}: rank {row['rank']} of {len(rows)} "
        f"(95% range {row['rank_low']}–{row['rank_high']}), rating {row['rating']:.2f}\n"
        f"{row['wins']:,} won, {row['draws']:,} drawn, {row['losses']:,} lost, {count(row['faults'], 'fault')}"
    )
    if lacking := row.get("missing_games"):
        out.print(
            f"It does not play {' or '.join(map(title_of, lacking))}, so it ranks below any bot that plays all."
        )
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
    for report in store.reports(entrant(store, typed)).values():
        if report.log:
            show_output(report.log.rstrip(), indent="")
