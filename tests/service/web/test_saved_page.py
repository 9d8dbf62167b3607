"""`--format html` in a real browser, where it has the web page's reader."""

import pytest
from playwright.sync_api import expect

from enlaza_client import Mention, Result
from enlaza_client.formats.html import results_page
from support import enlaza

NASTY = '</script><img src=x onerror="alert(1)">'


@pytest.fixture
def saved(tmp_path):
    def save(annotated):
        (tmp_path / "page.html").write_text(results_page(annotated), "utf-8")
        return (tmp_path / "page.html").as_uri()

    return save


def test_a_click_shows_the_votes_and_steps_through_the_documents(page, address, tmp_path):
    (tmp_path / "in.csv").write_text(
        "text\nLa delegación llegó a Pekín.\n代表团抵达北京。", "utf-8"
    )
    options = "--explain", "--translation", "always", "--server", address
    run = enlaza("annotate", tmp_path / "in.csv", *options, "--out", tmp_path / "page.html")
    assert run.returncode == 0, run.stderr
    page.goto((tmp_path / "page.html").as_uri())
    page.locator(".passage").get_by_text("Pekín").click()
    expect(page.locator(".vote h3")).to_have_text(["In Spanish", "Through English"])
    page.get_by_label("next mention").click()
    expect(page.locator("mark[aria-pressed=true]")).to_have_text("北京")
    expect(page.locator(".vote h3").first).to_have_text("In Chinese")


def test_a_kbs_text_stays_text_and_its_address_runs_no_script(page, saved):
    outer = Mention(0, len(NASTY), NASTY, "ORG", "NAM", NASTY, NASTY, "javascript:alert(1)", 0.5)
    inner = Mention(2, 8, "script", "PER", "NAM", attributes={NASTY: NASTY})
    page.goto(saved([(NASTY, Result(NASTY, "en", (outer, inner)))]))
    page.locator(".passage mark").first.click()
    expect(page.locator(".verdict strong")).to_have_text(NASTY)
    expect(page.locator("img, .inspector a")).to_have_count(0)
    page.locator(".passage").get_by_text("script", exact=True).click()
    expect(page.locator(".inspector dd")).to_have_text(NASTY)


def test_it_reads_without_its_script(browser, saved):
    result = Result("a", "en", (Mention(3, 7, "Lima", "GPE", "NAM", "Q2868", "Lima", None, 0.9),))
    with browser.new_page(java_script_enabled=False) as page:
        page.goto(saved([("To Lima.", result)]))
        expect(page.locator(".passage mark")).to_have_text("Lima")
        expect(page.get_by_text("Lima · Q2868")).to_be_visible()
