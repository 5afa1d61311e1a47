"""Widgets that hand over sound files once and then forget them, and plain words about them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from html import escape
from typing import TypeAlias, cast

import numpy as np
import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from latent_core.arrays import Array
from latent_core.sound import Audio

File: TypeAlias = tuple[str, bytes]  # name and contents

LONGEST_NAME = 40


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
        _forget(upload.file_id for upload in uploads)
        st.rerun()
    if refusals := st.session_state.pop(f"{key}-refusals", ()):
        say(refusals, refusal=True)


def read(file: File) -> Audio:
    from latent_core.io.audio import read_audio  # the decoders are slow to import

    name, data = file
    audio = read_audio(data, name)
    return replace(audio, samples=halved(audio.samples))


def halved(samples: Array) -> Array:
    """Single precision is finer than any microphone, in half the memory."""
    return cast(Array, samples.astype(np.float32))


def say(sentences: Iterable[str], *, refusal: bool = False) -> None:
    """Sentences may hold a file's name, so they never pass through Markdown."""
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
    kind = 'class="audio-notes refused" role="alert"' if refusal else 'class="audio-notes"'
    if items:
        st.html(f"<div {kind}><ul>{items}</ul></div>")


def _shortened(name: str) -> str:
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _forget(file_ids: Iterable[str]) -> None:
    """Streamlit would keep the bytes of every upload until the visitor leaves."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file_id in file_ids:
            context.uploaded_file_mgr.remove_file(context.session_id, file_id)
