"""A Sphinx extension that stores the text of every section, for static/search.js.

Sphinx's own search shows no excerpts from file://, and can't split a Chinese query into words.
"""

import json
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

GLOSSARY = "docs/glossary"


def turn_off_own_search(app: Sphinx) -> None:
    app.builder.search = False


def own_text(node: nodes.Element) -> Iterator[str]:
    """A section's prose and code, without its title, its subsections and its outputs."""
    for child in node.children:
        if isinstance(child, nodes.paragraph | nodes.literal_block):
            texts = child.findall(nodes.Text)
            yield "".join(text for text in texts if not isinstance(text.parent, nodes.raw))
        elif isinstance(child, nodes.Element) and not isinstance(child, nodes.section):
            yield from own_text(child)


def name_terms(app: Sphinx, document: nodes.document) -> None:
    """Give each row of the glossary an id, for a result to link to."""
    if app.env.docname == GLOSSARY:
        for number, row in enumerate(next(document.findall(nodes.tbody)).children):
            row["ids"] = [f"term-{number}"]


def terms(glossary: nodes.document) -> Iterator[dict[str, Any]]:
    """Each row of the glossary, as a section of its own."""
    for row in next(glossary.findall(nodes.tbody)).children:
        *names, meaning, _lesson = (cell.astext() for cell in row.children)
        yield {
            "anchor": row["ids"][0],
            "heading": " · ".join(names),
            "text": meaning,
            "isTerm": True,
        }


def write_index(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    sections = [
        {
            "address": f"{page}.html",
            "anchor": section["ids"][0],
            "page": app.env.titles[page].astext(),
            "heading": section[0].astext(),
            "text": " ".join(" ".join(own_text(section)).split()),
        }
        for page in app.config.html_context["book"]
        for section in app.env.get_doctree(page).findall(nodes.section)
    ]
    glossary = next(each for each in sections if each["address"] == f"{GLOSSARY}.html")
    sections.remove(glossary)
    sections += [glossary | term for term in terms(app.env.get_doctree(GLOSSARY))]
    sections.append(app.config.html_context["mystery"])
    # A script and not JSON, since a page from file:// may not fetch a file.
    index = {"sections": sections} | app.config.html_context["words"]["search"]
    script = f"window.SEARCH = {json.dumps(index, ensure_ascii=False)};\n"
    (app.outdir / "_static" / "sections.js").write_text(script, "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", turn_off_own_search)
    app.connect("doctree-read", name_terms)
    app.connect("build-finished", write_index)
