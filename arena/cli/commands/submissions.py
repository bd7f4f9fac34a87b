"""`arena submissions`: lists what happened to each entrant's latest submission."""

from rich.text import Text

from arena import advice
from arena.cli import params
from arena.cli.render import data, lists
from arena.cli.terminal import out, say
from arena.reports.listings import status_to_dict, submission_statuses
from arena.safe_text import clean
from arena.store import folders
from arena.store.reader import reading


def command(
    name: params.League = None,
    output: params.Output = params.TableOrJson.TABLE,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    with reading(folders.find(results, name)) as store:
        statuses, unmatched = submission_statuses(store), store.state.unmatched
    if output is params.TableOrJson.JSON:
        rows = [
            {"bot": None, "version": None, "state": "unmatched", "remark": "", **each._asdict()}
            for each in unmatched
        ]
        data.write_json([*map(status_to_dict, statuses), *rows])
        return
    out.print(Text(clean(store.name), "bold"))
    out.print(lists.submissions_table(statuses) if statuses else "Nothing has been submitted yet.")
    for upload in unmatched:
        out.print(Text(clean(upload.text), "red"))
    if any(status.reason for status in statuses):
        say(f"`{advice.arena_command('show', results, 'BOT', store.name)}` has each reason in full.")
