"""The page in a real Chromium."""

import os
import re
import shutil

import pytest
from shell import ENVIRONMENT, run

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="no chromium on PATH")

MARKUP = "\"'></title></td><script>document.title='ran'</script><img src=x.png>{{ 7*7 }}"
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
_TEXT_COLOURS = """() => [...document.querySelectorAll('section *')].filter(e => e.innerText).map(
    e => [getComputedStyle(e).color, getComputedStyle(e.closest('section')).backgroundColor])"""
_STICKING_OUT = """() => [...document.querySelectorAll('section *')].filter(e =>
    e.getBoundingClientRect().right > e.closest('section').getBoundingClientRect().right).map(e => e.outerHTML)"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Chromium's sandbox doesn't start as root.
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS, chromium_sandbox=os.geteuid() != 0)


@pytest.fixture(scope="module")
def address(trained, tmp_path_factory):
    awkward = {"pol_label": "negative", "pol_confidence": 0, "pol_prob": 0.5, "id": MARKUP}
    texts = [f"The lid is awful {MARKUP}", "The lid is terrible " + "W" * 500] * 10
    records = [*trained[0], *[awkward | {"text": text, "product": text[17:]} for text in texts]]
    records += [awkward | {"text": f"The <img src=x.png> parking is awful, day {word}."} for word in "abcdefghijk"]
    path = tmp_path_factory.mktemp("report") / "report.html"
    script = f"pol-report --by product --date date --gold gold --top 30 --title \"$TITLE\" -o '{path}'"
    assert run(script, records, env=ENVIRONMENT | {"TITLE": MARKUP}).status == 0
    return path.as_uri()


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_text_stays_text_and_nothing_is_loaded(browser, address):
    page, requests, messages = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    page.goto(address)
    assert (requests, messages) == ([address], [])
    assert page.title() == page.inner_text("h1") == MARKUP
    assert page.get_by_role("rowheader", name=MARKUP, exact=True).count() == 1
    assert page.locator("blockquote", has_text="<img src=x.png> parking").count() > 0
    assert page.locator("script, img, a").count() == 0


def test_the_policy_stops_a_script(browser, address):
    page = browser.new_page()
    page.goto(address)
    page.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [320, 1280])
def test_it_fits_and_is_legible(browser, address, width, scheme):
    page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    page.goto(address)
    for summary in page.locator("summary").all():
        summary.press("Enter")
    assert page.locator("table.heat").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.evaluate(_STICKING_OUT) == []
    assert page.get_by_role("rowheader", name="blender", exact=True).bounding_box()["width"] > 55
    first, second = (page.locator(f"#complaint-{number}").bounding_box() for number in (1, 2))
    assert (first["y"] == second["y"]) == (width > 1000)
    for colours in page.evaluate(_TEXT_COLOURS):
        ink, paper = map(luminance, colours)
        assert (ink > paper) == (scheme == "dark")
        assert (max(ink, paper) + 0.05) / (min(ink, paper) + 0.05) >= 4.5
