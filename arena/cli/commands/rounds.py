"""`arena rounds`: shows the matches of a Swiss league or a knockout."""

from rich.console import Group

from arena import advice
from arena.cli import params
from arena.cli.render import data
from arena.cli.render.leaderboard import title_line
from arena.cli.render.rounds import draw_rounds
from arena.cli.terminal import out, say
from arena.league.stored import read_league
from arena.reports.rounds import build_rounds
from arena.store import folders


def command(
    name: params.League = None,
    output: params.Output = params.TableOrJson.TABLE,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    with read_league(folders.find(results, name)) as league:
        report = build_rounds(league)
    if output is params.TableOrJson.JSON:
        data.write_json([match._asdict() for match in report.matches])
    else:
        out.print(Group(title_line(report.league, report.format, report.progress), *draw_rounds(report, out.width)))
        listing = advice.arena_command("replay", results, report.league, flags=("--round", "ROUND", "--bot", "BOT"))
        say(f"`{listing}` lists the games of a match.")
