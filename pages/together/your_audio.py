"""Mix and unmix your own sounds, or separate a recording."""

from functools import partial

import streamlit as st

from latent_core.separation.separator import Method
from latent_lab.audio.inbox import inbox, say
from latent_lab.audio.mixing import mixed_and_unmixed
from latent_lab.audio.outcome import Outcome
from latent_lab.audio.recording import (
    forget_recording,
    own_recording,
    sample_recording,
    take_recording,
)
from latent_lab.audio.tracks import in_decibels, zipped
from latent_lab.own_audio import bring_sounds, sound_notes
from latent_lab.stage import Controls, Readout, Row, Scene, Sounds
from latent_lab.stage.mount import stage
from latent_lab.visitor import own_sounds

MIX, SEPARATE = "Mix and unmix", "Separate a recording"
METHODS: dict[str, Method | None] = {"auto": None, "ica": "ICA", "iva": "IVA"}
FORMULAS = {
    "ICA": (r"x(t)=A\,s(t)", r"y(t)=\model{B}\,x(t)"),
    "IVA": (r"x(f,t)\approx A(f)\,s(f,t)", r"y(f,t)=\model{B(f)}\,x(f,t)"),
}


def show() -> None:
    job = st.segmented_control(
        "What to do", (MIX, SEPARATE), default=MIX, required=True, key="audio-job",
        label_visibility="collapsed", persist_state="session",
    )  # fmt: skip
    if job == MIX:
        bring_sounds()
        if any("averaged into one" in note for note in sound_notes()):
            say([f"To pull apart the sounds inside a stereo file, choose “{SEPARATE}” above."])
    else:
        label = "One file with several channels, or the files of all microphones at once"
        inbox("recording", label, take_recording)
        with st.container(horizontal=True, key="own-recording"):
            say((own_recording() or sample_recording()).notes)
            if own_recording():
                st.button("Remove", on_click=forget_recording, type="tertiary")
    with st.container(key="your-audio"):
        listen(job == MIX)


@st.fragment
def listen(mixing: bool) -> None:
    shown: list[Outcome] = []

    def draw(ui: Controls) -> Scene:
        shown.append(mixed(ui) if mixing else separated(ui))
        return scene(shown[0])

    # Each recording has its own stage, so that a method forced on one never carries over.
    stage(draw, "mixture" if mixing else (own_recording() or sample_recording()).key, private=True)
    for outcome in shown:
        st.download_button(
            "Download all, as WAV files in a ZIP",
            partial(zipped, (*outcome.microphones, *outcome.outputs)),
            "separated.zip", "application/zip", on_click="ignore",
        )  # fmt: skip


def mixed(ui: Controls) -> Outcome:
    how = ui.choice("mix", "Mix them", {"instant": "instantly", "room": "in a room"})
    return mixed_and_unmixed(own_sounds(), echo=how == "room")


def separated(ui: Controls) -> Outcome:
    recording = own_recording() or sample_recording()
    method = ui.choice("method", "Method", {"auto": "automatic", "ica": "ICA", "iva": "IVA"})
    k = most = len(recording.first.outputs)
    if most > 2:
        k = int(ui.choice("k", "Sounds", {str(k): str(k) for k in range(2, most + 1)}, str(most)))
    return recording.outcome(METHODS[method], k)


def scene(outcome: Outcome) -> Scene:
    panels = [
        Sounds(outcome.microphones, title="What the microphones hear"),
        Sounds(outcome.outputs, title=f"Separated by {outcome.method}"),
    ]
    readouts = [Readout("Method used", outcome.method, "model")]
    if outcome.scores:
        title = "Your sounds" if own_sounds() else "Sample sounds"
        panels.insert(0, Sounds(outcome.sounds, title=title))
        before, after = map(in_decibels, outcome.scores)
        readouts += [Readout("Score, mixed", before), Readout("Score, separated", after, "truth")]
    else:
        readouts.append(Readout("Score", "truth unknown", "muted"))
    if outcome.still_mixed:
        readouts.append(Readout("The outputs look", "still mixed", "residual"))
    caption = " ".join([outcome.reason, *outcome.notes])
    return Scene(Row(panels), caption=caption, formula=FORMULAS[outcome.method], readouts=readouts)
