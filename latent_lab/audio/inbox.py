"""Widgets that hand over sound files once and then forget them, and plain words about them."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import TypeAlias

import numpy as np
import streamlit as st

from latent_core.sound import Audio
from latent_lab.visitor import release_upload

File: TypeAlias = tuple[str, bytes]  # name and contents

LONGEST_NAME = 40
OUT_OF_MEMORY = "The server ran out of memory. Use a shorter part, or try again in a few minutes."


def inbox(
    key: str, label: str, take: Callable[[Sequence[File]], Sequence[str]], *, record: bool = False
) -> None:
    """An uploader, and perhaps a recorder. `take` gets each delivery and returns its refusals.

    The whole page then runs again, so that a stage above the inbox shows what arrived.
    """
    turn = st.session_state.get(f"{key}-turn", 0)
    with st.container(horizontal=True, key=f"inbox-{key}"):
        # No list of extensions: the contents decide what a file is.
        uploads = st.file_uploader(label, accept_multiple_files=True, key=f"{key}-files-{turn}")
        files = [(_shortened(upload.name), upload.getvalue()) for upload in uploads]
        if record and (voice := st.audio_input("Or record one", key=f"{key}-voice-{turn}")):
            uploads, files = [*uploads, voice], [*files, ("My recording", voice.getvalue())]
    if files:
        st.session_state[f"{key}-refusals"] = take(files)
        st.session_state[f"{key}-turn"] = turn + 1  # new keys make empty widgets
        for upload in uploads:
            release_upload(upload.file_id)
        st.rerun()
    if refusals := st.session_state.pop(f"{key}-refusals", ()):
        say(refusals, refusal=True)


def measure(file: File) -> tuple[float, int, int]:
    """Its seconds, channels and rate, at no cost in memory."""
    from latent_core.io.audio import measure_audio  # the decoders are slow to import

    name, data = file
    return measure_audio(data, name)


def read(file: File, seconds: float = np.inf) -> Audio:
    from latent_core.io.audio import read_audio

    name, data = file
    return read_audio(data, name, seconds=seconds)


def say(sentences: Iterable[str], *, refusal: bool = False) -> None:
    """Sentences may hold a file's name, so they never pass through Markdown."""
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    kind = 'class="audio-notes refused" role="alert"' if refusal else 'class="audio-notes"'
    if items:
        st.html(f"<div {kind}><ul>{items}</ul></div>")


def _shortened(name: str) -> str:
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"
