"""Answers to lesson 04's exercises, under the words that each one's verdict must hold."""

from functools import partial

import numpy as np
import pandas as pd


def with_replacement(rng, n):
    return rng.integers(n, size=n)


def middle_95(values):
    return np.percentile(values, [2.5, 97.5])


def bootstrap(statistic, X, y, n_resamples, draw=with_replacement, ends=middle_95):
    rng = np.random.default_rng(0)
    draws = [draw(rng, len(X)) for _ in range(n_resamples)]
    return ends([statistic(X.iloc[rows], y.iloc[rows]) for rows in draws])


def by_sampling(statistic, X, y, n_resamples):
    statistic(X, y)
    tables = [X.sample(frac=1, replace=True, random_state=i) for i in range(n_resamples)]
    return pd.Series([statistic(rows, y.loc[rows.index]) for rows in tables]).quantile(
        [0.025, 0.975]
    )


def from_the_last_resample(statistic, X, y, n_resamples):
    rng, values = np.random.default_rng(0), []
    for _ in range(n_resamples):
        rows = with_replacement(rng, len(X))
        X, y = X.iloc[rows], y.iloc[rows]
        values.append(statistic(X, y))
    return middle_95(values)


def by_labels(statistic, X, y, n_resamples, by):
    draws = np.random.default_rng(0).choice(X.index, size=(n_resamples, len(X)))
    return middle_95([statistic(getattr(X, by)[rows], getattr(y, by)[rows]) for rows in draws])


def drawn_separately(statistic, X, y, n_resamples):
    return middle_95(
        [statistic(X.sample(frac=1, replace=True, random_state=i), y) for i in range(n_resamples)]
    )


ANSWERS = {
    "4.1": {
        "correct": lambda y: max(y.mean(), 1 - y.mean()),
        "Don't round": lambda y: round(max(y.mean(), 1 - y.mean()), 2),
        "rarer label's share": lambda y: min(y.mean(), 1 - y.mean()),
        "share of 1s": lambda y: y.mean(),
        "Find the commonest": lambda y: (y == y.iloc[len(y) // 2]).mean(),
        "It may be 1": lambda y: 1 - y.mean(),
    },
    "4.2": {
        "correct": lambda low, high, t: np.mean((t - low) * (high - t) > 0),
        "`low` alone": lambda low, high, t: (low <= t).mean(),
        "`.count()`": lambda low, high, t: ((low <= t) & (t <= high)).count() / len(low),
        "number of all bars": lambda low, high, t: ((low <= t) & (t <= high)).count(),
        "misses": lambda low, high, t: ((t < low) | (high < t)).mean(),
        "use &": lambda low, high, t: ((low <= t) | (t <= high)).mean(),
        "Join Series with &": lambda low, high, t: (low <= t <= high).mean(),
        "in brackets": lambda low, high, t: (t >= low & high >= t).mean(),
        "counts the bars": lambda low, high, t: ((low <= t) & (t <= high)).sum(),
    },
    "4.3": {
        "correct": " Contact_code",
        "correct # as an index": pd.Index(["contact_code"]),
        "one column's name": ["contact_code", "plan_code"],
        "next to nothing": "plan_code",
        "three new": "user_id",
    },
    "4.4": {
        "correct": "e",
        "only compares shuffles": "a",
        "0.050": "b",
        "few rows": "c",
        "overfitting": "d",
    },
    "4.5": {
        "correct": bootstrap,
        "correct # with pandas": by_sampling,
        "correct # by sorting": partial(bootstrap, ends=lambda v: (sorted(v)[4], sorted(v)[-5])),
        "correct # by row labels": partial(by_labels, by="loc"),
        "If that is a row label": partial(by_labels, by="iloc"),
        "with replacement": partial(bootstrap, draw=lambda rng, n: rng.permutation(n)),
        "as many rows": partial(bootstrap, draw=lambda rng, n: rng.integers(n, size=n // 2)),
        "never drawn": partial(bootstrap, draw=lambda rng, n: rng.integers(n - 1, size=n)),
        "all the same": partial(
            bootstrap, draw=lambda rng, n: with_replacement(np.random.default_rng(1), n)
        ),
        "from the original": from_the_last_resample,
        "same positions": drawn_separately,
        "by position": lambda statistic, X, y, n: statistic(X[np.arange(3)], y),
        "once for each": lambda statistic, X, y, n: bootstrap(statistic, X, y, 100),
        "takes percentages": partial(bootstrap, ends=lambda v: np.percentile(v, [0.025, 0.975])),
        "middle 90%": partial(bootstrap, ends=lambda v: np.percentile(v, [5, 95])),
        "percentiles of the values": partial(bootstrap, ends=lambda v: (min(v), max(v))),
        "low end first": partial(bootstrap, ends=lambda v: middle_95(v)[::-1]),
        "two numbers": partial(bootstrap, ends=list),
    },
}
