"""Derives every seed from the league's seed with a one-way hash, so that one seed reveals nothing about another."""

from hashlib import blake2b


def derive(parent: bytes, *labels: object) -> bytes:
    return blake2b("\0".join(map(str, labels)).encode(), key=parent, digest_size=16).digest()


def night_seed(league_seed: int, night: int) -> int:
    """Return a seed for each night, so that no deal is repeated. Night 0 means a league without nights."""
    return int.from_bytes(derive(b"", league_seed, "night", night)) if night else league_seed


def table_seed(league_seed: int, game: str, round_number: int, bots: tuple[str, ...]) -> bytes:
    """Derive the seed from the bots' names, so that a table's games do not depend on who else is in the league."""
    return derive(b"", league_seed, game, round_number, *sorted(bots))


def bot_seed(table: bytes, deal: int, seat: int) -> int:
    """Return a 48-bit seed, which fits any language's numbers. It depends on the seat, so rotations share it."""
    return int.from_bytes(derive(table, "bot", deal, seat)[:6], "little")
