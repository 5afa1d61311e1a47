"""`separate`: look at a recording, choose a method, and judge the result."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from latent_core.arrays import Array
from latent_core.errors import InputError
from latent_core.ica import fit_ica
from latent_core.separation.alignment import find_lag
from latent_core.separation.channels import usable_channels
from latent_core.separation.diagnosis import DELAYED, STILL_MIXED, delay_evidence, resemblance
from latent_core.separation.iva import HIGHEST_HERTZ, unmix_by_frequency
from latent_core.sound import blocks
from latent_core.validation import check_k

Method: TypeAlias = Literal["ICA", "IVA"]

LONGEST_FLIGHT = 0.03  # seconds, or ten metres; a longer lag comes from the recorder, not the room
MOST_ROWS = 200_000  # ICA learns no more from further samples
FAINT = 1e-3  # of the loudest source's power

REASONS: dict[Method, str] = {
    "ICA": "The channels differ only in how loud each sound is, with no sign of delay or echo, "
    "so one matrix unmixes them: independent component analysis.",
    "IVA": "The sounds reach the microphones with delays or echo, which no single matrix can "
    "undo, so each frequency was unmixed with its own: independent vector analysis.",
}


@dataclass(frozen=True)
class Separation:
    """The separated sounds, loudest first, and what is known about them without the truth."""

    sources: Array  # n×k, in time with the first channel and at the recording's level
    method: Method
    reason: str  # why this method
    delay_evidence: float  # 0 for an instantaneous mix, up to 1
    resemblance: float  # how alike two outputs still rise and fall, from 0 to 1
    still_mixed: bool  # if so, a note says why that may be
    notes: tuple[str, ...]


def separate(
    samples: ArrayLike,
    rate: int,
    *,
    k: int | None = None,
    method: Method | None = None,
    progress: Callable[[float], object] | None = None,
    overwrite: bool = False,
) -> Separation:
    """Split a recording (n×channels) into k sounds: by default, one for each distinct channel.

    An instantaneous mix gets ICA, and one with delays or echo gets IVA, unless `method` says
    which. `progress` is called with the share of the work that is done, rising to 1.
    `overwrite` saves a copy of a long recording, and leaves `samples` spoilt.
    """
    if method is not None and method not in REASONS:
        raise InputError(f"The method must be 'ICA' or 'IVA', not {method!r}.")
    report = progress or (lambda done: None)
    x, peak, notes = usable_channels(samples, rate, overwrite=overwrite)
    rate, channels = int(rate), x.shape[1]
    k = channels if k is None else check_k(k, channels, f"there are {channels} distinct channels")
    if k == 1:
        raise InputError("One sound needs no separating. Ask for at least two.")
    shared, shifts = _line_up(x, rate)
    notes += shifts
    evidence = delay_evidence(shared, rate)
    report(0.1)

    chosen = method or ("IVA" if evidence > DELAYED else "ICA")
    identifiable = True
    if chosen == "ICA":
        sources, identifiable = _unmix_at_once(x, shared, k)
    else:
        sources = unmix_by_frequency(x, shared, rate, k, lambda done: report(0.1 + 0.85 * done))
        if rate > 2 * HIGHEST_HERTZ:
            notes.append(f"Ultrasound, above {HIGHEST_HERTZ // 1000} kHz, was left out.")

    alike = resemblance(sources, rate)
    if not identifiable:
        notes.append(
            "The outputs may still be mixed: at least two of them look like Gaussian noise, "
            "which ICA cannot tell apart."
        )
    elif alike > STILL_MIXED:
        notes.append(_why_still_mixed(chosen, evidence, k, len(x) / rate))
    powers = np.einsum("tk,tk->k", sources, sources)
    notes += [
        f"Output {index + 1} is very faint: there may be fewer sounds than microphones."
        for index in np.flatnonzero(powers < FAINT * powers.max())
    ]
    sources *= peak
    report(1.0)
    return Separation(
        sources=sources,
        method=chosen,
        reason=f"{method} was asked for." if method else REASONS[chosen],
        delay_evidence=evidence,
        resemblance=alike,
        still_mixed=alike > STILL_MIXED or not identifiable,
        notes=tuple(notes),
    )


def _line_up(x: Array, rate: int) -> tuple[Array, list[str]]:
    """Shift, in place, any channel whose recorder started at another time than the first's.

    Returns the stretch that all channels cover, and notes.
    """
    notes, start, stop = [], 0, len(x)
    for channel in x.T[1:]:
        lag = find_lag(x[:, 0], channel, rate, least=LONGEST_FLIGHT * rate)
        # A sound that recurs half a recording later is a repeat, not a late start.
        if lag and abs(lag) < len(x) / 3:
            start, stop = max(start, -lag), min(stop, len(x) - lag)
            channel[:] = np.roll(channel, -lag)
            channel[slice(-lag, None) if lag > 0 else slice(-lag)] = 0
            notes.append(
                f"A channel ran {1000 * abs(lag) / rate:,.0f} ms "
                f"{'behind' if lag > 0 else 'ahead of'} the first, so it was shifted to match."
            )
    return x[start:stop], notes


def _unmix_at_once(x: Array, rows: Array, k: int) -> tuple[Array, bool]:
    """The sources in x, learnt from `rows`, as their nearest microphones hear them.

    They take the place of x in memory. Also returns whether ICA could identify them.
    """
    if len(rows) > MOST_ROWS:
        # At random, since every nth sample could fall in step with a tone.
        rows = rows[np.sort(np.random.default_rng(0).integers(len(rows), size=MOST_ROWS))]
    model = fit_ica(rows, k)
    scales = np.abs(model.mixing).max(axis=0)
    unmixing = (model.unmixing * scales[:, None])[np.argsort(-scales, kind="stable")]
    for block in blocks(x):
        block[:, :k] = (unmixing @ block.T).T
    return x[:, :k], model.identifiable


def _why_still_mixed(method: Method, evidence: float, k: int, seconds: float) -> str:
    start = "The outputs still look mixed: they rise and fall together."
    if method == "ICA" and evidence > DELAYED:
        return f"{start} The recording has delays or echo, which one matrix cannot undo."
    causes = [f"there may be more, or fewer, than {k} sounds"]
    if method == "ICA":
        causes.append("the sounds may keep time with each other, as instruments in a band do")
    else:
        causes += [
            "the room may echo too much (move the microphones closer to the talkers)",
            "someone may have moved, or separate recorders may have drifted apart",
        ]
    if seconds < 2.5 * k:
        causes.insert(0, "the recording may be too short")
    return f"{start} {'; '.join(causes).capitalize()}."
