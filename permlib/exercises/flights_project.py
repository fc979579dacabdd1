"""Checks for the project on flights. They judge the method, and know no right answer.

Each answer is a tuple of the learner's own variables, in the order of the notebook's stub.
"""

from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, brier_score_loss, log_loss, roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from permlib._engine.cautions import FEW_GROUPS
from permlib._text.language import _, paragraph
from permlib.exercises.flights_leaks import columns_known_at
from permlib.exercises.marking import NotTried, Wrong, choices, one_for_each, require
from permlib.flights import load_flights
from permlib.intervals import shortfall_of
from permlib.result import Importance


class Client(NamedTuple):
    moment: str  # as in permlib.flights.KNOWN_AT
    baseline_columns: list[str]


class Study(NamedTuple):
    """The learner's choices up to F.6, with the rows that they lead to."""

    client: Client
    train: pd.DataFrame
    test: pd.DataFrame
    X: pd.DataFrame  # the learner's columns, for all the flights
    metric: str
    model: Any
    risks: np.ndarray  # the model's, for the test rows


CLIENTS = {
    "traveller": Client("booking", ["airline"]),
    "morning shift": Client("morning", ["airline", "held_yesterday"]),
    "gate agent": Client("gate", ["airline", "held_3h_ago", "held_2h_ago", "held_1h_ago"]),
}
METRICS = {
    "roc_auc": roc_auc_score,
    "average_precision": average_precision_score,
    "neg_brier_score": brier_score_loss,
    "neg_log_loss": log_loss,
}
SHORTEST_BLOCK = 3  # days: the least that the lesson suggests
FEWEST_TEST_DAYS = FEW_GROUPS * SHORTEST_BLOCK
FEWEST_BLOCKS = 12
RESAMPLES = 200


def columns(answer: Any) -> None:
    client, function = _parts(answer, 2)
    _require_filled(my_client=client)
    _usable_columns(_client(client), function, load_flights())


def split(answer: Any) -> None:
    train, test = _parts(answer, 2)
    _require_filled(my_train=train, my_test=test)
    _rows_of_split(train, test, load_flights())


def model(answer: Any) -> str:
    *_earlier, metric, fitted = _parts(answer, 6)
    _require_filled(my_metric=metric, my_model=fitted)
    study = _study(answer)
    train, test = study.train, study.test

    refitted = clone(fitted).fit(study.X.loc[train.index], train["late"])
    require(
        np.allclose(refitted.predict_proba(study.X.loc[test.index])[:, 1], study.risks, atol=1e-6),
        _(
            "Trained again on `my_train`, your model predicts something else. Give it a "
            "`random_state`, and fit it to `late` on the rows of `my_train` only."
        ),
    )

    baseline_risks = _baseline_risks(study.client.baseline_columns, train, test)
    yours = _score(metric, test["late"], study.risks)
    baseline = _score(metric, test["late"], baseline_risks)
    told = _("By {metric}, your model scores {yours:.4f}, and the baseline {baseline:.4f}.")
    scores = told.format(metric=metric, yours=yours, baseline=baseline)
    # The share of late flights swings from day to day, which can hide a real lead in the Brier
    # score or the log loss. So a clear lead in AUC also shows that the gain is no luck.
    is_clear = any(
        _lowest_lead(name, test, study.risks, baseline_risks) > 0
        for name in dict.fromkeys([metric, "roc_auc"])
    )
    if not (yours > baseline and is_clear):
        advice = _(
            "That is no clear improvement on these test days. Try small boosted trees, or more of "
            "the columns that your client knows. Leave out any that only counts the days."
        )
        raise Wrong(paragraph([scores, advice]))
    return scores


def measurement(answer: Any) -> None:
    chosen, blocks, result = _parts(answer, 3)
    _require_filled(my_blocks=blocks, my_result=result)
    study = _study(chosen)
    test = study.test

    labels = one_for_each(blocks, test.index, _("Give one block label for each row of `my_test`."))
    require_blocks(labels, test["date"])
    told = _("{count} blocks are too few for an interval. Make them shorter: aim at 20 or more.")
    require(labels.nunique() >= FEWEST_BLOCKS, told.format(count=labels.nunique()))

    _require_result(result)
    require(result.scoring == study.metric, _("Measure with your own metric: `scoring=my_metric`."))
    require(
        np.isclose(result.baseline, _score(study.metric, test["late"], study.risks)),
        _(
            "The result's baseline is not your model's score on `my_test`. Give "
            "`permutation_importance` your fitted model and the test rows of `my_columns(flights)`."
        ),
    )
    # A result keeps no labels, but its shortfall follows from the sizes of its groups alone.
    require(
        np.isclose(result._shortfall, shortfall_of(pd.factorize(labels)[0])),
        _("The result's intervals don't come from your blocks. Pass `groups=my_blocks`."),
    )
    require(len(result.features) > 1, _("Measure all your model's features, to compare them."))


def claims(answer: Any) -> None:
    result, threshold, verdicts, leader = _parts(answer, 4)
    _require_filled(my_threshold=threshold, my_verdicts=verdicts, my_leader=leader)
    _require_result(result)
    table = result.to_frame()
    require(
        isinstance(threshold, Real) and 0 < float(threshold) < table["high"].max(),
        _("Give a threshold above zero that a drop could reach, in the units of your drops."),
    )

    right = {}
    for feature, matters in result.matters(threshold).items():
        if matters:
            right[feature] = ("matters", _("Its `low` is above 0, and its drop is large enough."))
        elif table.loc[feature, "high"] < threshold:
            right[feature] = ("negligible", _("Even its `high` is under your threshold."))
        else:
            why = _("Its interval allows a drop above your threshold, and one below it.")
            right[feature] = ("inconclusive", why)
    given = verdicts.to_dict() if isinstance(verdicts, pd.Series) else verdicts
    choices(given, right, ["matters", "negligible", "inconclusive"])

    told = _('As the leader, give the name of one of your features, or "unclear".')
    require(leader in [*table.index, "unclear"], told)
    first = table.index[0]
    if table.loc[first, "low"] > table["high"].drop(first).max():
        require(leader == first, _("One feature's interval lies above all the others. Name it."))
    else:
        told = _("No interval lies above all the others, so don't claim a first place.")
        require(leader == "unclear", told)


def require_time_order(train_dates: pd.Series, test_dates: pd.Series) -> None:
    last, first = train_dates.max(), test_dates.min()
    told = _(
        "You test on {first:%Y-%m-%d}, and train on {last:%Y-%m-%d}, which is later. "
        "Every training day must come before every test day."
    )
    require(first >= last, told.format(first=first, last=last))
    told = _("The rows of {last:%Y-%m-%d} are on both sides. Keep each day whole.")
    require(first > last, told.format(last=last))


def require_blocks(labels: pd.Series, dates: pd.Series) -> None:
    """Each label must stand for one run of whole days."""
    require(labels.notna().all(), _("Some rows have no label."))
    by_day = labels.groupby(dates)
    require(
        (by_day.nunique() == 1).all(),
        _("Rows of the same day get different labels. A block holds whole days."),
    )
    in_time_order = by_day.first()
    runs = (in_time_order != in_time_order.shift()).sum()
    require(
        runs == labels.nunique(),
        _("A label comes back later, as a weekday does. A block is one run of neighbouring days."),
    )


def _parts(answer: Any, count: int) -> tuple[Any, ...]:
    require(
        isinstance(answer, tuple) and len(answer) == count,
        _("Leave the line with `check` as it was given, and fill in the variables above it."),
    )
    return answer


def _require_filled(**variables: Any) -> None:
    left = [name for name, value in variables.items() if value is ...]
    if len(left) == len(variables):
        raise NotTried
    require(not left, _("Fill in {keys} too.").format(keys=left))


def _require_result(result: Any) -> None:
    told = _("`my_result` must be what `permutation_importance` returns, for one metric.")
    require(isinstance(result, Importance), told)


def _client(name: Any) -> Client:
    spelled = str(name).strip().lower().replace("_", " ")
    require(spelled in CLIENTS, _("Choose one of {clients}.").format(clients=list(CLIENTS)))
    return CLIENTS[spelled]


def _usable_columns(client: Client, function: Any, flights: pd.DataFrame) -> pd.DataFrame:
    """The learner's columns, if none is a leak, and none is the date under any name or as text."""
    X = columns_known_at(client.moment, function, flights)
    told = _(
        "Your column `{column}` is no number, and has new values every day. So a model can't use "
        "it on a day that it was not trained on. Leave it out, or replace it with something that "
        'comes round again, such as `table["date"].dt.day_of_week`.'
    )
    for column in X:
        if not pd.api.types.is_numeric_dtype(X[column]):
            days = flights["date"].groupby(pd.factorize(X[column])[0]).nunique()
            require(days.max() > 1, told.format(column=column))
    return X


def _rows_of_split(train: Any, test: Any, flights: pd.DataFrame) -> list[pd.DataFrame]:
    """The same rows of the original table, whatever the learner has done to their own copy."""
    for part in (train, test):
        require(
            isinstance(part, pd.DataFrame) and "date" in part and len(part),
            _("Give two tables of rows from `flights`, with their column `date`."),
        )
        require(
            part.index.is_unique and (flights["date"].reindex(part.index) == part["date"]).all(),
            _("Keep the rows as they are in `flights`, with their labels: don't reset the index."),
        )
    require_time_order(train["date"], test["date"])
    told = _(
        "Test on {days} days or more. Your intervals will need {blocks} blocks, "
        "each of {length} days or more."
    )
    require(
        test["date"].nunique() >= FEWEST_TEST_DAYS,
        told.format(days=FEWEST_TEST_DAYS, blocks=FEW_GROUPS, length=SHORTEST_BLOCK),
    )
    require(
        flights["date"].isin(test["date"]).sum() == len(test),
        _("Test on every flight of your test days. Your client can't leave out the hard ones."),
    )
    return [flights.loc[train.index], flights.loc[test.index]]


def _study(answer: Any) -> Study:
    """Check the earlier steps again, since the learner may have changed them."""
    name, function, train, test, metric, fitted = _parts(answer, 6)
    unfinished = _("Finish the earlier steps first, and run their cells again.")
    require(all(part is not ... for part in answer), unfinished)
    flights, client = load_flights(), _client(name)
    X = _usable_columns(client, function, flights)
    train, test = _rows_of_split(train, test, flights)

    told = _("Your client wants a risk for each flight. Choose a metric for risks: {metrics}.")
    require(isinstance(metric, str) and metric in METRICS, told.format(metrics=list(METRICS)))
    require(hasattr(fitted, "predict_proba"), _("Give a classifier that has `predict_proba`."))
    try:
        risks = fitted.predict_proba(X.loc[test.index])[:, 1]
    except (NotFittedError, ValueError, KeyError) as error:
        told = _("Fit your model on the training rows of `my_columns(flights)`, as it is now.")
        raise Wrong(told) from error
    return Study(client, train, test, X, metric, fitted, risks)


def _baseline_risks(columns: list[str], train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    """The predictions of the notebook's `baseline`."""
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    encoder = make_column_transformer((one_hot, ["airline"]), remainder=StandardScaler())
    baseline = make_pipeline(encoder, LogisticRegression(max_iter=1000))
    return baseline.fit(train[columns], train["late"]).predict_proba(test[columns])[:, 1]


def _score(metric: str, late: Any, risks: np.ndarray, weights: np.ndarray | None = None) -> float:
    sign = -1 if metric.startswith("neg_") else 1
    return sign * float(METRICS[metric](late, risks, sample_weight=weights))


def _lowest_lead(metric: str, test: pd.DataFrame, risks: np.ndarray, rival: np.ndarray) -> float:
    """The low end of a 95% interval for the lead over the rival, by a bootstrap of whole days."""
    day_of_row, days = pd.factorize(test["date"])
    late = test["late"].to_numpy()
    rng = np.random.default_rng(0)
    leads = []
    for _resample in range(RESAMPLES):
        times_drawn = np.bincount(rng.integers(len(days), size=len(days)), minlength=len(days))
        weights = times_drawn[day_of_row]
        leads.append(_score(metric, late, risks, weights) - _score(metric, late, rival, weights))
    return float(np.quantile(leads, 0.025))
