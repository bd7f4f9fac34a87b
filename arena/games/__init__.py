"""The built-in games. This file imports nothing, so that `arena --help` can list them quickly."""

BUILT_IN = {
    "four-armies": "arena.games.four_armies.game",
    "reinforcements": "arena.games.reinforcements.game",
}
"""For each game id, the module that has the game's `arena_game` hook."""
ALIASES = {"4 Armies": "four-armies"}
TITLES = "4 Armies and Reinforcements"

DEFAULT_GAMES = ("four-armies", "reinforcements")
"""The games that a bot and a league play by default. Never add a later game to this list."""
