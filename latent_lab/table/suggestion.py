"""How many components stand out from noise."""

from dataclasses import replace

from latent_core import InputError, ParallelAnalysis, parallel_analysis
from latent_lab.table.matrix import parallel_analysis_of_matrix
from latent_lab.table.measurements import Measurements
from latent_lab.table.results import Progress


def suggest_k(data: Measurements, n: int | None) -> ParallelAnalysis:
    """One suggestion serves all models, so that changing the model does not change k."""

    def compute(progress: Progress) -> ParallelAnalysis:
        if data.is_matrix:
            return parallel_analysis_of_matrix(data.values, n)
        rows = data.rows(complete_only=data.is_mostly_complete)
        found = parallel_analysis(data.named(data.at(rows)))
        return replace(found, notes=(f"It drew on {len(rows):,} rows.", *found.notes))

    return data.results.get(("parallel", n), compute, "Counting components", slow=data.is_large)


def suggested_k(data: Measurements, n: int | None) -> int | None:
    try:
        return suggest_k(data, n).k
    except InputError:  # the tab on k gives the reason
        return None
