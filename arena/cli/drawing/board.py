"""Draws the card table, from the views of one seat or of all."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rich import box
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from arena.engine.view import View
from arena.games.four_armies import Card as ArmyCard
from arena.games.four_armies import FourArmiesView, Rank
from arena.games.reinforcements import Card as KingdomCard
from arena.games.reinforcements import ReinforcementsView

COLOURS = {"red": "red", "blue": "bright_blue", "green": "green"}


def _army(view: FourArmiesView, seat: int) -> list[Text]:
    army = view.armies[seat]
    if army.suit is None:
        return [Text("no suit yet")]
    names, health = Text("card  ", "dim"), Text("health")
    for rank in Rank:
        card = ArmyCard(rank, army.suit)
        left = view.health(card)
        names.append(f"{card!s:>4}")
        health.append(f"{left or '-':>4}", "dim" if not left else "yellow" if left < card.full_health else "green")
    hand = " ".join(map(str, view.hand)) if seat == view.seat else " ".join("?" * army.hand_size)
    return [
        names,
        health,
        Text(f"hand    {hand or '-'}{'' if army.king_alive else '   (the King has fallen)'}"),
    ]


def _cards(cards: Sequence[KingdomCard | None]) -> Text:
    return Text(" ").join(Text(str(card), COLOURS[card.colour]) if card else Text("?") for card in cards)


def _kingdom(view: ReinforcementsView, seat: int) -> list[Text]:
    kingdom = view.kingdoms[seat]
    if kingdom.is_out:
        return [Text("fallen", "dim")]
    lines = [
        Text(f"stack {number}  {'up  ' if stack.face_up else 'down'}  ") + _cards(stack.cards)
        for number, stack in enumerate(kingdom.stacks)
    ]
    lines.append(Text("hand           ") + _cards(view.hand if seat == view.seat else [None] * kingdom.hand_size))
    held = [f"{totem.title()} Totem" for totem in kingdom.totems] + ["shielded"] * kingdom.shielded
    if seat == view.seat and (actions := view.actions):
        held += ["Main action"] * actions.main + ["Barrage"] * actions.barrage
        held += ["Fortify"] * actions.fortify + ["Adapt"] * actions.adapt
    return lines + ([Text(f"has            {', '.join(held)}")] if held else [])


def _piles(view: ReinforcementsView) -> str:
    return f"draw pile {view.draw_pile_size}, discard pile {len(view.discard_pile)}; the lead card is on the right"


def _fields(view: View, seat: int) -> list[Text]:
    """For a game that has no drawing of its own."""
    return [Text(f"{name}: {getattr(view, name)}") for name in ("hand", *view.TABLE_FIELDS) if seat == view.seat]


SEATS: dict[str, Callable[[Any, int], list[Text]]] = {"four-armies": _army, "reinforcements": _kingdom}


def draw(views: Mapping[int, View], names: Sequence[str]) -> Panel:
    """Each seat is drawn from its own view where that is given."""
    public = next(iter(views.values()))
    grid = Table.grid(padding=(0, 2))
    grid.add_column(max_width=14, overflow="fold", style="bold")
    for seat, name in enumerate(names):
        lines = SEATS.get(public.game, _fields)(views.get(seat, public), seat)
        grid.add_row(f"{seat} {name}", Text("\n").join(lines))
    subtitle = Text(_piles(public), "dim") if isinstance(public, ReinforcementsView) else None
    return Panel(grid, box.ROUNDED, subtitle=subtitle, border_style="dim", width=80)
