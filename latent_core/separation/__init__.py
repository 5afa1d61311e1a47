"""Separate the sounds in a recording made with several microphones."""

from latent_core.separation.bss_eval import BssEval, BssScores
from latent_core.separation.loudness import match_loudness
from latent_core.separation.pictures import Spectrogram, envelope, spectrogram
from latent_core.separation.reconcile import join_microphones, join_sources, resample
from latent_core.separation.separator import Separation, separate

__all__ = [
    "BssEval",
    "BssScores",
    "Separation",
    "Spectrogram",
    "envelope",
    "join_microphones",
    "join_sources",
    "match_loudness",
    "resample",
    "separate",
    "spectrogram",
]
