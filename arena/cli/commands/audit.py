"""`arena audit`: prints evidence of copied bots, and of bots that help each other."""

from rich.padding import Padding
from rich.text import Text

from arena.cli import params
from arena.cli.render import data
from arena.cli.terminal import out, say
from arena.league.stored import read_league
from arena.safe_text import clean
from arena.store import folders
from arena.tools.audit.findings import Audit
from arena.wording import count
from arena.workers.pool import LocalPool


def command(
    name: params.League = None,
    output: params.Output = params.TableOrJson.TABLE,
    workers: params.Workers = None,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """It runs the bots in the league's sandbox. It changes no result, and publishes nothing."""
    with read_league(folders.find(results, name)) as league, LocalPool(workers) as pool:
        findings = Audit(league, pool, say).findings()
    if output is params.TableOrJson.JSON:
        data.write_json([finding._asdict() for finding in findings])
        return
    out.print(Text.assemble((clean(league.name), "bold"), f": {count(len(findings), 'finding')}"))
    for kind, bots, evidence in findings:
        out.print(Text(f"\n{kind}: {clean(', '.join(bots))}", "bold"))
        out.print(Padding.indent(Text(clean(evidence)), 2))
    caveat = "A finding is evidence, not proof. Read the code before you act on it."
    out.print(Text(f"\n{caveat if findings else 'That is no proof: the audit cannot find everything.'}", "dim"))
