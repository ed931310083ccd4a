"""The HTML report in chromium."""

from pathlib import Path

import pandas as pd
import pytest

PAYMENTS = Path(__file__).parents[2] / "examples" / "payments.csv"
MARKUP = "</script><img src=x onerror=document.title='taken'>$title"


@pytest.fixture
def open_report(browser, report, tmp_path):
    page = browser.new_page(offline=True)
    problems = []
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or problems.append(r.url))

    def open_report(*arguments):
        report.text(*arguments, "--html", tmp_path / "report.html")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert problems == []


def figure(page, name):
    return page.locator(f'[data-figure="{name}"]').inner_text()


def test_the_slider_shows_true_counts_and_money(open_report):
    frame = pd.read_csv(PAYMENTS)
    page = open_report(PAYMENTS, "--amount=amount", "--threshold=0.7")
    seen = []
    for act in [
        lambda: None,
        lambda: page.locator("#slider").press("ArrowLeft"),
        lambda: page.locator("#slider").click(position={"x": 200, "y": 5}),
        lambda: page.get_by_role("button", name="Deployed").click(),
    ]:
        act()
        seen.append(float(figure(page, "threshold")))
        flagged, fraud = frame["score"] >= seen[-1], frame["label"] == 1
        for count, money, rows in [
            ("tp", "caught", flagged & fraud),
            ("fn", "missed", ~flagged & fraud),
            ("fp", "wrongly blocked", flagged & ~fraud),
        ]:
            assert figure(page, count) == str(rows.sum())
            assert figure(page, money) == f"{frame['amount'][rows].sum():,.2f}"
        assert figure(page, "alert rate") == f"{100 * flagged.mean():.3g}%"
    assert (seen[0], seen[-1], len(set(seen))) == (0.39445, 0.7, 4)


@pytest.mark.parametrize("width", [360, 1400])
def test_it_fits_the_window_and_its_plots_load(open_report, width):
    page = open_report(PAYMENTS, "--amount=amount", "--by=channel", "--thresholds=0.1:1:0.1")
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 6


def test_names_stay_text(open_report, tmp_path):
    frame = pd.read_csv(PAYMENTS).assign(channel=MARKUP).rename(columns={"score": MARKUP})
    frame.to_csv(tmp_path / "<b>.csv")
    page = open_report(tmp_path / "<b>.csv", "--score", MARKUP, "--by=channel")
    assert page.title() == page.locator("h1").inner_text() == f"Thresholds for {MARKUP}"
    assert page.get_by_role("cell", name=MARKUP, exact=True).count() == 1
    assert (page.locator("img").count(), page.locator("b").count()) == (6, 0)
