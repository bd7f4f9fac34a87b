"""The last lines of a run's log, which are all that an organiser reads in the morning."""

from collections.abc import Iterator

from arena import advice
from arena.reports.news import News, told
from arena.standings.leaderboard import Leaderboard
from arena.wording import count


def changes(news: News, board: Leaderboard) -> Iterator[str]:
    new = [f"{version.bot} (version {version.number})" for version in news.new]
    for heading, names in (("New", new), ("Back", news.back), ("Withdrawn", news.withdrawn)):
        if names:
            yield f"{heading}: {', '.join(names)}."
    for name in news.strangers:
        yield f"`disqualified` has {name}, but no entrant has that name. Check its spelling."
    yield from map(told, news.turned_down)
    if news.turned_down:
        yield f"`{advice.command('show', board.folder.parent, 'BOT', board.name)}` has each reason in full."


def went_well(news: News, board: Leaderboard) -> str:
    played = f"{count(board.progress.played, 'game')} among {count(news.playing, 'entrant')}"
    played += f", with {len(news.withdrawn):,} newly withdrawn" * bool(news.withdrawn)
    turned_down = ", ".join(receipt.bot for receipt in news.turned_down)
    ending = f"Turned down: {turned_down}." if turned_down else "Nobody was turned down."
    return f"Night {board.night} of {board.name} went well: {played}. {ending}"
