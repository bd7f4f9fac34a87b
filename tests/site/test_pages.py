"""The published pages, in headless Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests import sample_leagues
from tests.sample_leagues import JOURNEYS, KOREAN, SCRIPT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
CARDS = """cards => cards.map(card => card.matches(".back") ? null
    : ["rank", "suit", "badge"].map(part => card.querySelector("." + part)?.textContent ?? ""))"""

pytestmark = [
    pytest.mark.xdist_group("following"),
    pytest.mark.skipif(not CHROMIUM, reason="there is no browser to try the site in: install Chromium"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, sites):
    """No page may ask for anything outside its site, open a dialog, or have an error."""
    page, wrongs = browser.new_page(), []
    page.on("request", lambda request: request.url.startswith(sites.as_uri()) or wrongs.append(request.url))
    for event in ("dialog", "pageerror", "requestfailed"):
        page.on(event, lambda wrong: wrongs.append(wrong))
    yield page
    page.close()
    assert wrongs == []


def cards(page):
    return page.eval_on_selector_all(".card", CARDS)


def open_a_replay(page, sites, league, bot, title):
    page.goto((sites / league / "index.html").as_uri())
    page.get_by_role("link", name=bot, exact=True).click()
    assert page.inner_text("h1") == bot
    page.locator(".replays a", has_text=title).first.click()
    page.wait_for_selector("#status:not(:empty)")
    return int(re.match(r"Game (\d+)", page.inner_text("h1"))[1])


@pytest.mark.parametrize(("league", "bot", "title"), JOURNEYS)
@pytest.mark.long
def test_from_the_table_to_the_final_board(host, sites, page, league, bot, title):
    game = host.export(league)[open_a_replay(page, sites, league, bot, title) - 1]
    page.get_by_role("button", name="Last").click()
    assert cards(page) == sample_leagues.final_cards(host, league, game["id"])
    assert cards(page) or re.search(r"points\s+[1-9]", page.inner_text("#table"))
    assert page.inner_text("#status").endswith(sample_leagues.result_line(game))
    assert page.locator(".seat h2 .name").all_inner_texts() == game["seats"]


def test_a_link_leads_to_a_decision_from_a_side_and_play_goes_on_from_it(host, sites, page):
    number, folder = open_a_replay(page, sites, "two", SCRIPT, "4 Armies"), host.folder / "results/two"
    for key in ("Shift+ArrowRight", "Shift+ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "s", "s"):
        page.keyboard.press(key)
    address = page.eval_on_selector("#link", "link => link.href")
    decision = int(re.search(r"#decision=(\d+)&seat=1$", address)[1])
    page.goto("about:blank")
    page.goto(address)
    assert decision > 3 and None in cards(page)
    assert cards(page) == sample_leagues.stored_cards(folder, number, decision, 1)
    assert SCRIPT in page.inner_text("#events")

    page.clock.install()
    page.get_by_role("button", name="Play").click()
    page.clock.run_for(2000)
    page.get_by_role("button", name="Pause").click()
    paused_at = int(page.input_value("#timeline"))
    page.clock.run_for(5000)
    assert int(page.input_value("#timeline")) == paused_at >= decision + 3
    assert page.url.endswith(f"#decision={paused_at}&seat=1")
    page.goto(address.partition("#")[0] + "#decision=99999&seat=length")
    page.wait_for_selector("#status:has-text('Result')")
    assert None not in cards(page)


def test_the_keyboard_alone_reaches_the_end_of_a_replay(sites, page):
    page.goto((sites / "two/index.html").as_uri())
    for words, arrival in ((KOREAN, "**/bots/*"), ("against", "**/games/*")):
        for _ in range(20):
            page.keyboard.press("Tab")
            if words in page.evaluate("document.activeElement.closest('a')?.textContent ?? ''"):
                break
        page.keyboard.press("Enter")
        page.wait_for_url(arrival)
    page.keyboard.press("End")
    assert "Result" in page.inner_text("#status")


def test_every_kind_of_page_fits_a_phone_and_shows_a_name_as_text(sites, page):
    page.set_viewport_size({"width": 360, "height": 700})
    for pattern in (
        *("four/index.html", "four/crosstable.html", "four/bots/a-very*", "four/games/*"),
        *("cup/rounds.html", "term/nights.html", "term/bots/script*"),
    ):
        page.goto(next(sites.glob(pattern)).as_uri())
        assert SCRIPT in page.inner_text("main"), pattern
        assert page.evaluate("document.documentElement.scrollWidth") == 360, pattern


def test_it_follows_the_choice_of_light_or_dark(sites, page):
    page.goto((sites / "two/rules.html").as_uri())

    def brightness(scheme, colour):
        page.emulate_media(color_scheme=scheme)
        return int(re.search(r"\d+", page.evaluate(f"getComputedStyle(document.body).{colour}"))[0])

    assert brightness("light", "color") < 60 < 200 < brightness("light", "backgroundColor")
    assert brightness("dark", "backgroundColor") < 60 < 200 < brightness("dark", "color")
