"""The replay viewer, in headless Chromium."""

import re

import pytest

from tests import sample_leagues
from tests.sample_leagues import JOURNEYS, KOREAN, SCRIPT

pytestmark = pytest.mark.xdist_group("following")

SIZES = [(390, 720), (1280, 800), (1920, 1080)]
CARDS = """cards => cards.map(card => card.matches(".back") ? null
    : ["rank", "suit", "badge"].map(part => card.querySelector("." + part)?.textContent ?? ""))"""

# Steps through a whole game, and returns what was out of view or had moved.
WALK = """() => {
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const within = (inner, outer) => inner.height > 0 && inner.top >= outer.top - 1 && inner.left >= outer.left - 1
        && inner.bottom <= outer.bottom + 1 && inner.right <= outer.right + 1;
    const layout = () => JSON.stringify([".chair", "#scene", "#events", "#play", ".slot"].flatMap((selector) => (
        [...document.querySelectorAll(selector)].map((part) => part.getBoundingClientRect()))));
    const problems = [], seen = { steps: 0, toMove: 0, collapsed: 0, wholeEvents: 0 };
    let before = layout(), fallen = 0;
    for (const last = Number(document.getElementById("timeline").max); seen.steps <= last; seen.steps++) {
        const complain = (what) => problems.push(`${what} at step ${seen.steps}`);
        for (const seat of document.querySelectorAll(".seat")) {
            const room = seat.getBoundingClientRect();
            if (!within(room, screen)) complain("a seat");
            for (const card of seat.querySelectorAll(".card")) {
                if (!within(card.getBoundingClientRect(), room)) complain("a card");
            }
        }
        if (document.querySelector(".to-move")) {
            seen.toMove++;
            if (!within(box(".to-move .state"), screen)) complain("the seat to move");
        }
        const start = document.querySelector("#events .new p").getClientRects()[0];
        if (!within(start, box("#events")) || !within(box("#events"), screen)) complain("the latest event");
        if (within(box("#events .new"), box("#events"))) seen.wholeEvents++;
        for (const part of document.querySelectorAll("#scene:has(.sides) :is(p, .card, .die)")) {
            if (!within(part.getBoundingClientRect(), box("#scene"))) complain("the scene");
        }
        if (document.querySelector(".slot.involved:not(.pile)")) complain("a mark on a row that is not a stack");
        const out = document.querySelectorAll(".seat.out").length;
        if (out === fallen && layout() !== before) complain("a jump");
        if (out && box(".seat.out").height < box(".chair").height / 3) seen.collapsed++;
        [before, fallen] = [layout(), out];
        document.getElementById("on").click();
    }
    return { problems, ...seen, events: document.querySelectorAll("#events li").length };
}"""


def cards(page):
    return page.eval_on_selector_all(".seat .card", CARDS)


def open_game(page, sites, league, number, moment=""):
    page.goto("about:blank")
    page.goto((sites / league / f"games/{number}.html").as_uri() + moment)
    page.wait_for_selector("#status:not(:empty)")


def open_a_replay(page, sites, league, bot, title):
    page.goto((sites / league / "index.html").as_uri())
    page.get_by_role("link", name=bot, exact=True).click()
    assert page.inner_text("h1") == bot
    page.locator(".replays a", has_text=title).first.click()
    page.wait_for_selector("#status:not(:empty)")
    return int(re.match(r"Game (\d+)", page.inner_text("h1"))[1])


def step_until(page, selector):
    page.evaluate(
        "selector => { for (let n = 0; n < 999 && !document.querySelector(selector); n++) on.click(); }", selector
    )
    return page.inner_text("#scene")


@pytest.mark.parametrize(("league", "bot", "title"), JOURNEYS)
@pytest.mark.long
def test_from_the_table_to_the_final_board(host, sites, page, league, bot, title):
    game = host.export(league)[open_a_replay(page, sites, league, bot, title) - 1]
    page.get_by_role("button", name="Last").click()
    assert cards(page) == sample_leagues.final_cards(host, league, game["id"])
    assert cards(page) or re.search(r"points\s+[1-9]", page.inner_text("#table"))
    assert page.locator(".seat h2 .name").all_inner_texts() == game["seats"]
    assert page.locator(".winner h2 .name").all_inner_texts() == [
        name for name, rank in zip(game["seats"], game["ranks"], strict=True) if rank == 1
    ]


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("number", [1, 5], ids=["four-armies", "reinforcements"])
def test_every_step_of_a_four_seat_game_is_in_view_and_nothing_jumps(sites, page, number, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    page.emulate_media(reduced_motion="reduce")
    open_game(page, sites, "whole", number)
    seen = page.evaluate(WALK)
    assert seen["problems"] == []
    assert seen["events"] == seen["steps"] == seen["toMove"] + 2 > 60
    assert seen["wholeEvents"] > 0.95 * seen["steps"] and bool(seen["collapsed"]) == (number == 5)
    assert page.evaluate("parseFloat(getComputedStyle(events).fontSize)") >= size[0] / 85


def test_a_battle_shows_its_cards_dice_and_damage_and_moves_only_if_that_is_wanted(host, sites, page):
    game = host.json_lines("export", "whole", "--events")[0]
    attack, defence = [event for event in game["events"] if event["kind"] == "roll"][:2]
    damage = next(event for event in game["events"] if event["kind"] == "damage")
    for motion in ("no-preference", "reduce"):
        page.emulate_media(reduced_motion=motion)
        open_game(page, sites, "whole", 1)
        scene = step_until(page, ".die")
        assert bool(page.evaluate("document.getAnimations().length")) == (motion != "reduce")
    assert (
        f"= {attack['amount']}" in scene and f"= {defence['amount']}" in scene and f"−{damage['amount']}" in scene
    )
    assert page.locator("#scene .card").count() == 2
    assert page.locator(".die").last.locator("i").count() == defence["roll"]
    roles = page.locator(".role").all_inner_texts()
    assert (roles[attack["seat"]], roles[defence["seat"]]) == ("attacks", "is attacked")
    open_game(page, sites, "whole", 5)
    assert "REINFORCEMENTS!!!" in step_until(page, ".shout") and "loses the" in step_until(page, ".destroyed")


def test_the_end_says_who_won_and_why_and_leads_to_the_turning_points(host, sites, page):
    open_game(page, sites, "whole", 5, "#decision=99999")
    assert re.search(r"wins\.\s+The last player with a stack wins.( .+ destroyed .+){3}", page.inner_text("#scene"))
    points = page.locator("#events .new .turning")
    assert points.count() == page.locator(".marker").count() > 0
    cause = re.match("◆ (Luck|Play)", points.first.inner_text())[1]
    points.first.click()
    assert f"Turning point: {cause.lower()}" in page.inner_text("#scene")


def test_a_capped_game_and_a_forfeit_say_so(host, sites, page):
    capped = next(path.stem for path in sites.glob("four/games/*") if ": 4 Armies" in path.read_text())
    open_game(page, sites, "four", capped, "#decision=99999")
    assert re.search(r"share first place.\s+The game reached its limit of 4 rounds", page.inner_text("#scene"))

    game = host.export("swiss")[0]
    open_game(page, sites, "swiss", 1)
    assert page.inner_text("h1") == "Game 1: 4 Armies, Round 1"
    step_until(page, "#events .highlight")
    assert "quitter crashed, and forfeits the game. Random moves" in page.inner_text("#events .new")
    assert page.locator(".chance").all_inner_texts()[game["seats"].index("quitter")] == "0% to win"
    assert "Turning point: forfeit" in page.inner_text("#scene")
    page.keyboard.press("End")
    assert "quitter crashed" in page.inner_text("#scene")
    assert page.locator(".state").all_inner_texts()[game["seats"].index("quitter")] == "forfeited"


def test_a_copied_link_leads_to_a_decision_from_a_side(host, sites, page):
    number, folder = open_a_replay(page, sites, "two", SCRIPT, "4 Armies"), host.folder / "results/two"
    for key in ("Shift+ArrowRight", "Shift+ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "s", "s"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Copy link").click()
    page.get_by_role("button", name="Copied").wait_for()
    moment, decision = re.search(r"#decision=(\d+)&seat=1$", page.evaluate("navigator.clipboard.readText()")).group(
        0, 1
    )
    open_game(page, sites, "two", number, moment)
    assert int(decision) > 3 and None in cards(page)
    assert cards(page) == sample_leagues.stored_cards(folder, number, decision, 1)
    assert SCRIPT in page.inner_text("#events")
    open_game(page, sites, "two", number, "#decision=99999&seat=length")
    assert None not in cards(page)


def test_the_address_follows_fast_play_even_through_forced_moves(sites, page):
    page.clock.install()
    open_game(page, sites, "whole", 5, "#decision=12")
    page.select_option("#speed", label="Fast")
    page.get_by_role("button", name="Play", exact=True).click()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
    steps = {}
    for _ in range(12):
        page.clock.run_for(150)
        steps[page.evaluate("location.hash")] = page.input_value("#timeline")
    assert len(steps) > 5 and any("before" in moment for moment in steps)
    for moment, step in steps.items():
        open_game(page, sites, "whole", 5, moment)
        assert page.input_value("#timeline") == step


@pytest.mark.parametrize("focus", ["#side", "#speed", "#timeline", "#last", "#events", "#leave"])
def test_the_keys_work_whatever_has_the_focus(sites, page, focus):
    open_game(page, sites, "whole", 1)
    page.focus(focus)
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "Space", "Space", "s"):
        page.keyboard.press(key)
    assert [page.input_value(control) for control in ("#timeline", "#side", "#speed")] == ["3", "0", "2000"]


def test_the_keyboard_alone_reaches_the_end_of_a_replay(sites, page):
    page.goto((sites / "two/index.html").as_uri())
    for words, arrival in ((KOREAN, "**/bots/*"), ("against", "**/games/*")):
        for _ in range(20):
            page.keyboard.press("Tab")
            if words in page.evaluate("document.activeElement.closest('a')?.textContent ?? ''"):
                break
        page.keyboard.press("Enter")
        page.wait_for_url(arrival)
    page.wait_for_selector("#status:not(:empty)")
    page.keyboard.press("End")
    assert "wins" in page.inner_text("#status")
