"""A league's rules for its authors: in words, and as a file for `--rules`."""

import tomli_w

from arena.config.model import LeagueRules
from arena.store.state import LeagueSettings

FILE_NAME = "league-rules.toml"
HEADER = f"# The rules of a league. To test a bot under them: arena check BOT --rules {FILE_NAME}\n\n"


def rules_toml(rules: LeagueRules) -> str:
    document = {
        "games": rules.games,
        "players": rules.players,
        "confinement": rules.confinement,
        "rate_by": rules.rate_by,
        "limits": rules.limits.to_dict(),
        "options": {game: dict(options) for game, options in rules.options.items()},
    }
    return HEADER + tomli_w.dumps(document)


def limits_text(settings: LeagueSettings) -> str:
    limits = LeagueRules.of_league(settings).limits
    in_a_game = f", {limits.game_seconds:g} s for all its moves in a game" if limits.game_seconds else ""
    return (
        f"A bot may take {limits.move_seconds:g} s for a move{in_a_game} and {limits.start_seconds:g} s to start. "
        f"It may use {limits.memory_mb:,} MB of memory."
    )
