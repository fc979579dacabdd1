"""Which rows a feature's shuffles change, with each (row, new value) pair listed once."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from permlib._support.inputs import Table

SELDOM = 0.05  # if a row is less likely than this to get a value again, looking for that won't pay


class Changes(NamedTuple):
    """Each of `rows`, which are sorted, takes its value from the matching one of `donors`.

    Put the answers for X in front of the answers for these rows. Indexed by `places[j]`, that
    gives the answers for the j-th shuffle.
    """

    rows: np.ndarray
    donors: np.ndarray
    places: Any
    thinned: bool  # whether unchanged rows and repeated pairs are left out

    def share(self, number: int, count: int) -> "Changes":
        """One of `count` even parts of the rows and their donors."""
        span = slice(number * len(self.rows) // count, (number + 1) * len(self.rows) // count)
        return self._replace(rows=self.rows[span], donors=self.donors[span])


def changes_of(X: Table, features: list[list[int]], orders: list[np.ndarray]) -> Iterator[Changes]:
    """Yield the changes that the orders make to each feature's columns."""
    n, count = len(X), len(orders)
    rows, donors = np.arange(n).repeat(count), np.column_stack(orders).ravel()
    for columns in features:
        codes = _value_codes(X, columns)
        sizes = np.bincount(codes)
        if count * (sizes @ sizes) < SELDOM * n**2:
            yield Changes(rows, donors, [slice(n + j, None, count) for j in range(count)], False)
            continue
        given = codes[donors]
        changed = np.flatnonzero(given != codes[rows])
        pair, keys = pd.factorize(rows[changed] * len(sizes) + given[changed])
        holder, places = np.empty_like(sizes), rows.copy()
        holder[codes], places[changed] = np.arange(n), n + pair
        yield Changes(keys // len(sizes), holder[keys % len(sizes)], places.reshape(n, -1).T, True)


def _value_codes(X: Table, columns: list[int]) -> np.ndarray:
    """Number the rows, so that two share a number only if their values are the very same."""
    codes = np.zeros(len(X), dtype=int)
    for column in columns:
        values = X.iloc[:, column] if isinstance(X, pd.DataFrame) else X[:, column]
        if values.dtype == object:  # 1, 1.0 and True are equal, and a list has no hash
            values = np.array([v if type(v) is str else id(v) for v in values], dtype=object)
        own = pd.factorize(values, use_na_sentinel=False)[0]
        if values.dtype.kind == "f":  # 0.0 and -0.0 are equal too
            own = 2 * own + np.signbit(np.asarray(values, dtype=float))
        codes = pd.factorize(codes * (own.max() + 1) + own)[0] if codes.any() else own
    return codes


def count_changed(X: Table, columns: list[int], order: np.ndarray) -> int:
    """How many rows receive another value than their own."""
    codes = _value_codes(X, columns)
    return int((codes[order] != codes).sum())
