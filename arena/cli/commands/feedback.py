"""`arena feedback`: writes each entrant's own results folder."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from arena.cli import params
from arena.cli.render.feedback_summary import summary_text
from arena.cli.terminal import say
from arena.errors import ArenaError, InputError
from arena.league.stored import read_league
from arena.store import folders
from arena.tools.feedback import FeedbackWriter
from arena.wording import count


def command(
    name: params.League = None,
    target: Annotated[Path, params.folder("--out", "Where the folders go.")] = Path("feedback"),
    games: Annotated[int, params.number("About how many of its latest games each entrant gets.")] = 10_000,
    results: params.Results = params.DEFAULT_RESULTS,
) -> None:
    """A folder has no league seed, and none of another bot's code or output."""
    failures = []
    with read_league(folders.find(results, name)) as league, TemporaryDirectory(prefix="arena-") as work:
        writer = FeedbackWriter(league, target, games, Path(work))
        if league.store.settings.has_guessable_seed:
            say("This league's small seed can be guessed from its games. Among strangers, leave `seed` out.")
        for bot in writer.bots:  # If one folder cannot be written, the others still are.
            try:
                writer.write(bot, summary_text)
            except InputError as error:
                failures.append(str(error))
            except OSError as error:
                cause = f"{error.filename or target}: {error.strerror or error}"
                failures.append(f"{cause}. Check it, or give another --out DIR.")
    if written := len(writer.bots) - len(failures):
        say(f"Wrote {count(written, 'folder')} for {league.name} in {target}. Give each author only their own.")
    if failures:
        summary = f"No feedback for {count(len(failures), 'entrant')}."
        raise ArenaError("\n".join([*dict.fromkeys(failures), summary]))
