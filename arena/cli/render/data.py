"""Writes JSON, CSV and Markdown to stdout, for other programs."""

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


def write_json_lines(rows: Rows) -> None:
    sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)


def _safe_json(text: str) -> str:
    """Escape control characters and formulas in JSON text, without changing its meaning."""
    unsafe = f"{UNSAFE.pattern}|;(?=\\s*{FORMULA})"
    return re.sub(unsafe, lambda found: f"\\u{ord(found[0]):04x}", text)


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return _safe_json(json.dumps(value, ensure_ascii=False))
    if not isinstance(value, str):
        return value
    return re.sub(rf"(^|;)(?=\s*{FORMULA})", r"\1'", clean(value))


def _use_utf_8() -> None:
    """Ignore the locale, so that no name is lost. JSON does not need this, since it is ASCII."""
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]


def write_csv(columns: Sequence[str], rows: Rows, for_excel: bool = False) -> None:
    """Excel reads a file as UTF-8 only if it starts with a byte order mark, which other programs may not expect."""
    _use_utf_8()
    sys.stdout.write("\ufeff" if for_excel else "")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)


def write_markdown(columns: Sequence[str], rows: Rows) -> None:
    def cell(value: object) -> str:
        if isinstance(value, list):
            value = ", ".join(value)
        if isinstance(value, str):
            return re.sub(r"([\\|`*_\[\]<>&~!$])", r"\\\1", clean(value))
        return f"{value:.2f}" if isinstance(value, float) else "" if value is None else str(value)

    _use_utf_8()
    body = [[cell(row[column]) for column in columns] for row in rows]
    for line in [columns, ["---"] * len(columns), *body]:
        print(f"| {' | '.join(line)} |")


def write_rows(output: str, columns: Sequence[str], rows: Sequence[Mapping[str, Any]]) -> None:
    if output == "json":
        write_json(rows)
    else:
        (write_csv if output == "csv" else write_markdown)(columns, rows)
