"""Every fit takes a table in any usual form, and refuses what it cannot use."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from latent_core import InputError, fit_fa, fit_pca, fit_ppca
from tests.support.factor_tables import factor_table

pytestmark = pytest.mark.parametrize("fit", [fit_pca, fit_ppca, fit_fa])

X = np.round(10 * factor_table(60, 5, 1))
X.flags.writeable = False
FRAME = pd.DataFrame(X, columns=list("abcde"))


def with_cells(where, value):
    x = X.copy()
    x[where] = value
    return x


def test_every_form_of_a_table_gives_the_same_fit(fit):
    expected = fit(X, 1).transform(X)
    forms = X.tolist(), X.astype(np.int8), X.astype(np.float32), np.asfortranarray(X), FRAME
    for x in *forms, FRAME.convert_dtypes(), np.repeat(X, 2, axis=1)[:, ::2]:
        assert_allclose(fit(x, np.int64(1)).transform(x), expected, atol=1e-6)
    assert_array_equal(fit(X > 0, 1).transform(X), fit(1.0 * (X > 0), 1).transform(X))


def test_every_mark_of_a_missing_cell_is_understood(fit):
    holed = with_cells((3, 1), np.nan)
    hole = np.isnan(holed)
    forms = pd.DataFrame(holed).convert_dtypes(), np.ma.array(X, mask=hole), np.where(hole, None, X)
    for x in forms:
        if fit is fit_pca:
            with pytest.raises(InputError, match="row 4, column 2 is missing"):
                fit(x, 1)
        else:
            assert_allclose(fit(x, 1).impute(x), fit(holed, 1).impute(holed))


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (FRAME.assign(name="Ada"), "column “name” is not a number"),
        (FRAME.assign(day=pd.Timestamp(2020, 1, 1)), "column “day” is not a number"),
        (with_cells((2, 3), -np.inf), "row 3, column 4 is infinite"),
        (with_cells(np.s_[:, 2], np.nan), "column 3 is missing"),
        (X * 1e160, "too large"),
        (X * 1e-160, "too small"),
        (X * 1j, "real numbers"),
        (X[:1], "Too few rows"),
        (X[:, :0], "no columns"),
        (X[0], "one row per sample"),
        (np.ones((9, 4)), "constant"),
        ([[1, 2], [3]], "differ in length"),
        ({"a": [1, 2]}, "not a table"),
    ],
)
def test_unusable_data_are_refused_with_the_cause(fit, x, cause):
    with pytest.raises(InputError, match=cause):
        fit(x, 1)


@pytest.mark.parametrize("k", [0, -1, 6, 1.5, "2", True, None])
def test_an_impossible_k_is_refused(fit, k):
    with pytest.raises(InputError, match=r"^k "):
        fit(X, k)


def test_new_rows_must_have_the_fitted_columns_in_order(fit):
    model = fit(FRAME, 1)
    assert_array_equal(model.transform(FRAME.to_numpy()), model.transform(FRAME))
    with pytest.raises(InputError, match="fitted to 5 columns"):
        model.transform(X[:, :4])
    with pytest.raises(InputError, match="Column 2 is “c”"):
        model.transform(FRAME[list("acbde")])
