"""Drives the reader with Textual's pilot."""

import asyncio
import json
import re
import sys
from pathlib import Path

from rich.cells import cell_len

from arena.cli.tui.app import Browser


class Reader:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    async def settle(self):
        await self.pilot.pause(0)
        await self.app.workers.wait_for_complete()
        await self.pilot.pause()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()
        return self.text

    async def click(self, words):
        row = next(number for number, line in enumerate(self.lines) if words in line)
        await self.pilot.click(offset=(cell_len(self.lines[row].partition(words)[0]), row))
        await self.settle()

    async def open(self, words):
        """Goes down the list to the first row that has them."""
        listing = self.app.screen.query_one("Listing")
        rows = (" ".join(cell.plain for cell in listing.get_row_at(row)) for row in range(listing.row_count))
        await self.pilot.press(
            *["down"] * (next(n for n, row in enumerate(rows) if words in row) - listing.cursor_row)
        )
        return await self.press("enter")

    async def wait_for(self, condition, seconds=60):
        async with asyncio.timeout(seconds):
            while not condition():
                await self.pilot.pause(0.05)

    @property
    def cards(self):
        """As `leagues.stored_cards` has them, read off the boxes on the screen."""
        lines, found = self.lines, []
        for top, middle, foot in zip(lines, lines[1:], lines[2:], strict=False):
            for box in re.finditer("╭(.*?)─*╮", top):
                centre, badge = (line[box.start() + 1 : box.end() - 1].strip("─ ") for line in (middle, foot))
                found.append(None if "▒" in centre else [box[1] or centre, centre if box[1] else "", badge])
        return found


def drive(folder, steps, size=(80, 24)):
    async def run():
        async with Browser(Path(folder)).run_test(size=size) as pilot:
            await (reader := Reader(pilot)).settle()
            return await steps(reader)

    return asyncio.run(run())


def journey(folder, bot, title):
    """From the table to the end of the bot's latest game of that title, on a screen where every card is a box."""

    async def steps(reader):
        assert bot in (await reader.open(bot)).splitlines()[0]
        await reader.open("all")
        await reader.open(title)
        await reader.press("end")
        return {"game": int(re.match(r"Game (\d+)", reader.text)[1]), "cards": reader.cards, "text": reader.text}

    return drive(folder, steps, (150, 60))


if __name__ == "__main__":
    print(json.dumps(journey(*sys.argv[1:])))
