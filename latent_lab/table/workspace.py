"""The table that a visitor has open. It lives in their session and nowhere else."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from latent_core import InputError
from latent_core.io import AmbiguousTableError, Choice, Table, read_table
from latent_lab import visitor
from latent_lab.datasets import SAMPLE_TABLES, SampleTable
from latent_lab.memory import require_room
from latent_lab.table.measurements import Measurements, choose
from latent_lab.work import heavy_work, shared

SAMPLES = {sample.title: sample for sample in SAMPLE_TABLES}
FIRST_SAMPLE = "Wine"
QUICK_BYTES = 500_000


@dataclass(frozen=True)
class Source:
    """A file as it came, with the answers so far to how it should be read."""

    name: str
    data: bytes = field(repr=False)
    options: Mapping[str, Any] = field(default_factory=dict)
    sample: SampleTable | None = None

    def read_with(self, options: Mapping[str, Any]) -> "Source":
        merged = {**self.options, **options}
        return replace(self, options={k: v for k, v in merged.items() if v is not None})


@dataclass(frozen=True)
class Problem:
    """Why the last file was not opened. If there are `choices`, `source` waits for one."""

    name: str
    message: str
    choices: tuple[Choice, ...] = ()
    source: Source | None = None


@dataclass
class Workspace:
    source: Source
    table: Table
    waiting: Source | None = None  # to be read on the next run
    problem: Problem | None = None
    serial: int = 0  # rises with each new table, whose choices start afresh
    attempts: int = 0  # rises with each reading, which empties the boxes that it came from
    k: int | None = None  # None follows the suggestion
    _chosen: Measurements | None = None

    def key(self, name: str) -> str:
        """The key of a widget whose value belongs to this table."""
        return f"table-{self.serial}-{name}"

    def read_waiting(self) -> None:
        """Open the waiting file. If that fails, the open table and its choices stay as they are."""
        if (source := self.waiting) is None:
            return
        is_slow = len(source.data) > QUICK_BYTES and not source.sample
        with heavy_work("Reading the table") if is_slow else nullcontext():
            try:
                self._open(source, _read(source))
            except AmbiguousTableError as error:
                self.problem = Problem(source.name, str(error), error.choices, source)
            except InputError as error:
                self.problem = Problem(source.name, str(error))
            finally:
                self.waiting = None
                self.attempts += 1

    def measurements(self, columns: tuple[str, ...]) -> Measurements:
        """Only one choice of columns is held, with its results. The lessons get it too."""
        if self._chosen is None or self._chosen.columns != columns:
            self._chosen = chosen = choose(self.table, columns)
            own = visitor.OwnTable(self.source.name, columns, chosen.values)
            visitor.keep_table(None if chosen.is_matrix else own)
        return self._chosen

    def _open(self, source: Source, table: Table) -> None:
        if len(table.columns) < 2 and not any(c.convertible for c in table.skipped_columns):
            raise InputError("It has only one column of numbers, and these models need two.")
        is_same_table = source.data is self.source.data and table.sheet == self.table.sheet
        if not (is_same_table and table.file_columns == self.table.file_columns):
            session = visitor.belongings()
            for key in [key for key in session if str(key).startswith(self.key(""))]:
                del session[key]
            self.serial, self.k = self.serial + 1, None
        self.source, self.table, self.problem, self._chosen = source, table, None, None
        visitor.keep_table(None)


def current() -> Workspace:
    """The visitor's workspace. A newcomer's has a sample open."""
    session = visitor.belongings()
    if "table_workspace" not in session:
        session["table_workspace"] = Workspace(*open_sample(FIRST_SAMPLE))
    workspace: Workspace = session["table_workspace"]
    return workspace


@shared(len(SAMPLES))
def open_sample(title: str) -> tuple[Source, Table]:
    sample = SAMPLES[title]
    source = Source(sample.file.name, sample.file.read_bytes(), sample=sample)
    return source, read_table(source.data, source.name)


def _read(source: Source) -> Table:
    if source.sample and not source.options:
        return open_sample(source.sample.title)[1]
    require_room()
    return read_table(source.data, source.name, **source.options)
