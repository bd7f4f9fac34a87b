"""Writes a league's site into a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena import advice
from arena.config.model import TournamentConfig
from arena.config.site import SiteConfig
from arena.errors import ArenaError, InputError, Say
from arena.league.stored import read_league
from arena.site import folder
from arena.site.addresses import HOME, PRESENTATION
from arena.site.pages import Site
from arena.wording import count


@contextmanager
def _writing_to(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{out} cannot be written: {cause}. Fix that, or publish to another folder.") from None


def publish(league_folder: Path, config: SiteConfig, say: Say) -> str:
    """Return a message that says what was written."""
    with read_league(league_folder) as league:
        league.require_all_games("a site")
        site = Site(league, config, say)
        with _writing_to(config.out):
            size = folder.replace_site(config.out, site.files())
        if site.replays and league.store.settings.has_guessable_seed:
            say("This league's small seed can be guessed from its replays. Among strangers, leave `seed` out.")
    contents = f"{count(len(site.replays), 'replay')}, {max(size / 1e6, 0.1):,.1f} MB"
    message = f"Published {league.name} ({contents}). Open this in a browser:\n  {config.out / HOME}"
    if site.has_presentation:
        message += f"\nTo reveal the results match by match, open this instead:\n  {config.out / PRESENTATION}"
    return message


def warn_if_unwritable(config: SiteConfig, say: Say) -> None:
    """Call this before a run. It only warns, since a problem with the site should not cost a night's games."""
    try:
        with _writing_to(config.out):
            folder.require_only_site_files(config.out)
    except InputError as error:
        say(f"publish: {error} The league will still be played.")


def publish_after_run(league_folder: Path, tournament: TournamentConfig, config: SiteConfig, say: Say) -> str:
    try:
        return publish(league_folder, config, say)
    except ArenaError as error:
        flags = advice.flag_arguments("--name", league_folder.name)
        retry = advice.arena_command("publish", league_folder.parent, tournament.source, flags=flags)
        raise ArenaError(
            f"Every game is stored, but the site is not published: {error}\nWhen that is fixed, run:\n  {retry}"
        ) from None
