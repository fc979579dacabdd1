"""The faults that any learner's function can have, whatever the exercise."""

import dis
import inspect
import re
import traceback
from collections.abc import Iterator, Mapping
from copy import deepcopy
from numbers import Integral
from textwrap import shorten
from typing import Any

import numpy as np
import pandas as pd

from permlib._text.language import _, paragraph
from permlib.exercises.marking import NotTried, Wrong, require

# These reach a variable by its name in a string, as `table.query("low < @threshold")` does.
READ_BY_NAME = {"query", "eval", "exec", "locals", "vars"}


def watched(answer: Any) -> Any:
    """Return the answer. A function comes back wrapped, and raises Wrong if it misbehaves."""
    parts = answer if isinstance(answer, Mapping) else {"": answer}
    if left := [name for name, part in parts.items() if part is ...]:
        require(len(left) == len(parts), _("Fill in {keys} too.").format(keys=left))
        raise NotTried
    if not callable(answer):
        return answer

    def call(*given: Any) -> Any:
        passed = [deepcopy(value) for value in given]
        try:
            result = answer(*passed)
            if isinstance(result, Iterator):  # it could be read only once
                result = list(result)
        except Exception as error:
            raised = f"{type(error).__name__}: {error}".rstrip(".\n")
            told = _("On a small example, your function raised {error}.")
            told = told.format(error=shorten(raised, 120, placeholder=" …"))
            raise Wrong(paragraph([*_advice(error, raised, given), told])) from error
        if result is ...:
            raise NotTried
        require(result is not None, _("Your function returns nothing. End it with `return`."))
        for before, after in zip(given, passed, strict=True):
            if isinstance(before, pd.DataFrame | pd.Series | np.ndarray):
                require(
                    pd.DataFrame(before).equals(pd.DataFrame(after)),
                    _("Your function changes the data it is given. Work on a `.copy()`."),
                )
        return result

    return call


def unused_arguments(answer: Any) -> list[str]:
    """The arguments that a function never reads, as when it takes the lesson's own variable."""
    if not inspect.isfunction(answer):
        return []
    code = answer.__code__
    if READ_BY_NAME & set(code.co_names):
        return []  # the code can't show what such a function reads
    read = set(code.co_cellvars)  # those that an inner function or a comprehension reads
    for step in dis.get_instructions(code):
        if "LOAD_FAST" in step.opname:
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return [name for name in code.co_varnames[: code.co_argcount] if name not in read]


def _advice(error: Exception, raised: str, given: tuple[Any, ...]) -> list[str]:
    """What lies behind an error, going by the words in it."""
    brackets = _("Put each test in brackets: (a > 0) & (b > 0).")
    call_it = _("A method needs () after its name.")
    per_row = _(
        "If you used `groupby`, note that `.mean()` gives one value for each group. "
        'To get one for each row, use `.transform("mean")`.'
    )
    slips = {  # the first that fits is given
        "truth value": _(
            "`and`, `if` and a < b < c need single values. Join Series with &: (a < b) & (b < c)."
        ),
        "rand_": brackets,
        "type(s) for &": brackets,
        "NameError": _("Check the spelling, and run the cell that defines or imports that name."),
        "UndefinedVariableError": _(
            "In `query`, a bare name means a column. Put @ before the name of a variable."
        ),
        "'method'": call_it,
        "as a data type": call_it,  # `assign` calls a method itself, with the table as its argument
        "SeriesGroupBy": per_row,
        "SVD did not converge": per_row,  # what NumPy says of a line through missing values
        "contains NaN": per_row,
        "'list' object has no attribute 'mean'": _("For a list, use np.mean(...)."),
        "'numpy.ndarray' object has no": _("That is a NumPy array, not a pandas Series."),
        "'NoneType'": _("Something gave None. Functions that work in place do, such as `shuffle`."),
        "read-only": _("That array can't be changed in place. Work on a `.copy()` of it."),
        "could not be broadcast": _(
            "NumPy does arithmetic value by value. To join two arrays, use np.concatenate."
        ),
    }
    if "are in the [columns]" in raised and "dtype='int" in raised:
        return [_("`X[...]` picks columns. To pick rows by position, use `X.iloc[...]`.")]
    if _is_missing_row_label(error):
        told = _(
            "pandas took a row's position for its label, and the labels need not be 0, 1, 2 and "
            "so on. Pick rows by position with `.iloc`, or take the values with `.to_numpy()`."
        )
        return [told]
    if _is_position_out_of_range(error):
        told = _(
            "`.iloc` takes positions, from 0 to the length minus 1, and got one beyond the end. "
            "If that is a row label, such as one from `.index` or `.idxmax()`, use `.loc`."
        )
        return [told]
    for table in given:
        if isinstance(table, pd.DataFrame):
            told = _("The example's columns are {columns}. Check your spelling and your quotes.")
            told = told.format(columns=list(table))
            if raised in [f"KeyError: {column!r}" for column in table]:
                told = _("The example has that column, but your function looked somewhere else.")
            slips["KeyError"] = slips["'DataFrame' object has no"] = told
    return [advice for words, advice in slips.items() if words in raised][:1]


def _is_missing_row_label(error: Exception) -> bool:
    """Whether pandas was asked for one or more whole numbers, and had no such label."""
    *_callers, (frame, _line) = traceback.walk_tb(error.__traceback__)
    by_pandas = frame.f_globals.get("__name__", "").startswith("pandas.")
    if not (isinstance(error, KeyError) and by_pandas):
        return False
    missing = error.args[0]  # the label or, for several labels, a sentence that lists them
    if isinstance(missing, Integral):
        return True
    return "are in the [index]" in str(missing) or bool(re.match(r"\[(np\.int|\d)", str(missing)))


def _is_position_out_of_range(error: Exception) -> bool:
    """Whether `.iloc` was asked for a position that the table does not have."""
    modules = [
        frame.f_globals.get("__name__") for frame, _line in traceback.walk_tb(error.__traceback__)
    ]
    beyond_the_end = isinstance(error, IndexError) and re.search("bounds|enlarge", str(error))
    return bool(beyond_the_end) and "pandas.core.indexing" in modules
