"""What all the training environments share: the reward of a game, and its text."""

from arena.engine.view import View
from arena.errors import InputError

RENDER_MODES = ("ansi", "human")


def reward_of(ranks: tuple[int, ...], seat: int) -> float:
    """Return 1 for first place and -1 for last. The other places are spread evenly between them."""
    return sum((ranks[seat] < other) - (ranks[seat] > other) for other in ranks) / (len(ranks) - 1)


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
