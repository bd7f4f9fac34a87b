import io
import stat
import tarfile
import zipfile

import pytest

from arena.entrants.files import archives
from arena.errors import InstallError


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


class Link(str):
    pass


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, contents in members:
            about = zipfile.ZipInfo(name)
            about.external_attr = (stat.S_IFLNK if isinstance(contents, Link) else stat.S_IFREG) << 16
            archive.writestr(about, contents, zipfile.ZIP_DEFLATED)
    return path


def tarred(path, members, **headers):
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, contents in members:
            about = tarfile.TarInfo(name)
            about.pax_headers = headers
            if isinstance(contents, Link):
                about.type, about.linkname, contents = tarfile.SYMTYPE, contents, ""
            about.size = len(contents)
            archive.addfile(about, io.BytesIO(contents.encode()))
    return path


either = pytest.mark.parametrize("pack", [zipped, tarred])


@either
def test_an_archive_keeps_its_files_and_its_inner_links_and_drops_what_systems_add(tmp_path, pack):
    members = [("봇/run", "#!/bin/sh"), ("봇\\data", "1"), ("봇/alias", Link("data")), ("__MACOSX/._run", "")]
    root = archives.unpack_cached(pack(tmp_path / "bot", members))
    assert sorted(path.name for path in root.rglob("*")) == ["alias", "data", "run", "봇"]
    assert ((root / "봇/alias").read_text(), (root / "봇/run").stat().st_mode & 0o100) == ("1", 0o100)


@either
@pytest.mark.parametrize(
    "members",
    [
        [("../../../loot", "x")],
        [("a/../../loot", "x")],
        [("..\\loot", "x")],
        [("{tmp}/loot", "x")],
        [("out", Link("{tmp}"))],
        [("a/out", Link("../.."))],
        [("out", Link("{tmp}")), ("out/loot", "x")],
        [("out", Link("{tmp}")), ("out/loot", Link("x"))],
        [("here", Link(".")), ("out", Link("here/.."))],
    ],
)
def test_no_path_or_link_leads_outside(tmp_path, pack, members):
    placed = [(name.format(tmp=tmp_path), type(text)(text.format(tmp=tmp_path))) for name, text in members]
    with pytest.raises(InstallError, match=r"leads outside|cannot be unpacked"):
        archives.unpack_cached(pack(tmp_path / "bot", placed))
    assert not list(tmp_path.rglob("loot")) and not list(tmp_path.glob("cache/*/*"))


@either
@pytest.mark.parametrize(
    ("limit", "members", "words"),
    [
        ({"MAX_FILES": 10}, [(str(number), "") for number in range(11)], "over 10 files"),
        ({"MAX_BYTES": 10**6}, [("a", "x" * 600_000), ("b", "x" * 600_000)], "over 1 MB"),
        ({}, [("zeros", "0" * 21_000_000)], "times its size"),
        ({}, [("a/" * 60 + "b", "")], "nested"),
    ],
    ids=["files", "size", "ratio", "depth"],
)
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, pack, limit, members, words):
    for name, value in limit.items():
        monkeypatch.setattr(archives, name, value)
    with pytest.raises(InstallError, match=words):
        archives.unpack_cached(pack(tmp_path / "bot", members))


def test_a_huge_header_a_cut_file_and_a_wheel_that_is_a_bomb_are_refused(tmp_path):
    whole = zipped(tmp_path / "whole", [("bot.py", "pass")]).read_bytes()
    (tmp_path / "cut").write_bytes(whole[:-30])
    (tmp_path / "text").write_text("no archive")
    for path in (
        tarred(tmp_path / "header", [("a", "")], comment="x" * 3_000_000),
        tmp_path / "cut",
        tmp_path / "text",
    ):
        with pytest.raises(InstallError, match="cannot be unpacked"):
            archives.unpack_cached(path)
    with pytest.raises(InstallError, match="times its size"):
        archives.check_wheel(zipped(tmp_path / "bot.whl", [("zeros", "0" * 21_000_000)]))
