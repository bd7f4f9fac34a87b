"""Arena's own games. This file imports nothing, so that `arena --help` can name them."""

BUILT_IN = {
    "four-armies": "arena.games.four_armies.game",
    "reinforcements": "arena.games.reinforcements.game",
}
"""The module that has each one's hook."""
ALIASES = {"4 Armies": "four-armies"}
TITLES = "4 Armies and Reinforcements"

RELEASED = ("four-armies", "reinforcements")
"""What a bot and a league play unless they say otherwise. A game that is added later never joins these."""
