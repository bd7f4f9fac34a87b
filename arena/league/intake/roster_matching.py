"""Gives each upload of a course's bulk download to the entrant that the roster names."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arena import spelling, validation
from arena.config.course import words_of
from arena.entrants.files import archives, notebooks, python_source
from arena.errors import InputError
from arena.league.intake import inbox
from arena.league.intake.course_exports import MOODLE, ExportName, read_export_name
from arena.store.submissions import RosterRow, UnmatchedUpload

MAX_DEPTH = 2
SAME_DOWNLOAD_SECONDS = 600
BRANCHES = ("main", "master")  # GitHub adds one to the name of a repository's zip.
CODE_SUFFIXES = (".py", notebooks.SUFFIX, *archives.SUFFIXES)

Words = tuple[str, ...]


class _Piece(NamedTuple):
    """A file or a folder that belongs to one person."""

    path: Path
    export: ExportName | None
    downloaded: float
    is_from_a_zip: bool

    @property
    def file_id(self) -> int:
        return self.export.file_id if self.export else 0


def match_uploads(
    folder: Path, excluded: Collection[str], roster: Sequence[RosterRow]
) -> tuple[list[inbox.Upload], list[UnmatchedUpload]]:
    """`folder` may also be a zip, or hold zips or folders of whole downloads."""
    people = _People(roster)
    pieces = list(_pieces(folder, excluded, people, depth=0))
    people.learn_prefix([piece.path for piece in pieces if not piece.export])
    by_entrant: dict[str, dict[str, list[_Piece]]] = defaultdict(lambda: defaultdict(list))
    unmatched = []
    for piece in pieces:
        rows = people.matching(piece.path)
        if len(names := sorted({row.name for row in rows})) == 1:
            _require_a_public_name(rows[0], piece.export)
            by_entrant[rows[0].name][rows[0].id].append(piece)
        else:
            reason = f"It matches the ids of {' and '.join(names)}. Make those ids more exact."
            unmatched.append(
                UnmatchedUpload(
                    inbox.readable_name(piece.path), reason if names else "It matches no id in the roster."
                )
            )
    return [
        _latest_attempt(name, list(members.values())) for name, members in sorted(by_entrant.items())
    ], unmatched


def _pieces(
    folder: Path, excluded: Collection[str], people: "_People", depth: int, downloaded: float = 0
) -> Iterator[_Piece]:
    if not folder.is_dir():
        with validation.at(folder):
            folder, downloaded = archives.unpack_cached(folder), downloaded or folder.stat().st_mtime
    for path in inbox.list_entries(folder, excluded):
        export = read_export_name(inbox.readable_name(path))
        if not export and depth < MAX_DEPTH and _is_a_download(path, people):
            yield from _pieces(path, excluded, people, depth + 1, downloaded)
        else:
            yield _Piece(path, export, downloaded or _latest_change(path), is_from_a_zip=bool(downloaded))


def _is_a_download(path: Path, people: "_People") -> bool:
    """One person's upload is never searched, or a file in it could pose as someone else's upload."""
    if path.is_symlink() or (path / ".git").exists():
        return False
    try:
        if path.is_dir():
            names = {
                name
                for inner in path.iterdir()
                for name in (inner.name, *(os.listdir(inner) if inner.is_dir() else ()))
            }
        elif path.suffix.lower() == ".zip":
            names = {name for member in archives.list_members(path) for name in member.parts[:MAX_DEPTH]}
        else:
            return False
    except (InputError, OSError):
        return False
    if people.matching(path):  # Moodle names its zip after the course, and that may contain an id by chance.
        return not people.ends_with_an_id(path) and any(map(MOODLE.fullmatch, names))
    return any(read_export_name(name) or people.ends_with_an_id(Path(name)) for name in names)


def _latest_change(path: Path) -> float:
    """A folder's own time does not change when a file in it is overwritten."""
    inside = path.iterdir() if path.is_dir() and os.access(path, os.R_OK) else ()
    return max((inner.lstat().st_mtime for inner in inside if inner.name != ".git"), default=path.lstat().st_mtime)


class _People:
    def __init__(self, roster: Sequence[RosterRow]) -> None:
        self._by_words = {words_of(row.id): row for row in roster}
        self._by_letters = defaultdict(list)
        for words, row in self._by_words.items():
            # Canvas writes the family name first, with no spaces.
            for letters in {"".join(words[start:] + words[:start]) for start in range(len(words))}:
                self._by_letters[letters].append(row)
        self._prefix: Words = ()

    def learn_prefix(self, paths: Sequence[Path]) -> None:
        """Find the assignment's name, with which most repositories begin."""
        names = map(_words_of_upload, paths)
        prefixes = Counter(
            words[:start] for words in names for start, end in self._spans(words) if end == len(words)
        )
        self._prefix = next((prefix for prefix, number in prefixes.most_common(1) if number > 1), ())

    def ends_with_an_id(self, path: Path) -> bool:
        return any(end == len(_words_of_upload(path)) for _, end in self._spans(_words_of_upload(path)))

    def matching(self, path: Path) -> list[RosterRow]:
        if export := read_export_name(inbox.readable_name(path)):
            person = words_of(export.person)
            rows = self._by_letters.get("".join(person), [])
            return rows + [
                self._by_words[words]
                for words in (words_of(export.number), (*person, *words_of(export.number)))
                if words in self._by_words
            ]
        words = _words_of_upload(path)
        if self._prefix and words[: len(self._prefix)] == self._prefix:  # `hw-mary-ann` is not from `ann`.
            return [self._by_words[login]] if (login := words[len(self._prefix) :]) in self._by_words else []
        spans = self._spans(words)
        longest = [
            span
            for span in spans
            if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in spans)
        ]
        return [self._by_words[words[start:end]] for start, end in longest]

    def _spans(self, words: Words) -> list[tuple[int, int]]:
        every_span = ((start, end) for start in range(len(words)) for end in range(start + 1, len(words) + 1))
        return [(start, end) for start, end in every_span if words[start:end] in self._by_words]


def _words_of_upload(path: Path) -> Words:
    name = inbox.plain_name(inbox.readable_name(path))
    words = words_of(name if path.is_dir() else inbox.stem(name))
    return words[:-1] if words[-1:] and words[-1] in BRANCHES else words


def _require_a_public_name(row: RosterRow, export: ExportName | None) -> None:
    """The roster that a course system exports has a column `name` too."""
    real_name = sorted("".join(words_of(export.person))) if export else []
    if len(words_of(row.name)) > 1 and sorted("".join(words_of(row.name))) == real_name:
        raise InputError(
            f"roster: the `name` {spelling.quote(row.name)} is a real name, and everyone would see it. "
            "Put a nickname in that column, and the real name in another."
        )


def _latest_attempt(name: str, members: list[list[_Piece]]) -> inbox.Upload:
    """Of a team's members, the one who uploaded last counts."""
    uploads = [[piece for piece in pieces if not piece.export or piece.export.is_file_upload] for pieces in members]
    if not any(uploads):
        return inbox.Upload(
            name, (members[0][0].path,), "The submission is typed text, or a link. Upload the bot's files."
        )
    everything = [piece for pieces in uploads for piece in pieces]
    if all(piece.file_id for piece in everything):
        latest = max(everything, key=lambda piece: (piece.file_id, piece.downloaded))
    else:
        latest = max(everything, key=lambda piece: piece.downloaded)
    own = next(pieces for pieces in uploads if latest in pieces)
    remark = (
        "Several members of the team have uploaded, and the latest upload is used."
        if sum(map(bool, uploads)) > 1
        else ""
    )
    if latest.export and latest.export.own_name and not latest.path.is_dir():
        return inbox.Upload(name, (latest.path,), remark=remark, files=_files_by_own_name(own, latest))
    if len(own) > 1:
        remark = f"{remark} There are several uploads, and the newest is used.".strip()
    return inbox.Upload(name, (latest.path,), inbox.problem_of(latest.path), remark)


def _files_by_own_name(pieces: list[_Piece], latest: _Piece) -> dict[str, Path]:
    """A new download may have been unpacked over an older one. An old helper stays, and an old bot does not."""
    named = [(piece.export.own_name, piece) for piece in pieces if piece.export and piece.export.own_name]
    by_name = dict(sorted(named, key=lambda item: (item[1].file_id, item[1].downloaded)))
    old = {name for name, piece in by_name.items() if _is_earlier(piece, latest, len(pieces))}
    new_files = [piece.path for name, piece in by_name.items() if name not in old]
    if new_bots := {Path(name).stem for name in by_name.keys() - old if _holds_a_bot(by_name[name].path)}:
        imported = {
            module for path in new_files if path.suffix == ".py" for module in python_source.imported_names(path)
        }
        for name in old:
            path = by_name[name].path
            extends_a_new_bot = path.suffix == ".py" and not new_bots.isdisjoint(python_source.imported_names(path))
            if _holds_a_bot(path) and Path(name).stem not in imported and not extends_a_new_bot:
                del by_name[name]
    # `layer-1.npy` may be the author's own name for a data file, so it gets both names.
    data_files = {
        piece.export.uploaded_name: piece.path
        for _, piece in named
        if piece.export and piece.export.uploaded_name and not piece.path.name.lower().endswith(CODE_SUFFIXES)
    }
    return data_files | {name: piece.path for name, piece in by_name.items()}


def _is_earlier(piece: _Piece, latest: _Piece, files: int) -> bool:
    """A download has one attempt of each person. Among loose Canvas files, a gap in the ids shows another."""
    if piece.path.parent != latest.path.parent or piece.downloaded < latest.downloaded - SAME_DOWNLOAD_SECONDS:
        return True
    return not piece.is_from_a_zip and latest.file_id - piece.file_id >= files


def _holds_a_bot(path: Path) -> bool:
    if path.suffix in (".py", notebooks.SUFFIX):
        return bool(python_source.files_with_a_bot([path])) or python_source.is_broken(path)
    return path.name.lower().endswith(archives.SUFFIXES)
