"""`arena show`."""

from rich.text import Text

from arena import advice
from arena.cli.appraising import appraising
from arena.cli.drawing import standing
from arena.cli.drawing.delays import delays
from arena.cli.drawing.faults import show_fault
from arena.cli.drawing.leaderboard import title_of
from arena.cli.drawing.plots import show_plot
from arena.cli.drawing.weaknesses import show_weaknesses
from arena.cli.terminal import clean, count, duration, new_table, out, percent, show_output
from arena.league.appraiser import Appraiser
from arena.league.reports.career import Career, careers
from arena.league.reports.leaderboard import leaderboard
from arena.league.reports.profile import Profile, entrant, profile, versions_of
from arena.league.reports.unlucked import Unlucked, at_a_glance, in_full
from arena.store.outcomes import OVERALL
from arena.store.reader import Store
from arena.store.records import BotReport

LOG_LINES, LOSSES = 15, 10


def _heading(text: str) -> None:
    out.print(Text("\n" + text, "bold"))


def _show_game(record: Profile, game: str, limit: float, unlucked: Unlucked) -> None:
    _heading(title_of(game))
    adjusted = unlucked.scores.get(game, {})
    table = new_table("", ">% (95% interval)", ">of", *[">luck taken out"] * bool(adjusted))
    for rival, score in sorted(record.opponents[game].items(), key=lambda item: item[1]):
        more = [percent(*adjusted[record.bot, rival])] if adjusted else []
        table.add_row(f"score against {clean(rival)}", percent(*score), count(score.size, "deal"), *more)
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
    if game in unlucked.weaknesses:
        show_weaknesses(unlucked.weaknesses[game])


def show(store: Store, typed: str, with_luck: bool = False, workers: int | None = None) -> None:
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
        record, own = profile(store, keys[-1], outcomes), counted.where(counted.has_any(keys[-1:]))
        if with_luck:
            with appraising(store, workers) as appraiser:
                unlucked = in_full(appraiser, own, record.bot)
        else:
            unlucked = at_a_glance(Appraiser(store), own, record.bot)
        _show_profile(store, record, unlucked)
        _show_next_steps(store, record, unlucked, with_luck)


def _show_next_steps(store: Store, record: Profile, unlucked: Unlucked, with_luck: bool) -> None:
    results, appraiser = store.folder.parent, Appraiser(store)
    if losses := [loss for own in unlucked.weaknesses.values() for loss in own.losses[:1]]:
        out.print("To see where it lost one:")
        show_output(advice.command("review", results, store.name, max(losses, key=lambda loss: loss.luck).game))
    lacking = [title_of(game) for game in record.wins if not appraiser.can_appraise(game)]
    if with_luck and lacking:
        out.print(f"No luck is taken out of {' or '.join(lacking)}, for want of an evaluation.")
    elif not with_luck and len(lacking) < len(record.wins):
        out.print("To take the luck out of its scores, and to judge more of its play:")
        show_output(advice.command("show", results, record.bot, store.name, flags=("--luck",)))


def _show_career(career: Career) -> None:
    if len(career.nights) > 1:
        _heading("Rating (mu) by night, as the table had it")
        show_plot(career.nights)
    if len(career.spells) > 1:
        _heading("Versions")
        out.print(standing.versions_table(career))
        out.print(standing.improvement(career))


def _show_profile(store: Store, record: Profile, unlucked: Unlucked) -> None:
    if store.night() or store.excerpt:
        out.print(
            f"\nThe rest is of {clean(record.bot)}{', in the games that this folder has' * bool(store.excerpt)}."
        )
    if record.history:
        _heading("Rating (mu) by games played")
        show_plot(record.history)
    for game in record.wins:
        _show_game(record, game, store.settings.limits["move_seconds"], unlucked)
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
