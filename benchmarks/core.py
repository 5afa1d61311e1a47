"""Our default calls against the fastest peers: `python -m benchmarks.core [SECTION ...]`.

Rows with a goal are the headline shapes; the others are their neighbours, to show any cliff.
"""

import argparse
from functools import partial

import numpy as np
from sklearn.decomposition import PCA, FactorAnalysis
from statsmodels.multivariate.pca import PCA as FilledPCA

import latent_core as lc
from benchmarks.timing import peak_bytes, print_header, print_row, race
from latent_lab import datasets

PCA_JOBS = [  # rows, columns, k, goal
    (500, 3, 2, 2),
    (2_000, 30, 5, None),
    (200, 20_000, 10, 2),
    (200, 2_000, 10, None),
    (1_000, 5_000, 10, None),
    (200_000, 50, 10, 1),
    (20_000, 500, 10, None),
    (20_000, 550, 10, None),
    (1_000, 1_000, 10, None),
    (5_000, 2_000, 10, 1),
]
FA_JOBS = [
    (300, 9, 3, None),
    (2_500, 25, 5, 2),
    (100_000, 50, 5, 20),
    (2_500, 120, 5, None),
    (2_500, 130, 5, None),
    (100, 290, 5, None),
    (100, 310, 5, None),
    (1_000, 1_000, 5, None),
    (100, 5_000, 5, 2),
]
MISSING_JOBS = [  # rows, columns, k, share missing, goal
    (5_000, 30, 5, 0.2, 10),
    (5_000, 30, 5, 0.5, None),
    (500, 10, 2, 0.2, None),
    (100, 500, 5, 0.2, None),
]


def factor_data(n, d, k, *, equal_noise=False):
    """Seeded rows from k factors of falling strength, with an offset."""
    rng = np.random.default_rng([n, d, k])
    w = rng.standard_normal((d, k)) * np.linspace(1, 0.5, k)
    x = rng.standard_normal((n, d)) * (1 if equal_noise else rng.uniform(0.5, 1.5, d))
    x += rng.standard_normal((n, k)) @ w.T
    x += rng.uniform(-5, 5, d)
    return x


def punch_holes(x, share):
    return np.where(np.random.default_rng(0).random(x.shape) < share, np.nan, x)


def pca_row(job, x, k, goal):
    n, d = x.shape
    # Solvers that are far slower at a shape are left out, to keep the run short.
    possible = {"full": n * d * min(n, d) < 2e9, "covariance_eigh": d <= 2_000, "arpack": True}
    peers = {
        name: partial(PCA(k, svd_solver=name, random_state=0).fit, x)
        for name in possible
        if possible[name]
    }
    timings = race({"ours": partial(lc.fit_pca, x, k), **peers})
    ours = timings.pop("ours")
    name = min(timings, key=lambda name: timings[name].seconds)
    gap = np.abs(ours.result.variances / timings[name].result.explained_variance_ - 1).max()
    print_row(job, ours, timings[name], f"variances within {gap:.0e} of {name}", goal)


def pca():
    print_header("PCA against scikit-learn's fastest exact solver")
    for n, d, k, goal in PCA_JOBS:
        pca_row(f"{n:,}×{d:,}, k={k}", factor_data(n, d, k), k, goal)
    pca_row("200×20,000, k=10, offset 1,000", factor_data(200, 20_000, 10) + 1_000, 10, None)
    pca_row("5,000×2,000, k=10, 3 real", factor_data(5_000, 2_000, 3), 10, 1)
    pca_row("200×20,000, k=10, 3 real", factor_data(200, 20_000, 3), 10, 2)


def fa_row(job, x, k, goal=None):
    timings = race({"ours": partial(lc.fit_fa, x, k), "peer": partial(FactorAnalysis(k).fit, x)})
    ours, peer = timings["ours"], timings["peer"]
    gain = (ours.result.log_likelihood - peer.result.loglike_[-1]) / len(x)
    print_row(job, ours, peer, f"log-likelihood per row {gain:+.1e}", goal)


def fa():
    print_header("FA against scikit-learn's FactorAnalysis")
    for n, d, k, goal in FA_JOBS:
        fa_row(f"{n:,}×{d:,}, k={k}", factor_data(n, d, k), k, goal)
    fa_row("wine, 178×13, k=3", datasets.wine().values, 3)
    fa_row("2,500×25, k=5, 3 real", factor_data(2_500, 25, 3), 5)
    fa_row("100×5,000, k=5, 3 real", factor_data(100, 5_000, 3), 5)


def missing():
    print_header("PPCA with missing cells against statsmodels' fill-em")
    for n, d, k, share, goal in MISSING_JOBS:
        truth = factor_data(n, d, k, equal_noise=True)
        x = punch_holes(truth, share)
        timings = race(
            {
                "ours": partial(lc.fit_ppca, x, k),
                "peer": partial(FilledPCA, x, ncomp=k, missing="fill-em"),
            }
        )
        fills = timings["ours"].result.impute(x), timings["peer"].result.projection
        errors = [np.sqrt(np.mean((fill - truth)[np.isnan(x)] ** 2)) for fill in fills]
        accuracy = "error of the filled cells {:.3f}, peer {:.3f}".format(*errors)
        print_row(f"{n:,}×{d:,}, k={k}, {share:.0%} missing", *timings.values(), accuracy, goal)


def thresholds_by_full_tables(x, draws):
    rng = np.random.default_rng(1)
    tables = (rng.standard_normal(x.shape) for _ in range(draws))
    noise = [np.linalg.eigvalsh(np.corrcoef(table, rowvar=False))[::-1] for table in tables]
    return np.quantile(noise, 0.95, axis=0)


def parallel():
    print_header("Parallel analysis (200 draws) against 100 full random tables")
    for n, d, goal in [
        (100_000, 50, 50),
        (2_500, 25, None),
        (2_000, 190, None),
        (2_000, 210, None),
    ]:
        x = factor_data(n, d, 5)
        timings = race(
            {
                "ours": partial(lc.parallel_analysis, x),
                "peer": partial(thresholds_by_full_tables, x, 100),
            },
            budget=3,
        )
        ours, peer = timings.values()
        gap = np.abs(ours.result.thresholds - peer.result).max()
        print_row(f"{n:,}×{d:,}", ours, peer, f"thresholds within {gap:.0e}", goal)


def ica():
    from benchmarks.ica import main

    main()


def memory():
    print("\nPeak memory beyond the input, over the input's size (goal: at most 3)")
    for fit, n, d, k, share in [
        (lc.fit_pca, 200_000, 50, 10, 0),
        (lc.fit_pca, 200, 20_000, 10, 0),
        (lc.fit_pca, 5_000, 2_000, 10, 0),
        (lc.fit_ppca, 200, 20_000, 10, 0),
        (lc.fit_ppca, 100_000, 50, 5, 0.2),
        (lc.fit_fa, 100_000, 50, 5, 0),
        (lc.fit_fa, 100_000, 50, 5, 0.2),
        (lc.fit_fa, 5_000, 2_000, 10, 0),
        (lc.fit_fa, 100, 5_000, 5, 0),
        (lc.fit_fa, 200, 20_000, 5, 0.2),
    ]:
        x = punch_holes(factor_data(n, d, k), share)
        ratio = peak_bytes(partial(fit, x, k)) / x.nbytes
        job = f"{fit.__name__} {n:,}×{d:,}" + (f", {share:.0%} missing" if share else "")
        print(f"{job:<40}{ratio:>6.2f}x{'  ABOVE GOAL' if ratio > 3 else ''}", flush=True)


SECTIONS = {section.__name__: section for section in (pca, fa, missing, parallel, ica, memory)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; default all")
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    for name in names:
        SECTIONS[name]()


if __name__ == "__main__":
    main()
