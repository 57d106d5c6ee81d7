"""The site in a real browser: `make test-browser`."""

import io
import os
import shutil
import time
import wave

import pytest

webdriver = pytest.importorskip("selenium.webdriver")
Image = pytest.importorskip("PIL.Image")
Keys = webdriver.Keys
CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = [
    pytest.mark.skipif(not os.environ.get("WIKI_TEST_BROWSER"), reason="run by make test-browser"),
    pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver"),
]

MARKUP = "<img src=x onerror=document.title=1><script>document.title=1</script>"
FILLER = "Words that fill the screen.\n\n" * 40


class Visitor:
    def __init__(self, browser, folder):
        self.browser, self.folder, self.js = browser, folder, browser.execute_script

    def screen(self, width, scheme="light"):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 500}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def open(self, page):
        self.browser.get((self.folder / f"{page}.html").as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def search(self, words):
        self.find(".search input").clear()
        self.find(".search input").send_keys(words)
        return self.find(".results a")

    def until(self, expression):
        """Wait for a script's expression to be true, and return it."""
        for _ in range(200):
            if value := self.js(f"return {expression}"):
                return value
            time.sleep(0.05)
        raise AssertionError(f"Never true: {expression}")

    def sees(self, selector):
        """Wait until an element is on the screen, with nothing over it."""
        self.until(f"""(e => {{ const box = e?.getClientRects()[0];
            return box && e.contains(document.elementFromPoint(box.x + 4, box.y + box.height / 2));
        }})(document.querySelector({selector!r}))""")
        return self.find(selector).text

    def middle(self, element):
        script = "const b = arguments[0].getBoundingClientRect(); return [b.x + b.width / 2, b.y + b.height / 2]"  # noqa: E501
        return self.js(script, element)

    def click(self, x, y, button="left"):
        for type in ("mouseMoved", "mousePressed", "mouseReleased"):
            event = {"type": type, "x": x, "y": y, "button": button, "clickCount": 1}
            self.browser.execute_cdp_cmd("Input.dispatchMouseEvent", event)

    def touch(self, *steps):
        for type, points in zip(
            ["Start", *["Move"] * len(steps[1:]), "End"], [*steps, []], strict=True
        ):
            fingers = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(points)]
            event = {"type": f"touch{type}", "touchPoints": fingers}
            self.browser.execute_cdp_cmd("Input.dispatchTouchEvent", event)


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for flag in (*flags.split(), f"user-data-dir={tmp_path_factory.mktemp('profile')}"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        browser.implicitly_wait(20)
        yield browser


@pytest.fixture
def visit(browser, site):
    def visit(wiki, page, *options, width=1280):
        visitor = Visitor(browser, site(wiki, *options).folder)
        browser.get_log("browser")
        visitor.screen(width)
        visitor.open(page)
        return visitor

    return visit


def test_a_reader_checks_a_claim(bakery, visit):
    reader = visit(bakery, "index")
    reader.browser.find_element("link text", "PostgreSQL").click()
    assert reader.find(".notice").text == "In force. It replaced app/database is SQLite"
    reader.find("article a").click()
    assert reader.sees(":target blockquote").startswith("Replace SQLite with PostgreSQL.")
    reader.find("nav a[href*=conflicts]").click()
    assert [hour in reader.find(":target .rivals").text for hour in ("02:00", "04:00")] == [
        True
    ] * 2


def test_markup_stays_text(bakery, visit, tmp_path):
    (tmp_path / "odd.txt").write_text(f"Oddity: the sign over the door said {MARKUP} all year.\n")
    (source,) = bakery.json("ingest", tmp_path / "odd.txt", "--title", f"Odd {MARKUP}")["sources"]
    bakery.json("claim", "sign/text", MARKUP, "--source", source["page"], "--quote", MARKUP)
    typed = f"A {MARKUP} $\\text{{{MARKUP}}}$ [Go](javascript:go) ![Far](https://far.invalid/a.png)"
    bakery.json("save", typed, "--to", "Typed")
    reader = visit(bakery, "index", "--title", MARKUP)
    live = "return document.querySelectorAll('body img, body script, [href^=javascript]').length"
    for page in ("index", "decisions", "changes", "lists/sources", "pages/topics/Typed"):
        reader.open(page)
        assert "<script>document.title=1</script>" in reader.find("main").text
        assert reader.js(live) == 0
    hit = reader.search("oddity door")
    assert MARKUP in hit.text and reader.js(live) == 0
    hit.click()
    assert MARKUP in reader.find(".passage").text and reader.js(live) == 0
    assert reader.browser.get_log("browser") == []


def test_headings_media_and_callouts_are_seen(folder, visit):
    Image.new("RGB", (400, 200), "teal").save(folder.root / "a.jpg")
    with wave.open(str(folder.root / "tone.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(200)) * 80)
    square = '<rect width="40" height="40" fill="currentColor"/>'
    folder.write(
        "i.svg", f'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">{square}</svg>'
    )
    folder.write(
        "Results.md",
        "## Results\n## Search\n![[a.jpg|100]] ![[i.svg]] ![[tone.wav]] $\\frac a b$\n\n"
        "> [!tip]- Folded\n> Inside.\n\n> [!danger]\n",
    )
    reader = visit(folder, "pages/Results")

    assert [reader.sees(h) for h in ("h1", "h2", "#search")] == ["Results", "Results", "Search"]
    assert reader.until("document.images[0].naturalWidth") == 400
    assert reader.find("img").size == {"width": 100, "height": 50}
    assert reader.until("document.querySelector('audio').duration") == 2
    above, below = (reader.find(f"mfrac > :{end}-child").rect["y"] for end in ("first", "last"))
    assert above < below
    assert not reader.find(".tip p").is_displayed()
    reader.find(".tip summary").click()
    assert reader.sees(".tip p") == "Inside."
    tip, danger = (
        reader.find(c).value_of_css_property("background-color") for c in (".tip", ".danger")
    )
    assert tip != danger
    for scheme, is_light in (("light", False), ("dark", True)):
        reader.screen(1280, scheme)
        shot = Image.open(io.BytesIO(reader.find("img.ink").screenshot_as_png)).convert("L")
        assert (shot.getpixel((20, 20)) > 128) == is_light
    assert reader.browser.get_log("browser") == []


def test_search_takes_a_question_and_opens_at_the_match(bakery, visit):
    ovens = f"{FILLER}## Care\n{FILLER}> [!note]- More\n> You can descale a boiler with vinegar.\n"
    bakery.write("wiki/Ovens.md", ovens + FILLER)
    bakery.write("wiki/面包.md", "酸面团需要发酵十二小时。\n")
    reader = visit(bakery, "index")
    for question, first in {
        "creme brulee": "Crème brûlée",
        "order queues": "Order queue",
        "how long does restoring take?": "Backups › Restoring",
        "面团发酵多久": "面包",
        '"descale a boiler"': "Ovens › Care",
        "idempo": "Idempotency",
    }.items():
        assert reader.search(question).find_element("tag name", "b").text == first
    reader.search("disputed")
    assert reader.find(".results a:nth-child(-n + 2) .badge").text == "Disputed"

    hit = reader.search("How do I descale boilers?")
    assert [mark.text for mark in hit.find_elements("tag name", "mark")] == ["descale", "boiler"]
    reader.press(Keys.ENTER)
    assert reader.sees("mark.found") == "descale"
    reader.browser.back()
    assert reader.sees(".results a").startswith("Ovens")
    assert reader.find(".search input").get_property("value") == "How do I descale boilers?"


def test_search_waits_for_its_data_and_says_when_it_fails(bakery, visit):
    reader = visit(bakery, "index")
    data = reader.folder / "assets/search-data.js"
    data.rename(data.with_suffix(""))
    reader.press("/", "till")
    reader.until("document.querySelector('.results').textContent.includes('could not load')")
    data.with_suffix("").rename(data)
    # This Enter starts the load, and so comes before it has ended.
    reader.press(Keys.ENTER)
    reader.until("document.title.startsWith('Till')")


def test_the_keyboard_reaches_everything(bakery, visit):
    reader = visit(bakery, "pages/concepts/Backups")
    reader.press(Keys.TAB)
    assert reader.sees(":focus") == "Skip to the page"
    reader.press(Keys.ENTER, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER)
    assert reader.sees(":target") == "Restoring"
    reader.press("/", "order")
    reader.sees(".results a")
    reader.press(Keys.ARROW_DOWN)
    assert "chosen" in reader.find(".results a + a").get_attribute("class")
    reader.press(Keys.ESCAPE)
    assert not reader.find(".results").is_displayed()
    assert reader.find(":focus").get_property("value") == "order"


def test_a_phone_has_the_contents_and_the_menu_within_reach(bakery, visit):
    wide = (
        "| " + " | ".join(["Column"] * 20) + " |\n|" + "---|" * 20 + "\n\n$" + "x+" * 60 + "1$\n\n"
    )
    bakery.write("wiki/topics/Long.md", f"## One\n{wide}{FILLER}### Two\n{FILLER}")
    reader = visit(bakery, "index", width=390)
    for page in (
        "index",
        "decisions",
        "changes",
        "graph",
        "pages/sources/Runbook",
        "pages/topics/Long",
    ):
        reader.open(page)
        assert reader.js("return document.documentElement.scrollWidth") == 390
    reader.find(".contents summary").click()
    reader.find(".contents .depth-1 a").click()
    assert reader.sees(":target") == "Two"
    reader.until("document.querySelector('.contents summary span').textContent === 'Two'")
    assert reader.sees(".contents summary span") == "Two"
    assert reader.sees(".menu summary") == "Topics"
    reader.find(".menu summary").click()
    assert reader.sees("nav [aria-current]").startswith("Topics")


@pytest.mark.parametrize("width", [1280, 390])
def test_the_graph_opens_the_page_that_was_clicked(folder, visit, width):
    for n in range(120):
        folder.write(f"Page {n}.md", f"[[Page {n // 3}]] [[Page {n * 7 % 120}]]")
    reader = visit(folder, "graph", width=width)
    shown = "return [...document.querySelectorAll(arguments[0])].filter(e => !e.style.display)"
    names, dots = (reader.js(shown, f".graph a {tag}") for tag in ("text", "circle"))
    assert len(names) > 8
    chosen = [*names[:: len(names) // 4], *dots[::30]]
    for address, place in [(reader.js("return arguments[0].parentNode.href.baseVal", e), reader.middle(e)) for e in chosen]:  # fmt: skip # noqa: E501
        reader.click(*place) if width > 500 else reader.touch([place])
        assert reader.until("location.href.includes('pages/') && location.href").endswith(address)
        reader.open("graph")


def test_the_graph_zooms_by_pinch_and_keyboard_and_keeps_the_right_button(bakery, visit):
    reader = visit(bakery, "graph", width=390)

    def spread():
        return reader.js("return document.querySelector('.links').getBBox().width")

    before = spread()
    reader.touch(*([(195 - d, 400), (195 + d, 400)] for d in (30, 45, 60)))
    reader.until(f"document.querySelector('.links').getBBox().width > {1.9 * before}")
    reader.find(".graph svg").send_keys("0", "-")
    assert spread() < before
    reader.click(*reader.middle(reader.find("circle")), "right")
    reader.press(Keys.ESCAPE)
    assert reader.browser.current_url.endswith("graph.html")
    reader.find(".graph svg").send_keys(Keys.TAB)
    title = reader.find(":focus").get_attribute("aria-label")
    reader.press(Keys.ENTER)
    reader.until(f"document.title.startsWith({title!r})")
