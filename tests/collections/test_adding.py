import pytest

from collection_support import BANKER, SAILOR
from enlaza.errors import CollectionError, InvalidArgumentError, NotFoundError
from enlaza_client import Move
from support import entity

QUIROGA = "[Marta Quiroga{}] opened a bakery."
UNKNOWN, SURE, UNSURE = (QUIROGA.format(link) for link in ("", "=Q76", "=Q76@0.3"))


def test_a_nil_cluster_keeps_its_id_as_documents_arrive_in_any_language(desk):
    first = desk.add(a="[Yevgeny Primakov] arrived on Monday.")["a"]
    later = desk.send(
        desk.marked("b", "[Yevgueni Primakov] llegó el lunes.", lang="es"),
        desk.marked("c", "[普里马科夫]星期一抵达。", lang="zh"),
        desk.marked("d", UNKNOWN),
    )
    assert desk.clusters() == {first: "a b c", later["d"]: "d"}
    assert (desk.reply.id_changes, desk.nlp.collections()) == ({}, {"news": 4})


def test_when_two_clusters_merge_the_reply_says_so_and_both_ids_resolve(desk):
    sailor, banker = SAILOR.format(""), BANKER.format("")
    one, other = desk.add(b=sailor)["b"], desk.add(c=banker)["c"]
    assert one != other
    ids = desk.add(**{f"d{n}": f"{sailor} {banker}" for n in range(4)})
    assert ({*ids.values()}, desk.reply.id_changes) == ({one}, {other: one})
    assert desk.nlp.get_cluster("news", other) == desk.nlp.get_cluster("news", one)


def test_one_unsure_link_does_not_capture_later_mentions(desk):
    assert desk.add(a=UNSURE) == {"a": "Q76"}
    nil = desk.add(b=UNKNOWN)["b"]
    assert nil.startswith("NIL")
    assert (desk.reply.id_changes, desk.clusters()) == ({"Q76": nil}, {nil: "a b"})
    with pytest.raises(NotFoundError, match="another link now"):
        desk.nlp.get_cluster("news", "Q76")


def test_an_outvoted_name_leaves_the_other_mentions_of_its_entity(desk):
    desk.add(a=UNSURE, b="[Barack Obama=Q76] spoke.")
    nil = desk.add(c=UNKNOWN)["c"]
    assert (desk.reply.id_changes, desk.reply.moves) == ({}, (Move("Q76", nil, 1),))
    assert desk.clusters() == {"Q76": "b", nil: "a c"}


def test_a_link_goes_with_its_document_and_the_old_nil_id_returns(desk):
    nil = desk.add(a=UNKNOWN)["a"]
    desk.add(b=SURE)
    assert (desk.reply.id_changes, desk.nlp.get_cluster("news", nil).id) == ({nil: "Q76"}, "Q76")
    assert desk.nlp.delete_documents("news", ["b"]).id_changes == {"Q76": nil}
    assert desk.clusters() == {nil: "a"}


def test_votes_for_an_entity_that_the_kb_has_lost_count_as_nil(desk, tmp_path):
    desk.add(**{f"a{n}": SURE for n in range(3)})
    later = desk.with_kb(tmp_path / "kb", without=["Q76"])
    nil = later.add(b=UNKNOWN)["b"]
    assert (later.reply.id_changes, later.clusters()) == ({"Q76": nil}, {nil: "a0 a1 a2 b"})


def test_a_cluster_gets_a_kb_id_once_the_kb_has_grown(desk, tmp_path):
    old = desk.add(**{f"a{n}": UNKNOWN for n in range(5)})["a0"]
    later = desk.with_kb(tmp_path / "kb", entity("new", "PER", 0, "Marta Quiroga Paz"))
    assert (later.add(b=QUIROGA.format("=new")), later.reply.id_changes) == (
        {"b": "new"},
        {old: "new"},
    )
    found = desk.nlp.get_cluster("news", old)  # This server's KB lacks the entity.
    assert (found.id, found.label) == ("new", "Marta Quiroga Paz")
    assert [member.mention.kb_id for member in found.members] == [None] * 5 + ["new"]


def test_a_cluster_follows_its_entity_to_a_new_id(desk, tmp_path):
    desk.add(a="[Barack Obama=Q76] spoke.")
    for number, (old, new) in enumerate([("Q76", "second"), ("second", "third")]):
        renamed = entity(new, "PER", 1, "Barack H. Obama", same_as=[old])
        later = desk.with_kb(tmp_path / new, renamed, without=["Q76"])
        later.add(**{f"b{number}": "Nothing about him."})
        assert (later.reply.id_changes, later.clusters()) == ({old: new}, {new: "a"})
    later.add(c="[Barack Obama=third] left.")
    for old in ("Q76", "second"):
        found = later.nlp.get_cluster("news", old)
        assert (found.id, found.label, found.mention_count) == ("third", "Barack H. Obama", 2)


@pytest.mark.parametrize("mode", ["inductive", "deductive"])
def test_one_name_with_two_links_in_a_document_is_two_clusters(desk, mode):
    text = "The [Lima/GPE=Q2868@0.6] of Peru is not the [Lima/GPE=Q84@0.6] of Ohio."
    for id_ in "ab":
        desk.send(desk.marked(id_, text), mode=mode)
    assert desk.clusters() == {"Q2868": "a b", "Q84": "a b"}


def test_the_deductive_mode_lets_no_nil_take_a_stored_link(desk):
    desk.send(desk.marked("a", SURE), mode="deductive")
    ids = desk.send(desk.marked("b", UNKNOWN), desk.marked("c", UNSURE), mode="deductive")
    assert desk.clusters() == {"Q76": "a c", ids["b"]: "b"}


def test_sending_a_document_again_replaces_it_and_keeps_its_ids(desk):
    text = f"{UNKNOWN} The [company/NOM] grew."
    kept, first = desk.add(a=text)["a"], desk.reply
    desk.add(a=text)
    assert (desk.reply.clusters, first.replaced) == (first.clusters, ())
    assert desk.add(a=f"In June {UNKNOWN}", b="") == {"a": kept}
    assert desk.reply.replaced == ("a",)
    listed = desk.nlp.list_clusters("news", nominals=True)
    assert [(one.id, one.mention_count, one.document_count) for one in listed] == [(kept, 1, 1)]


def test_a_document_from_another_source_can_be_protected(desk):
    def send(text, source, **options):
        desk.send(desk.marked("story", text, source=source), desk.marked(source, ""), **options)

    send(UNKNOWN, "a/story.xml")
    with pytest.raises(CollectionError, match=r"'story' from a/story.xml.*nothing was stored"):
        send("Another story.", "b/story.xml", protect_other_sources=True)
    assert desk.nlp.collections() == {"news": 2}
    send(SURE.replace("bakery", "bank"), "a/story.xml", protect_other_sources=True)
    send(SURE.replace("bakery", "bank"), "moved/story.xml", protect_other_sources=True)
    send(UNKNOWN, "b/story.xml")
    assert desk.nlp.get_document("news", "story").document.source == "b/story.xml"


def test_an_id_is_never_reused(desk):
    first = desk.add(a=UNKNOWN)["a"]
    desk.nlp.delete_documents("news", ["a"])
    with pytest.raises(NotFoundError, match="its documents were deleted"):
        desk.nlp.get_cluster("news", first)
    second = desk.add(a=UNKNOWN)["a"]
    desk.nlp.delete_collection("news")
    assert desk.nlp.collections() == {}
    with pytest.raises(NotFoundError, match="there is no collection 'news'"):
        desk.nlp.delete_collection("news")
    assert len({first, second, desk.add(a=UNKNOWN)["a"]}) == 3


def test_deleting_an_unknown_document_deletes_none(desk):
    desk.add(a=UNKNOWN)
    with pytest.raises(NotFoundError, match="no document 'b', so nothing was deleted"):
        desk.nlp.delete_documents("news", ["a", "b"])
    assert desk.nlp.collections() == {"news": 1}


@pytest.mark.parametrize("name", ["../up", "/tmp/x", "a.b", "News", "x" * 65, "a\n"])
def test_a_name_cannot_be_a_path(local, tmp_path, name):
    with pytest.raises(InvalidArgumentError, match="cannot name a collection"):
        local.cluster([], collection=name)
    assert not [*tmp_path.iterdir()]
