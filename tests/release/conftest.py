import shutil
import tarfile
from functools import cache
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def unpacked(tmp_path_factory):
    """Returns the folder of a results format's archive, for tests that change nothing in it."""

    @cache
    def unpack(number):
        with tarfile.open(Path(__file__).with_name(f"format-{number}.tar.xz")) as archive:
            archive.extractall(folder := tmp_path_factory.mktemp(f"format-{number}"), filter="data")
        return folder

    return unpack


@pytest.fixture
def released(request, organiser, unpacked):
    """An organiser with a copy of the archive whose number is the parameter."""
    shutil.copytree(unpacked(request.param), organiser.folder, dirs_exist_ok=True)
    organiser.results_format = request.param
    return organiser
