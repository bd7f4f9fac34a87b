"""The address of each page in a site. An address stays the same from one publication to the next."""

import hashlib
import re

from arena.paths import NOT_ON_WINDOWS
from arena.reports.rounds import MatchSummary

HOME = "index.html"
PRESENTATION = "presentation.html"
FOLDERS = BOTS, GAMES = "bots", "games"
SAFE_NAME = re.compile(r"[a-z0-9][a-z0-9-]{0,39}")


def slug(name: str) -> str:
    """Return a file name that needs no escaping in a URL, and is unique even if the file system ignores case."""
    if SAFE_NAME.fullmatch(name) and not NOT_ON_WINDOWS.search(name):
        return name
    readable = "-".join(re.findall("[a-z0-9]+", name.lower()))[:24] or "bot"
    return f"{readable}_{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:10]}"


def of_bot(name: str) -> str:
    return f"{BOTS}/{slug(name)}.html"


def of_game(number: int) -> str:
    return f"{GAMES}/{number}.html"


def of_section(section: str, scope: str, is_first: bool) -> str:
    """A section, such as the standings, may have a page for each game."""
    if not is_first:
        return f"{section}-{slug(scope)}.html"
    return HOME if section == "standings" else f"{section}.html"


def match_id(match: MatchSummary) -> str:
    """Return the id of the match's element in the page of rounds. A bot has one match in a round."""
    return f"match-{match.round}-{slug(min(filter(None, match.bots), default=''))}"
