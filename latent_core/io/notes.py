"""Plain sentences on what was set aside when a table was read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from latent_core.io.grid import Grid
from latent_core.io.table import SkippedColumn, SkippedRow, excerpt

TEXT_COLUMN = "holds text"
MAX_QUOTED_ROWS = 200
Item = TypeVar("Item")


def quote_rows(grid: Grid, reasons: dict[int, str]) -> tuple[SkippedRow, ...]:
    """The skipped rows in order, with the text of as many as a preview can show."""
    skipped = []
    for count, (row, reason) in enumerate(sorted(reasons.items())):
        cells = grid.row(row, limit=12) if count < MAX_QUOTED_ROWS else []
        skipped.append(SkippedRow(row + 1, reason, " | ".join(filter(None, cells))[:200]))
    return tuple(skipped)


def describe_rows(rows: Iterable[SkippedRow]) -> list[str]:
    """One sentence for each reason that rows were left out."""
    return [
        f"{list_rows(numbers).capitalize()} "
        f"{'were left out: each' if numbers[1:] else 'was left out: it'} {reason}."
        for reason, numbers in _grouped((row.reason, row.row) for row in rows).items()
    ]


def describe_columns(columns: Iterable[SkippedColumn]) -> list[str]:
    """One sentence for each reason that columns are not measured. Plain text needs none."""
    return [
        f"{list_names(names)} "
        f"{'are not measurements: each' if names[1:] else 'is not a measurement: it'} {reason}."
        for reason, names in _grouped((column.reason, column.name) for column in columns).items()
        if reason != TEXT_COLUMN
    ]


def list_rows(numbers: Sequence[int]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {_first_few([str(number) for number in numbers])}"


def list_names(names: Sequence[str]) -> str:
    return _first_few([excerpt(name) for name in names])


def _first_few(items: list[str]) -> str:
    *most, last = items if len(items) <= 5 else [*items[:4], f"{len(items) - 4:,} more"]
    return f"{', '.join(most)} and {last}" if most else last


def _grouped(pairs: Iterable[tuple[str, Item]]) -> dict[str, list[Item]]:
    groups = defaultdict(list)
    for reason, item in pairs:
        groups[reason].append(item)
    return groups
