"""The pages on A4 paper and on a phone, in a real browser."""

import shutil

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import sync_playwright

from support import snakemake, write

pytestmark = pytest.mark.slow

# A4, less the margins that page.css asks for, at 96 pixels to the inch.
PAPER, PHONE = round((210 - 2 * 14) / 25.4 * 96), 375
NAMES = [
    "gross_domestic_product_usd",
    "EXPORTSOFGOODSANDSERVICES",
    "Life expectancy at birth",
    "ENSG00000141510",
    "land_area_square_km",
]
# Each number, and each word of a header, that the browser laid out on two lines.
BROKEN = r"""() => {
  const broken = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  let seen = 0;
  while (walker.nextNode()) {
    const node = walker.currentNode, parent = node.parentElement;
    if (parent.closest("script, style, svg, td code")) continue;
    const whole = parent.closest("th") ? /[\p{L}\d_]+/gu : /−?\d+([.,\u00a0]\d+)*(e−?\d+)?/g;
    for (const match of node.data.matchAll(whole)) {
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      const boxes = [...range.getClientRects()].filter(box => box.width);
      seen += boxes.length;
      if (boxes.some(box => box.top >= boxes[0].bottom - 1)) broken.push(match[0]);
    }
  }
  return [seen, broken];
}"""
# Whatever passes the edge of the paper, is clipped by its own box, or lies over its neighbour.
CUT_OFF = """() => [...document.querySelectorAll("table, th, td, img, p, li, .scroll, .sheets")]
  .filter(one => one.getBoundingClientRect().right > innerWidth + 1
    || one.scrollWidth > one.clientWidth + 2)
  .map(one => one.outerHTML.slice(0, 90))"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("print"), np.random.default_rng(0)
    x = (random.lognormal(0, 1, (12, 5)) * [4e11, 4e8, 70, 500, 4e5]).round() + 1
    table = pl.DataFrame(x.astype(int), NAMES, orient="row").with_columns(
        id=pl.Series([f"Democratic Republic no. {i}" for i in range(12)]),
        population=random.lognormal(18, 1, 12).astype(int),
    )
    analyses = {
        "en": {"weights": "population", "scale": False, "rotation": "varimax", "language": "en"},
        "fr": {"transform": ["median_ratio", "snv"], "exclude": ["population"], "ddof": 1},
    }
    snakemake(folder, input=write(folder, table).name, language="fr", analyses=analyses)
    return folder / "results"


@pytest.fixture(scope="module")
def browser():
    if (chromium := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.mark.parametrize("name", ["en/report.html", "fr/report.html", "index.html"])
def test_nothing_breaks_or_is_cut_off_on_paper_or_on_a_phone(browser, results, name):
    page = browser.new_page(viewport={"width": PAPER, "height": 1000})
    page.emulate_media(media="print")
    page.goto((results / name).as_uri())
    seen, broken = page.evaluate(BROKEN)
    assert (seen > 20, broken) == (True, [])
    assert page.evaluate(CUT_OFF) == []
    assert all(cell.is_visible() for cell in page.locator("details td").all()[:3])

    page.emulate_media(media="screen")
    page.set_viewport_size({"width": PHONE, "height": 800})
    page.reload()
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    assert [text for text in page.evaluate(BROKEN)[1] if text not in NAMES] == []
    page.close()
