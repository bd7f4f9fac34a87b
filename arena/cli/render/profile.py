"""`arena show`."""

from rich.table import Table
from rich.text import Text

from arena import advice
from arena.analysis.analyzer import GameAnalyzer
from arena.cli.appraising import appraising
from arena.cli.render import standing
from arena.cli.render.delays import delays
from arena.cli.render.faults import show_fault
from arena.cli.render.plots import show_plot
from arena.cli.render.weaknesses import show_weaknesses
from arena.cli.terminal import new_table, out, show_output
from arena.reports.career import Career, careers
from arena.reports.leaderboard import leaderboard
from arena.reports.profile import Profile, entrant, profile, versions_of
from arena.reports.unlucked import Unlucked, at_a_glance, in_full
from arena.reports.words import title_of
from arena.safe_text import clean
from arena.store.outcomes import OVERALL, Outcomes
from arena.store.reader import Store
from arena.store.records import BotReport
from arena.wording import count, duration, percent

LOG_LINES, LOSSES = 15, 10
EACH_END = 4
"""Of a long list of opponents."""


def _heading(text: str) -> None:
    out.print(Text("\n" + text, "bold"))


def _opponents(record: Profile, game: str, unlucked: Unlucked, unfolded: bool) -> Table:
    """The hardest first."""
    adjusted = unlucked.scores.get(game, {})
    table = new_table("", ">% (95% interval)", ">of", *[">luck taken out"] * bool(adjusted))
    scores = sorted(record.opponents[game].items(), key=lambda item: item[1])
    folded = [] if unfolded or len(scores) <= 2 * EACH_END + 1 else scores[EACH_END:-EACH_END]
    for rival, score in scores:
        if (rival, score) not in folded:
            more = [percent(*adjusted[record.bot, rival])] if adjusted else []
            table.add_row(f"score against {clean(rival)}", percent(*score), count(score.size, "deal"), *more)
        elif rival == folded[0][0]:
            span = f"{score.value:.1%} to {folded[-1][1].value:.1%}"
            table.add_row(f"{len(folded)} more, which --all lists", span, style="dim")
    return table


def _show_game(record: Profile, game: str, limit: float, unlucked: Unlucked, unfolded: bool) -> None:
    _heading(title_of(game))
    table = _opponents(record, game, unlucked, unfolded)
    for (_, label), share in record.wins[game].items():
        table.add_row(f"first as {clean(label)}", percent(*share), count(share.size, "game"))
    out.print(table)
    if (report := record.reports.get(game, BotReport())).decisions:
        out.print(
            f"Thinks {duration(report.seconds / report.decisions)} a move; slowest {duration(report.slowest)} "
            f"of {limit:g} s allowed. Peak memory {report.peak_mb:.0f} MB."
        )
    for sentence in delays(report):
        out.print(sentence)
    if game in unlucked.weaknesses:
        show_weaknesses(unlucked.weaknesses[game])


def show(
    store: Store, typed: str, with_luck: bool = False, workers: int | None = None, unfolded: bool = False
) -> None:
    """What went wrong comes first, then how it plays, and last how its rating has gone."""
    (receipt, keys), board = entrant(store, typed), leaderboard(store, OVERALL)
    name, words = clean(receipt.bot), "\n".join(standing.standing(receipt, board))
    out.print(Text.assemble((name, "bold"), words.removeprefix(name)))
    if receipt.reason:
        out.print(standing.refusal(receipt))
        show_output(receipt.reason)
    if store.excerpt and store.excerpt.bot != receipt.bot:
        out.print(f"This is the feedback of {clean(store.excerpt.bot)}, and has no more about any other bot.")
        return
    career, outcomes = careers(store, [receipt.bot], board).get(receipt.bot), store.outcomes()
    if career and (improvement := standing.improvement(career)):
        out.print(improvement)
    own = outcomes.where(outcomes.has_any(keys[-1:])).without(store.disqualified)
    if not len(own):
        _show_career(career, unfolded)
        return
    record = profile(store, keys[-1], outcomes)
    if store.night() or store.excerpt:
        out.print(f"The games below are those of {clean(record.bot)}{' in this folder' * bool(store.excerpt)}.")
    _show_troubles(store, record)
    unlucked = _unlucked(store, own, record.bot, with_luck, workers)
    for game in record.wins:
        _show_game(record, game, store.settings.limits["move_seconds"], unlucked, unfolded)
    _show_career(career, unfolded)
    _show_history_and_log(record)
    _show_next_steps(store, record, unlucked, with_luck)


def _unlucked(store: Store, own: Outcomes, bot: str, with_luck: bool, workers: int | None) -> Unlucked:
    if not with_luck:
        return at_a_glance(GameAnalyzer(store), own, bot)
    with appraising(store, workers) as appraiser:
        return in_full(appraiser, own, bot)


def _show_next_steps(store: Store, record: Profile, unlucked: Unlucked, with_luck: bool) -> None:
    results, appraiser = store.folder.parent, GameAnalyzer(store)
    out.print()
    if losses := [loss for own in unlucked.weaknesses.values() for loss in own.losses[:1]]:
        out.print("To see where it lost one:")
        show_output(advice.command("review", results, store.name, max(losses, key=lambda loss: loss.luck).game))
    lacking = [title_of(game) for game in record.wins if not appraiser.can_appraise(game)]
    if with_luck and lacking:
        out.print(f"No luck is taken out of {' or '.join(lacking)}, for want of an evaluation.")
    elif not with_luck and len(lacking) < len(record.wins):
        out.print("To take the luck out of its scores, and to judge more of its play:")
        show_output(advice.command("show", results, record.bot, store.name, flags=("--luck",)))


def _show_career(career: Career | None, unfolded: bool) -> None:
    if career and len(career.spells) > 1:
        _heading("Versions")
        earlier = 0 if unfolded else max(len(career.spells) - 2 * EACH_END, 0)
        out.print(standing.versions_table(career.spells[earlier:]))
        if earlier:
            out.print(Text(f"{earlier} earlier, which --all lists", "dim"))
    if career and len(career.nights) > 1:
        _heading("Rating (mu) by night, as the table had it")
        show_plot(career.nights)


def _show_troubles(store: Store, record: Profile) -> None:
    if record.faults:
        _heading("Faults, the first of each kind")
    for number, fault in record.faults:
        out.print(f"Game {number}: {fault.kind}")
        show_fault(fault)
    if record.losses:
        _heading("Losses to replay")
        more = f", and {len(record.losses) - LOSSES:,} more" if len(record.losses) > LOSSES else ""
        out.print(f"Games {', '.join(map(str, record.losses[:LOSSES]))}{more}")
        show_output(advice.command("replay", store.folder.parent, store.name, record.losses[0]))


def _show_history_and_log(record: Profile) -> None:
    if record.history:
        _heading("Rating (mu) by games played")
        show_plot(record.history)
    if log := "".join(report.log for report in record.reports.values()).rstrip():
        _heading("The end of its log (--log has all that is kept)")
        show_output("\n".join(line[:200] for line in log.split("\n")[-LOG_LINES:]))


def show_log(store: Store, typed: str) -> None:
    for report in store.all_reports(versions_of(store, typed)[-1:]).values():
        if report.log:
            show_output(report.log.rstrip(), indent="")
