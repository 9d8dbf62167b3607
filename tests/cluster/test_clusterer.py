from dataclasses import replace

import pytest

from enlaza.cluster import namesakes
from enlaza.cluster.clusterer import Mode, find_clusters
from enlaza.cluster.coherence import relinked
from enlaza.cluster.pairs import read_classifier
from enlaza.document import Document, Language, Link
from enlaza.inference.shipped import shipped
from enlaza.steps import finish
from enlaza_client import Document as Text
from support import mentions_in

CLASSIFIER = read_classifier(shipped("clusterer"))
SAILOR = "Captain John Smith sailed to Jamestown, where the colonists met Pocahontas in {}."
BANKER = "John Smith, chairman of the carmaker, cut dividends as quarterly revenue fell in {}."


@pytest.fixture
def items(pipeline):
    def of(id_, text, *found, lang="en", links=None):
        links = {name: Link(kb_id, name, None, p) for name, (kb_id, p) in (links or {}).items()}
        mentions = tuple(replace(m, link=links.get(m.text)) for m in mentions_in(text, *found))
        document = Document(id_, text, Language(lang), mentions)
        return finish(pipeline.items(document))

    return of


def clustered(*documents, mode=Mode.INDUCTIVE):
    groups = finish(find_clusters([item for one in documents for item in one], CLASSIFIER, mode))
    return {" ".join(sorted({item.document for item in own})): id_ for id_, own in groups}


def smiths(items, count):
    texts = {"sailor": SAILOR, "banker": BANKER}
    return [
        items(
            f"{who}{n}",
            texts[who].format(1600 + 400 * (who == "banker") + n),
            ("John Smith", "PER"),
        )
        for n in range(count)
        for who in texts
    ]


def test_namesakes_are_told_apart_by_their_texts(items):
    assert {*clustered(*smiths(items, 2))} == {"sailor0 sailor1", "banker0 banker1"}


def test_a_large_group_goes_in_batches_to_the_same_end(items, monkeypatch):
    documents = smiths(items, 30)
    whole = clustered(*documents)
    monkeypatch.setattr(namesakes, "_AT_ONCE", 8)
    assert len(whole) == 2
    assert clustered(*documents) == whole


def test_an_unknown_person_is_one_cluster_across_scripts_and_spellings(items):
    assert clustered(
        items("en", "Primakov flew to Belgrade.", ("Primakov", "PER")),
        items("es", "Yevgueni Primakov llegó ayer.", ("Yevgueni Primakov", "PER"), lang="es"),
        items("zh", "普里马科夫今天讲话。", ("普里马科夫", "PER"), lang="zh"),
    ) == {"en es zh": None}


@pytest.mark.parametrize(
    ("lang", "type_", "one", "other", "bridge"),
    [
        ("zh", "PER", "王伟", "王军", "Wang"),
        ("zh", "PER", "王伟", "王薇", "Wang Wei"),
        ("zh", "GPE", "中国", "中国银行", "China"),
        ("en", "GPE", "Iran", "Iraq", "Irak"),
        ("en", "GPE", "York", "New York", "Nueva York"),
        ("en", "GPE", "North Korea", "South Korea", "Corea"),
        ("en", "PER", "Ivan Primakov", "Yevgeny Primakov", "Primakov"),
    ],
)
def test_lookalikes_never_merge_even_through_a_third_name(items, lang, type_, one, other, bridge):
    same = " 2016 Reykjavik fishing treaty"
    documents = [
        items(id_, name + same, (name, type_), lang=code)
        for id_, name, code in [("a", one, lang), ("b", other, lang), ("c", bridge, "es")]
    ]
    assert not any("a b" in members for members in clustered(*documents))


@pytest.mark.parametrize(
    ("lang", "one", "other", "short", "type_"),
    [
        ("es", "Fiscalía de Milán", "Fiscalía de Lyon", "Fiscalía", "ORG"),
        ("en", "Plymouth Argyle", "Plymouth Gin", "Plymouth", "ORG"),
        ("en", "Plymouth Argyle", "Plymouth Gin", "Plymouth", "GPE"),
        ("zh", "俄罗斯国防部", "法国国防部", "国防部", "ORG"),
    ],
)
def test_a_short_form_never_chains_two_bodies(items, lang, one, other, short, type_):
    same = " Reykjavik fishing treaty"
    documents = [
        items(id_, name + same, (name, own), lang=lang)
        for id_, name, own in [("a", one, "ORG"), ("b", other, "ORG"), ("c", short, type_)]
    ]
    assert not any("a b" in members for members in clustered(*documents))


def test_a_bare_word_for_a_body_is_no_evidence_but_its_link_is(items):
    def document(id_, **more):
        return items(id_, "Lo dijo el Senado ayer.", ("Senado", "ORG"), lang="es", **more)

    linked = [document(id_, links={"Senado": ("Q1", 0.6)}) for id_ in "cd"]
    assert clustered(document("a"), document("b"), *linked) == {"a": None, "b": None, "c d": "Q1"}


@pytest.mark.parametrize(
    ("type_", "full", "short"),
    [
        ("ORG", "Tucson Roadrunners", "Roadrunners"),
        ("PER", "J. Edwin Quarles Jr.", "Edwin Quarles"),
        ("PER", "Christopher Quarles", "Chris Quarles"),
        ("PER", "Edwin Quincy Quarles", "Edwin Q. Quarles"),
        ("PER", "Sen.Edwin Quarles", "Edwin Quarles"),
        ("GPE", "Tucson", "Tucson's"),
    ],
)
def test_a_shorter_name_joins_the_full_one_in_the_same_story(items, type_, full, short):
    story = "{} won the overtime shootout against the Calgary goalkeeper in the hockey playoffs."
    documents = [items(name, story.format(name), (name, type_)) for name in (full, short)]
    assert len(clustered(*documents)) == 1


def test_a_surely_linked_name_takes_no_longer_one_that_the_linker_left_out(items):
    story = "{} recalled its electric scooters after batteries overheated in Osaka warehouses."
    short = items("a", story.format("Kymco"), ("Kymco", "ORG"), links={"Kymco": ("Q1", 0.9)})
    longer = items("b", story.format("Kymco Finance"), ("Kymco Finance", "ORG"))
    assert clustered(short, longer) == {"a": "Q1", "b": None}


def test_a_shared_title_never_counts_against_a_match():
    assert min(one.weights["same_phrase"] for one in (CLASSIFIER.people, CLASSIFIER.others)) >= 0


@pytest.mark.parametrize("mode", Mode)
def test_mentions_with_different_links_are_never_one_item(pipeline, mode):
    text = "Leaving Cordoba, she flew over the sea to Cordoba."
    mentions = mentions_in(text, ("Cordoba", "GPE"), ("Cordoba", "GPE"))
    linked = (replace(m, link=Link(f"Q{n}", "", None, 0.6)) for n, m in enumerate(mentions))
    document = Document("a", text, Language.EN, tuple(linked))
    found = finish(pipeline.cluster([document], mode)).clusters
    assert [(one.id, [m.place for m in one.members]) for one in found] == [("Q0", [0]), ("Q1", [1])]


def test_a_cluster_votes_on_its_link_only_when_inductive(items):
    text, name = "Marta Quiroga spoke.", ("Marta Quiroga", "PER")
    documents = [items("a", text, name, links={name[0]: ("Q1", 0.9)}), items("b", text, name)]
    assert clustered(*documents) == {"a b": "Q1"}
    assert clustered(*documents, mode=Mode.DEDUCTIVE) == {"a": "Q1", "b": None}


def test_equal_links_merge_whatever_their_names(items):
    names = {"a": "Pekín", "b": "Cambaluc"}
    documents = [items(id_, n, (n, "GPE"), links={n: ("Q956", 0.9)}) for id_, n in names.items()]
    assert clustered(*documents) == {"a b": "Q956"}


def test_an_unsure_link_follows_the_company_that_its_name_keeps(items):
    def document(id_, georgia, *others):
        links = {"Georgia": georgia} | {name: (name, 0.9) for name in others}
        return items(id_, " ".join(links), *((name, "GPE") for name in links), links=links)

    corpus = [
        *document("a", ("state", 0.9), "Atlanta", "Macon"),
        *document("b", ("country", 0.9), "Tbilisi", "Batumi"),
        *document("c", ("country", 0.5), "Atlanta", "Macon"),
        *document("d", ("country", 0.9), "Atlanta", "Savannah"),
    ]
    ids = [item.kb_id for item in relinked(corpus) if item.name == "Georgia"]
    assert ids == ["state", "country", "state", "country"]


def test_nominals_do_not_cluster_by_their_noun(items):
    assert {
        *clustered(*(items(id_, "The company", ("company", "ORG", "NOM")) for id_ in "ab"))
    } == {"a", "b"}


def test_a_nominal_in_apposition_goes_with_a_nil_name(items):
    text = "Odile Marchetti, the treasurer, met the auditor."
    nouns = [(noun, "PER", "NOM") for noun in ("treasurer", "auditor")]
    found = items("a", text, ("Odile Marchetti", "PER"), *nouns)
    assert {tuple(member.text for member in item.members) for item in found} == {
        ("Odile Marchetti", "treasurer"),
        ("auditor",),
    }


NEWS = [
    Text("en", "Primakov arrived in Beijing."),
    Text("es", "Yevgueni Primakov llegó a Pekín."),
    Text("zh", "普里马科夫抵达北京。"),
    *(Text(f"smith{n}", text.format(n)) for n, text in enumerate([SAILOR, BANKER] * 2)),
]


def test_a_cluster_has_its_best_name_in_each_language(local):
    by_id = {one.kb_id or one.label: one for one in local.cluster(NEWS[:3]).clusters}
    assert by_id["Q956"].names == {"en": "Beijing", "es": "Pekín", "zh": "北京市"}
    assert by_id["Primakov"].names == {
        "en": "Primakov",
        "es": "Yevgueni Primakov",
        "zh": "普里马科夫",
    }
    assert (by_id["Primakov"].type, by_id["Primakov"].mention_count) == ("PER", 3)


def test_the_order_of_documents_does_not_matter(local):
    assert local.cluster(NEWS).clusters == local.cluster(NEWS[::-1]).clusters


def test_nil_ids_of_separate_calls_do_not_collide(local):
    first, second = (local.cluster([Text("1", f"Ann Lee {verb}.")]) for verb in ("sings", "swims"))
    assert first.clusters[0].id != second.clusters[0].id
