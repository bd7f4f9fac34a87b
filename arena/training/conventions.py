"""The conventions of all the training environments: their keywords, their rewards and their text."""

from collections.abc import Callable, Mapping
from inspect import signature

from arena import spelling
from arena.engine.setup import Setup
from arena.engine.view import View
from arena.errors import InputError
from arena.plugins.games import get_game

RENDER_MODES = ("ansi", "human")
MISPLACED_KEYWORDS = {
    "options": 'Give each option as a keyword of its own, such as survivors="ranked".',
    "seed": "Pass it to reset(seed=...).",
    "render_mode": "To watch a game, use gym_env.",
}


def reward_of(ranks: tuple[int, ...], seat: int) -> float:
    """Return 1 for first place, -1 for last, and even steps between. A tie gets the mean of its places."""
    return sum((ranks[seat] < other) - (ranks[seat] > other) for other in ranks) / (len(ranks) - 1)


def setup_for(function: Callable[..., object], game: str, players: int, options: Mapping[str, object]) -> Setup:
    """Check the extra keywords that `function` received, and return the game's setup with those options."""
    rules = get_game(game)
    keywords = [name for name in signature(function).parameters if name not in ("game", "options")]
    what = f"keyword of {function.__name__} or option of {rules.title}"
    for name in options:
        if name in MISPLACED_KEYWORDS and name not in rules.options:
            raise InputError(f"{function.__name__} has no keyword {name}. {MISPLACED_KEYWORDS[name]}")
        meant = spelling.require_match(name, [*keywords, *rules.options], what)
        if meant not in rules.options:
            raise InputError(f"{function.__name__} has no keyword {name}. Write {meant}.")
    return rules.setup(players, options)


def check_render_mode(render_mode: str | None) -> None:
    if render_mode not in (None, *RENDER_MODES):
        raise InputError(f'render_mode is {render_mode!r}. Choose from: "ansi", "human" or None.')


def history_text(view: View) -> str:
    return "\n".join(map(str, view.history))


def print_new_events(view: View, shown: int) -> int:
    """Print the events after the first `shown`, and return how many have been shown now."""
    for event in (events := view.events_since(shown)):
        print(event)
    return shown + len(events)
