"""Mix sounds in a room, and get them back from the microphones alone."""

from dataclasses import replace

import numpy as np

from latent_core.arrays import Array
from latent_core.party import (
    arranged_like,
    distinct_mixtures,
    hiss_growth,
    room_mixing,
    unmix_by_ica,
    unmix_by_pca,
)
from latent_core.scores import best_microphone_sir_db, loudest_source, sir_db
from latent_core.sources import mix
from latent_lab import tex
from latent_lab.figures import matrix_picture
from latent_lab.own_audio import bring_sounds
from latent_lab.party import Party, choose_sounds, party_of
from latent_lab.party_room import arrange_room, floor_plan
from latent_lab.stage import Column, Controls, Readout, Row, Scene, Sounds, Track
from latent_lab.theme import SOURCES

CODE = (room_mixing, mix, unmix_by_ica, unmix_by_pca, sir_db)
METHODS = {"ica": unmix_by_ica, "pca": unmix_by_pca}
CLEAR_DB = 15
NEARLY_SINGULAR = 100


def draw(ui: Controls) -> Scene:
    sounds = choose_sounds(ui)
    k = len(sounds)
    method = ui.choice("method", "Unmix with", {"ica": "ICA", "pca": "PCA"})
    room = arrange_room(ui, k)
    A, party = room.A, party_of(sounds)

    x, rank = mix(party.s, A), distinct_mixtures(A)
    # Outputs come in no particular order. Hold them in one, or they would swap during a drag.
    order = np.roll(np.eye(k), 1, axis=1)
    BA = {
        name: arranged_like(unmix(x, rank) @ A if rank else A * 0, order)
        for name, unmix in METHODS.items()
    }
    before = best_microphone_sir_db(A).mean()
    after = {name: sir_db(each) for name, each in BA.items()}

    s, xs, ys = ([letter + digit for digit in "₁₂₃₄"[:k]] for letter in "sxy")
    sources = [
        party.track(f"{s[j]} {name}", np.eye(k)[j], role=SOURCES[j])
        for j, name in enumerate(party.names)
    ]
    matrices = [
        matrix_picture(A, "A", role="data", rows=xs, columns=s, digits=1 + (k < 4)),
        matrix_picture(BA[method], "BA", rows=ys, columns=s, digits=1 + (k < 4)),
    ]
    sirs = {
        "SIR at the microphones": before,
        "after PCA": after["pca"].mean(),
        "after ICA": after["ica"].mean(),
    }
    readouts = [
        Readout(label, f"{tex.number(sir, 0)} dB", meter=float(np.clip(sir / 50, 0, 1)))
        if rank == k
        else Readout(label, "–", meter=0)
        for label, sir in sirs.items()
    ]
    if k > 2 and not room.handles:  # the boxes of a typed A leave room for two bare readouts
        readouts = [replace(readouts[i], meter=None) for i in (0, 1 if method == "pca" else 2)]
    return Scene(
        Row(
            [
                Column([floor_plan(room, party.names), Row(matrices, weight=0.55)], weight=1.9),
                Sounds(sources, title="Sources s"),
                Sounds(players(party, xs, A), title="Mixtures x = As"),
                Sounds(players(party, ys, BA[method]), title=f"{method.upper()}’s y = Bx"),
            ]
        ),
        caption=verdict(method, A, rank, before, after[method]),
        formula=[blend("x_1", A[0]), blend("y_1", BA[method][0])],
        readouts=readouts,
    )


def show() -> None:
    bring_sounds()


def players(party: Party, titles: list[str], rows: Array) -> list[Track]:
    """A track takes the colour of a source that it holds clearly."""
    return [
        party.track(
            title,
            row,
            role=SOURCES[j] if sir >= CLEAR_DB else "data",
            note=f"{tex.number(sir, 0)} dB" if row.any() else "silent",
        )
        for title, row, j, sir in zip(titles, rows, *loudest_source(rows), strict=True)
    ]


def blend(name: str, row: Array) -> str:
    terms = (
        ("-" if w <= -0.005 else "+") + rf"\{role}{{{abs(w):.2f}\,s_{j}}}"
        for j, (w, role) in enumerate(zip(row, SOURCES, strict=False), start=1)
    )
    return f"{name}={''.join(terms).removeprefix('+')}"


def verdict(method: str, A: Array, rank: int, before: float, after: Array) -> str:
    if rank < len(A):
        return (
            f"A is singular: its rank is {rank}, too few different mixtures for {len(A)} sources. "
            "No B can undo it. Move things apart, or change A."
        )
    decibels, apart = round(after.mean()) - round(before), after.min() >= CLEAR_DB
    gain = f"a {'loss' if decibels < 0 else 'gain'} of {abs(decibels)} dB"
    if method == "pca":
        result = "in this room, by luck, they are also apart" if apart else "yet they are blends"
        return f"PCA’s outputs are uncorrelated, and {result}: {gain} against the microphones."
    if not apart:
        return f"ICA makes {gain}, but some sounds stay mixed: too alike, or too much like hiss."
    if (growth := hiss_growth(A)) > NEARLY_SINGULAR:
        return (
            f"A is nearly singular. Our microphones are perfect, so ICA makes {gain}, "
            f"but B would magnify real hiss up to {growth:,.0f} times."
        )
    return (
        f"From the mixtures alone, ICA found a B that leaves one source in each output: {gain} "
        "in signal-to-interference ratio (SIR)."
    )
