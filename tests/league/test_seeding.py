"""Finals that take their seeds and their rules from a stored league."""

import re
import tomllib

from tests import runs
from tests.organiser import wait_until
from tests.season import BROKEN, Season, source

RULES = {
    "games": ["four-armies"],
    "options": {"four-armies": {"max_rounds": 3, "damage": "margin"}},
    "limits": {"move_seconds": 0.5, "memory_mb": 512},
    "confinement": "off",
}


def finals(organiser, *more, status=0, **keys):
    """Returns what the run said, on one line."""
    file = runs.write(organiser.folder, "finals", **{"format": "knockout", "seeding": "term", "deals": 1, **keys})
    return " ".join(organiser.arena("run", file, *more, status=status).stderr.split())


def rules(organiser, name):
    resolved = tomllib.loads((organiser.folder / "results" / name / "tournament.toml").read_text())
    return {key: resolved[key] for key in (*RULES, "players")}


def test_finals_take_every_rule_of_their_source(organiser):
    organiser.play("term", bots=["random", "greedy", "tactician"], players=3, **RULES)
    finals(organiser, format="swiss")
    assert rules(organiser, "finals") == rules(organiser, "term")
    assert max(game["figures"]["rounds"] for game in organiser.export("finals")) == 3
    assert "players = 2" in finals(organiser, "--fresh", status=2)
    finals(organiser, "--fresh", players=2)


def test_a_key_overrides_only_its_own_rule(organiser):
    organiser.play("term", **RULES)
    finals(organiser, limits={"move_seconds": 2}, options={"four-armies": {"max_rounds": 2}})
    expected = rules(organiser, "term")
    expected["limits"]["move_seconds"], expected["options"]["four-armies"]["max_rounds"] = 2, 2
    assert rules(organiser, "finals") == expected


def test_stored_finals_keep_their_rules_when_the_source_changes(organiser):
    organiser.play("term", **RULES)
    finals(organiser)
    before = rules(organiser, "finals")
    organiser.arena("run", organiser.league("term", games="reinforcements"), "--fresh")
    assert "Played" not in finals(organiser)
    assert rules(organiser, "finals") == before
    finals(organiser, "--fresh")
    assert rules(organiser, "finals") == rules(organiser, "term") != before


def test_an_upload_that_has_not_played_is_named(organiser):
    season = Season(organiser)
    season.submit({f"{name}.py": source() for name in ("crane", "egret", "heron")})
    season.night()
    assert "upload" not in finals(organiser)
    season.submit({"crane.py": BROKEN})
    season.night()
    season.submit({"heron.py": source("better"), "ibis.py": source()})
    assert "the latest upload of crane, heron, ibis, which never played in term" in finals(organiser, "--fresh")


def test_an_unfinished_night_is_named(organiser):
    season = Season(organiser, max_games=10**6)
    season.submit({f"{name}.py": source() for name in ("egret", "heron")})
    with organiser.start("run", season.file) as run:
        wait_until(lambda: organiser.stored("term"))
        run.kill()
    assert "Night 1 of term is not finished" in finals(organiser)


def test_finals_name_a_bot_that_has_changed_since_it_was_seeded(organiser):
    organiser.files({"weights": "1"})
    bots = [organiser.bot("steady"), organiser.bot("edited"), {"file": organiser.bot("fed"), "read": "weights"}]
    organiser.play("term", bots=bots, games="four-armies", deals=1)
    organiser.files({"weights": "2"})
    organiser.bot("edited", "pass")
    changed = re.search("rated them: (.*?)\\.", finals(organiser))[1]
    assert sorted(changed.split(", ")) == ["edited", "fed"]
