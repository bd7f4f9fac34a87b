"""Finds the uploads that a stored league has not played, so that its finals can name them."""

import os
import tempfile
from pathlib import Path

from arena.entrants.files import fingerprints, snapshot
from arena.errors import InputError
from arena.league.intake import collecting, inbox
from arena.store.reader import Store
from arena.store.versions import DISQUALIFIED, Version
from arena.store.writer import StoreWriter

METADATA = "inbox"
"""The store's name for the folder of submissions, as a path from the league's folder."""


def remember_inbox(store: StoreWriter, submissions: Path | None) -> None:
    if submissions:
        store.set_metadata(**{METADATA: os.path.relpath(submissions.resolve(), store.folder.resolve())})


def entrants_with_a_newer_upload(store: Store, finals_folder: Path) -> list[str]:
    """Return those whose latest upload was rejected, or has arrived since the league last read its inbox."""
    receipts = {inbox.identity(receipt.bot): receipt for receipt in store.receipts()}
    latest = {inbox.identity(version.bot): version for version in store.versions()}
    names = {key: receipt.bot for key, receipt in receipts.items() if receipt.reason and receipt.version}
    folder = _inbox(store, finals_folder)
    for item in inbox.items(folder, [str(store.folder.parent)]) if folder else ():
        key = inbox.identity(item.name)
        if key in receipts and receipts[key].state == DISQUALIFIED:
            continue
        if key not in latest or not any(_is_version(path, latest[key]) for path in item.paths):
            names[key] = receipts[key].bot if key in receipts else item.name
    return sorted(names.values())


def _inbox(store: Store, finals_folder: Path) -> Path | None:
    if stored := store.metadata(METADATA):
        places = [store.folder / stored]
    else:  # Results format 2 has only the folder's name, in each receipt.
        places = [
            finals_folder / Path(receipt.source).parent for receipt in store.receipts() if not receipt.is_listed
        ]
    return next(filter(Path.is_dir, places), None)


def _is_version(upload: Path, version: Version) -> bool:
    with tempfile.TemporaryDirectory(prefix="arena-") as work:
        try:
            files = snapshot.content(collecting.of_an_upload(upload, Path(work)).path)
        except (InputError, OSError):
            return False
    return fingerprints.of_data(files, version.choices) == version.content
