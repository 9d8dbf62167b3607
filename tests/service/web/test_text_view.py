"""Pasting text, in a real browser."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

TRIP = "The delegation flew from Japan to China on Monday. It returned to Japan on Friday."


def paste(page, text):
    page.goto("/")
    page.get_by_label("Text", exact=True).fill(text)
    page.keyboard.press("Control+Enter")


def name(page, text):
    return page.locator(".passage").get_by_text(text, exact=True).first


@pytest.mark.parametrize(
    ("text", "mention", "paths"),
    [
        ("😀 The delegation arrived in Beijing on Monday.", "Beijing", ["In English"]),
        ("😀 La delegación llegó a Pekín el lunes.", "Pekín", ["In Spanish", "Through English"]),
        ("😀 代表团星期一抵达北京。", "北京", ["In Chinese", "Through English"]),
    ],
)
def test_a_click_on_a_name_shows_its_entity_votes_and_reasons(page, text, mention, paths):
    paste(page, text)
    name(page, mention).click()
    expect(page.locator(".passage")).to_have_text(text)
    expect(page.locator(".verdict")).to_contain_text("Beijing Q956")
    expect(page.locator(".vote h3")).to_have_text(paths)
    expect(page.locator(".candidate.voted .reasons .for").first).to_be_visible()


def test_the_keyboard_reaches_each_name_and_the_url_keeps_the_selection(page):
    paste(page, TRIP)
    page.get_by_role("button", name="Add to a collection").focus()
    for key in ("Tab", "End", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".steps")).to_contain_text("2 of 2")
    page.reload()
    expect(page.locator(".steps")).to_contain_text("2 of 2")
    expect(page.get_by_label("Text", exact=True)).to_have_value(TRIP)
    page.get_by_label("next mention").press("Enter")
    expect(page.locator(".steps")).to_contain_text("1 of 2")
    page.keyboard.press("Escape")
    expect(page.locator(".inspector")).to_contain_text("Select a name")
    expect(name(page, "Japan")).to_be_focused()
    page.go_back()
    expect(page.get_by_text("Who and where is this text about?")).to_be_visible()


def test_a_long_text_stays_out_of_the_url_and_outlasts_a_reload(page):
    paste(page, TRIP + " " * 9_000)
    expect(name(page, "China")).to_be_visible()
    assert "Japan" not in page.url
    page.reload()
    expect(name(page, "China")).to_be_visible()
    page.goto("/#long=1")
    expect(page.get_by_text("too long for a URL")).to_be_visible()


def test_it_says_when_it_waits_fails_or_finds_nothing(page):
    held = []
    page.route("**/v1/link", lambda route: held.append(route), times=1)
    with page.expect_request("**/v1/link"):
        paste(page, "it was raining all day, and then it stopped")
    expect(page.locator("[aria-busy=true]")).to_be_visible()
    held[0].abort()
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("No names found")).to_be_visible()
    paste(page, "Le président a rencontré la chancelière à Berlin pour discuter de la crise.")
    expect(page.get_by_role("alert")).to_contain_text("French")


def test_a_token_is_asked_for_until_it_is_right(page):
    def check(route):
        if route.request.headers.get("authorization") == "Bearer right":
            return route.continue_()
        return route.fulfill(status=401, json={"error": {"message": "no"}})

    page.route("**/v1/*", check)
    page.goto("/#" + urlencode({"text": TRIP}))
    page.get_by_label("Token", exact=True).fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("did not accept that token")).to_be_visible()
    page.get_by_label("Token", exact=True).fill("right")
    page.keyboard.press("Enter")
    expect(name(page, "China")).to_be_visible()
    assert "right" not in page.url


def test_on_a_phone_the_selected_name_shows_above_its_sheet(page):
    page.set_viewport_size({"width": 360, "height": 700})
    paste(page, TRIP)
    name(page, "China").click()
    mark, sheet = name(page, "China").bounding_box(), page.locator(".inspector").bounding_box()
    assert 0 < mark["y"] < mark["y"] + mark["height"] <= sheet["y"] < 700
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_reasons_put_what_sets_a_candidate_apart_first_and_name_unknown_features(page):
    page.goto("/")
    told = "async (a) => (await import('./display/reasons.js')).reasons(...a).map((r) => r.text)"
    own = {"label": 1, "cooccurrence": 0.4, "surname": 0, "shared": 2, "brand_new_lead": 0.256}
    assert page.evaluate(told, [own, [own | {"cooccurrence": 0, "brand_new_lead": 0}]]) == [
        "It is linked to other entities in the text",
        "This is its main name",
        "Brand new, lead over its best rival: 0.26",
    ]


def test_another_sites_page_gets_nothing_from_a_real_browser(browser, url, tmp_path):
    (tmp_path / "index.html").write_text(
        f'<form method="post" enctype="text/plain" action="{url}/v1/get-info"><button>Go</button>'
    )
    files = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as site, browser.new_page() as page:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}")
        site.shutdown()
        with page.expect_response("**/v1/get-info") as posted:
            page.get_by_role("button").click()
        assert posted.value.status == 403
        page.wait_for_url("**/v1/get-info")
        rebound = page.goto(url.replace("127.0.0.1", "rebound.test"))
        assert "--http-host-name" in json.loads(rebound.text())["error"]["message"]
