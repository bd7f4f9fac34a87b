"""`arena leagues`: lists the stored leagues."""

from arena import advice
from arena.cli import params
from arena.cli.render import data, lists
from arena.cli.terminal import out, say
from arena.reports.listings import stored_leagues


def command(
    results: params.Results = params.DEFAULT_RESULTS, output: params.Output = params.TableOrJson.TABLE
) -> None:
    leagues = stored_leagues(results, say)
    if output is params.TableOrJson.JSON:
        data.write_json([league.to_dict() for league in leagues])
    elif leagues:
        out.print(lists.leagues_table(leagues))
    else:
        say(f"No league is stored in {results}. Play one with `{advice.arena_command('run', results)}`.")
