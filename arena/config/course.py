"""Reads the keys of a graded course: `roster` with its CSV file, `baselines` and `baseline_share`."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from arena import paths, spelling, validation
from arena.config import entries
from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.formats import registry
from arena.formats.format import Format
from arena.safe_text import normalize_name
from arena.store.state import Baselines
from arena.store.submissions import RosterRow

MAX_ROSTER_BYTES = 2_000_000
MAX_ROSTER_ROWS = 5000
MAX_BASELINES = 10
SEPARATORS = ",;\t|"
GRADE_COLUMNS = ("version", "place", "rating", "finals_place")


def words_of(text: str) -> tuple[str, ...]:
    """Split an id or a file name into words, ignoring letter case, accents and leading zeros."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", plain))
    return tuple(word.lstrip("0") or "0" if word.isdigit() else word for word in words)


def read_baselines(
    values: validation.Keys, league_format: Format, bots: tuple[Entrant, ...] | None, folder: Path
) -> tuple[tuple[Entrant, ...] | None, Baselines]:
    """Return `bots` with the baselines that it lacks, and the baselines' settings."""
    share = values.positive("baseline_share", 1, Baselines().share)
    if values.values.get("baselines", []) == []:
        return bots, Baselines()
    if not league_format.is_season:
        values.refuse(
            "baselines", f"only a season has baselines. Add {registry.SEASON_HINT}, or list them under `bots`."
        )
    if len(typed := validation.as_list(values.values["baselines"])) > MAX_BASELINES:
        values.refuse(
            "baselines", f"{len(typed):,} are more than the limit of {MAX_BASELINES}. Keep the main ones."
        )
    listed = {
        bot.name or bot.default_name(): bot for bot in bots or () if not isinstance(bot, entries.UploadOptions)
    }
    names, added = [], []
    for entry in typed:
        if not (isinstance(entry, str) and (name := spelling.find_match(entry, listed))):
            with validation.at("baselines"):
                (bot := entries.describe(entry, folder)).check_exists()
            name = (
                bot.name or spelling.find_match(bot.default_name(), entries.installed_names()) or bot.default_name()
            )
            added.append(listed.setdefault(name, bot))
        names.append(name)
    named = {id(listed[name]): name for name in names}  # A package is otherwise named only when it is built.
    everyone = {id(bot): bot for bot in (*(bots or ()), *added)}
    with_names = tuple(bot.renamed(named[key]) if key in named else bot for key, bot in everyone.items())
    return with_names, Baselines(tuple(dict.fromkeys(names)), share)


def read_roster_key(file: Path | None, submissions: Path | None, bots: Sequence[Entrant]) -> tuple[RosterRow, ...]:
    if not file:
        return ()
    if not submissions:
        raise InputError('roster: a roster needs a folder of uploads. Add submissions = "inbox".')
    with validation.at("roster"), validation.at(file.name):
        roster = read_roster(file)
        own = [bot.name or bot.default_name() for bot in bots if not isinstance(bot, entries.UploadOptions)]
        for row in roster:
            if spelling.fold(row.name) in map(spelling.fold, own):
                raise InputError(f"{spelling.quote(row.name)} is one of the organiser's bots. Choose another name.")
    return roster


def read_roster(file: Path) -> tuple[RosterRow, ...]:
    headings, lines = _read_table(_read_text(file))
    rows: dict[tuple[str, ...], RosterRow] = {}
    spellings: dict[str, str] = {}
    for number, cells in lines:
        with validation.at(f"line {number}"):
            row = _read_row(headings, cells)
            row = row._replace(name=spellings.setdefault(spelling.fold(row.name), row.name))
            if rows.setdefault(words_of(row.id), row) != row:
                raise InputError(
                    f"the id {spelling.quote(row.id)} is on an earlier line too. Give each person one line."
                )
    if not 0 < len(rows) <= MAX_ROSTER_ROWS:
        raise InputError(
            f"expected 1 to {MAX_ROSTER_ROWS:,} people, but got {len(rows):,}. Give each person one line."
        )
    return tuple(rows.values())


def _read_text(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_ROSTER_BYTES + 1)
    except OSError as error:
        raise InputError(
            f"{paths.missing_path_error(f'{error.strerror}:', str(file))} Paths start from the tournament file."
        ) from None
    if len(data) > MAX_ROSTER_BYTES:
        raise InputError(f"the file is larger than {MAX_ROSTER_BYTES // 10**6} MB. Is it the right file?")
    try:
        return data.decode(json.detect_encoding(data))  # This detects UTF-8, UTF-16 and UTF-32.
    except UnicodeDecodeError:
        raise InputError('the file is not text in UTF-8. In your spreadsheet, save it as "CSV UTF-8".') from None


def _read_table(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """Return the headings, and each later row with its line number. Any rows above the headings are titles."""
    for separator in SEPARATORS:
        reader = csv.reader(
            io.StringIO(text.rstrip("\x1a"), newline=""), delimiter=separator, skipinitialspace=True
        )
        try:
            lines = [
                (reader.line_num, [" ".join(normalize_name(cell).split()) for cell in cells]) for cells in reader
            ]
        except csv.Error:
            continue
        for index, (_, cells) in enumerate(lines):
            headings = [spelling.find_match(cell, ("name", "id")) or cell for cell in cells]
            if {"name", "id"} <= set(headings):
                _check_headings(headings)
                return headings, [line for line in lines[index + 1 :] if any(line[1]) and line[1] != cells]
    raise InputError(
        "no line has the headings `name` and `id`. Add them above the first person, and save it as CSV."
    )


def _check_headings(headings: list[str]) -> None:
    for heading in filter(None, headings):
        if headings.count(heading) > 1 or heading.casefold() in GRADE_COLUMNS:
            raise InputError(f"the gradebook would have two columns {spelling.quote(heading)}. Rename that column.")


def _read_row(headings: list[str], cells: list[str]) -> RosterRow:
    if any(cells[len(headings) :]):
        raise InputError("it has more cells than there are headings. Put quotes round a cell that has a comma.")
    values = dict.fromkeys(headings, "") | dict(zip(headings, cells, strict=False))
    values.pop("", None)
    name, identity = values.pop("name"), values.pop("id")
    if not name or not words_of(identity) or len(name) > entries.MAX_NAME_LENGTH:
        raise InputError(
            f"expected a name of up to {entries.MAX_NAME_LENGTH} characters and an id, but got "
            f"{spelling.quote(name)} and {spelling.quote(identity)}. Fill in both, or remove the line."
        )
    if any(unicodedata.category(character) == "Cc" for character in name):
        raise InputError(f"the name {spelling.quote(name)} has a control character. Type it again.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", identity):
        raise InputError(
            f"a spreadsheet has rounded the id to {identity}. Format that column as text, and type it again."
        )
    return RosterRow(name, re.sub(r"^(\d+)\.0$", r"\1", identity), values)
