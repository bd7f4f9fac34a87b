"""`arena bots`: lists the installed bots."""

from arena.cli import params
from arena.cli.render import data, lists
from arena.cli.terminal import out, say
from arena.reports.listings import installed_bots


def command(output: params.Output = params.TableOrJson.TABLE) -> None:
    bots = installed_bots(say)
    if output is params.TableOrJson.JSON:
        data.write_json([bot._asdict() for bot in bots])
    else:
        out.print(lists.bots_table(bots))
