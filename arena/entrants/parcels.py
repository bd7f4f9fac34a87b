"""An archived version on its way to another machine."""

import io
import tarfile
from dataclasses import replace
from pathlib import Path

from arena.entrants import cache, fingerprints
from arena.entrants.entrant import Entrant
from arena.entrants.submission import Submission


def packed(entrant: Entrant) -> bytes | None:
    """None unless it is one."""
    if not (isinstance(entrant.origin, Submission) and entrant.origin.travels):
        return None
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as parcel:
        parcel.add(entrant.origin.install, Path(entrant.origin.install).name)
    return file.getvalue()


def opened(entrant: Entrant, parcel: bytes) -> Entrant:
    """Its origin, on this machine. The league made the parcel itself, of files that it had checked."""
    assert isinstance(entrant.origin, Submission)

    def unpack(work: Path) -> Path:
        with tarfile.open(fileobj=io.BytesIO(parcel)) as files:
            files.extraction_filter = getattr(tarfile, "data_filter", None)
            files.extractall(work / "parcel")
        return work / "parcel"

    folder = cache.folder(f"parcel {fingerprints.of_bytes(parcel)}", unpack)
    return replace(entrant.origin, install=str(folder / Path(entrant.origin.install).name))
