import pytest

from collection_support import BANKER, SAILOR
from enlaza.errors import CollectionError, InvalidArgumentError, NotFoundError
from enlaza_client import Move
from support import entity

WRONG = "[Marta Quiroga=Q76] opened a bakery."
QUIROGA, PRIMAKOV = "[Marta Quiroga] opened a bakery.", "[Yevgeny Primakov] plays chess."


@pytest.mark.parametrize("mode", ["inductive", "deductive"])
@pytest.mark.parametrize("kb_id", ["Q41421", None])
def test_a_link_outranks_later_mentions_and_resending_until_it_is_undone(desk, kb_id, mode):
    desk.add(a=WRONG)
    done = desk.nlp.link_cluster("news", "Q76", kb_id)
    right = done.cluster.id
    assert (done.cluster.kb_id, done.changes.id_changes) == (kb_id, {"Q76": right})
    texts = {"a": f"Today {WRONG}", "b": WRONG, "c": "[Barack Obama=Q76] spoke."}
    desk.send(*(desk.marked(*pair) for pair in texts.items()), mode=mode)
    assert desk.clusters() == {right: "a b", "Q76": "c"}

    assert [*desk.nlp.list_corrections("news")] == [done.correction]
    assert desk.nlp.undo_correction("news", done.correction.id).id_changes == {right: "Q76"}
    assert (desk.clusters(), [*desk.nlp.list_corrections("news")]) == ({"Q76": "a b c"}, [])


def test_merged_nil_clusters_stay_one_and_vote_together(desk):
    ids = desk.add(a=QUIROGA, b=PRIMAKOV)
    done = desk.nlp.merge_clusters("news", [ids["b"], ids["a"]])
    assert done.changes.id_changes == {ids["a"]: ids["b"]}
    assert (
        desk.add(c=QUIROGA) == {"c": desk.nlp.get_cluster("news", ids["a"]).id} == {"c": ids["b"]}
    )
    desk.add(d=WRONG, e=WRONG)
    assert desk.clusters() == {"Q76": "a b c d e"}
    desk.nlp.undo_correction("news", done.correction.id)
    assert desk.clusters() == {"Q76": "a c d e", ids["b"]: "b"}


def test_a_merge_keeps_the_first_kb_id(desk):
    nil = desk.add(a=PRIMAKOV, b=WRONG, c="[Michael Jordan=Q41421] scored.")["a"]
    merged = desk.nlp.merge_clusters("news", [nil, "Q41421", "Q76"]).cluster
    assert (merged.id, merged.document_count, desk.clusters()) == ("Q41421", 3, {"Q41421": "a b c"})


def test_split_documents_stay_apart_and_draw_the_mentions_that_are_like_them(desk):
    sailor, banker = SAILOR.format("=Q76"), BANKER.format("=Q76")
    desk.add(a=sailor, b=banker)
    done = desk.nlp.split_cluster("news", "Q76", ["b"])
    apart = done.cluster.id
    assert done.changes.moves == (Move("Q76", apart, 1),)
    desk.add(**{f"s{n}": sailor for n in range(20)})  # They bury the split-off mention.
    desk.add(b=f"Today {banker}")
    desk.nlp.delete_documents("news", [f"s{n}" for n in range(20)])
    desk.add(c=sailor, d=banker)
    assert desk.clusters() == {"Q76": "a c", apart: "b d"}

    linked = desk.nlp.link_cluster("news", apart, "Q41421").correction
    with pytest.raises(CollectionError, match="correction 2 builds on correction 1"):
        desk.nlp.undo_correction("news", 1)
    desk.nlp.undo_correction("news", linked.id)
    assert desk.clusters() == {"Q76": "a c", apart: "b d"}
    desk.nlp.undo_correction("news", 1)
    assert desk.clusters() == {"Q76": "a b c d"}
    assert desk.nlp.get_cluster("news", apart).id == "Q76"


def test_a_correction_is_found_under_any_number_of_later_namesakes(desk):
    desk.add(a=SAILOR.format("=Q76"), b=BANKER.format("=Q76"))
    apart = desk.nlp.split_cluster("news", "Q76", "b").cluster.id
    desk.add(**{f"s{n}": SAILOR.format("=Q76") for n in range(20)})
    assert desk.add(c=BANKER.format("=Q76")) == {"c": apart}


def test_a_wrong_correction_is_refused_and_changes_nothing(desk):
    nil = desk.add(a=WRONG, b=WRONG, c=PRIMAKOV)["c"]
    before, nlp = desk.clusters(), desk.nlp
    for call, arguments, error, message in [
        (nlp.link_cluster, (nil, "Q0"), NotFoundError, "the KB has no entity 'Q0'"),
        (nlp.link_cluster, (nil, ""), NotFoundError, "the KB has no entity ''"),
        (nlp.link_cluster, ("Q76", nil), InvalidArgumentError, "merge them"),
        (nlp.link_cluster, ("Q17", "Q76"), NotFoundError, "no cluster 'Q17'.* by name"),
        (nlp.merge_clusters, ([nil, nil],), InvalidArgumentError, "two different"),
        (nlp.split_cluster, ("Q76", ["a", "b"]), InvalidArgumentError, "leaves some"),
        (nlp.split_cluster, ("Q76", []), InvalidArgumentError, "leaves some"),
        (nlp.split_cluster, ("Q76", ["c"]), InvalidArgumentError, "does not mention Q76"),
        (nlp.split_cluster, ("Q76", ["z"]), NotFoundError, "no document 'z'"),
        (nlp.undo_correction, (1,), NotFoundError, "no correction 1"),
    ]:
        with pytest.raises(error, match=message):
            call("news", *arguments)
    assert (desk.clusters(), [*nlp.list_corrections("news")]) == (before, [])


@pytest.mark.parametrize("keep_text", [False, True])
def test_relinking_applies_a_new_kb_and_keeps_corrections(desk, tmp_path, keep_text):
    desk.keep_text = keep_text
    ids = desk.add(
        a="[Yevgeny Primakov] plays chess.",
        b="[Barack Obama=Q76] spoke.",
        c="[Michael Jordan=Q41421] scored.",
        d="They flew to [Japan/GPE=Q17].",
    )
    corrected = desk.nlp.link_cluster("news", "Q41421", None).cluster.id
    new = entity("new", "PER", 9000, "Yevgeny Primakov")
    later = desk.with_kb(tmp_path / "kb", new, without=["Q76"])
    done = later.nlp.relink("news")
    gone = done.changes.id_changes["Q76"]
    assert (done.document_count, done.errors, gone[:3]) == (4, {}, "NIL")
    assert done.changes.id_changes == {ids["a"]: "new", "Q76": gone}
    assert later.clusters() == {"new": "a", gone: "b", corrected: "c", "Q17": "d"}
    (member,) = later.nlp.get_cluster("news", ids["a"]).members
    assert (member.mention.kb_id, bool(member.sentence)) == ("new", keep_text)
    assert later.nlp.relink("news").changes.id_changes == {}
