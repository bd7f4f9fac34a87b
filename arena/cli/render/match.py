"""Draws a match between two bots, or a mixed table."""

from rich.table import Table
from rich.text import Text

from arena.cli.render.bot_output import show_fault
from arena.cli.terminal import new_table, out, shortened
from arena.reports.leaderboard import title_of
from arena.safe_text import clean
from arena.stats.intervals import Estimate
from arena.tools.mixed_table import MixedTable
from arena.tools.versus import Match, MatchRun
from arena.wording import count, percent

NAME_WIDTH, BAR_WIDTH = 22, 40


def outcome_bars(match: Match) -> Table:
    grid = Table.grid(padding=(0, 1))
    grid.add_column(no_wrap=True)
    neither = "drawn" if match.players == 2 else "in the middle"
    rows = ((match.first, "wins", "green"), (neither, "draws", "yellow"), (match.second, "losses", "red"))
    for label, kind, colour in rows:
        share = match.outcome_counts[kind] / match.outcome_counts.total()
        bar = Text(("█" * round(share * BAR_WIDTH)).ljust(BAR_WIDTH, "·"), colour)
        grid.add_row(shortened(label, NAME_WIDTH), bar, f"{match.outcome_counts[kind]:>6,}", f"{share:>6.1%}")
    return grid


def _scores_table(match: Match) -> Table:
    rows = [
        (title_of(game), tally.share(), match.adjusted(game), tally.count) for game, tally in match.by_game.items()
    ]
    if len(rows) > 1:
        rows.append(("Overall", match.test.pairs.share(), match.adjusted(), match.outcome_counts.total()))
    scores = (">luck taken out", ">as played") if match.adjusted() else (">score (95% interval)",)
    table = new_table("", *scores, ">games")
    for title, plain, adjusted, games in rows:
        table.add_row(title, *(percent(*score) for score in (adjusted, plain) if score), f"{games:,}")
    return table


def show_match_result(match: Match) -> None:
    first, second, margin = clean(match.first), clean(match.second), match.test.margin
    heading = f"The score of {first}{', with 95% intervals' if match.adjusted() else ''}:"
    out.print(outcome_bars(match), "", heading, _scores_table(match), "", sep="\n")
    _show_faults(match)
    verdicts = {
        "better": f"{first} is better than {second}.",
        "worse": f"{first} is worse than {second}.",
        "level": f"No difference found: neither is likely to score {0.5 + margin:.1%} or more.",
        "undecided": "Undecided: these games are too few to tell.",
    }
    out.print(Text("Interrupted before its verdict." if match.interrupted else verdicts[match.verdict], "bold"))


def _show_faults(match: MatchRun) -> None:
    for bot, fault in match.first_fault.items():
        out.print(Text(f"{clean(bot)} forfeited {count(match.faults[bot], 'game')}, first by {fault.kind}:", "red"))
        show_fault(fault)


def places_table(match: MixedTable, *games: str) -> Table:
    has_luck = match.adjusted_place(match.sides[0]) is not None
    table = new_table("bot", *((">luck taken out", ">as played") if has_luck else (">mean place",)), ">won alone")
    for bot in match.best_first(*games):
        places = filter(None, (match.adjusted_place(bot, *games), match.place(bot, *games)))
        won = match.wins(bot, *games) / match.game_count(*games)
        table.add_row(shortened(bot, NAME_WIDTH), *map(_place_text, places), f"{won:.1%}")
    return table


def _place_text(place: Estimate) -> str:
    return f"{place.value:.2f} ({place.low:.2f}–{place.high:.2f})"


def show_table_result(match: MixedTable) -> None:
    out.print(f"The mean place of each bot, from 1 (best) to {match.players}, with 95% intervals.")
    parts: dict[str, tuple[str, ...]] = {title_of(game): (game,) for game in match.games}
    for title, games in (parts | {"Overall": ()} if len(parts) > 1 else parts).items():
        capped = f"{match.capped(*games).value:.1%} {clean(match.ending_name(*games))}"
        summary = f": {count(match.game_count(*games), 'game')}, {capped}"
        out.print("", Text.assemble((title, "bold"), summary), places_table(match, *games), sep="\n")
    out.print()
    _show_faults(match)
    if match.interrupted:
        out.print(Text("Interrupted before its end.", "bold"))
