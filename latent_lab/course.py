"""The course table. Its rows, in order, are the navigation."""

import sys
from dataclasses import dataclass
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from latent_lab.paths import PAGES

CHAPTERS = {
    "pca": "PCA",
    "ppca": "Probabilistic PCA",
    "fa": "Factor analysis",
    "ica": "ICA",
    "together": "Your turn",
}


@dataclass(frozen=True)
class Entry:
    """One page: its address, its script under pages/ (the prose is beside it) and its menu name."""

    address: str
    script: str
    name: str

    @property
    def chapter(self) -> str:
        return self.script.rpartition("/")[0]

    @property
    def prose(self) -> Path:
        return (PAGES / self.script).with_suffix(".md")


COURSE = (
    Entry("", "start.py", "Start"),
    Entry("pca-best-line", "pca/best_line.py", "The best line"),
    Entry("pca-3d", "pca/three_d.py", "Flattening a cloud"),
    Entry("pca-units", "pca/units.py", "Units matter"),
    Entry("pca-how-many", "pca/how_many.py", "How many components"),
    Entry("pca-digits", "pca/digits.py", "Rebuilding digits"),
    Entry("ppca-generate", "ppca/generate.py", "A recipe for data"),
    Entry("ppca-fit", "ppca/fit.py", "Fit it by hand"),
    Entry("ppca-subspace", "ppca/subspace.py", "The same subspace"),
    Entry("ppca-why-eigenvectors", "ppca/why_eigenvectors.py", "Why eigenvectors"),
    Entry("ppca-noise", "ppca/noise.py", "The noise waterline"),
    Entry("ppca-missing", "ppca/missing.py", "Missing pixels"),
    Entry("fa-few-samples", "fa/few_samples.py", "Too few samples"),
    Entry("fa-model", "fa/model.py", "The factor model"),
    Entry("fa-vs-pca", "fa/vs_pca.py", "FA against PCA"),
    Entry("fa-conditioning", "fa/conditioning.py", "Conditioning a Gaussian"),
    Entry("fa-em", "fa/em.py", "EM, step by step"),
    Entry("fa-bound", "fa/bound.py", "Why EM climbs"),
    Entry("fa-em-traps", "fa/em_traps.py", "Where EM gets stuck"),
    Entry("fa-rotation", "fa/rotation.py", "Rotating factors"),
    Entry("cocktail-party", "ica/cocktail_party.py", "The cocktail party"),
    Entry("ica-by-hand", "ica/by_hand.py", "Unmix by ear"),
    Entry("ica-ambiguities", "ica/ambiguities.py", "What ICA cannot know"),
    Entry("ica-density", "ica/density.py", "The determinant"),
    Entry("ica-learning", "ica/learning.py", "Learning to unmix"),
    Entry("ica-prior", "ica/prior.py", "The assumed density"),
    Entry("ica-gaussian", "ica/gaussian.py", "Why Gaussians fail"),
    Entry("ica-gaussian-limits", "ica/gaussian_limits.py", "How many Gaussians"),
    Entry("ica-real-room", "ica/real_room.py", "A real room"),
    Entry("ica-spatial", "ica/spatial.py", "Brain networks"),
    Entry("ica-edges", "ica/edges.py", "Edges in photographs"),
    Entry("compare", "together/compare.py", "Which model when"),
    Entry("your-table", "together/your_table.py", "Your table"),
    Entry("your-audio", "together/your_audio.py", "Your audio"),
)
BY_ADDRESS = {entry.address: entry for entry in COURSE}


def neighbours(entry: Entry) -> tuple[Entry | None, Entry | None]:
    """The pages before and after `entry`."""
    padded = (None, *COURSE, None)
    position = padded.index(entry)
    return padded[position - 1], padded[position + 1]


@cache
def load_script(entry: Entry) -> ModuleType:
    """A page's script, run once for all visitors. Pages are files, not an importable package."""
    spec = spec_from_file_location(f"page:{entry.address}", PAGES / entry.script)
    assert spec is not None
    assert spec.loader is not None
    module = module_from_spec(spec)
    sys.modules[spec.name] = module  # dataclasses look their module up here
    spec.loader.exec_module(module)
    return module
