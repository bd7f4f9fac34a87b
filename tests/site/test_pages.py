"""The published pages other than replays, in headless Chromium."""

import re

import pytest

from arena.store.reader import reading
from tests.organiser import BRIEF, Organiser, wait_until
from tests.sample_leagues import SCRIPT

pytestmark = pytest.mark.xdist_group("following")

# Returns each part that is cut off at its side, with whether the page says that it scrolls.
CUT_OFF = """[...document.querySelectorAll("main *")]
    .filter((part) => getComputedStyle(part).overflowX === "auto" && part.scrollWidth > part.clientWidth + 1)
    .map((part) => part.previousElementSibling.matches(".more:not([hidden])"))"""


def visit(page, path):
    page.goto(path.as_uri())
    return " ".join(page.inner_text("main").split())


def test_every_kind_of_page_fits_a_phone_or_says_that_it_scrolls_and_shows_a_name_as_text(sites, page):
    page.set_viewport_size({"width": 360, "height": 700})
    signs = []
    for pattern in (
        *("four/index.html", "four/crosstable.html", "four/bots/a-very*", "four/games/*", "swiss/rounds.html"),
        *("cup/rounds.html", "cup/presentation.html", "term/nights.html", "term/bots/script*"),
    ):
        assert SCRIPT in visit(page, next(sites.glob(pattern))), pattern
        assert page.evaluate("document.documentElement.scrollWidth") == 360, pattern
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        signs += page.evaluate(CUT_OFF)
    assert len(signs) > 2 and all(signs)


def test_it_follows_the_choice_of_light_or_dark(sites, page):
    page.goto((sites / "two/rules.html").as_uri())

    def brightness(scheme, colour):
        page.emulate_media(color_scheme=scheme)
        return int(re.search(r"\d+", page.evaluate(f"getComputedStyle(document.body).{colour}"))[0])

    assert brightness("light", "color") < 60 < 200 < brightness("light", "backgroundColor")
    assert brightness("dark", "backgroundColor") < 60 < 200 < brightness("dark", "color")


def test_the_home_page_explains_the_league_and_every_column(sites, page):
    text = visit(page, sites / "swiss/index.html")
    assert "5 bots" in text and "at tables of 4 seats" in text and "Places are decided by the points" in text
    assert set(page.locator("thead th").all_inner_texts()) - set(page.locator("dt").all_inner_texts()) == {"bot"}
    text = visit(page, sites / "term/index.html")
    assert "Night 2: 12 games that night, 24 in all" in text and "based on 24 games" in text


def test_a_tap_shows_the_range_of_a_score(host, sites, page):
    visit(page, sites / "two/crosstable.html")
    page.locator("td[title]").first.click()
    row = next(
        row
        for row in host.json("leaderboard", "two", "--crosstable", "--game", "overall")
        if page.inner_text(".reading").startswith(
            f"{row['bot']} scores {row['score']:.0%} against {row['opponent']}."
        )
    )
    assert page.inner_text(".reading").endswith(f"{100 * row['low']:.0f} to {100 * row['high']:.0f}.")


def test_a_swiss_round_has_each_bots_score_points_and_total(host, sites, page):
    assert "for each opponent that it finishes above" in visit(page, sites / "swiss/rounds.html")
    totals = {}
    for row in page.locator(".meetings tbody tr").all():
        bot, (*_, points, total) = row.locator(".name").inner_text(), row.locator("td").all_inner_texts()
        assert float(total) == pytest.approx(totals.get(bot, 0) + float(points), abs=0.011)
        totals[bot] = float(total)
    rows = host.json("leaderboard", "swiss", "--game", "overall")
    assert totals == {row["bot"]: round(row["points"], 2) for row in rows}


def test_the_bracket_has_the_scores_and_the_champion_and_leads_to_a_game_of_each_match(host, sites, page):
    matches = host.json("rounds", "cup")
    final = next(match for match in matches if match["title"] == "Final")
    visit(page, sites / "cup/rounds.html")
    assert page.locator(".bracket h2").all_inner_texts() == ["Semi-finals", "Final", "Champion"]
    assert page.locator("summary").all_inner_texts() == ["Semi-finals", "Final", "Third place"]
    assert page.inner_text(".champion") == final["winner"]
    assert page.locator(".meetings section:has(.games a)").count() == len(matches)
    box = page.locator(".match").nth(2)
    assert box.locator(".result").all_inner_texts()[0].endswith(f"{final['scores'][0]:g}")
    assert "tied, so the better seed wins" in box.inner_text()
    box.get_by_role("link", name="Watch").click()
    page.locator(":target .games a").first.click()
    assert page.inner_text("h1").endswith("4 Armies, Final")


def test_a_presentation_hides_each_result_until_it_is_reached(host, sites, page):
    def visible(selector):
        return [part.inner_text() for part in page.locator(selector).all() if part.is_visible()]

    winners = {match["title"]: match["winner"] for match in host.json("rounds", "cup")}
    visit(page, sites / "cup/presentation.html")
    titles = []
    for done in range(4):
        titles += visible("#current h2")
        assert visible("#current .mark") == [] and len(visible(".match .mark")) == min(done, 2)
        assert len(visible(".match .name")) == 4 + min(done, 2)
        page.keyboard.press("Space")
        assert visible("#current .mark") == ["won"]
        page.keyboard.press("ArrowRight")
    assert titles == ["Semi-finals", "Semi-finals", "Third place", "Final"]
    assert visible(".champion .name") == [winners["Final"]]

    page.get_by_role("button", name="Back").click()
    page.locator("#current .games a:visible").first.click()
    page.wait_for_selector("#status:not(:empty)")
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert page.get_attribute("#timeline", "max") == "50" and not re.search(r"of \d", page.inner_text("#status"))
    assert page.locator("#chart path").first.get_attribute("d").count("L") == 4
    assert page.locator(".seat a[href]").count() == 0
    page.click("#leave")
    assert visible("#current h2") == ["Final"] and visible(".champion .name") == []


@pytest.fixture
def cup(tmp_path):
    """Returns an organiser, and the keys of a knockout."""
    bots = [{"name": name, "bot": "random"} for name in ("ant", "bee", "cat", "dog")]
    keys = {"format": "knockout", "games": "four-armies", "options": BRIEF, "bots": bots}
    return Organiser(tmp_path, real_processes=False), keys


def test_an_unfinished_league_says_so_and_has_no_champion(cup, sites, page):
    organiser, keys = cup
    with organiser.start("run", organiser.league(deals=100_000, **keys), "--workers", 1) as run:
        try:
            wait_until(organiser.stored)
        finally:
            run.terminate()
    organiser.arena("publish", "--out", site := sites / "unfinished", "--replays", 1, "--include", "final")
    assert "Play is unfinished" in visit(page, site / "index.html")
    text = visit(page, site / "rounds.html")
    assert "games, so far" in text and "not played yet" in text and "won" not in text
    assert page.inner_text(".champion") == "to be decided"
    visit(page, site / "presentation.html")
    for _ in range(8):
        page.keyboard.press("Space")
    assert page.inner_text(".champion") == "to be decided"


def test_a_disqualified_bot_gives_a_walkover_and_has_no_page_or_replay(cup, sites, page):
    organiser, keys = cup
    for out in ([], ["ant"]):
        organiser.play(deals=1, disqualified=out, **keys)
    organiser.arena("publish", "--out", site := sites / "disqualified")
    assert not any("disqualified" in path.read_text().lower() for path in site.rglob("*.html"))
    assert "walkover" in visit(page, site / "rounds.html")
    organiser.arena("publish", "--out", site, "--name-disqualified")
    assert "Disqualified: ant." in visit(page, site / "index.html") and not (site / "bots/ant.html").exists()
    visit(page, site / "rounds.html")
    assert "ant disqualified" in page.locator(".match").first.inner_text()
    assert page.locator(".match").first.locator("a").all_inner_texts() == ["dog"]
    with reading(organiser.folder / "results/league") as store:
        assert not any("ant" in store.game(int(path.stem)).seats for path in site.glob("games/*"))
    visit(page, site / "presentation.html")
    assert "ant" not in page.inner_text("#current").split()
