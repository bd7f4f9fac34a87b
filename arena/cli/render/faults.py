"""Tells a fault to its bot's author."""

from arena.checking import diagnosis
from arena.cli.terminal import out, show_output
from arena.store.records import Fault


def show_fault(fault: Fault) -> None:
    show_output(fault.description)
    if hint := diagnosis.hint(fault):
        out.print(hint)
