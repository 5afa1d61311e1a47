import numpy as np

from latent_lab.diagrams import loadings_heatmap, numbered, path_diagram
from latent_lab.stage import Arrow

NAMES = ["height", "a name that goes on for far too long", "<b>$x$"]
LOADINGS = np.array([[0.9, 0.1], [-0.5, 0.0], [0.2, 0.7]])


def test_the_heatmap_names_its_rows_from_the_top_and_cuts_long_names():
    ticks = loadings_heatmap(NAMES, LOADINGS).y.ticks
    assert ticks == [(2.5, "height"), (1.5, "a name that goes on f…"), (0.5, "<b>$x$")]
    assert numbered("z", 10)[-1] == "z₁₀"


def test_the_path_diagram_draws_loadings_and_noise_by_size_and_sign():
    marks = path_diagram(LOADINGS[:2, 0], np.array([0.1, 0.8]), limit=1, title="").marks
    strong, quiet, negative, noisy = (mark for mark in marks if isinstance(mark, Arrow))
    assert strong.width > negative.width
    assert noisy.width > quiet.width
    assert [strong.dashed, negative.dashed] == [False, True]
    assert strong.end[1] == quiet.end[1] > negative.end[1] == noisy.end[1]
