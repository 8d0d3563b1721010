"""report.html in a real browser, against the Parquet files."""

import csv
import shutil
from contextlib import contextmanager

import numpy as np
import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from support import DATA, analyse, close, factor_table

pytestmark = pytest.mark.slow

HOSTILE = ["</script><b>x", "=1+1", "$a_$", "%{x}&amp;", "<img src=x onerror=f()>"]


@pytest.fixture(scope="module")
def browser():
    if (chromium := shutil.which("chromium") or shutil.which("chromium-browser")) is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--enable-unsafe-swiftshader"]
        )


@contextmanager
def opened(browser, stored, width=1280):
    page, faults = browser.new_page(viewport={"width": width, "height": 900}), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on(
        "request",
        lambda request: (
            request.url.startswith(("file:", "data:", "blob:")) or faults.append(request.url)
        ),
    )
    page.goto((stored.folder / "report.html").as_uri())
    page.wait_for_selector("body[data-ready]")
    yield page
    page.close()
    assert faults == []


def shown(page, *keys):
    """The drawn points' coordinates, in the order of the rows."""
    traces = [trace for trace in page.evaluate("individuals.data") if trace.get("name") != "search"]
    order = np.argsort([row for trace in traces for row in trace["customdata"]])
    return np.array([[value for trace in traces for value in trace[key]] for key in keys]).T[order]


def hover(page, point):
    page.locator("#individuals").scroll_into_view_if_needed()
    box = page.locator("#individuals .scatterlayer .point").nth(point).bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    return page.locator("#individuals .hovertext")


def download(page, button, delimiter=","):
    with page.expect_download() as arriving:
        page.locator(button).first.click()
    with open(arriving.value.path(), encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def test_close_arrows_at_the_edge_are_all_named(browser, tmp_path):
    table = pl.read_csv(DATA / "iris.csv")
    with opened(browser, analyse(tmp_path, table, "report")) as page:
        named = page.evaluate("circle.layout.annotations.map(one => one.text)")
    assert sorted(named) == sorted(table.select(pl.col(pl.Float64)).columns)


def test_exploring_the_decathlon(browser, tmp_path):
    table = pl.read_csv(DATA / "decathlon.csv")
    stored = analyse(tmp_path, table, "report", supplementary_columns=["Rank", "Points"])
    scores, r = stored.matrix("scores"), stored.by_axis("variables", "correlation")
    with opened(browser, stored) as page:
        findings = page.locator("#findings")
        expect(findings).to_contain_text("keep 50.09% of the variance")
        expect(findings).to_contain_text("Points is correlated with PC1 (r = −0.96")
        assert findings.bounding_box()["y"] + findings.bounding_box()["height"] < 900
        sentence = findings.locator("li", has_text="opposes").first.inner_text()
        assert sentence in stored.report
        close(shown(page, "x", "y"), scores[:, :2])

        page.select_option("#x-axis", index=2)
        page.select_option("#y-axis", index=3)
        close(shown(page, "x", "y"), scores[:, 2:4])
        page.locator("#cos2").fill("0.3")
        tips = page.evaluate("circle.data.find(trace => trace.name == 'active')")
        close(
            np.array([tips["x"], tips["y"]]).T,
            r[:10][np.square(r[:10, 2:4]).sum(axis=1) >= 0.3, 2:4],
        )

        page.select_option("#colour", label="Discus")
        close(page.evaluate("individuals.data[0].marker.color"), table["Discus"])
        expect(hover(page, 1)).to_contain_text(f"CLAYPC3: {scores[1, 2]:.5g}")
        expect(hover(page, 1)).to_contain_text("Discus: 50.72")
        page.fill("#search", "Casarsa")
        close(page.evaluate("individuals.data.at(-1).x"), scores[-1:, 2])
        expect(page.locator("#found")).to_contain_text("Found: 1")

        header, *rows = download(page, "#download-individuals")
        assert (header, [row[0] for row in rows]) == (
            ["id", "PC3", "PC4", "Discus"],
            table["athlete"].to_list(),
        )
        close(np.array(rows)[:, 1:3].astype(float), scores[:, 2:4])
        close(
            np.array(download(page, "[data-table=centered]"))[1:, 1:].astype(float),
            stored.matrix("centered"),
        )

        page.locator("#three").focus()
        page.keyboard.press("Space")
        page.select_option("#z-axis", index=6)
        expect(page.locator("#individuals canvas").first).to_be_visible()
        close(shown(page, "x", "y", "z"), scores[:, [2, 3, 6]])


def test_users_text_stays_text(browser, tmp_path):
    table = pl.DataFrame(factor_table(0, 20, 5, factors=1), HOSTILE, orient="row")
    ids = HOSTILE + [f"r{i}" for i in range(15)]
    table = table.hstack([pl.Series("id", ids), pl.Series("<i>kind", HOSTILE * 4)])
    stored = analyse(tmp_path, table, "report")
    with opened(browser, stored) as page:
        assert (
            page.locator(
                "#findings .sentences *:not(li, code), td *:not(code), th *, img[src=x]"
            ).count()
            == 0
        )
        assert sorted(page.locator("#individuals .legendtext").all_text_contents()) == sorted(
            HOSTILE
        )
        page.select_option("#colour", value="")
        for index, name in enumerate(HOSTILE):
            expect(hover(page, index)).to_contain_text(name)
        rows = download(page, "[data-table=data]")
        guarded = [name.replace("=1", "'=1") for name in HOSTILE]
        assert (rows[0][1:], [row[0] for row in rows[1:6]]) == (guarded, guarded)


def test_french_on_a_phone(browser, tmp_path):
    stored = analyse(
        tmp_path, pl.read_csv(DATA / "iris.csv"), "report", language="fr", figure_formats="pdf"
    )
    assert "valeur propre" in stored.report
    assert "95,81\u00a0%" in stored.report
    with opened(browser, stored, width=375) as page:
        text = page.inner_text("body")
        assert all(
            word in text
            for word in ("individus", "inertie", "Cercle des corrélations", "valeurs propres")
        )
        assert not {"the", "and", "rows", "with"} & set(text.split())
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 400)")
        assert download(page, "[data-table=data]", ";")[1][:2] == ["1", "5,1"]


def test_a_large_table_of_noise(browser, tmp_path):
    x = np.random.default_rng(0).normal(size=(60_000, 6))
    x[41_234, 2] = 12
    stored = analyse(tmp_path, x, "report")
    assert (stored.folder / "report.html").stat().st_size < 15e6
    with opened(browser, stored) as page:
        findings = page.inner_text("#findings")
        assert "No clear structure" in findings
        assert "41235 (above all on v2)" in findings
        assert not {"opposes", "rises", "falls"} & set(findings.split())
        expect(page.locator("#explore")).to_contain_text("of 60,000 rows: a seeded sample")
        close(
            np.abs(shown(page, "x", "y")).max(axis=0),
            np.abs(stored.matrix("plane_individuals")).max(axis=0),
        )
        page.fill("#search", "41235")
        expect(page.locator("#found")).to_contain_text("Found: 1")
