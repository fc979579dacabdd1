"""The playable mystery: one page that holds every case, with all that a player might ask for.

Its script only shows and hides what is written here, so it knows no rule of the game.
"""

import re
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import Markup

from permlib import make_case, set_language
from permlib.cases import story
from permlib.cases.case import N_CUSTOMERS, N_PER_GROUP, Case
from permlib.cases.causal_model import ROLES
from permlib.cases.display import Note
from permlib.cases.figure import COLORS
from website import mystery_graph
from website.contents import ROOT, SITE_SOURCES
from website.markup import inline_html, templates_in
from website.markup import words as site_words
from website.mystery_numbers import CASES, Evidence, computed

SOURCES = SITE_SOURCES / "mystery"
ASSETS = [SOURCES / "mystery.css", SOURCES / "mystery.js", SITE_SOURCES / "static" / "icon.svg"]
LESSON_NAME = re.compile(r"extras/[a-z_]+|\b0\d\b")  # as a hint names it


@dataclass(frozen=True)
class Playable:
    """One case, in one language."""

    number: int
    level: int
    sender: str
    letter: str
    meanings: dict[str, str]  # of the columns, in the table's order
    experiments: int
    evidence: Evidence
    hints: dict[str, dict[str, str]]  # by column, for each wrong role
    headings: list[str]  # what `check` says first, by the number of wrong roles
    graph: mystery_graph.Graph
    ending: Note

    @property
    def id(self) -> str:
        return f"case-{self.number}-level-{self.level}"


def words(language: str) -> dict[str, Any]:
    return tomllib.loads((SOURCES / f"words.{language}.toml").read_text("utf-8"))


def search_entry(language: str) -> dict[str, str]:
    """What the site's search knows of the page: its opening, and nothing of a case."""
    own = words(language)
    return {
        "address": "mystery.html",
        "anchor": "",
        "page": site_words(language)["play"],
        "heading": own["title"],
        "text": f"{own['lead']} {own['start']}",
    }


def build(language: str, folder: Path) -> None:
    """Write `mystery.html` and the files that it loads into an edition's folder."""
    static = folder / "_static" / "mystery"
    static.mkdir(parents=True, exist_ok=True)
    for asset in ASSETS:
        shutil.copyfile(asset, static / asset.name)

    set_language(language)
    try:
        cases = [playable(make_case(number, level)) for level in CASES for number in CASES[level]]
    finally:
        set_language("en")

    templates = templates_in(SOURCES)
    templates.filters |= {"markdown": inline_html, "with_links": with_links, "value": as_text}
    templates.globals |= {
        "words": words(language),
        "roles": ROLES,
        "layout": mystery_graph,
        "lesson_address": lesson_address,
        "sizes": {"customers": f"{N_CUSTOMERS:,}", "group": f"{N_PER_GROUP:,}"},
    }
    page = templates.get_template("page.html").render(
        cases=cases, colors=COLORS, site=site_words(language)
    )
    (folder / "mystery.html").write_text(page, "utf-8", newline="\n")


def playable(case: Case) -> Playable:
    model = case._model
    return Playable(
        number=case.number,
        level=case.level,
        sender=model.business.sender,
        letter=story.letter(model, case.table, case.number),
        meanings={name: model.columns[name].measure.meaning for name in model.table_order},
        experiments=case.experiments_left,
        evidence=computed(case.number, case.level),
        hints=hints_of(case),
        headings=headings_of(case),
        graph=mystery_graph.lay_out(model),
        ending=story.ending(model),
    )


def hints_of(case: Case) -> dict[str, dict[str, str]]:
    """A hint depends only on its column and the guess, so four answers bring out every one."""
    columns = list(case.solution)
    hints: dict[str, dict[str, str]] = {column: {} for column in columns}
    for role in ROLES:
        for column, hint in case.check(dict.fromkeys(columns, role)).hints.items():
            hints[column][role] = hint
    return hints


def headings_of(case: Case) -> list[str]:
    """Check the solution, and then spoil it one role at a time."""
    answer = case.solution
    feedback = [case.check(answer)]
    for column, role in case.solution.items():
        answer[column] = "noise" if role == "cause" else "cause"
        feedback.append(case.check(answer))
    return [repr(each).splitlines()[0] for each in feedback]


def lesson_address(name: str) -> str:
    """The page of a lesson such as "03" or "extras/categories"."""
    (notebook,) = ROOT.glob(f"notebooks/{name}*.ipynb")
    return notebook.relative_to(ROOT).with_suffix(".html").as_posix()


def with_links(hint: str) -> Markup:
    """Make each lesson that a hint names a link."""
    return inline_html(
        LESSON_NAME.sub(lambda name: f"[{name[0]}]({lesson_address(name[0])})", hint)
    )


def as_text(value: Any) -> str:
    """A column's value, with no needless decimal.

    >>> as_text(12.0), as_text(0.5), as_text(123456789), as_text("local")
    ('12', '0.5', '123456789', 'local')
    """
    return str(value).removesuffix(".0")
