"""What a site holds, and what publishing does to a folder."""

import base64
import html
import re
import shlex
import zlib
from itertools import count
from pathlib import Path

import pytest

import arena
from arena.errors import InputError
from arena.site import addresses, folder, rendering, selection
from arena.site.chart import line_chart
from arena.store.reader import reading
from tests import pilot
from tests.organiser import BRIEF, Organiser, bot_source
from tests.sample_leagues import KOREAN, SECRETS, SEED
from tests.season import BROKEN, Season, source

pytestmark = pytest.mark.xdist_group("following")

OLD = {"index.html": "old", "bots/gone.html": "old", "games/1.html": "old"}
NEW = {"index.html": "new", "games/1.html": "new", "games/2.html": "new"}


def contents(site):
    return {str(path.relative_to(site)): path.read_text() for path in site.rglob("*") if path.is_file()}


def pages(site):
    return {address: text for address, text in contents(site).items() if address != folder.MANIFEST}


def replay_data(text):
    return [zlib.decompress(base64.b64decode(data)).decode() for data in re.findall('"text/plain">(.+)<', text)]


def words(path):
    return html.unescape(re.sub(r"(<.*?>|\s)+", " ", path.read_text()))


def test_no_secret_is_published(host, sites):
    known_to_the_organiser = host.arena("show", KOREAN, "two").stdout + host.arena("replay", "two", 5).stdout
    known_to_the_organiser += "".join(
        path.read_text() for path in [*host.folder.glob("*.py"), host.folder / "two.toml"]
    )
    known_to_the_organiser += host.arena("replay", "two", 1).stdout + host.arena("replay", "two", 2).stdout
    assert all(secret in known_to_the_organiser for secret in (*SECRETS, str(SEED)))
    host.arena("publish", "two", "--out", "everything", "--replays", 99)
    site = contents(host.folder / "everything")
    with reading(host.folder / "results/two") as store:
        seeds = [game.seed.hex() for game in store.games()]
    assert sum(address.startswith("games/") for address in site) == len(seeds) and "crash" in site["index.html"]
    published = "".join([*site, *site.values(), *contents(sites).values()])
    published += "".join(replays := replay_data(published))
    assert len(replays) > len(seeds)
    for secret in ("s3cret", str(SEED), *seeds, "Traceback", "AssertionError", host.folder.name, "results/"):
        assert secret not in published


def test_every_link_stays_in_the_site_and_no_name_becomes_html(sites):
    for path in sites.rglob("*.html"):
        text = path.read_text()
        assert "<script>alert" not in text
        for target in re.findall(r'(?:href|src)="([^"#]+)', text):
            assert target == "data:," or (path.parent / target).is_file() or "rules" in path.name, (path, target)


def test_the_standings_and_the_rules_are_the_leagues_own(host, sites):
    text = words(sites / "two/index.html")
    for row in host.json("leaderboard", "two", "--game", "overall"):
        assert f"{row['rank']} {row['bot']} {row['rating']:.2f} {row['rank_low']}" in text
    usual, brief = ((sites / league / "rules.html").read_text() for league in ("two", "four"))
    assert "at 4 seats" in brief and re.search(r"\b4 rounds", brief) and not re.search(r"\b4 rounds", usual)


def test_a_plugins_rules_can_neither_run_nor_load_anything():
    page = rendering._markdown("<script>x</script> ![a](http://example.invalid/a.png) [b](javascript:x)")
    assert not re.search("<script|<img|href=.javascript", page)


def test_no_two_names_share_a_page_even_where_case_is_ignored():
    names = ["bot", "Bot", "BOT", "봇", "보", "../bot", "bot.", "a b", "a-b", "a_b", "x" * 99, "x" * 100]
    slugs = {addresses.slug(name).lower() for name in names}
    assert len(slugs) == len(names) and all(re.fullmatch(r"[\w-]{1,40}", slug, re.ASCII) for slug in slugs)


def test_publishing_again_replaces_the_site_whole(tmp_path):
    for files in (OLD, NEW):
        folder.replace_site(tmp_path / "a/site", files.items())
    assert pages(tmp_path / "a/site") == NEW and not (tmp_path / "a/site/bots").exists()


INTRUSIONS = {
    "notes.txt": lambda site: (site / "notes.txt").write_text("mine"),
    "games/mine.html": lambda site: (site / "games/mine.html").write_text("mine"),
    ".git": lambda site: (site / ".git").mkdir(),
    "index.html (edited)": lambda site: (site / "index.html").write_text("mine"),
    ".arena-site": lambda site: (site / ".arena-site").write_text("[]"),
    "games": lambda site: (site / "games").symlink_to((site / "games").rename(site.with_name("elsewhere"))),
}


@pytest.mark.parametrize("named", INTRUSIONS)
def test_a_folder_with_anything_else_in_it_is_refused_and_left_alone(tmp_path, named):
    folder.replace_site(site := tmp_path / "site", OLD.items())
    INTRUSIONS[named](site)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=f"did not write: {re.escape(named)}[.,]"):
        folder.replace_site(site, NEW.items())
    assert contents(tmp_path) == before


@pytest.mark.parametrize("has_a_site", [True, False])
def test_a_publication_that_is_killed_at_any_step_is_fixed_by_the_next(tmp_path, monkeypatch, has_a_site):
    for step in range(len(NEW) + 2):  # The manifest is moved in twice.
        site, moves, move = tmp_path / str(step), count(), Path.replace
        if has_a_site:
            folder.replace_site(site, OLD.items())

        def move_or_die(path, target, step=step, moves=moves, move=move):
            if next(moves) == step:
                raise SystemExit
            return move(path, target)

        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(Path, "replace", move_or_die)
            patch.setattr(folder.shutil, "rmtree", lambda *_, **__: None)  # A kill leaves no time to tidy.
            folder.replace_site(site, NEW.items())
        folder.replace_site(site, OLD.items())
        assert pages(site) == OLD


def test_a_place_that_cannot_be_a_site_is_refused(host):
    for out, cause in (("two.toml", "is not a folder"), ("two.toml/site", "cannot be written"), (".", "more")):
        assert cause in host.arena("publish", "two", "--out", out, status=2).stderr


def test_a_leagues_own_folder_is_named_as_the_mistake(host):
    assert "the folder above it" in host.arena("publish", "--results", "results/two", status=2).stderr
    assert "two" in host.arena("leagues", "--results", "results").stdout


def test_a_league_outlives_its_games_plugin(host, tmp_path):
    ran = Organiser(tmp_path).arena("publish", "bids", "--include", 1, "--results", host.folder / "results")
    assert "no rules and no replays" in ran.stderr and "matcher" in (tmp_path / "site/index.html").read_text()


def test_the_key_publishes_after_every_run_and_a_refusal_costs_no_game(organiser):
    site, keys = organiser.folder / "web/site", {"options": BRIEF, "games": "reinforcements"}
    league = organiser.league(deals=1, publish="web\\site", **keys)
    arena.run(league, results=organiser.folder / "results", workers=1)
    assert "2 games" in pages(site)["index.html"] and "games/1.html" in pages(site)
    assert "publish" not in (organiser.folder / "results/league/tournament.toml").read_text()

    (site / "mine.txt").touch()
    league = organiser.league(deals=2, publish={"out": "web/site", "replays": 0}, **keys)
    said = organiser.arena("run", league, status=1).stderr
    assert said.count("did not write: mine.txt") == 2 and organiser.stored() == 4
    (site / "mine.txt").unlink()
    organiser.arena(*shlex.split(said.splitlines()[-1])[1:])
    assert "4 games" in pages(site)["index.html"] and not (site / "games").exists()
    organiser.play(deals=3, publish="web/site", **keys)
    assert "6 games" in pages(site)["index.html"] and "small seed can be guessed" in organiser.ran.stderr


def test_a_tournament_file_gives_the_title_the_introduction_and_the_games(host, tmp_path):
    introduction = "\n    Be **there**.\n\n    <script>alert(2)</script>\n"
    settings = {
        "out": "mine",
        "replays": 0,
        "title": "Cup <1>",
        "introduction": introduction,
        "include": ["final", 1],
    }
    file = Organiser(tmp_path).league("cup", publish=settings)
    host.arena("publish", file)
    home, final = (tmp_path / "mine/index.html").read_text(), host.json("rounds", "cup")[2]
    assert "Cup &lt;1&gt;</h1>" in home and "<p>Be <strong>there</strong>" in home and "<script>alert" not in home
    in_final = [game["id"] for game in host.export("cup") if set(game["seats"]) == set(final["bots"])]
    assert sorted(int(path.stem) for path in tmp_path.glob("mine/games/*")) == [1, *in_final]
    host.arena("publish", file, "--title", "Other", "--include", "2–3")
    assert "Other</h1>" in (tmp_path / "mine/index.html").read_text()
    assert sorted(path.name for path in tmp_path.glob("mine/games/*")) == ["2.html", "3.html"]
    assert (
        "run `arena publish cup.toml`"
        in host.arena("publish", "cup", "--replays", 0, "--out", tmp_path / "other").stderr
    )
    assert 'Did you mean "Final"' in host.arena("publish", file, "--include", "finale", status=2).stderr


def test_too_many_included_games_are_refused(host, monkeypatch):
    monkeypatch.setattr(selection, "MAX_INCLUDED_GAMES", 3)
    with reading(host.folder / "results/two") as store:
        with pytest.raises(InputError, match="Choose fewer"):
            selection.included_games(store, None, [range(1, 10**12)])
        assert selection.included_games(store, None, [range(1, 4)]) == {1, 2, 3}


def test_a_bots_page_has_its_whole_season_without_private_detail(organiser):
    season = Season(organiser, seed=3, max_games=120, deals=10, bots=None)
    body = "def start(self, view): self.luck = self.rng.random()"
    crashing = bot_source("assert self.luck < 0.9, 's3cret'", body=body)
    season.submit({"heron.py": source(), "swan.py": source(), "ibis.py": crashing, "Jane s3cret.pdf": ""})
    season.night()
    crashes = sum(bool(game["faults"]) for game in season.games())
    season.submit({"ibis.py": source("fixed"), "heron.py": BROKEN + "# s3cret", "crane.py": source()})
    (season.inbox / "swan.py").unlink()
    season.change(max_games=2, deals=10)
    season.night()
    organiser.arena("publish")
    site = organiser.folder / "site"
    assert "s3cret" not in "".join(contents(site).values()) and "1 submission could not" in words(
        site / "index.html"
    )
    ibis, heron, swan = (words(site / f"bots/{bot}.html") for bot in ("ibis", "heron", "swan"))
    fault = f"Night 1, ibis@1 in 4 Armies: {crashes} crash"
    assert crashes and fault in ibis and fault in organiser.arena("show", "ibis").stdout
    assert "arena show ibis@1 term" in organiser.arena("show", "ibis").stdout and "by night 1: " in swan
    assert fault in pilot.drive(organiser.folder / "results/term", lambda reader: reader.open("ibis"), (100, 50))
    assert "1 night 1" in ibis and "first version" in ibis
    assert "rejected, and version 1 still plays" in heron and "swan@1 no longer plays" in heron
    assert re.search(r"Night by night.* 1 [\d-]+ \d of 3 ", heron) and "is withdrawn" in swan


def test_a_chart_shows_a_small_change_as_small():
    (path,) = line_chart({"heron": [(1, 25.0), (2, 25.3)]}, 2).paths.values()
    first, second = map(float, re.findall(r" ([\d.]+)", path))
    assert 0 < first - second <= 5


@pytest.mark.long
def test_a_replay_of_the_longest_kind_stays_under_60_kb(organiser):
    shy = "return self.rng.choice([move for move in view.legal_moves if 'attack' not in str(move)])"
    bots = [{"name": name, "file": organiser.bot("shy", shy)} for name in "abcd"]
    (game, *_) = organiser.play(players=4, deals=1, games="reinforcements", bots=bots)
    organiser.arena("publish", "--replays", 0, "--include", 1)
    assert game["figures"]["turns"] == 400 and (organiser.folder / "site/games/1.html").stat().st_size < 60_000
