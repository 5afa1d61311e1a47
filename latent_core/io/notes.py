"""Plain sentences on what was set aside when a table was read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from latent_core.io.grid import Grid
from latent_core.io.table import SkippedColumn, SkippedRow, excerpt

TEXT_COLUMN = "holds text"
MAX_QUOTED_ROWS = 200


def quote_rows(grid: Grid, reasons: dict[int, str]) -> tuple[SkippedRow, ...]:
    """The skipped rows in order, with the text of as many as a preview can show."""
    skipped = []
    for count, (row, reason) in enumerate(sorted(reasons.items())):
        cells = grid.row(row, limit=12) if count < MAX_QUOTED_ROWS else []
        skipped.append(SkippedRow(row + 1, reason, " | ".join(filter(None, cells))[:200]))
    return tuple(skipped)


def describe_rows(rows: Iterable[SkippedRow]) -> list[str]:
    """One sentence for each reason that rows were left out."""
    by_reason = defaultdict(list)
    for row in rows:
        by_reason[row.reason].append(row.row)
    return [
        f"{list_rows(numbers).capitalize()} "
        + ("was left out: it" if len(numbers) == 1 else "were left out: each")
        + f" {reason}."
        for reason, numbers in by_reason.items()
    ]


def describe_columns(columns: Iterable[SkippedColumn]) -> list[str]:
    """One sentence for each reason that columns are not measured. Plain text needs none."""
    by_reason = defaultdict(list)
    for column in columns:
        by_reason[column.reason].append(column.name)
    return [
        f"{list_names(names)} "
        + ("is not a measurement: it" if len(names) == 1 else "are not measurements: each")
        + f" {reason}."
        for reason, names in by_reason.items()
        if reason != TEXT_COLUMN
    ]


def list_rows(numbers: Sequence[int]) -> str:
    return f"row{'s' * (len(numbers) > 1)} {_first_few([str(number) for number in numbers])}"


def list_names(names: Sequence[str]) -> str:
    return _first_few([excerpt(name) for name in names])


def _first_few(items: list[str]) -> str:
    *most, last = items if len(items) <= 5 else [*items[:4], f"{len(items) - 4:,} more"]
    return f"{', '.join(most)} and {last}" if most else last
