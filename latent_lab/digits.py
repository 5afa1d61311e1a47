"""The handwritten digits, as the lessons use them: some to learn from, and the rest to test on."""

import numpy as np

from latent_core.arrays import Array
from latent_lab import datasets

SIDE = 8
FULL_INK = 16
TRAINING_ROWS = 1500


def training_and_test() -> tuple[Array, Array]:
    images = datasets.digits().values
    return images[:TRAINING_ROWS], images[TRAINING_ROWS:]


def one_of_each(seed: int) -> Array:
    """A random 0, 1, …, 9 (10×64) from the test images."""
    digits, rng = datasets.digits(), np.random.default_rng(seed)
    _, test = training_and_test()
    written = digits.groups[TRAINING_ROWS:]
    return np.array([rng.choice(test[written == digit]) for digit in range(10)])


def tiled(images: Array, columns: int) -> Array:
    """Flat images (…×m×64) laid out in one grid, with a blank pixel between neighbours."""
    *frames, count, _ = images.shape
    rows = count // columns
    tiles = np.zeros((*frames, rows, SIDE + 1, columns, SIDE + 1))
    squares = images.reshape(*frames, rows, columns, SIDE, SIDE)
    tiles[..., :SIDE, :, :SIDE] = np.swapaxes(squares, -3, -2)
    return tiles.reshape(*frames, rows * (SIDE + 1), -1)[..., :-1, :-1]
