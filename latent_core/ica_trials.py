"""Repeating a separation on fresh samples, to tell what it knows from what it guesses."""

from collections.abc import Callable, Sequence

import numpy as np

from latent_core.arrays import Array
from latent_core.scores import in_source_order
from latent_core.sources import draw, mix, random_mixing, rotation
from latent_core.textbook.ica import whiten
from latent_core.textbook.ica_contrast import best_angle


def turned_mixings(A: Array, angles: Array) -> Array:
    """AR (angles×2×2), for the rotation R by each angle in radians."""
    return np.array([A @ rotation(angle) for angle in angles])


def whiten_without_turning(x: Array) -> Array:
    """Whiten by S^(−½) = UΛ^(−½)Uᵀ, which leaves a nearly white cloud where it is."""
    white, whitening = whiten(x)
    return np.asarray(white @ (whitening / np.linalg.norm(whitening, axis=1, keepdims=True)))


def angle_error(sources: Array) -> float:
    """By how many degrees, from −45 to 45, ICA misses the axes of one sample of two sources."""
    found = np.degrees(best_angle(whiten_without_turning(sources), steps=360))
    return float((found + 45) % 90 - 45)  # a quarter turn only swaps the sources and flips one


def global_matrices(
    unmix: Callable[[Array], Array],
    kinds: Sequence[str],
    autocorrelations: Sequence[float],
    sizes: Sequence[int],
    seed: int,
) -> Array:
    """One trial: mix fresh sources, and find BA (sizes×k×k) from ever more of their samples."""
    A = random_mixing(len(kinds), seed=seed)
    x = mix(draw(kinds, max(sizes), seed=seed + 1, autocorrelation=autocorrelations), A)
    return np.array([in_source_order(unmix(x[:n]) @ A) for n in sizes])
