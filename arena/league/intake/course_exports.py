"""Reads the names that course systems give to the uploads in a bulk download.

- Canvas: `doejane_LATE_10101_500001_bot.py` has the person, an optional LATE, the user's id, the file's id and the
  file's own name. The source is `lib/content_zipper.rb` in instructure/canvas-lms.
- Moodle: `Jane Doe_7654321_assignsubmission_file` is a folder, or the start of a file's name. The number belongs to
  that assignment. The source is `mod/assign/classes/downloader.php` in moodle/moodle.
- GitHub Classroom: `gh classroom clone student-repos` writes `SLUG-submissions/SLUG-LOGIN`.
"""

import re
import zipfile
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from arena.entrants.files import archives

CANVAS = re.compile(
    r"(?:(?P<person>\w*?)_(?:(?i:LATE)_)?(?P<number>\d+)|(?:LATE_)?anon_(?P<anonymous>\w{5}))"
    r"_(?:(?P<file_id>\d{3,18})_(?P<name>.+)|text\.html|link\.html)"
)
MOODLE = re.compile(r"(?P<person>.+?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z]+)_?(?P<name>.*)")
CANVAS_COPY = re.compile(r"(?<=.)-\d{1,3}(?=(\.[a-z]\w*)+$)", re.IGNORECASE)
MIN_CANVAS_DIGITS = 7


class ExportName(NamedTuple):
    person: str
    number: str
    own_name: str
    """The file's name as its author gave it. Empty for a folder."""
    file_id: int = 0
    """Canvas gives a later file a higher id."""
    is_file_upload: bool = True
    """False for text that was typed into the course system."""
    uploaded_name: str = ""
    """The file's name in Canvas, which may have added a number to it."""

    @property
    def could_be_an_ordinary_name(self) -> bool:
        """`team_7_2026_final.py` fits Canvas's pattern too, but its numbers are too short for real ids."""
        return self.file_id > 0 and len(f"{self.number}{self.file_id}") < MIN_CANVAS_DIGITS


def read_export_name(name: str) -> ExportName | None:
    if found := MOODLE.fullmatch(name):
        return ExportName(
            found["person"], found["number"] or "", found["name"], is_file_upload=found["plugin"] == "file"
        )
    if found := CANVAS.fullmatch(name):
        own_name = CANVAS_COPY.sub("", found["name"] or "")  # Canvas renames a second bot.py to bot-1.py.
        number = found["number"] or found["anonymous"]
        file_id = int(found["file_id"] or 0)
        return ExportName(found["person"] or "", number, own_name, file_id, bool(own_name), found["name"] or "")
    return None


def is_from_a_course_system(path: Path) -> bool:
    """Return whether the upload's name is that of a person, or the upload is a whole bulk download."""
    names = [path.name]
    with suppress(OSError, *archives.CORRUPTION_ERRORS):
        if path.is_dir():
            if (path / ".github/classroom").is_dir() or any(map(_is_a_classroom_clone, [path, *path.iterdir()])):
                return True
            names += [inner.name for inner in path.iterdir() if MOODLE.fullmatch(inner.name)]
        elif path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                tops = {PurePosixPath(member).parts[0] for member in archive.namelist() if member.strip("/")}
            if tops and all(map(read_export_name, tops)):
                return True
    return any(export and not export.could_be_an_ordinary_name for export in map(read_export_name, names))


def _is_a_classroom_clone(path: Path) -> bool:
    slug = path.absolute().parent.name.removesuffix("-submissions")
    return slug != path.absolute().parent.name and path.name.startswith(f"{slug}-")
