"""Every seed comes from the league's seed through a one-way hash, so knowing one tells nothing of another."""

from hashlib import blake2b


def derive(parent: bytes, *labels: object) -> bytes:
    return blake2b("\0".join(map(str, labels)).encode(), key=parent, digest_size=16).digest()


def night_seed(league_seed: int, night: int) -> int:
    """So no later night has a deal again, not even one whose game was given up. Night 0 is a league without any."""
    return int.from_bytes(derive(b"", league_seed, "night", night)) if night else league_seed


def table_seed(league_seed: int, game: str, round_number: int, bots: tuple[str, ...]) -> bytes:
    """By name, so that a table's games do not depend on who else is in the league."""
    return derive(b"", league_seed, game, round_number, *sorted(bots))


def bot_seed(table: bytes, deal: int, seat: int) -> int:
    """48 bits, which any language's numbers hold. By seat, so that rotations share this luck too."""
    return int.from_bytes(derive(table, "bot", deal, seat)[:6], "little")
