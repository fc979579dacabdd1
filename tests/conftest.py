"""Small problems that several test modules share. No test may change them."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

from permlib import set_language


@pytest.fixture(autouse=True)
def english_afterwards():
    """A language, once chosen, lasts for the rest of the process."""
    yield
    set_language("en")


@pytest.fixture(autouse=True)
def same_draws_in_every_run():
    """Without a `random_state`, permlib and scikit-learn draw from numpy's global generator."""
    np.random.seed(0)


def _problem(model, label):
    """`strong` and `weak` drive the label, and `null` doesn't. X and y are the test rows."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(600, 3)), columns=["weak", "strong", "null"])
    y = label(X["weak"] + 2 * X["strong"] + rng.normal(size=600))
    return SimpleNamespace(
        model=model.fit(X[:300], y[:300]),
        X_train=X[:300],
        y_train=y[:300],
        X=X[300:],
        y=y[300:],
        weight=rng.uniform(0, 3, 300) * (rng.random(300) > 0.1),
        args=(model, X[300:], y[300:]),
    )


@pytest.fixture(scope="session")
def regression():
    return _problem(LinearRegression(), lambda signal: signal)


@pytest.fixture(scope="session")
def two_classes():
    return _problem(LogisticRegression(), lambda signal: (signal > 1).astype(int))


@pytest.fixture(scope="session")
def three_classes():
    return _problem(LogisticRegression(), lambda signal: (signal > -1).astype(int) + (signal > 2))


@pytest.fixture
def problem(request):
    """One of the three above, by name."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def spy():
    """Make a regressor from a function. It keeps every table that it is given in `seen`."""

    def make(function):
        def predict(X):
            seen.append(X.copy())
            return function(X)

        seen = []
        return SimpleNamespace(predict=predict, seen=seen)

    return make
