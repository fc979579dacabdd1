"""The advice for a function that raises an error names the real cause."""

import numpy as np
import pandas as pd
import pytest

from permlib.exercises.marking import Wrong
from permlib.exercises.watching import watched

TABLE = pd.DataFrame({"a": range(30)}, index=range(0, 90, 3))
LABELS = "position for its label"
POSITIONS = "If that is a row label"


def told(function, given):
    with pytest.raises(Wrong) as raised:
        watched(function)(given)
    return str(raised.value)


@pytest.mark.filterwarnings("ignore:you are shuffling a 'Series'")
@pytest.mark.parametrize(
    ("function", "given"),
    [
        (lambda table: [table["a"][i] for i in range(len(table))], TABLE),
        (lambda table: np.random.RandomState(0).shuffle(table["a"]), TABLE),
        (lambda table: table.loc[np.int64(1), "a"], TABLE),
        (lambda table: table.loc[np.arange(5)], TABLE),
        (lambda table: table["a"][[1, 2]], TABLE),
        (lambda column: column[1], TABLE["a"]),
    ],
)
def test_a_position_used_as_a_row_label_is_no_spelling_mistake(function, given):
    said = told(function, given)
    assert LABELS in said and "spelling" not in said


@pytest.mark.parametrize(
    "function", [lambda table: table["A"], lambda table: table[["a", "b"]], lambda table: {}[1]]
)
def test_other_missing_keys_are_not_blamed_on_row_labels(function):
    assert LABELS not in told(function, TABLE)


def overwrite_last(table):
    table = table.copy()
    table.iloc[table.index[-1]] = 0
    return table


@pytest.mark.parametrize(
    "function",
    [
        lambda table: [table["a"].iloc[label] for label in table.index],
        lambda table: table.iloc[table["a"].idxmax()],
        lambda table: table.iloc[table.index],
        lambda table: table.iloc[table.index[-1], 0],
        overwrite_last,
    ],
)
def test_a_row_label_used_as_a_position_is_named(function):
    said = told(function, TABLE)
    assert POSITIONS in said and LABELS not in said


@pytest.mark.parametrize(
    "function",
    [
        lambda table: [][1],
        lambda table: table.to_numpy()[99],
        lambda table: table.columns[1],
        lambda table: table.iloc[[True, False]],
    ],
)
def test_other_index_errors_are_not_blamed_on_row_labels(function):
    assert POSITIONS not in told(function, TABLE)
