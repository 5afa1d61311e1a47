"""What a visitor has brought. It lives in their own session, and follows them into the lessons."""

from collections.abc import MutableMapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from latent_core.arrays import Array


@dataclass(frozen=True)
class OwnTable:
    """The chosen measurements of a visitor's table (n×d, NaN is missing)."""

    name: str
    columns: tuple[str, ...]
    values: Array
    results: dict[Any, Any] = field(default_factory=dict)  # a lesson's cache; it goes with the data


@dataclass(frozen=True)
class OwnSounds:
    """Separate sounds to mix (n×k, of one rate and loudness), each with its name."""

    names: tuple[str, ...]
    samples: Array
    rate: int
    results: dict[Any, Any] = field(default_factory=dict)


def belongings() -> MutableMapping[Any, Any]:
    """The visitor's session. Outside the app, as in a test, there is no visitor and it is empty."""
    return st.session_state if get_script_run_ctx(suppress_warning=True) else {}


def release_upload(file_id: str) -> None:
    """Streamlit would hold every file that a visitor ever sent, until they leave."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def own_table() -> OwnTable | None:
    return belongings().get("own_table")


def keep_table(table: OwnTable | None) -> None:
    belongings()["own_table"] = table


def own_sounds() -> OwnSounds | None:
    return belongings().get("own_sounds")


def keep_sounds(sounds: OwnSounds | None) -> None:
    belongings()["own_sounds"] = sounds
