"""permlib against scikit-learn, as ratios within one run.  Run: python tools/benchmark.py

Name parts to run only those: speed, large (ten times the rows), screen, memory.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from statistics import median
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn import inspection
from sklearn.base import is_classifier
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder, StandardScaler
from sklearn.svm import SVR
from threadpoolctl import threadpool_limits

import permlib
from permlib._engine import batch_size, evaluators

OPTIONS: dict[str, Any] = {"n_repeats": 10, "random_state": 42}
CAUSES = {"monthly_spend", "days_since_login", "days_since_signup"}
COLUMNS = ["Model", "Test rows", "Pairs", "scikit-learn", "Faster by", "Rows predicted"]
COLUMNS += ["In the model"]
MODELS = {
    "100-tree forest": RandomForestClassifier(100, random_state=42),
    "Histogram gradient boosting": HistGradientBoostingClassifier(random_state=42),
    "Scaled logistic regression": make_pipeline(StandardScaler(), LogisticRegression()),
    "Scaled network (64, 32)": make_pipeline(
        StandardScaler(), MLPClassifier((64, 32), max_iter=500, random_state=42)
    ),
}
KERNEL_MODELS = {
    "Kernel ridge": make_pipeline(StandardScaler(), KernelRidge(kernel="rbf")),
    "Support vector machine": make_pipeline(StandardScaler(), SVR()),
}


def churn(train_rows: int, test_rows: int, columns: int = 5) -> list[Any]:
    X = permlib.make_churn(train_rows + test_rows, noise=0.5)
    y = X.pop("churn")
    noise = np.random.default_rng(42).normal(size=(len(X), columns - 5))
    X = X.join(pd.DataFrame(noise).add_prefix("noise_"))
    return train_test_split(X, y, test_size=test_rows, stratify=y, random_state=42)


def labels(train_rows: int, test_rows: int) -> list[Any]:
    """The churn data with 15 more columns, of two to four labels each. Most go with a cause."""
    X_train, X_test, y_train, y_test = churn(train_rows, test_rows)
    rng = np.random.default_rng(42)
    for X in (X_train, X_test):
        del X["user_id"]
        for i in range(15):
            blurred = X.iloc[:, i % 4].rank(pct=True) + rng.normal(0, 0.5, len(X))
            X[f"label_{i}"] = pd.qcut(blurred, 2 + i % 3, list("abcd"[: 2 + i % 3])).astype(str)
    return [X_train, X_test, y_train, y_test]


def encoded_forest() -> Any:
    words = make_column_selector(dtype_exclude="number")
    encoder = make_column_transformer((OrdinalEncoder(), words), remainder="passthrough")
    return make_pipeline(encoder, RandomForestClassifier(100, random_state=42))


def timed(function: Callable, *args: Any, **options: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*args, **options)
    return time.perf_counter() - start, result


def race(name: str, ours: Callable, model: Any, X: pd.DataFrame, y: pd.Series, pairs: int) -> None:
    options = OPTIONS | {"scoring": "roc_auc" if is_classifier(model) else "r2"}
    predict, calls, runs = evaluators.checked_predictions, [], []

    def watched(*args: Any) -> np.ndarray:
        seconds, predictions = timed(predict, *args)
        calls.append((seconds, len(predictions)))
        return predictions

    for _ in range(pairs):
        slow, expected = timed(inspection.permutation_importance, model, X, y, **options)
        calls.clear()
        with patch.object(evaluators, "checked_predictions", watched):
            quick, result = timed(ours, model, X, y, **options)
        quick += timed(result.to_frame)[0]
        kept = X.columns.get_indexer(result.features)
        np.testing.assert_allclose(result.importances, expected.importances[kept], 0, 1e-9)
        assert len(kept) == X.shape[1] or set(result.features) >= CAUSES, "A cause was screened out"
        in_model, rows = np.sum(calls, axis=0)
        runs.append((slow, slow / quick, in_model / quick))
    slow, ratio, in_model = map(median, zip(*runs, strict=True))
    share = rows / len(X) / (1 + X.shape[1] * OPTIONS["n_repeats"])
    print(
        f"| {name} | {len(X):,} | {pairs} | {slow:.2f} s | {ratio:.1f}× | {share:.0%} "
        f"| {in_model:.0%} |",
        flush=True,
    )


def speed(scale: int = 1, pairs: int = 9) -> None:
    X_train, X, y_train, y = churn(7000, 3000 * scale)
    for name, model in MODELS.items():
        race(name, permlib.permutation_importance, model.fit(X_train, y_train), X, y, pairs)
    X_train, X, y_train, y = labels(7000, 3000 * scale)
    model = encoded_forest().fit(X_train, y_train)
    race("Forest, mostly labels", permlib.permutation_importance, model, X, y, pairs // 3)
    if scale == 1:
        X_train, X, y_train, y = churn(1500, 1500)
        for name, model in KERNEL_MODELS.items():
            race(name, permlib.permutation_importance, model.fit(X_train, y_train), X, y, pairs)


def screen() -> None:
    X_train, X, y_train, y = churn(7000, 10_000, columns=100)
    forest = MODELS["100-tree forest"].fit(X_train, y_train)
    race("Forest, top 10 of 100", permlib.top_k_importance, forest, X, y, 1)


def peak(function: Callable, *args: Any, **options: Any) -> float:
    """The most extra memory that a call holds, in MB."""
    peaks = []

    # permlib sizes its calls by the peak of a trial, and must not take an earlier peak for that.
    def trial_alone(*trial: Any) -> int:
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.reset_peak()
        return peak_bytes(*trial)

    peak_bytes = batch_size._peak_bytes
    tracemalloc.start()
    with patch.object(batch_size, "_peak_bytes", trial_alone):
        function(*args, random_state=42, **options)
    peaks.append(tracemalloc.get_traced_memory()[1])
    tracemalloc.stop()
    return max(peaks) / 1e6


def memory() -> None:
    X_train, X, y_train, y = churn(7000, 1_000_000, columns=10)
    model = MODELS["Scaled logistic regression"].fit(X_train, y_train)
    few, many = (peak(permlib.permutation_importance, model, X, y, n_repeats=n) for n in (5, 50))
    table = X.memory_usage(index=False).sum() / 1e6
    print(f"A table of {table:.0f} MB: {few:.0f} MB more at 5 repeats, and {many:.0f} MB at 50")
    assert many <= 3 * table + 200 and many <= 1.02 * few
    X = np.random.default_rng(42).normal(size=(18_000, 2))
    problem = KernelRidge(kernel="rbf").fit(X[:5000], X[:5000, 0]), X[5000:], X[5000:, 0]
    ours, theirs = (peak(m.permutation_importance, *problem) for m in (permlib, inspection))
    print(f"KernelRidge: {ours:.0f} MB, and scikit-learn {theirs:.0f} MB")
    assert ours <= 1.25 * theirs


if __name__ == "__main__":
    parts = {"speed": speed, "large": lambda: speed(10, 3), "screen": screen, "memory": memory}
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"Unknown part {unknown.pop()!r}. Choose from {list(parts)}.")
    if sys.argv[1:] != ["memory"]:
        print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    with threadpool_limits(1):  # one job each, also inside the models
        for part in sys.argv[1:] or parts:
            parts[part]()
