"""Answers to the exercises and the project on flights, under the words of each one's verdict."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from permlib import Importance, load_flights, permutation_importance

flights = load_flights()
# Two months of each keep the tests quick.
TRAIN = flights[flights["date"].dt.month.isin([7, 8])]
TEST = flights[flights["date"].dt.month.isin([9, 10])]
BLOCKS = TEST["date"].dt.day_of_year // 3


def cut_at(table, day):
    return table[table["date"] < day], table[table["date"] >= day]


def by_position(table, share):
    return table[: int(share * len(table))], table[int(share * len(table)) :]


def days_from_start(dates):
    return (dates - dates.min()).dt.days


def schedule(table):
    weekday = table["date"].dt.day_name()
    return pd.get_dummies(table[["departure_hour", "airline"]].assign(weekday=weekday))


def with_column(make):
    return lambda table: table[["distance"]].assign(extra=make(table))


def daily_share(table, days_ago):
    return table["date"].map(table.groupby("date")["late"].mean().shift(days_ago))


def from_the_notebook(table):
    return flights["arrival_delay"]


def gate(table):
    return table[["departure_delay", "distance"]] / 100


def study(columns=gate, *, client="gate agent", metric="roc_auc", model=None, fitted_on=TRAIN):
    model = LogisticRegression() if model is None else model
    if fitted_on is not None:
        model.fit(columns(fitted_on), fitted_on["late"])
    return client, columns, TRAIN, TEST, metric, model


STUDY = study()


def measured(rows=TEST, **options):
    options = {"n_repeats": 1, "random_state": 0} | options
    return permutation_importance(STUDY[-1], gate(rows), rows["late"], **options)


def result_of(**drops):
    """Each interval reaches about 0.02 to either side."""
    importances = np.array([[drop] for drop in drops.values()])
    errors = np.full(len(drops), 0.01)
    return Importance(pd.Index(list(drops)), importances, 0.8, 0.5, "roc_auc", _errors=errors)


BY_BLOCKS = measured(groups=BLOCKS)
CLEAR, CLOSE = result_of(a=0.2, b=0.015, c=0.0), result_of(a=0.2, b=0.19)
VERDICTS = {"a": "matters", "b": "inconclusive", "c": "negligible"}
BOTH = {"a": "matters", "b": "matters"}

ANSWERS = {
    "F.1": {
        "correct": lambda t, share: cut_at(t, t["date"].quantile(share)),
        "correct # by the calendar": lambda t, share: cut_at(
            t, t["date"].min() + share * (t["date"].max() - t["date"].min())
        ),
        "which is later": by_position,
        "on both sides": lambda t, share: by_position(t.sort_values("date"), share),
        "is empty": lambda t, share: cut_at(t, "2013-09-01"),
        "of the rows": lambda t, share: cut_at(t, t["date"].quantile(1 - share)),
        "exactly one": lambda t, share: (t, t),
    },
    "F.2": {
        "correct": lambda daily: daily.shift().rolling(3).mean(),
        "correct # a window of time": lambda daily: daily.rolling("3D", closed="left").mean(),
        "that day itself": lambda daily: daily.rolling(3).mean(),
        "a later day": lambda daily: daily.shift(-1),
        "that day itself # gaps filled": lambda d: d.shift().rolling(3).mean().fillna(d.mean()),
        "only the past": lambda daily: daily.shift(3),
        "each day": lambda daily: daily.shift().rolling(3).mean().dropna(),
    },
    "F.3": {
        "correct": lambda dates, length: days_from_start(dates) // length,
        "correct # dates as labels": lambda dates, length: dates.dt.floor(f"{length}D"),
        "comes back": lambda dates, length: days_from_start(dates) % length,
        "comes back # next year": lambda dates, length: dates.dt.day_of_year // length,
        "whole days": lambda dates, length: np.arange(len(dates)) // length,
        "other lengths": lambda dates, length: days_from_start(dates) / length,
    },
    "F.4": {
        "correct": ("traveller", schedule),
        "correct # a lag of one's own": ("Morning shift", with_column(lambda t: daily_share(t, 1))),
        "correct # at the gate": ("gate agent", lambda t: t[["departure_delay", "held_1h_ago"]]),
        "correct # a count of days": ("traveller", with_column(lambda t: t["date"].dt.day_of_year)),
        "correct # the weekday as text": (
            "traveller",
            with_column(lambda t: t["date"].dt.day_name()),
        ),
        "correct # text on one day only": (
            "traveller",
            with_column(lambda t: t["date"].map({pd.Timestamp("2013-07-04"): "holiday"})),
        ),
        "`date` is no number": ("traveller", lambda t: t[["airline", "date"]]),
        "`extra` is no number # as text": (
            "traveller",
            with_column(lambda t: t["date"].astype(str)),
        ),
        "`extra` is no number # with the hour": (
            "traveller",
            with_column(lambda t: t["date"] + pd.to_timedelta(t["departure_hour"], unit="h")),
        ),
        "`humidity` is not known": ("traveller", lambda t: t[["airline", "humidity"]]),
        "`held_3h_ago` is not known": ("morning shift", lambda t: t[["held_3h_ago"]]),
        "`air_time` is not known": ("gate agent", lambda t: t.drop(columns="late")),
        "`extra` uses values of `air_time`": (
            "gate agent",
            with_column(lambda t: t["distance"] / t["air_time"]),
        ),
        "`arrival_delay` # a rare flag": (
            "gate agent",
            with_column(lambda t: t["arrival_delay"] > 120),
        ),
        "`departure_delay` # later flights": (
            "gate agent",
            with_column(lambda t: t.groupby("date")["departure_delay"].transform("mean")),
        ),
        "`late` # yesterday's": ("traveller", with_column(lambda t: daily_share(t, 1))),
        "`late` # today's": ("morning shift", with_column(lambda t: daily_share(t, 0))),
        "mean over the whole table": (
            "traveller",
            with_column(lambda t: t.groupby("airline")["late"].transform("mean")),
        ),
        "reads `flights`": ("traveller", lambda t: t[["distance"]].assign(x=from_the_notebook(t))),
        "a seed": ("traveller", with_column(lambda t: np.random.default_rng().random(len(t)))),
        "every flight's row": ("traveller", lambda t: t.loc[t["late"] == 1, ["distance"]]),
        "Choose one of": ("pilot", schedule),
        "not tried": (..., lambda table: ...),
    },
    "F.5": {
        "correct": (TRAIN, TEST),
        "correct # a gap, and any order": (TRAIN[:2000], TEST.sample(frac=1, random_state=0)),
        "correct # just enough days": (TRAIN, TEST[TEST["date"] < "2013-10-31"]),
        "correct # the last fifth": cut_at(flights, flights["date"].quantile(0.8)),
        "which is later": (flights[::2], flights[1::2]),
        "which is later # backwards": (TEST, TRAIN),
        "on both sides": by_position(flights, 0.7),
        "60 days": cut_at(flights, "2013-12-20"),
        "20 blocks # five weeks": cut_at(flights, "2013-11-26"),
        "60 days # one too few": (TRAIN, TEST[TEST["date"] < "2013-10-30"]),
        "every flight": (TRAIN, TEST[TEST["arrival_delay"] < 120]),
        "reset the index": (TRAIN, TEST.reset_index(drop=True)),
        "Fill in ['my_test']": (TRAIN, ...),
        "not tried": (..., ...),
    },
    "F.6": {
        "correct": STUDY,
        "no clear improvement": study(lambda t: t[["distance"]] / 100),
        "Trained again": study(model=DecisionTreeClassifier(random_state=0), fitted_on=flights),
        "is not known": study(lambda t: t[["departure_delay"]], client="traveller"),
        "`date` is no number": study(lambda t: t[["date", "distance"]], fitted_on=None),
        "metric for risks": study(metric="accuracy"),
        "Fit your model": study(fitted_on=None),
        "earlier steps": (..., *STUDY[1:]),
        "not tried": (*STUDY[:4], ..., ...),
    },
    "F.7": {
        "correct": (STUDY, BLOCKS, BY_BLOCKS),
        "correct # the same blocks, as text": (STUDY, list(BLOCKS.astype(str)), BY_BLOCKS),
        "groups=my_blocks": (STUDY, BLOCKS, measured()),
        "groups=my_blocks # by days": (STUDY, BLOCKS, measured(groups=TEST["date"])),
        "score on `my_test`": (STUDY, BLOCKS, measured(TRAIN)),
        "scoring=my_metric": (STUDY, BLOCKS, measured(scoring="accuracy")),
        "too few": (STUDY, TEST["date"].dt.month, BY_BLOCKS),
        "whole days": (STUDY, TEST["destination"], BY_BLOCKS),
        "not tried": (STUDY, ..., ...),
    },
    "F.8": {
        "correct": (CLEAR, 0.025, VERDICTS, "a"),
        "correct # a higher threshold": (CLEAR, 0.05, VERDICTS | {"b": "negligible"}, "a"),
        "correct # no leader": (CLOSE, 0.025, BOTH, "unclear"),
        "and one below it": (CLEAR, 0.025, VERDICTS | {"b": "negligible"}, "a"),
        "Even its `high`": (CLEAR, 0.025, VERDICTS | {"c": "matters"}, "a"),
        "first place": (CLOSE, 0.025, BOTH, "a"),
        "Name it": (CLEAR, 0.025, VERDICTS, "unclear"),
        "these keys": (CLEAR, 0.025, {"a": "matters"}, "a"),
        "units of your drops": (CLEAR, 2, VERDICTS, "a"),
        "not tried": (..., ..., ..., ...),
    },
}
