"""`arena repair`."""

from pathlib import Path

from arena.cli.terminal import out
from arena.reports import night_table
from arena.safe_text import clean
from arena.store import folders
from arena.store.reader import reading
from arena.store.repair import repair
from arena.store.writer import writing
from arena.wording import count

MOST_NAMED = 10


def run(folder: Path, accepts_loss: bool) -> None:
    with folders.locked(folder):
        found = repair(folder, accepts_loss)
        if not found.damaged_file:
            out.print(f"{clean(folder.name)} is not damaged. Nothing was changed.")
            return
        _store_missing_leaderboards(folder)
    out.print(f"{clean(folder.name)} is repaired.")
    if found.lost_games:
        out.print(f"Lost: {count(found.lost_games, 'game')}. A damaged game is left out with its whole block.")
        if bots := found.lost_by_bot.most_common(MOST_NAMED):
            out.print(f"They were played by: {', '.join(f'{clean(bot)} ({games:,})' for bot, games in bots)}.")
        out.print(
            "The next night's ratings will leave them out."
            if found.has_nights
            else "Run the league again to replace them."
        )
    else:
        out.print("No game was lost.")
    if found.lost_reports:
        out.print(f"Lost: {count(found.lost_reports, 'report')} of a bot's timings and log.")
    if found.lost_values:
        out.print(f"Reset: {count(found.lost_values, 'value')} of the run's state, such as the time used.")
    out.print(f"The damaged file is kept as {clean(str(found.damaged_file))}.")


def _store_missing_leaderboards(folder: Path) -> None:
    with reading(folder) as store:
        settings = store.settings
    with writing(folder, settings) as writer, writer.transaction():
        nights = writer.nights()
        for night in nights if writer.metadata("finished") else nights[:-1]:
            writer.set_board(night.number, night_table.stored_form(writer, night))
