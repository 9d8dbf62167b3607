"""Exploring and correcting a collection, in a real browser."""

import re
from itertools import count

import pytest
from playwright.sync_api import expect

NASTY = '<img src=x onerror="alert(1)">'
# A mention is [text|type|KB id], so that nothing here hangs on what a model answers.
STORIES = {
    "a": ("en", "2026-03-02", "[Marta Quiroga|PER|] spoke in [Beijing|GPE|Q956]. It rained."),
    "b": ("es", "2026-03-04", "😀 Viajó a [Pekín|GPE|Q956] desde [Lima|GPE|Q2868]."),
    "c": ("zh", "2026-03-09", "代表团从[利马|GPE|Q2868]抵达[北京|GPE|Q956]。"),
    NASTY: ("en", "2026-03-10", f"[{NASTY}|ORG|] opened in [Georgia|GPE|Q230] {NASTY}."),
}
_MENTION = re.compile(r"\[(.+?)\|(\w+)\|(\w*)\]")
_NUMBERS = count()


def linked(id_, lang, date, marked, fingerprint):
    mentions = []
    for found in _MENTION.finditer(marked):
        (text, type_, kb_id), before = found.groups(), _MENTION.sub(r"\1", marked[: found.start()])
        start, end = len(before.encode()), len((before + text).encode())
        link = {"kbId": kb_id, "confidence": 0.99} if kb_id else None
        mentions.append(
            {"start": start, "end": end, "text": text, "type": f"ENTITY_TYPE_{type_}", "link": link}
        )
    text = _MENTION.sub(r"\1", marked)
    return {
        "document": {"id": id_, "text": text, "date": date, "offsetUnit": "OFFSET_UNIT_UTF8"},
        "linked": {"languageCode": lang, "mentions": mentions, "kbFingerprint": fingerprint},
    }


@pytest.fixture
def opened(page, http):
    """Make a collection of the stories, and open the page at it."""
    name = f"page-{next(_NUMBERS)}"

    def open_(fragment="", keep_text=True):
        fingerprint = http.post("/v1/get-info").json()["kb"]["fingerprint"]
        start = {"collection": name, "keepText": keep_text, "mode": "CLUSTER_MODE_DEDUCTIVE"}
        inputs = [{"input": linked(id_, *story, fingerprint)} for id_, story in STORIES.items()]
        replies = http.post("/v1/cluster", json=[{"start": start}, *inputs]).json()
        assert replies[-1]["summary"]["acceptedDocumentCount"] == len(STORIES), replies
        page.goto(f"/#collection={name}{fragment}")
        return name

    yield open_
    http.post("/v1/delete-collection", json={"collection": name})


def listed(page):
    return page.locator(".finder .row bdi")


def press(scope, name):
    scope.get_by_role("button", name=name).click()


def test_entities_are_ranked_searched_and_filtered_and_the_url_keeps_that(page, opened):
    name = opened()
    page.get_by_role("link", name="Collections").click()
    page.get_by_role("link", name=name).click()
    expect(listed(page).first).to_have_text("Beijing")
    expect(page.locator(".panel", has_text="New in").locator(".row").first).to_contain_text(
        "10 Mar"
    )
    page.get_by_role("searchbox").fill("利马")
    expect(listed(page)).to_have_text(["Lima"])
    page.get_by_label("Not linked only").check()
    expect(page.get_by_text("No entities")).to_be_visible()
    press(page, "Clear filters")
    page.get_by_label("Not linked only").check()
    page.get_by_label("Order").select_option("Newest")
    page.reload()
    expect(listed(page)).to_have_text([NASTY, "Marta Quiroga"])


def test_an_entity_shows_its_names_timeline_sentences_and_company(page, opened):
    opened("&entity=Q956")
    expect(page.locator(".names dd").nth(1)).to_have_text("Pekín")
    expect(page.locator(".names dd").nth(2)).to_contain_text("北京")
    expect(page.locator(".quotes mark")).to_have_text(["北京", "Pekín", "Beijing"])
    expect(page.locator(".quotes p[lang]").last).to_have_text("Marta Quiroga spoke in Beijing.")
    company = page.locator(".panel", has_text="Occurs with").locator("bdi")
    expect(company).to_have_text(["Lima", "Marta Quiroga"])
    press(page, "4 Mar 2026: 1 mention")
    expect(page.locator(".quotes mark")).to_have_text(["Pekín"])
    expect(company).to_have_text(["Lima"])

    page.locator(".quotes").get_by_role("link").click()
    expect(page.locator(".passage mark")).to_have_text(["Pekín", "Lima"])
    page.locator(".passage mark").last.click()
    page.get_by_role("link", name="Open this entity").click()
    expect(page.locator(".profile h2")).to_have_text("Lima")
    expect(page.locator(".profile h2")).to_be_focused()


def test_a_link_is_corrected_and_undone(page, opened):
    opened("&entity=Q230")
    press(page, "Change link")
    page.get_by_label("Or give its KB id").fill("Q0")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("The KB has no entity 'Q0'")
    page.get_by_role("radio", name="Q1428").check()
    press(page.get_by_role("dialog"), "Link")
    expect(page.locator(".profile")).to_contain_text("Linked to Q1428")
    press(page.locator("#toast"), "Undo")
    expect(page.locator(".profile")).to_contain_text("Linked to Q230")


def test_a_name_in_an_unsupported_language_can_be_looked_up(page, opened):
    opened("&entity=Q230")
    press(page, "Change link")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Q1428")
    dialog.get_by_role("searchbox").fill("Société nationale des chemins de fer français")
    expect(dialog).to_contain_text("The KB has no other entity of this name.")


def test_going_back_closes_a_question_about_the_entity_that_was_left(page, opened):
    opened("&entity=Q956")
    page.get_by_role("link", name="Lima").first.click()
    expect(page.locator(".profile h2")).to_have_text("Lima")
    press(page, "Change link")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_a_split_and_a_merge_are_listed_and_undone_in_turn(page, opened):
    opened("&entity=Q956")
    page.get_by_label("Split off b").check()
    press(page, "Split off")
    press(page.get_by_role("dialog"), "Split off")
    expect(page.locator(".profile")).to_contain_text("Not linked")
    expect(page.locator(".quotes mark")).to_have_text(["Pekín"])
    press(page, "Merge")
    page.get_by_role("dialog").get_by_role("checkbox", name="Georgia").check()
    press(page.get_by_role("dialog"), "Merge")
    expect(page.locator(".quotes mark")).to_have_text(["Georgia", "Pekín"])

    page.get_by_role("link", name="Corrections").click()
    press(page, "Undo correction 1")
    expect(page.locator("#toast")).to_contain_text("undo that first")
    press(page, "Undo correction 2")
    expect(page.locator(".log li")).to_have_count(1)
    press(page, "Undo correction 1")
    expect(page.get_by_text("No corrections")).to_be_visible()
    listed(page).first.click()
    expect(page.locator(".profile")).to_contain_text("3 mentions in 3 documents")


def test_users_text_stays_text_and_fits_a_phone(page, opened):
    page.set_viewport_size({"width": 360, "height": 700})
    opened()
    listed(page).get_by_text(NASTY).click()
    expect(page.locator(".profile h2")).to_have_text(NASTY)
    expect(page.locator(".quotes p[lang]")).to_have_text(f"{NASTY} opened in Georgia {NASTY}.")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".quotes").get_by_role("link", name=NASTY).click()
    expect(page.locator(".passage mark")).to_have_text([NASTY, "Georgia"])
    expect(page.locator("main img")).to_have_count(0)


def test_missing_text_and_a_missing_entity_are_explained(page, opened):
    name = opened("&entity=Q956", keep_text=False)
    expect(page.get_by_text("This collection keeps no text")).to_be_visible()
    page.locator(".quotes").get_by_role("link").first.click()
    expect(page.locator(".detail .row bdi")).to_have_text(["Lima", "Beijing"])
    page.goto(f"/#collection={name}&entity=Q1")
    expect(page.get_by_role("alert")).to_contain_text("no cluster 'Q1'")


def test_a_pasted_text_joins_a_collection(page, opened):
    name = opened(keep_text=False)
    page.goto("/#text=The delegation flew to Japan on Monday.")
    press(page, "Add to a collection")
    page.get_by_label("Collection", exact=True).fill(name)
    press(page.get_by_role("dialog"), "Add")
    page.locator("#toast").get_by_role("link").click()
    expect(listed(page).get_by_text("Japan")).to_be_visible()


def test_a_timeline_takes_the_shortest_unit_that_fits(page):
    page.goto("/")
    summed = "async (days) => (await import('./page/collection/days.js')).bars(days)"
    for last, unit, bars, last_period in [
        ("2024-03-01", "day", 4, ["2024-03-01", "2024-03-01"]),
        ("2024-06-02", "week", 14, ["2024-05-27", "2024-06-02"]),
        ("2028-02-10", "month", 49, ["2028-02-01", "2028-02-29"]),
        ("2040-12-31", "year", 17, ["2040-01-01", "2040-12-31"]),
    ]:
        counts = {"mentionCount": "2", "documentCount": "1"}
        found = page.evaluate(summed, [{"date": day, **counts} for day in ("2024-02-27", last)])
        assert (found["unit"], len(found["bars"])) == (unit, bars)
        assert [found["bars"][-1][end] for end in ("since", "until")] == last_period
        assert sum(bar["mentions"] for bar in found["bars"]) == 4
