"""Use the book in Chromium, as a reader does."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import pytest
from built_pages import chinese_then_english, file_of
from playwright.sync_api import expect
from website.contents import ROOT, pages
from website.markup import words

from permlib import check, set_language

LESSON = "notebooks/02_builtin_bias"
expect.set_options(timeout=60_000)


@pytest.fixture
def visit(page, site):
    return lambda language, name: page.goto(file_of(site, language, name).as_uri())


@pytest.fixture
def printed(capsys):
    """What `check` prints in a notebook, without the backticks that the page shows as code."""

    def ask(language, number, answer):
        set_language(language)
        check(number, answer)
        return capsys.readouterr().out.strip().replace("`", "")

    yield ask
    set_language("en")


@chinese_then_english
def test_choices_get_the_verdicts_of_check(page, visit, printed, language):
    visit(language, LESSON)
    exercise = page.locator('[data-number="2.4"]')
    expect(exercise.get_by_role("status")).to_be_empty()
    for place, letter in enumerate("abcd"):
        exercise.locator(".answers button").nth(place).click()
        expect(exercise.get_by_role("status")).to_have_text(printed(language, "2.4", letter))

    labels = words(language)["answers"]
    second_part = page.locator('[data-number="2.3"] .question').nth(1)
    second_part.get_by_role("button", name=labels["True"]).press("Enter")
    verdict = printed(language, "2.3", {"a": False, "b": True, "c": True})
    expect(second_part.get_by_role("status")).to_have_text(verdict)
    second_part.get_by_role("button", name=labels["False"]).press("Space")
    expect(second_part.get_by_role("status")).to_have_attribute("data-right", "true")


def test_a_result_is_covered_until_the_reader_asks(page, visit):
    visit("en", LESSON)
    first, last = page.locator(".cover").first, page.locator(".cover").last
    page.locator(".guesses button").first.click()
    expect(first.locator(".output").first).to_be_hidden()
    first.get_by_text("Show the result").click()
    expect(first.locator(".output").first).to_be_visible()
    expect(last.locator(".output").first).to_be_hidden()
    page.get_by_label("Uncover all results").check()
    expect(last.locator(".output").first).to_be_visible()


@pytest.mark.parametrize(
    ("language", "query", "shown"),
    [
        ("en", "min_samples_leaf", "min_samples_leaf"),  # under a cover too
        ("zh", "基尼不纯度", "基尼不纯度"),
        pytest.param("zh", "不纯度基尼", "不纯", marks=pytest.mark.slow),  # in no text as it stands
    ],
)
def test_search_leads_to_the_words(page, visit, language, query, shown):
    visit(language, "docs/summary")
    page.locator(".sidebar-search").fill(query)
    page.locator(".sidebar-search").press("Enter")
    found = page.locator("#found li", has=page.locator(f'a[href^="{LESSON}"]')).first
    expect(found).to_contain_text(shown)
    found.get_by_role("link").click()
    expect(page.locator("section:target .highlighted").last).to_be_visible()


@pytest.mark.parametrize(
    ("language", "query", "first", "among"),
    [
        ("en", "what is AUC?", "docs/glossary", "notebooks/03"),
        ("en", "twins", "docs/glossary", "notebooks/05"),
        ("en", "install", "docs/running", "docs/teaching"),
        ("en", "randomized", "", "notebooks/extras/causes_and_leaks"),
        ("en", "mystery", "mystery.html", "notebooks/extras/mystery"),
        ("zh", "谜案", "mystery.html", "notebooks/extras/mystery"),
        ("zh", "什么是置信区间？", "docs/glossary", "notebooks/04"),
        ("zh", "特征重要性", "docs/glossary", "notebooks/02"),
        ("zh", "数据泄露", "docs/glossary", "notebooks/extras/causes_and_leaks"),
    ],
)
def test_search_answers_what_readers_type(page, visit, language, query, first, among):
    visit(language, "search")
    page.locator("#query").fill(query)
    addresses = page.locator("#found a").evaluate_all("all => all.map(a => a.getAttribute('href'))")
    assert addresses[0].startswith(first)
    assert any(address.startswith(among) for address in addresses[:20]), addresses


def test_work_for_the_notebook_says_how_to_run_it(page, visit):
    visit("en", "notebooks/extras/mystery")
    page.get_by_role("link", name="How to run it").first.click()
    expect(page.get_by_role("link", name="Download the package")).to_be_visible()


def test_search_takes_any_text_as_text(page, visit):
    visit("en", "search")
    page.locator("#query").fill("<img src=x> qqqzzz (")
    expect(page.get_by_role("status")).to_contain_text("Nothing was found")
    page.locator("#query").fill("fit(")
    expect(page.locator("#found mark").first).to_have_text("fit(")


@pytest.mark.chromium  # it waits for a download
def test_a_notebook_downloads_from_a_file_too(page, visit):
    visit("zh", LESSON)
    with page.expect_download() as download:
        page.locator(".download-notebook").click()
    original = ROOT / "notebooks" / "zh" / "02_builtin_bias.ipynb"
    assert download.value.path().read_bytes() == original.read_bytes()


def test_it_works_under_a_sub_path(new_page, site):
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page = new_page(permissions=["clipboard-read", "clipboard-write"])
            home = f"http://127.0.0.1:{server.server_port}/{quote(site.name)}/"
            page.goto(home)
            page.get_by_role("link", name="Start the course").click()
            page.locator(".language-switch").click()
            page.locator(".next-page").click()
            page.wait_for_url(f"{home}zh/{LESSON}.html")

            code = page.locator("#cell-parameters + div")
            code.locator(".copybtn").click()
            assert (
                page.evaluate("navigator.clipboard.readText()")
                == code.locator("pre").inner_text().strip()
            )
            page.close()
        finally:
            server.shutdown()


# Whatever reaches past the text's edge, and lies in nothing that the reader can scroll.
CUT_OFF = """() => {
  for (const fold of document.querySelectorAll("details")) fold.open = true;
  const content = document.querySelector(".content, .home");
  const edge = Math.min(content.getBoundingClientRect().right, innerWidth) + 1;
  const scrolls = (box) => /auto|scroll/.test(getComputedStyle(box).overflowX);
  const isCut = (box) =>
    box.getBoundingClientRect().right > edge ||
    (box.matches("pre") && !scrolls(box) && box.scrollWidth > box.clientWidth + 1);
  const found = [];
  function look(box) {
    if (isCut(box)) found.push(box.outerHTML.slice(0, 120));
    else if (!scrolls(box)) for (const child of box.children) look(child);
  }
  for (const child of content.children) look(child);
  return document.documentElement.scrollWidth > innerWidth ? ["the page", ...found] : found;
}"""


@chinese_then_english
def test_nothing_on_any_page_is_out_of_reach(page, visit, language):
    cut_off = {}
    for name in ["index", *(each.name for each in pages())]:
        visit(language, name)
        for width in (390, 1440):
            page.set_viewport_size({"width": width, "height": 800})
            cut_off[name, width] = page.evaluate(CUT_OFF)
    assert {where: found for where, found in cut_off.items() if found} == {}

    visit(language, LESSON)
    page.add_style_tag(content=".table-wrapper { overflow: visible !important } td { width: 90em }")
    page.add_style_tag(content="table { min-width: 200em }")
    assert page.evaluate(CUT_OFF), "This test would notice nothing."


def test_a_figure_is_enlarged_without_leaving_the_page(new_page, site):
    page = new_page(viewport={"width": 390, "height": 800})
    page.goto(file_of(site, "en", LESSON).as_uri())
    page.get_by_label("Uncover all results").check()
    address, figure = page.url, page.locator("a.figure").first
    enlarged = page.locator(".enlarged img")
    figure.click()
    assert enlarged.bounding_box()["width"] > 2 * figure.bounding_box()["width"]
    assert enlarged.get_attribute("alt") == figure.locator("img").get_attribute("alt")
    page.get_by_role("button", name="Close").click()
    expect(enlarged).to_be_hidden()
    figure.press("Enter")
    expect(enlarged).to_be_visible()
    page.keyboard.press("Escape")
    expect(enlarged).to_be_hidden()
    assert page.url == address


def test_back_finds_the_covers_as_they_were(page, visit):
    visit("en", LESSON)
    page.locator(".cover > summary").nth(1).click()
    page.locator(".next-page").click()
    page.wait_for_url("**/03_*")
    page.evaluate("history.back()")
    page.wait_for_url("**/02_*")
    page.reload()
    expect(page.locator(".cover[open]")).to_have_count(1)
    expect(page.locator(".cover").nth(1)).to_have_attribute("open", "")
