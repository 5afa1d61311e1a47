"""A visitor who has brought sounds, without a browser."""

import numpy as np

from latent_lab import visitor


def pulsing_tones(k, rate, seconds=3):
    """Different sounds (n×k) that, like speech, are often nearly silent."""
    t = np.arange(seconds * rate)[:, None] / rate
    pitches, beats = np.array([[220, 347, 523, 811], [1.3, 2.1, 3.4, 4.7]])[:, :k]
    return 0.3 * np.sin(2 * np.pi * pitches * t) * np.sin(np.pi * beats * t) ** 6


def bring_tones(monkeypatch, *names):
    own = visitor.OwnSounds(names, pulsing_tones(len(names), 22_050).astype(np.float32), 22_050)
    monkeypatch.setattr(visitor, "belongings", lambda: {"own_sounds": own})
    return own
