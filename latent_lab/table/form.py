"""The widgets that choose the model and what it is fitted to."""

from dataclasses import dataclass, replace

import streamlit as st

from latent_core.rotation import ROTATIONS
from latent_lab.table.analysis import Analysis
from latent_lab.table.background import background_columns, channel_positions, default_colour
from latent_lab.table.measurements import Measurements
from latent_lab.table.settings import (
    MODEL_NAMES,
    Settings,
    default_k,
    largest_k,
)
from latent_lab.table.workspace import Workspace


@dataclass(frozen=True)
class Form:
    """Each method shows its widgets and returns their value, which lasts as long as the table."""

    workspace: Workspace

    def model(self) -> str:
        is_matrix = self.workspace.table.kind != "rows"
        return st.segmented_control(
            "Model", ["PCA", "FA"] if is_matrix else list(MODEL_NAMES), default="PCA",
            required=True, key=f"table-model-{is_matrix}", persist_state="session",
            width="stretch", label_visibility="collapsed",
        )  # fmt: skip

    def columns(self) -> tuple[str, ...]:
        table, key = self.workspace.table, self.workspace.key
        with st.popover("Choose columns", width="stretch"):
            only = st.multiselect(
                "Use only", table.columns, placeholder="All columns",
                key=key("only"), persist_state="session",
            )  # fmt: skip
            without = st.multiselect(
                "Leave out", table.columns, background_columns(table), placeholder="None",
                key=key("without"), persist_state="session",
            )  # fmt: skip
        chosen = set(only or table.columns) - set(without)
        return tuple(name for name in table.columns if name in chosen)

    def options(self, data: Measurements, model: str) -> Settings:
        """Everything but k. What does not apply to `model` is hidden, and left at its default."""
        key, settings = self.workspace.key, Settings(model, k=1)
        if model == "FA":
            rotation = st.selectbox(
                "Rotation", ROTATIONS, index=1, format_func=str.capitalize,
                key=key("rotation"), persist_state="session",
            )  # fmt: skip
            settings = replace(settings, rotation=rotation)
        if model == "PCA":
            unit_vectors = st.selectbox(
                "Loadings", [True, False], key=key("scaling"), persist_state="session",
                format_func=lambda unit: "Unit vectors" if unit else "Scaled by √eigenvalue",
            )  # fmt: skip
            settings = replace(settings, unit_vectors=unit_vectors)
        if data.missing_cells:
            all_rows = "Model them" if settings.models_gaps else "Fill them in by PPCA"
            is_usual = data.is_mostly_complete and not settings.models_gaps
            complete_only = st.selectbox(
                "Missing cells", [False, True], int(is_usual),
                format_func=lambda only: "Use complete rows only" if only else all_rows,
                key=key(f"gaps-{settings.models_gaps}"), persist_state="session",
            )  # fmt: skip
            settings = replace(settings, complete_only=complete_only)
        if model in ("PCA", "PPCA") and data.table.kind != "correlation":
            is_usual = channel_positions(data.columns) is None
            standardise = st.toggle(
                "Standardise the columns", is_usual,
                key=key(f"standardise-{is_usual}"), persist_state="session",
            )  # fmt: skip
            settings = replace(settings, standardise=standardise)
        return settings

    def n(self) -> int | None:
        if self.workspace.table.kind == "rows":
            return None
        return st.number_input(
            "n, the rows behind the matrix", 3, 10**9, None, placeholder="Needed for FA",
            key=self.workspace.key("n"), persist_state="session",
        )  # fmt: skip

    def k(self, data: Measurements, settings: Settings, suggested: int | None) -> int:
        workspace, key = self.workspace, self.workspace.key("k")
        hint = "" if suggested is None else f" ({suggested} suggested)"
        largest = largest_k(data, settings.model, settings.complete_only)
        wanted = workspace.k or default_k(suggested or 0, len(data.columns), settings.model)
        st.session_state[key] = min(wanted, largest)
        return st.number_input(
            f"{settings.noun.capitalize()}s, k{hint}", 1, largest, key=key,
            on_change=lambda: setattr(workspace, "k", st.session_state[key]),
        )  # fmt: skip

    def colour(self) -> str | None:
        table = self.workspace.table
        if table.kind != "rows":
            return None
        names = [*map(str, table.labels), *table.columns]
        default = default_colour(table)
        return st.selectbox(
            "Colour by", ["", *names], names.index(default) + 1 if default else 0,
            format_func=lambda name: name or "Nothing",
            key=self.workspace.key("colour"), persist_state="session",
        ) or None  # fmt: skip

    def names(self, analysis: Analysis) -> list[str]:
        """A name belongs to one solution: other factors would not mean the same."""
        settings = analysis.settings
        solution = hash((replace(settings, unit_vectors=True, n=None), analysis.data.columns))
        with st.popover(f"Name the {settings.noun}s", width="stretch"):
            return [
                st.text_input(
                    name, max_chars=40, key=self.workspace.key(f"name-{solution}-{name}"),
                    persist_state="session",
                )
                for name in analysis.names
            ]  # fmt: skip
