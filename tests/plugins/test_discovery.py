import pytest

from arena.runner import load_tournament
from tests.organiser import BRIEF, bot_source, resolved


def test_a_plugin_is_listed_and_a_broken_one_breaks_nothing(organiser):
    organiser.plugin("cardbot-good", "good", bot_source(body="games = '4 Armies'"), "1.2")
    organiser.plugin("cardbot-bad", "bad", "import sys; sys.exit('out of tea')")
    rows = {row["name"]: row for row in organiser.json("bots")}
    assert [rows["good"][key] for key in ("distribution", "version", "games")] == [
        "cardbot-good",
        "1.2",
        ["four-armies"],
    ]
    assert "out of tea" in rows["bad"]["error"]
    assert {"random", "greedy", "tactician", "ismcts"} < rows.keys()
    assert "broken: SystemExit: out of tea" in organiser.arena("bots").stdout


def test_a_bot_sits_out_the_games_it_does_not_play(organiser):
    organiser.plugin("cardbot-good", "good", bot_source(body="games = ['reinforcements']"))
    games = organiser.play(bots=["random", "greedy", "good"])
    assert {game["game"] for game in games if "good" in game["seats"]} == {"reinforcements"}
    assert len(games) == 4 + 12


def test_only_a_bots_own_process_imports_it(organiser):
    mark = organiser.folder / "imported"
    organiser.plugin("cardbot-good", "good", bot_source(top=f"try: open('{mark}', 'w')\nexcept OSError: pass"))
    organiser.arena("bots")
    organiser.play(bots=["random", "good"])
    assert not mark.exists()


def test_two_distributions_that_claim_one_name_are_both_named(organiser):
    organiser.plugin("cardbot-one", "twin", bot_source())
    organiser.plugin("cardbot-two", "twin", bot_source())
    error = organiser.arena("run", organiser.league(bots=["random", "twin"]), status=2).stderr
    assert "cardbot-one 1.0 and cardbot-two 1.0" in error


def test_each_game_gets_a_new_instance_with_its_rng_settings_and_limits(organiser):
    body = """
    def __init__(self):
        assert self.settings == {"list": [1]} and self.limits.move_seconds == 2 and self.rng.random() < 1
        self.settings["list"].append(2)
        self.calls = []
    def start(self, view): self.calls.append("start")
    def finish(self, view): print(self.calls, sorted(view.ranks))
    """
    bot = {"file": organiser.bot("fresh", body=body), "settings": {"list": [1]}}
    organiser.play(bots=["random", bot], limits={"move_seconds": 2})
    assert organiser.arena("show", "fresh", "--log").stdout.splitlines() == ["['start'] [1, 2]"] * 8


def test_a_loose_file_may_be_saved_in_any_usual_way(organiser):
    source = "# 봇\n" + bot_source()
    forms = {
        "bom": source.encode("utf-8-sig"),
        "wide": source.encode("utf-16"),
        "crlf": source.replace("\n", "\r\n").encode(),
    }
    for name, data in forms.items():
        (organiser.folder / f"{name}.py").write_bytes(data)
    assert not any(game["faults"] for game in organiser.play(deals=1, bots=[f"{name}.py" for name in forms]))


def test_a_stored_league_of_a_bare_run_gains_no_later_house_bot(organiser):
    organiser.play(bots=[{"name": "ismcts-quick", "bot": "random"}, "greedy"], deals=1, options=BRIEF)
    results = organiser.folder / "results"
    tournament = load_tournament(None, results, print, name="league", fresh=False, withdraw_missing=False)
    assert [entrant.bot for entrant in tournament.listed] == ["greedy", "ismcts"]


@pytest.mark.parametrize("keys", ["", "format = 'swiss'", "format = 'knockout'\ntop = 9"])
def test_a_stored_league_of_every_installed_bot_gains_no_later_house_bot(organiser, keys):
    four = ["greedy", "ismcts", "random", "tactician"]
    organiser.play(bots=[{"name": name, "bot": "random"} for name in four], deals=1, options=BRIEF)
    (path := organiser.folder / "league.toml").write_text(keys)

    def entered(fresh):
        return sorted(bot.name for bot in resolved(path, fresh=fresh).listed)

    assert (entered(fresh=False), entered(fresh=True)) == (four, ["champion", *four])
