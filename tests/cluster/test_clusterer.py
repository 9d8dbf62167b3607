from dataclasses import replace

from enlaza.cluster.clusterer import Clusterer
from enlaza.document import Document, Language, Link
from enlaza.steps import finish
from support import mentions_in


def document(id_, *found, links=None, ending=""):
    text = " ".join(name for name, *_ in found) + ending
    mentions = tuple(
        replace(m, link=Link(links[m.text], "Label", None, 0.9)) if m.text in (links or ()) else m
        for m in mentions_in(text, *found)
    )
    return Document(id_, text, Language.EN, mentions)


def cluster(*documents):
    clusterer = Clusterer()
    for one in documents:
        clusterer.add(one)
    return finish(clusterer.finish())


def members(clusters):
    return sorted([f"{m.document_id}{m.index}" for m in c.members] for c in clusters)


def test_linked_mentions_cluster_by_their_link():
    clusters = cluster(
        document("a", ("Pekín", "GPE"), links={"Pekín": "Q956"}),
        document("b", ("北京", "GPE"), links={"北京": "Q956"}),
    )
    assert [(c.id, c.kb_id, c.label, c.type) for c in clusters] == [
        ("Q956", "Q956", "Label", "GPE")
    ]


def test_nils_cluster_by_their_full_name_and_type():
    clusters = cluster(
        document("a", ("Ana Núñez", "PER"), ("Núñez", "PER")),
        document("b", ("ANA NUNEZ", "PER")),
        document("c", ("Ana Núñez", "ORG")),
        document("d", ("Luis Núñez", "PER"), ("Núñez", "PER")),
    )
    assert members(clusters) == [["a0", "a1", "b0"], ["c0"], ["d0", "d1"]]
    assert all(c.kb_id is None and c.id.startswith("NIL") for c in clusters)


def test_nominals_do_not_cluster_by_their_noun():
    documents = [document(id_, ("company", "ORG", "NOM")) for id_ in "ab"]
    assert members(cluster(*documents)) == [["a0"], ["b0"]]


def test_the_order_of_documents_does_not_matter():
    documents = [document("a", ("Ann Lee", "PER")), document("b", ("ANN LEE", "PER"), ("X", "ORG"))]
    assert cluster(*documents) == cluster(*reversed(documents))


def test_nil_ids_of_separate_calls_do_not_collide():
    (first,) = cluster(document("1", ("Ann Lee", "PER"), ending=" sings"))
    (second,) = cluster(document("1", ("Ann Lee", "PER"), ending=" swims"))
    assert first.id != second.id
