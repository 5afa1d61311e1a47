"""`fit_ica` beside scikit-learn's FastICA, and how often `identifiable` is right."""

from collections.abc import Iterator

import numpy as np
import soundfile
from sklearn.decomposition import FastICA
from threadpoolctl import threadpool_limits

from benchmarks.timing import peak_bytes, print_header, print_row, race
from latent_core.arrays import Array
from latent_core.ica import fit_ica
from latent_core.scores import amari_error
from latent_core.sources import draw, mix, random_mixing
from latent_lab.paths import ASSETS

VOICES = ("english", "italian", "russian")
NEIGHBOURS = {3: (2_000, 5_000, 12_000, 50_000), 8: (10_000, 100_000), 32: (19_000,), 64: (50_000,)}
TRIALS = 100


def main() -> None:
    print_header("ICA against FastICA (eigh whitening, float32, Fortran order); Amari errors")
    for name, sources, goal in _jobs():
        _compare(name, sources, goal)
    with threadpool_limits(1):
        _identifiability()
        _sorted_tables()


def _jobs() -> Iterator[tuple[str, Array, float | None]]:
    clips = [soundfile.read(ASSETS / "audio" / f"{voice}.flac")[0] for voice in VOICES]
    speech = np.column_stack([np.resize(clip, 160_000) for clip in clips])
    yield "speech", speech / speech.std(axis=0), 2
    yield "Laplace", draw(["laplace"] * 4, 2_900_000), 2
    yield "Laplace", draw(["laplace"] * 32, 100_000), 2
    yield "flat, peaked", draw(["uniform", "laplace"] * 16, 100_000), 2
    yield "one Gaussian", draw(["uniform", "laplace", "skewed", "gaussian"], 500_000), None
    yield "speech", (speech / speech.std(axis=0))[::13][:12_000], None
    for k, lengths in NEIGHBOURS.items():
        for n in lengths:
            yield "Laplace", draw(["laplace"] * k, n), None


def _compare(name: str, sources: Array, goal: float | None) -> None:
    n, k = sources.shape
    mixing = random_mixing(k)
    x = mix(sources, mixing)
    tuned = np.asfortranarray(x, dtype=np.float32)  # the peer is not charged for this copy
    ours, peer = race(
        {
            "ours": lambda: fit_ica(x).unmixing,
            "peer": lambda: FastICA(whiten_solver="eigh", random_state=0).fit(tuned).components_,
        }
    ).values()
    accuracy = " vs ".join(f"{amari_error(run.result @ mixing):.5f}" for run in (ours, peer))
    if goal:
        accuracy += f"; memory {peak_bytes(lambda: fit_ica(x)) / x.nbytes:.1f}x input"
    print_row(f"{k}×{n:,} {name}", ours, peer, accuracy, goal)


def _identifiability() -> None:
    print(f"\nHow often `identifiable` is right: 4 sources, {TRIALS} trials a cell, goal 95%")
    print(f"{'rows':>7}{'AR(1)':>7}" + "".join(f"{f'{g} Gaussian':>12}" for g in range(4)))
    for n, autocorrelation in (
        *((n, 0.0) for n in (200, 500, 2_000, 30_000)),
        *((n, 0.9) for n in (2_000, 5_000, 30_000)),
        (30_000, 0.99),
    ):
        shares = [_share_right(gaussians, n, autocorrelation) for gaussians in range(4)]
        print(f"{n:>7}{autocorrelation:>7}" + "".join(f"{s:>12.0%}" for s in shares), flush=True)


def _share_right(gaussians: int, n: int, autocorrelation: float) -> float:
    kinds = ["gaussian"] * gaussians + ["laplace", "uniform", "skewed", "laplace"][: 4 - gaussians]
    right = 0
    for seed in range(TRIALS):
        sources = draw(kinds, n, seed=seed, autocorrelation=autocorrelation)
        right += fit_ica(mix(sources, random_mixing(4, seed=seed))).identifiable == (gaussians < 2)
    return right / TRIALS


def _sorted_tables() -> None:
    print(f"\nHow often a sorted table gets its shuffled self's verdict: {TRIALS} trials a cell")
    print(f"{'rows':>7}{'groups':>7}{'by group':>12}{'by column':>12}{'by both':>12}")
    for n, groups in ((150, 3), (400, 2), (400, 10), (3_000, 10)):
        shares = np.mean([_agreements(n, groups, seed) for seed in range(TRIALS)], axis=0)
        print(f"{n:>7}{groups:>7}" + "".join(f"{s:>12.0%}" for s in shares), flush=True)


def _agreements(n: int, groups: int, seed: int) -> list[bool]:
    rng = np.random.default_rng(seed)
    group = rng.integers(groups, size=n)
    x = rng.normal(size=(n, 3)) + rng.normal(0, 3, (groups, 3))[group]
    shuffled = fit_ica(x).identifiable
    orders = np.argsort(group), np.argsort(x[:, 0]), np.lexsort((x[:, 0], group))
    return [fit_ica(x[order]).identifiable == shuffled for order in orders]


if __name__ == "__main__":
    main()
