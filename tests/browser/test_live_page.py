"""The monitor's live page in chromium."""

import json

import pytest
from playwright.sync_api import expect

from streamf1.live import Monitor, Server, Settings

MARKUP = "</script><img src=x onerror=document.title='taken'>$title"
expect.set_options(timeout=30_000)


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.message))
    yield page
    page.close()
    assert errors == []


def test_the_page_follows_the_monitor_and_says_when_it_is_gone(page):
    monitor = Monitor(Settings(by="shop", threshold=[0.5]))
    threshold, false_alarms = (page.locator(f'[data-figure="{n}"]') for n in ("threshold", "fp"))
    with Server(0) as server:

        def send(*rows):
            events = [{"label": label, "score": score, "shop": MARKUP} for label, score in rows]
            monitor.feed(json.dumps(event).encode() for event in events)
            server.show(monitor.status())

        send()
        page.goto(server.url)
        expect(page.locator(".panel")).to_be_hidden()
        send((1, 0.9), (0, 0.6), (0, 0.1))
        expect(threshold).to_have_text("0.9")
        send((1, 0.3), (1, 0.3))
        expect(threshold).to_have_text("0.3")

        page.get_by_role("button", name="Deployed").click()
        send((0, 0.7), (0, 0.7))
        expect(false_alarms).to_have_text("3")
        expect(threshold).to_have_text("0.5")

        expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
        for title in ("F1 over time", "Threshold over time"):
            assert page.get_by_alt_text(title).evaluate("image => image.naturalWidth") > 0
        assert page.title() == "Live thresholds for score"
        expect(page.get_by_role("alert")).to_be_hidden()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(false_alarms).to_have_text("3")
