"""Data for other programs: JSON, CSV and Markdown, on stdout."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from arena.safe_text import UNSAFE, clean

# A spreadsheet runs a cell that starts like this, and some split cells at a semicolon.
FORMULA = r"[=+\-@＝＋－＠]"

Rows = Iterable[Mapping[str, Any]]


def write_json(data: object) -> None:
    print(json.dumps(data, indent=2, allow_nan=False))


def write_lines(rows: Rows) -> None:
    sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)


def _safe_json(text: str) -> str:
    """JSON that is as safe in a terminal and a spreadsheet as any other cell, and still means the same."""
    unsafe = f"{UNSAFE.pattern}|;(?=\\s*{FORMULA})"
    return re.sub(unsafe, lambda found: f"\\u{ord(found[0]):04x}", text)


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return _safe_json(json.dumps(value, ensure_ascii=False))
    if not isinstance(value, str):
        return value
    return re.sub(rf"(^|;)(?=\s*{FORMULA})", r"\1'", clean(value))


def _in_utf_8() -> None:
    """Whatever the locale, so that no name is lost. JSON needs no more than ASCII."""
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]


def write_csv(columns: Sequence[str], rows: Rows) -> None:
    _in_utf_8()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)


def write_markdown(columns: Sequence[str], rows: Rows) -> None:
    def cell(value: object) -> str:
        if isinstance(value, list):
            value = ", ".join(value)
        if isinstance(value, str):
            return re.sub(r"([\\|`*_\[\]<>&~!$])", r"\\\1", clean(value))
        return f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)

    _in_utf_8()
    for line in (
        columns,
        ["---"] * len(columns),
        *([cell(row[column]) for column in columns] for row in rows),
    ):
        print(f"| {' | '.join(line)} |")


def write(form: str, columns: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> None:
    if form == "json":
        write_json(rows)
    else:
        (write_csv if form == "csv" else write_markdown)(columns, rows)
