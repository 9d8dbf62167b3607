import random
from collections import Counter
from datetime import date

import pytest

from enlaza.collections import ranking
from enlaza.errors import InvalidArgumentError, NotFoundError
from enlaza_client import Day, Document, Sentence, wire
from support import ENTITIES

OBAMA, LIMA, UN = "[Barack Obama=Q76]", "[Lima/GPE=Q2868]", "[UN/ORG=Q1065]"
NEWS = {
    "jan": (
        "2026-01-05",
        f"{OBAMA} landed. Later [Obama=Q76] met the [firm/NOM]. [Obama=Q76] left.",
    ),
    "feb": ("2026-02-10T23:30:00-05:00", f"{OBAMA} toured {LIMA}."),
    "mar": ("2026-03-01", f"In {LIMA}, [Marta Quiroga] met the {UN}."),
    "none": (None, f"{LIMA} woke up."),
}


@pytest.fixture
def news(desk, monkeypatch):
    monkeypatch.setattr(wire, "PAGE_SIZE", 2)
    desk.keep_text = True
    for id_, (day, text) in NEWS.items():
        desk.send(desk.marked(id_, text, date=day, metadata={"desk": id_}))
    return desk.nlp


def labels(nlp, **options):
    return [one.label for one in nlp.list_clusters("news", **options)]


def test_clusters_are_ranked_filtered_and_counted(news):
    ranked = news.list_clusters("news", sort="mentions", limit=2)
    assert [
        (c.id, c.mention_count, c.document_count, c.first_date, c.last_date) for c in ranked
    ] == [
        ("Q76", 4, 2, "2026-01-05", "2026-02-10"),
        ("Q2868", 3, 3, "2026-02-10", "2026-03-01"),
    ]
    assert labels(news) == ["Barack Obama", "Lima", "Marta Quiroga", "United Nations"]
    assert labels(news, sort="documents", limit=3) == ["Lima", "Barack Obama", "Marta Quiroga"]
    assert labels(news, sort="newest")[2:] == ["Lima", "Barack Obama"]
    assert labels(news, type="PER", sort="newest") == ["Marta Quiroga", "Barack Obama"]
    assert labels(news, nil_only=True) == ["Marta Quiroga"]
    assert labels(news, nil_only=True, nominals=True) == ["firm", "Marta Quiroga"]


def test_within_a_period_only_its_documents_count(news):
    ranked = news.list_clusters("news", sort="mentions", since=date(2026, 2, 10))
    assert [(one.id, one.mention_count) for one in ranked][:2] == [("Q2868", 2), ("Q76", 1)]
    assert labels(news, until="2026-02-09") == ["Barack Obama"]
    assert labels(news, since="2026-02-11", until="2026-02-28", sort="documents") == []
    for wrong in ({"since": "01/02/2026"}, {"since": "2026-02-01", "until": "2026-01-01"}):
        with pytest.raises(InvalidArgumentError, match=r"ISO 8601|is after"):
            labels(news, **wrong)


def test_a_period_ranks_as_counting_everything_would(desk, monkeypatch):
    monkeypatch.setattr(wire, "PAGE_SIZE", 3)
    rng, places = random.Random(1), [one for one in ENTITIES if one.type == "GPE"]
    chosen = [(rng.randint(1, 9), rng.sample(places, 3)) for _ in range(40)]
    desk.send(
        *(
            desk.marked(
                str(n), "; ".join(f"[{e.id}/GPE={e.id}]" for e in own), date=f"2026-01-0{day}"
            )
            for n, (day, own) in enumerate(chosen)
        )
    )
    for first in (1, 5, 9):
        ranked = [*desk.nlp.list_clusters("news", sort="documents", since=f"2026-01-0{first}")]
        counts = Counter(e.id for day, own in chosen if day >= first for e in own)
        assert {one.id: one.document_count for one in ranked} == counts
        assert [one.document_count for one in ranked] == sorted(counts.values(), reverse=True)


def test_a_name_finds_a_cluster_by_the_kbs_names_its_members_or_their_words(news):
    for name, label in [
        ("united nations", "United Nations"),
        ("Naciones", "United Nations"),
        ("U.N.", "United Nations"),
        ("奧巴馬", "Barack Obama"),
        ("QUIROGA", "Marta Quiroga"),
        ("Quiroga, Marta", "Marta Quiroga"),
    ]:
        assert labels(news, name=name) == [label], name
    assert labels(news, name="Marta Obama") == labels(news, name="%") == []
    news.delete_documents("news", ["mar"])
    assert labels(news, name="Quiroga") == labels(news, name="Naciones") == []


def test_mentions_come_in_their_sentences_with_their_documents_dates(news):
    members = news.get_cluster("news", "Q76").members
    assert [member.document_id for member in members] == ["jan"] * 3 + ["feb"]
    assert members[1].sentence == Sentence("Later ", " met the firm.")
    (newest,) = news.get_cluster("news", "Q76", newest_first=True, limit=1).members
    assert (newest.date, newest.metadata) == (NEWS["feb"][0], {"desk": "feb"})
    in_march = news.get_cluster("news", "Q2868", since="2026-03-01")
    assert [member.document_id for member in in_march.members] == ["mar"]
    assert len(news.get_cluster("news", "Q2868").members) == 3


def test_a_cluster_has_a_timeline_and_related_entities(news, monkeypatch):
    def related(**options):
        found = news.related("news", "Q2868", **options)
        return [(one.cluster.label, one.shared_documents, one.of_documents) for one in found]

    assert news.timeline("news", "Q76") == [Day("2026-01-05", 3, 1), Day("2026-02-10", 1, 1)]
    assert news.timeline("news", "Q2868")[0] == Day(None, 1, 1)
    assert related(type="PER") == [("Barack Obama", 1, 3), ("Marta Quiroga", 1, 3)]
    assert related(until="2026-02-28") == [("Barack Obama", 1, 1)]
    assert [one.cluster.id for one in news.related("news", "Q76")] == ["Q2868"]
    monkeypatch.setattr(ranking, "RELATED_DOCUMENTS", 1)
    assert related(type="PER") == [("Marta Quiroga", 1, 1)]


def test_a_document_comes_back_with_its_entities(news):
    assert [one.id for one in news.list_documents("news")] == [*NEWS]
    stored = news.get_document("news", "feb")
    assert stored.document == Document(
        "feb", "Barack Obama toured Lima.", "en", None, NEWS["feb"][0], {"desk": "feb"}
    )
    assert [(c.id, len(c.members)) for c in stored.clusters] == [("Q76", 1), ("Q2868", 1)]
    with pytest.raises(NotFoundError, match="no document 'apr'"):
        news.get_document("news", "apr")


def test_text_is_kept_only_by_a_collection_that_was_made_to(desk):
    desk.add(a=f"{OBAMA} landed.")
    assert desk.nlp.get_document("news", "a").document.text == ""
    assert desk.nlp.get_cluster("news", "Q76").members[0].sentence is None
    desk.keep_text = True
    with pytest.raises(InvalidArgumentError, match="was made without text"):
        desk.add(b=f"{OBAMA} left.")


def test_any_text_is_stored_as_it_is_and_a_bad_date_fails_only_its_document(desk):
    odd = "".join(map(chr, range(0x20000, 0x20000 + 990))) + "\0'%;--"
    documents = [
        desk.marked(odd, "[Ann\0 O'Lee] sang.", metadata={odd: odd}),
        desk.marked("late", OBAMA, date="March 3"),
        desk.marked("large", OBAMA, metadata={"body": "x" * 10_000}),
    ]
    errors = desk.nlp.cluster(documents, collection="news", keep_text=True).errors
    assert [error and error.code for error in errors] == [None, "INVALID_ARGUMENT", "TOO_LARGE"]
    assert desk.nlp.get_document("news", odd).document == documents[0][0]
    with pytest.raises(NotFoundError):
        desk.nlp.get_cluster("news", "Q\0")
