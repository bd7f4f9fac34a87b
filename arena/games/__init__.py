"""The built-in games. This file imports nothing, so that `arena --help` can list them quickly."""

BUILT_IN = {
    "four-armies": "arena.games.four_armies.game:FourArmiesGame",
    "reinforcements": "arena.games.reinforcements.game:ReinforcementsGame",
}
"""For each game id, the game's class, written as in an entry point."""
ALIASES = {"4 Armies": "four-armies"}
TITLES = "4 Armies and Reinforcements"

DEFAULT_GAMES = ("four-armies", "reinforcements")
"""The games that a bot and a league play by default. Never add a later game to this list."""
