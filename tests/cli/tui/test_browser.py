import re
import threading

import pytest
from textual.events import Key

from arena.cli.terminal import shortened
from arena.cli.tui.bot import BotScreen
from arena.cli.tui.frame_text import FrameText
from tests import pilot, sample_leagues
from tests.cli.test_terminal import spawn, status
from tests.organiser import BRIEF, wait_until
from tests.sample_leagues import JOURNEYS, KOREAN, MARKUP, SCRIPT
from tests.season import BROKEN, Season, source

pytestmark = pytest.mark.xdist_group("following")


def drive(host, league, size=(80, 24)):
    """Runs the steps that it decorates."""
    return lambda steps: pilot.drive(host.folder / "results" / league, steps, size)


@pytest.mark.parametrize(("league", "bot", "title"), JOURNEYS)
@pytest.mark.long
def test_from_the_table_to_the_final_board(host, league, bot, title):
    journey = (host.folder / "results" / league, bot, title)
    seen = (
        sample_leagues.beside_the_plugin(host, "pilot", *journey) if league == "bids" else pilot.journey(*journey)
    )
    game = host.export(league)[seen["game"] - 1]
    assert bot in game["seats"] and title in seen["text"]
    assert seen["cards"] == sample_leagues.final_cards(host, league, game["id"])
    assert (
        sample_leagues.result_line(game | {"seats": [shortened(name, 12) for name in game["seats"]]})
        in seen["text"]
    )
    assert ("chance of winning" in seen["text"]) == (league != "bids")
    assert seen["cards"] or re.search(r"points [1-9]", seen["text"])


def test_a_replay_steps_both_ways_and_a_side_sees_only_its_own(host):
    folder = host.folder / "results/two"

    @drive(host, "two", (110, 40))
    async def _(reader):
        for words in (KOREAN, "all", "4 Armies"):
            await reader.open(words)
        game = host.export("two")[int(re.match(r"Game (\d+)", reader.text)[1]) - 1]
        own = game["seats"].index(KOREAN)
        assert "Decision 1 of" in await reader.press("right", "right", "left")
        turn = int(re.search(r"Decision (\d+)", await reader.press("down", "down", "down", "up"))[1])
        assert turn > 2 and reader.cards == sample_leagues.stored_cards(folder, game["id"], turn)
        while f"▶{own}" not in reader.text:
            turn += bool(await reader.press("right"))
        assert "s3cret-note [b]" in reader.text and "depth=3" in reader.text
        await reader.click(f"{1 - own} {game['seats'][1 - own]}")
        assert None in reader.cards and "s3cret" not in reader.text and "is to move" in reader.text
        assert reader.cards == sample_leagues.stored_cards(folder, game["id"], turn, 1 - own)
        await reader.press("home", "space")
        await reader.wait_for(lambda: "Decision 0 of" not in reader.text)


def test_games_are_filtered_by_opponent_result_and_fault(host):
    games = [game for game in host.export("two") if KOREAN in game["seats"]][::-1]

    def listed(text):
        return list(map(int, re.findall(r"^ +(\d+)  (?:4 Armies|Reinforcements)", text, re.M)))

    @drive(host, "two")
    async def _(reader):
        assert "AssertionError: s3cret-error" in await reader.open(KOREAN)
        with_script = [game for game in games if SCRIPT in game["seats"]]
        assert listed(await reader.open(f"against {SCRIPT}")) == [game["id"] for game in with_script]
        faulted = [game["id"] for game in with_script if game["faults"]]
        assert listed(await reader.press("f", "down", "enter")) == faulted != []
        assert listed(await reader.press("w", "down", "enter")) == []
        await reader.press("enter", "escape", "home")
        lost = [game["id"] for game in games if game["ranks"][game["seats"].index(KOREAN)] > 1]
        assert listed(await reader.open("those that it lost")) == lost


def test_the_other_screens_are_a_key_or_a_click_away_and_names_stay_text(host):
    @drive(host, "cup")
    async def _(reader):
        assert SCRIPT in reader.text and MARKUP in reader.text and "nights" not in reader.lines[-1]
        assert "Final" in await reader.press("r", "end")
        await reader.press("l")
        await reader.click("crosstable")
        assert MARKUP in reader.text and "score against the column" in reader.text
        assert "the latest first" in await reader.press("enter")
        assert "Everywhere" in await reader.press("question_mark")

    @drive(host, "term")
    async def _(reader):
        assert "night 2" in reader.lines[0] and "2 nights" in await reader.press("n")
        assert "night 1" in await reader.press("down", "enter")
        for _ in range(2):
            if "season" in reader.lines[0]:  # One click chooses a row, unless it is chosen already.
                await reader.click(MARKUP)
        assert reader.lines[0] == f"{MARKUP}@1 in term"


def test_a_pair_that_has_not_met_is_a_filter_that_can_be_cleared(host):
    met = {frozenset(game["seats"]) for game in host.export("cup")}
    first, *others = (row["bot"] for row in host.json("leaderboard", "cup", "--game", "four-armies"))
    column = next(number for number, bot in enumerate(others, 1) if {first, bot} not in met)

    @drive(host, "cup")
    async def _(reader):
        assert ": 0 of" in await reader.press("c", "home", *["right"] * column, "enter")
        assert ": 0 of" not in await reader.press("o", "home", "enter")


def test_an_earlier_night_keeps_the_games_of_a_bot_that_was_disqualified_later(organiser):
    bots = [{"name": name, "bot": "random"} for name in ("ant", "bee", "cat")]
    for out in ([], ["ant"]):
        organiser.play(
            format="season", games="four-armies", options=BRIEF, bots=bots, max_games=12, disqualified=out
        )

    @drive(organiser, "league")
    async def _(reader):
        await reader.press("n", "down", "enter")
        assert "against" in await reader.open("ant")
        assert re.search(r"ant@1: [1-9]", await reader.open("all"))


def test_a_match_opens_its_games_and_their_replays_name_the_round(host):
    final = host.json("rounds", "cup")[2]

    @drive(host, "cup")
    async def _(reader):
        await reader.press("r")
        assert f"Final: {final['games']} of {final['games']} games" in await reader.open("Final")
        assert "4 Armies, Final" in await reader.press("enter")
        assert "reached its limit of 4 rounds" in " ".join((await reader.press("end")).split())


def test_keys_that_are_typed_while_pages_load_are_not_lost(host):
    keys = ("down", "enter", "ctrl+j", "down", "down", "enter", "right", "right", "right")

    @drive(host, "two")
    async def _(reader):
        for key in keys:
            reader.app.post_message(Key(key, None))
        await reader.settle()
        at_once = reader.text
        await reader.press("l", "up")
        assert at_once == await reader.press(*keys)
        assert reader.app.screen.frame == 3


@pytest.mark.parametrize("keys", [("backspace", "down"), ("down", "escape", "down")])
def test_a_slow_page_can_be_left_and_the_keys_after_that_still_work(host, monkeypatch, keys):
    monkeypatch.setattr(BotScreen, "read", lambda *_: released.wait())
    released = threading.Event()

    @drive(host, "two")
    async def _(reader):
        listing = reader.app.screen.query_one("Listing")
        try:
            for key in ("enter", *keys):
                reader.app.post_message(Key(key, None))
            await reader.wait_for(lambda: listing.cursor_row == 1, seconds=20)
            assert "round-robin" in reader.lines[0]
        finally:
            released.set()


@pytest.mark.parametrize("width", [80, 109, 110, 200])
def test_the_latest_events_are_whole_at_any_width(host, width):
    @drive(host, "whole", (width, 30))
    async def _(reader):
        await reader.press("enter", "enter", "end", "enter", "t")
        beside = " ".join(line.rpartition("│")[2].strip("▁▂▃▄▅▆▇█ ") for line in reader.lines)
        page = reader.app.screen
        latest = [text.plain for text in FrameText(page.data, page.frame, None).latest_events()]
        assert "Turning point" in latest[-1] and "".join("".join(latest).split()) in "".join(beside.split())


def test_a_rejected_entrant_can_be_found_with_its_reason(organiser):
    season = Season(organiser, max_games=2)
    season.submit({"heron.py": source(), "wren.py": BROKEN})
    season.night()

    @drive(organiser, "term")
    async def _(reader):
        assert "entrants" in reader.lines[-1] and re.search("wren +rejected", await reader.press("e"))
        assert "SyntaxError" in await reader.press("enter") and "was rejected" in reader.text


def test_four_seats_fit_80_by_24(host):
    @drive(host, "four")
    async def _(reader):
        for words in (KOREAN, "all", "4 Armies"):
            await reader.open(words)
        await reader.press("end")
        assert reader.text.count("\nhealth ") == 4 and reader.lines[-1].endswith("quit")


def test_it_follows_a_running_league(organiser):
    with organiser.start("run", organiser.league(deals=100_000, options=BRIEF), "--workers", 1) as run:
        try:
            wait_until(organiser.stored)

            @drive(organiser, "league")
            async def _(reader):
                first = reader.lines[0]
                assert "RUNNING" in first
                await reader.wait_for(lambda: reader.lines[0] != first)
        finally:
            run.terminate()


def test_a_game_whose_plugin_is_gone_says_so_and_the_reader_goes_on(host):
    @drive(host, "bids")
    async def _(reader):
        assert "Install its plugin" in await reader.press("enter", "enter", "enter")
        assert "the latest first" in await reader.press("escape")


def test_a_real_terminal_gets_no_colour_under_no_color_and_is_given_back(host):
    def colours(**variables):
        terminal = spawn(host, "browse", "two", **variables)
        terminal.expect("First place")
        drawn = terminal.before
        terminal.send("q")
        terminal.expect_exact("\x1b[?1049l")
        assert status(terminal) == 0
        codes = {code for found in re.findall(r"\x1b\[([\d;]+)m", drawn) for code in found.split(";")}
        assert "7" in codes  # The cursor, in reverse video.
        return {code for code in codes if re.fullmatch("[349][0-8]", code)}

    assert colours() and not colours(NO_COLOR="1")


def test_without_a_terminal_it_points_to_commands_that_work(host):
    offered = re.findall(r"^  arena (.*)", host.arena("browse", "two", status=2).stderr, re.M)
    assert len(offered) == 2 and all(host.arena(*command.split()).stdout for command in offered)
