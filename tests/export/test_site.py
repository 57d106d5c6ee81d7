"""The site in a real browser, from file://. WIKI_TEST_SCREENSHOTS=DIR keeps pictures of it."""

import os
import shutil
from pathlib import Path

import pytest

webdriver = pytest.importorskip("selenium.webdriver")
CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")

MARKUP = "<img src=x onerror=document.title=1><script>document.title=1</script>"


@pytest.fixture
def browser(tmp_path):
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync"
    flags += " no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    for flag in (*flags.split(), f"user-data-dir={tmp_path / 'profile'}"):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        browser.implicitly_wait(20)
        yield browser


def test_a_reader_searches_follows_links_and_sees_markup_as_text(bakery, browser, tmp_path):
    site = tmp_path / "site"

    def find(selector):
        return browser.find_element("css selector", selector)

    def search(words):
        find("#search").clear()
        find("#search").send_keys(words)
        return find("#results a")

    def resize(width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    bakery.json("export", "html", "--out", site, "--title", "Bakery handbook")
    pages = ("index", "decisions", "graph", "pages/concepts/Backups", "pages/sources/Runbook")
    for name, size in {"phone": (390, 844), "desktop": (1280, 800)}.items():
        resize(*size)
        for page in pages:
            browser.get((site / f"{page}.html").as_uri())
            assert browser.execute_script("return document.documentElement.scrollWidth") <= size[0]
            if page == pages[-1]:
                search("restore")
            if folder := os.environ.get("WIKI_TEST_SCREENSHOTS"):
                browser.save_screenshot(Path(folder, f"{name}-{Path(page).name}.png"))

    search("creme brulee").click()
    assert find("h1").text == "Crème brûlée"
    search("three shops stock")
    find("#search").send_keys(webdriver.Keys.ENTER)
    find("article a[href$='#restoring']").click()
    assert find(":target").text == "Restoring"
    assert "PostgreSQL" in find("aside").text
    browser.find_element("link text", "Show in the graph").click()
    assert "Concepts" in find("#legend").text
    assert browser.execute_script("return new Set(graph.getContext('2d').getImageData(0, 0, graph.width, graph.height).data).size") > 50  # fmt: skip # noqa: E501
    find("nav a[href$='decisions.html']").click()
    assert [time in find(".rivals").text for time in ("02:00", "04:00")] == [True, True]
    find(".timeline .superseded a").click()
    assert find(".notice").text == "Superseded by app/database is PostgreSQL"

    (tmp_path / "odd.txt").write_text(f"Oddity: the sign over the door said {MARKUP} all year.\n")
    source = bakery.json("ingest", tmp_path / "odd.txt", "--title", f"Oddity {MARKUP}")["sources"][
        0
    ]
    bakery.json("claim", "sign/text", MARKUP, "--source", source["page"], "--quote", MARKUP)
    bakery.json("save", f"{MARKUP}\n\n[Go](javascript:void(0)) ![Far](https://example.invalid/a.png)", "--to", "Typed")  # fmt: skip # noqa: E501
    bakery.json("export", "html", "--out", site, "--title", MARKUP)
    live = "return document.querySelectorAll('body img, body script, [href^=javascript]').length"
    for page in ("index", "decisions", "lists/sources", "pages/topics/Typed"):
        browser.get((site / f"{page}.html").as_uri())
        assert MARKUP in find("main").text and browser.execute_script(live) == 0
    hit = search("oddity door")
    assert MARKUP in hit.text and browser.execute_script(live) == 0
    hit.click()
    assert MARKUP in find("article").text and browser.execute_script(live) == 0
    assert browser.get_log("browser") == []
