"""Build one language's edition: write its pages as Markdown, and have Sphinx make them HTML."""

import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat

from website import mystery, playground, slides
from website.contents import OTHER_LANGUAGE, PARTS, QUIZ, ROOT, RUNNING, SITE_SOURCES, Page, pages
from website.lessons import LessonWriter
from website.links import Links
from website.markup import blocks, fenced, raw, words
from website.quiz import quiz_html


def build_edition(language: str, folder: Path, wheel: Path) -> None:
    links = Links(language, folder)
    texts = {page: page_text(page, links) for page in pages()}
    context = {
        "words": words(language),
        "book": {page.name: page_facts(page, text, language) for page, text in texts.items()},
        "wheel": Path(os.path.relpath(wheel, folder)).as_posix(),
        "playground": playground.build(language, folder / "_static"),
        "mystery": mystery.search_entry(language),
    }
    with tempfile.TemporaryDirectory() as temporary:
        sources = Path(temporary, "sources")
        for page, text in texts.items():
            write(sources / f"{page.name}.md", text)
        write(sources / "index.md", table_of_contents(language))
        write(sources / "context.json", json.dumps(context))
        shutil.copytree(SITE_SOURCES / "locales", sources / "locales")
        run_sphinx(sources, folder, language)
    slides.build(language, folder / "slides")
    mystery.build(language, folder)


def page_text(page: Page, links: Links) -> str:
    if page.is_notebook:
        return lesson_text(page, links)
    source = page.source(links.language)
    text = without_language_switch((ROOT / source).read_text("utf-8"), page, links.language)
    text = links.rewrite(text, source, page)
    return f"{text}\n{raw(quiz_html(page, links))}" if page.english == QUIZ else text


def lesson_text(page: Page, links: Links) -> str:
    source = page.source(links.language)
    offer_download(ROOT / source, links.folder / page.english)
    cells = nbformat.read(ROOT / source, as_version=4).cells
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = links.rewrite(cell.source, source, page)
    running_address = links.address(RUNNING, "", page)
    page_file = links.folder / f"{page.name}.html"
    return LessonWriter(page_file, links.language, running_address).page(cells)


def offer_download(notebook: Path, copy: Path) -> None:
    """Put a copy beside the page, and the same text in a script, for static/download.js."""
    text = notebook.read_text("utf-8")
    write(copy, text)
    write(copy.with_suffix(".ipynb.js"), f"saveNotebook({json.dumps(text)});\n")


def without_language_switch(text: str, page: Page, language: str) -> str:
    """Leave out a line such as `English · [中文](...)`, since every page has a switch."""
    twin = re.escape(posixpath.basename(page.source(OTHER_LANGUAGE[language])))
    switch = rf"^(English · )?\[(中文|English)\]\(\S*{twin}\)( · 中文)?$"
    return re.sub(switch, "", text, flags=re.MULTILINE)


def page_facts(page: Page, text: str, language: str) -> dict[str, Any]:
    """What the templates need to know about a page."""
    return {
        "title": blocks(text)[0].removeprefix("# "),
        "part": page.part,
        "download": posixpath.basename(page.english) if page.is_notebook else None,
        "is_untranslated": language != "en" and page.source(language) == page.english,
    }


def table_of_contents(language: str) -> str:
    lists = [f"# {words(language)['name']}"]
    for part in PARTS:
        short_titles = words(language)["short_titles"]
        entries = [
            f"{short_titles[page.name]} <{page.name}>" if page.name in short_titles else page.name
            for page in pages()
            if page.part == part
        ]
        options = [f":caption: {words(language)['parts'][part]}", ":hidden:", ""]
        lists.append(fenced("\n".join([*options, *entries]), "{toctree}"))
    return "\n\n".join(lists)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="\n")


def run_sphinx(sources: Path, folder: Path, language: str) -> None:
    """In a process of its own, because Sphinx keeps its language in global state."""
    command = [sys.executable, "-m", "sphinx", sources, folder, "--quiet", "--fail-on-warning"]
    command += ["--conf-dir", SITE_SOURCES, "--doctree-dir", sources.with_name("doctrees")]
    command += ["--define", f"language={words(language)['sphinx_language']}"]
    subprocess.run(command, check=True)
