"""A league's ratings. They are saved as it runs, so that no game is rated twice."""

from arena.stats.ratings import Ratings, rate_all
from arena.store.reader import Store
from arena.store.writer import Writer


def current(store: Store) -> Ratings:
    """The saved ratings, carried on through the games that came after them."""
    saved = store.metadata("ratings", {"block": 0, "ratings": {}})
    return rate_all(saved["ratings"], store.outcomes(saved["block"]))


def save(store: Writer) -> Ratings:
    """Only when no stored game comes after one that is missing, since ratings follow the schedule."""
    ratings = current(store)
    store.set_metadata(ratings={"block": store.last_block(), "ratings": ratings})
    return ratings
