"""Lays out a bot's page for `arena show`. Its problems come first, then how it plays, and then its history."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from arena import advice
from arena.analysis.weaknesses import Habit
from arena.cli.render.bot_output import delay_sentences, show_fault
from arena.cli.render.plots import show_plot
from arena.cli.terminal import new_table, out, show_output
from arena.reports.bot_details import BotDetails
from arena.reports.bot_page import BotPage
from arena.reports.crosstable import out_of_range_note
from arena.reports.leaderboard import title_of
from arena.safe_text import clean
from arena.stats.intervals import Estimate
from arena.wording import count, percent, rating_axis

LOG_LINES = 15
SHOWN_AT_EACH_END = 4  # Of a long list of opponents.
MAX_VERSIONS_SHOWN = 8
MAX_HABITS_SHOWN = 3


def show_bot_page(
    page: BotPage, details: BotDetails, league: Path, shows_all: bool, has_full_analysis: bool
) -> None:
    out.print(Text.assemble((clean(page.bot), "bold"), f" {page.standing}"))
    for remark in page.remarks:
        out.print(remark)
    if details.upload_remark:
        out.print(f"Its latest submission: {clean(details.upload_remark)}")
    if details.rejection:
        out.print(page.submission)
        show_output(details.rejection)
    if page.faults:
        _heading("Faults")
    for line in page.faults:
        out.print(line)
    for old in page.old_versions_with_faults[-1:]:
        out.print("To see the tracebacks of an old version:")
        show_output(advice.arena_command("show", league.parent, old, league.name))
    if details.faults:
        _heading("The first fault of each kind")
    for number, fault in details.faults:
        out.print(f"Game {number}: {fault.kind}")
        show_fault(fault)
        show_output(advice.arena_command("replay", league.parent, league.name, number))
    _show_losses(details, league)
    for game in details.games:
        _show_game(page, details, game, shows_all)
    _show_history(page, details, shows_all)
    if details.log:
        _heading("The end of its log (--log has all that is kept)")
        show_output("\n".join(line[:200] for line in details.log.split("\n")[-LOG_LINES:]))
    without_evaluation = [title_of(game) for game, in_game in details.games.items() if not in_game.has_evaluation]
    if has_full_analysis and without_evaluation:
        out.print(f"\nNo luck is taken out of {' or '.join(without_evaluation)}, because it has no evaluation.")
    elif not has_full_analysis and len(without_evaluation) < len(details.games):
        is_adjusted = any(in_game.adjusted_scores for in_game in details.games.values())
        purpose = "To" if is_adjusted else "To take the luck out of its scores, and to"
        out.print(f"\n{purpose} analyse more of its games:")
        show_output(advice.arena_command("show", league.parent, page.key, league.name, flags=("--luck",)))


def _heading(text: str) -> None:
    out.print(Text("\n" + text, "bold"))


def _show_losses(details: BotDetails, league: Path) -> None:
    if not details.losses:
        return
    first = details.losses[0]
    _heading("Losses worth a look")
    for loss in details.losses:
        out.print(loss.text)
    if first.luck is not None:
        out.print(Text("luck: what the draws and dice added to its expected score, in percentage points", "dim"))
    show_output(advice.arena_command("replay", league.parent, league.name, first.id))
    if details.games[first.game].has_evaluation:
        show_output(advice.arena_command("review", league.parent, league.name, first.id))


def _show_game(page: BotPage, details: BotDetails, game: str, shows_all: bool) -> None:
    in_game = details.games[game]
    _heading(title_of(game))
    if len(page.placings) > 1 and game in page.placings:
        out.print(page.placings[game].text.capitalize())
    out.print(page.loses_to[game])
    table = _opponents_table(page, game, in_game.adjusted_scores, shows_all)
    for label, share in in_game.first_places.items():
        table.add_row(f"won as {clean(label)}", percent(*share), count(share.size, "game"))
    out.print(table)
    if (older := page.older_scores.get(game)) and not shows_all:
        out.print(Text(f"--all adds its scores against {count(len(older), 'older version')}.", "dim"))
    note = out_of_range_note(in_game.adjusted_scores.values())
    for sentence in filter(None, [note, details.timing_text(game), *delay_sentences(in_game.usage)]):
        out.print(sentence)
    if in_game.habits:
        out.print("\nThe worst mistake of each kind")
        out.print(Text(f"These are from its latest {count(in_game.games_analyzed, 'game')}.", "dim"))
    for number, habit in enumerate(in_game.habits[:MAX_HABITS_SHOWN], 1):
        _show_habit(number, habit)


def _opponents_table(page: BotPage, game: str, adjusted: Mapping[str, Estimate], shows_all: bool) -> Table:
    table = new_table("", ">% (95% interval)", ">of", *([">luck taken out"] if adjusted else []))
    scores = page.scores[game] | page.older_scores.get(game, {}) if shows_all else page.scores[game]
    rivals = list(scores)
    is_long = len(rivals) > 2 * SHOWN_AT_EACH_END + 1 and not shows_all
    hidden = rivals[SHOWN_AT_EACH_END:-SHOWN_AT_EACH_END] if is_long else []
    for rival, score in scores.items():
        if rival not in hidden:
            more = [percent(*adjusted[rival])] if adjusted else []
            table.add_row(
                f"score against {page.rival_label(rival)}", percent(*score), count(score.size, "deal"), *more
            )
        elif rival == hidden[0]:
            span = f"{score.value:.1%} to {scores[hidden[-1]].value:.1%}"
            table.add_row(f"{len(hidden)} more, which --all lists", span, style="dim")
    return table


def _show_habit(number: int, habit: Habit) -> None:
    worst = habit.worst
    out.print(
        f"{number}. Game {worst.game}, decision {worst.decision} lowered its expected score by "
        f"{worst.cost * 100:.1f} percentage points."
    )
    moves = Table.grid(padding=(0, 2))
    moves.add_column(no_wrap=True, style="dim")
    moves.add_column(no_wrap=True)
    for label, text, words in (
        ("played", worst.played, worst.played_in_words),
        ("better", worst.better, worst.better_in_words),
    ):
        moves.add_row(label, clean(text), "" if words == text else clean(words))
    out.print(Padding.indent(moves, 3))
    played, better = map(clean, worst.kinds)
    kind = f"the wrong {played} move" if played == better else f"{played} instead of {better}"
    times = f"{habit.times:.2g}"
    moves_a_game = f"{times} such {'move' if times == '1' else 'moves'} a game"
    summary = f"Playing {kind} costs it {habit.cost * 100:.1f} points a game ({moves_a_game})."
    out.print(Padding.indent(summary, 3))


def _show_history(page: BotPage, details: BotDetails, shows_all: bool) -> None:
    ratings, versions = page.history
    if len(versions) > 1:
        _heading("Versions")
        shown = versions if shows_all else versions[-MAX_VERSIONS_SHOWN:]
        table = new_table(">version", ">from night", ">games", ">mu", ">sigma", ">against the last (99%)", "")
        for stats in shown:
            numbers = (f"{stats.games:,}", f"{stats.mu:.2f}", f"{stats.sigma:.2f}")
            score = percent(*stats.against_previous) if stats.against_previous else ""
            table.add_row(str(stats.version), str(stats.first_night), *numbers, score, stats.verdict)
        out.print(table)
        if len(shown) < len(versions):
            out.print(Text(f"{len(versions) - len(shown)} earlier, which --all lists", "dim"))
    if len(ratings) > 1:
        _heading("Rating by night")
        show_plot(ratings, levels=_rating_levels(ratings))
        out.print(page.places_text(shows_all))
    if details.mu_by_games:
        _heading("Skill (mu) by games played")
        show_plot(details.mu_by_games, levels=_rating_levels(details.mu_by_games))


def _rating_levels(points: Sequence[tuple[int, float]]) -> list[float]:
    low, high = rating_axis([rating for _, rating in points])
    return [low, (low + high) / 2, high]
