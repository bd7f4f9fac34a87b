"""Writes a league's site."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena import advice
from arena.config.publishing import Publishing
from arena.errors import ArenaError, InputError, Say
from arena.site import folder
from arena.site.addresses import HOME
from arena.site.pages import Site
from arena.store.reader import reading
from arena.wording import count


@contextmanager
def _writing_to(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{out} cannot be written: {cause}. Mend that, or publish to another folder.") from None


def publish(league: Path, wanted: Publishing, say: Say) -> str:
    """Gives a sentence that says what was written."""
    with reading(league) as store:
        store.insist_that_it_is_whole("a site")
        site = Site(store, wanted.replays, say)
        with _writing_to(wanted.out):
            size = folder.replace(wanted.out, site.files())
        if site.replays and store.settings.has_a_guessable_seed:
            say("This league's small seed can be guessed from its replays. Among strangers, leave `seed` out.")
    extent = f"{count(len(site.replays), 'replay')}, {max(size / 1e6, 0.1):,.1f} MB"
    return f"Published {league.name} ({extent}). Open this in a browser:\n  {wanted.out / HOME}"


def look_ahead(wanted: Publishing, say: Say) -> None:
    """Before a run. A site that cannot be written is no reason to lose a night's games."""
    try:
        with _writing_to(wanted.out):
            folder.insist_that_it_is_ours(wanted.out)
    except InputError as error:
        say(f"publish: {error} The league will be played all the same.")


def after_a_run(league: Path, wanted: Publishing, say: Say) -> str:
    try:
        return publish(league, wanted, say)
    except ArenaError as error:
        flags = (*advice.flag("--out", str(wanted.out)), "--replays", str(wanted.replays))
        again = advice.command("publish", league.parent, league.name, flags=flags)
        raise ArenaError(
            f"Every game is stored, but the site is not published: {error}\nWhen that is fixed, run:\n  {again}"
        ) from None
