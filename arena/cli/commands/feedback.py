"""`arena feedback`."""

from pathlib import Path

from arena.cli.render.summary import summary
from arena.cli.terminal import say
from arena.errors import ArenaError, InputError
from arena.store.reader import reading
from arena.tools.feedback import Feedback
from arena.wording import count


def write(league: Path, out: Path, games: int) -> None:
    """One folder that cannot be written does not cost the others theirs."""
    failures = []
    with reading(league) as store:
        feedback = Feedback(store, out, games)
        if store.settings.has_a_guessable_seed:
            say("This league's small seed can be guessed from its games. Among strangers, leave `seed` out.")
        for bot in feedback.bots:
            try:
                feedback.write(bot, summary)
            except InputError as error:
                failures.append(str(error))
            except OSError as error:
                failures.append(
                    f"{error.filename or out}: {error.strerror or error}. Check it, or give another --out DIR."
                )
    if written := len(feedback.bots) - len(failures):
        say(f"Wrote {count(written, 'folder')} for {league.name} in {out}. Give each author only their own.")
    if failures:
        raise ArenaError(
            "\n".join([*dict.fromkeys(failures), f"No feedback for {count(len(failures), 'entrant')}."])
        )
