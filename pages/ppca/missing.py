"""Erase pixels of a digit, and let the posterior fill them in."""

import numpy as np

from latent_core.arrays import Array
from latent_core.textbook.ppca import fill_in, infer, maximum_likelihood
from latent_lab.digits import FULL_INK, SIDE, one_of_each, training_and_test
from latent_lab.figures import curve
from latent_lab.stage import (
    Axis,
    Column,
    Controls,
    Image,
    Mark,
    Picture,
    Points,
    Readout,
    Row,
    Scene,
)
from latent_lab.work import shared

CODE = (maximum_likelihood, infer, fill_in)
BOX = (0, 0, SIDE, SIDE)
ROWS, COLUMNS = np.indices((SIDE, SIDE))
BAND = (ROWS == 3) | (ROWS == 4)
CENTRES = curve(COLUMNS + 0.5, SIDE - ROWS - 0.5)
KS = (1, 2, 3, 5, 8, 12, 16, 20, 25, 30, 40)
WIDEST = 6  # the standard deviation that takes the full colour


@shared(len(KS))
def model(k: int) -> tuple[Array, Array, float]:
    return maximum_likelihood(training_and_test()[0], k)


def picture(title: str, marks: list[Mark], *, leading: bool = False) -> Picture:
    return Picture(marks, Axis(0, SIDE), Axis(0, SIDE), title=title, leading=leading)


def draw(ui: Controls) -> Scene:
    digit = ui.scrubber("digit", "Digit", range(10), 3)
    k = int(ui.slider("k", "Latent dimensions k", KS, 20))
    erased, brush = ui.brush("erased", "Erased pixels", BAND, BOX)
    ui.button("Erase half at random", erased=ui.rng().permuted(ROWS < SIDE // 2))
    ui.button("Restore every pixel", erased=np.zeros_like(BAND))

    (mean, w, noise), missing = model(k), erased.ravel()
    x, (_, test) = one_of_each(ui.seed), training_and_test()
    filled, variances = fill_in(x, missing, mean, w, noise)
    spread = np.sqrt(variances)

    def ink(images: Array, name: str) -> list[Mark]:
        """What was seen in black, and what was guessed in blue."""
        squares = np.maximum(images, 0).reshape(-1, SIDE, SIDE)
        return [
            Image(digit.each(squares * ~erased), BOX, role="ink", limit=FULL_INK),
            Image(digit.each(squares * erased), BOX, role="model", limit=FULL_INK, name=name),
        ]

    squares = x.reshape(-1, SIDE, SIDE)
    canvas = [
        Image(digit.each(squares * ~erased), BOX, role="ink", limit=FULL_INK),
        Image(erased, BOX, role="residual", opacity=0.15),
        Points(CENTRES[erased], role="residual", shape="cross", size=6),
        brush,
    ]
    guesses = [
        picture("PPCA's guess", ink(filled, "posterior"), leading=True),
        picture("Column means", ink(np.where(missing, mean, x), "means")),
    ]
    checks = [
        picture(
            "The original",
            [Image(digit.each(squares), BOX, role="ink", limit=FULL_INK, name="original")],
        ),
        picture(
            "Uncertainty (SD)",
            [
                Image(
                    np.where(erased, spread.reshape(SIDE, SIDE), np.nan),
                    BOX,
                    role="latent",
                    limit=WIDEST,
                    digits=0,
                    name="uncertainty",
                )
            ],
        ),
    ]
    pictures = Row(
        [picture("Draw here to erase", canvas, leading=True), Column([Row(guesses), Row(checks)])]
    )
    formula = [r"\model{\hat x_m}=\mu_m+W_m\,\mathbb E[\latent z\mid x_o]"]
    if not missing.any():
        caption = "Nothing is missing. Draw on the digit to erase pixels."
        return Scene(pictures, caption=caption, formula=formula)

    def error(guess: Array, truth: Array) -> Array:
        """Each image's mean squared error over the erased pixels."""
        return np.asarray(((guess - truth)[:, missing] ** 2).mean(axis=1))

    test_filled, _ = fill_in(test, missing, mean, w, noise)
    by_posterior, by_means = error(test_filled, test), error(mean, test)
    overall = np.sqrt([by_posterior.mean(), by_means.mean()])
    covered = (np.abs(test_filled - test) <= 2 * spread)[:, missing].mean()
    from_z = variances[missing].mean() - noise
    closer = (by_posterior < by_means).mean()
    verdict = f"PPCA is closer on {closer:.0%} of unseen digits."
    if missing.all():
        verdict = "With nothing seen, they agree."
    return Scene(
        pictures,
        caption=digit.text(
            "Here PPCA misses by {:.1f} levels of ink, and column means by {:.1f}. " + verdict,
            np.sqrt(error(filled, x)),
            np.sqrt(error(mean, x)),
        ),
        formula=[
            *formula,
            rf"\text{{mean variance}}=\underset{{\text{{from }}z}}{{\latent{{{from_z:.1f}}}}}"
            rf"+\underset{{\sigma^2}}{{\residual{{{noise:.1f}}}}}",
        ],
        readouts=[
            Readout("PPCA's error, all digits", f"{overall[0]:.2f}", "model", overall[0] / 8),
            Readout("Column means' error", f"{overall[1]:.2f}", "data", overall[1] / 8),
            Readout("Truth within 2 SD", f"{covered:.0%}", "latent"),
        ],
    )
