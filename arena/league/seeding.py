"""What finals take from a stored league: its rules, and its entrants in the order of their seeds."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from arena import validation
from arena.config import entries, game_options
from arena.entrants.entrant import Entrant
from arena.errors import InputError, Say
from arena.games import DEFAULT_GAMES
from arena.league import bot_inputs
from arena.league.intake import unplayed
from arena.plugins.limits import Limits
from arena.reports.leaderboard import leaderboard
from arena.store import folders
from arena.store.folders import RESOLVED
from arena.store.outcomes import OVERALL
from arena.store.reader import reading

NOT_SET = "not set"


class Rules(NamedTuple):
    """The values of the keys that a tournament file leaves out."""

    games: Sequence[str] = DEFAULT_GAMES
    players: int = 2
    options: Mapping[str, Mapping[str, Any]] = {}
    limits: Limits = Limits()
    confinement: str = "auto"


def inherited_rules(given: validation.Keys, results: Path, begun: Path | None, say: Say) -> Rules:
    """Return the rules of the league that `seeding` names. Finals that have begun keep their own."""
    if not (name := given.read("seeding", _league_name)):
        return Rules()
    with validation.at("seeding"):
        source = begun or folders.find(results, name)
    with reading(source) as store:
        settings = store.settings
    if not begun:
        say(f"Taking the rules of {source.name}, except for those that this file sets.")
    return Rules(
        games=list(settings.games),
        players=settings.players,
        options={game: game_options.as_stored(settings, game) for game in settings.games},
        limits=Limits(**settings.limits),
        confinement=settings.confinement or "auto",
    )


def _league_name(value: object) -> str:
    if isinstance(value, list):
        raise InputError("this names a stored league. List bots under `bots`, whose order gives the seeds.")
    return Path(validation.text(value)).name.removesuffix(".toml")


def read(given: validation.Keys, players: int) -> dict[str, Any]:
    """Empty if the file has neither key."""
    keys = {"seeding": given.read("seeding", _league_name), "top": given.whole("top", players, 10**6)}
    return {key: value or NOT_SET for key, value in keys.items()} if any(keys.values()) else {}


def top_of(keys: dict[str, Any]) -> int | None:
    return None if keys.get("top", NOT_SET) == NOT_SET else int(keys["top"])


def entrants(
    keys: dict[str, Any],
    listed: Callable[[], Sequence[Entrant]] | None,
    results: Path,
    begun: Path | None,
    folder: Path,
    take: Callable[[Entrant], Entrant],
    say: Say,
) -> tuple[Entrant, ...]:
    """`listed` returns the bots of the file, which is in `folder`. A league that has `begun` keeps its seeds."""
    top = top_of(keys)
    seeds = _stored_seeds(begun) if begun else []
    source = begun if begun and seeds and (begun / RESOLVED).exists() else None
    if keys["seeding"] != NOT_SET and not source:
        with validation.at("seeding"):
            source = folders.find(results, keys["seeding"])
            seeds = seeds or _standings(source, folder, say)[: None if listed else top]
    if listed is None and source:
        with validation.at(f"seeding: {source / RESOLVED}"):
            finalists = _as_entered(source, seeds, take)
        if source != begun and (changed := _changed_since(source, finalists)):
            say(f"Changed since {source.name} rated them: {', '.join(changed)}. They play as they are now.")
        return finalists
    places = {name: place for place, name in enumerate(seeds)}
    bots = listed() if listed else entries.parse_all(entries.every_installed(seeds), Path(), take)
    if begun and top and len(seeds) >= top:  # Nobody moves up when one of them is taken out.
        bots = [bot for bot in bots if bot.name in places]
    return tuple(sorted(bots, key=lambda bot: places.get(bot.name, len(places)))[:top])


def _changed_since(source: Path, bots: Sequence[Entrant]) -> list[str]:
    """Return the bots whose code, dependencies or granted files are not those that earned their seeds."""
    with reading(source) as store:
        codes = {stored.name: stored.identity.get("code") for stored in store.entrants()}
        latest = {bot.name: store.names_of(bot.name)[-1:] for bot in bots}
        inputs = bot_inputs.recall(store)
    reader = bot_inputs.InputReader([str(source.parent.absolute())])
    return [
        bot.name
        for bot in bots
        for key in latest[bot.name]
        if codes[key] != bot.fingerprint
        or (key in inputs and bot_inputs.changed_keys(inputs[key], reader.read(bot).fingerprints))
    ]


def _stored_seeds(folder: Path) -> list[str]:
    with reading(folder) as store:
        return store.names()


def names_known_to(folder: Path | None) -> list[str]:
    """A stored league's entrants, with any that it has only as disqualified. None if it cannot be read."""
    if folder is None:
        return []
    with suppress(InputError), reading(folder) as store:
        return [*store.names(), *store.disqualified]
    return []


def _standings(folder: Path, finals_folder: Path, say: Say) -> list[str]:
    """Best first, then those with no game. The disqualified are left out."""
    with reading(folder) as store:
        board = leaderboard(store, OVERALL)
        newer = unplayed.entrants_with_a_newer_upload(store, finals_folder)
    if not board.rows:
        raise InputError(f"{folder.name} has no game yet. Run that league first.")
    if board.progress.state != "finished":
        what = f"Night {board.night} of {folder.name}" if board.night else folder.name
        say(f"{what} is not finished, so the seeds are its standings so far.")
    if newer:
        advice = (
            " It is new or was rejected. To use a new one, run another night, and then add --fresh here."
            if board.night
            else ""
        )
        say(f"The latest upload of {', '.join(newer)} has not played in {folder.name}, so it is left out.{advice}")
    rows = sorted(board.rows, key=lambda row: row.get("place", 0))
    return [*(row["bot"] for row in rows), *board.idle]


def _as_entered(folder: Path, names: list[str], take: Callable[[Entrant], Entrant]) -> tuple[Entrant, ...]:
    try:
        listed = entries.as_entered(folder, names)
    except InputError as error:
        raise InputError(f"{error} List the entrants under `bots`.") from None
    return entries.parse_all(listed, folder, take)
