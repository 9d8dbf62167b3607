import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enlaza.errors import KnowledgeBaseError
from enlaza.kb import build
from enlaza.kb.build import change_kb
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.live import LiveKb
from enlaza.kb.tables import key_of
from support import ENTITIES, compiled, entity

IDS, NAMES = st.sampled_from("abcd"), ["Ann Lee", "Bo Lee", "Ann Ray"]
RECORDS = st.builds(
    entity,
    IDS,
    st.sampled_from(["PER", None]),
    st.integers(1, 3),
    st.sampled_from(NAMES),
    links=st.lists(IDS, unique=True),
)


def view(kb):
    return (
        kb.manifest.counts,
        sorted(kb.entities(), key=lambda one: one.id),
        [kb.by_id(id_) for id_ in "abcd"],
        [kb.lookup(key, 2) for key in ("annlee", "bolee", "lee")],
        [kb.search_words([word], 2) for word in ("ann", "lee")],
        [kb.inlinks(key_of(id_), 9)[0].tolist() for id_ in "abcd"],
    )


@pytest.mark.parametrize("small", [0, 2, 100])
def test_a_changed_kb_answers_as_a_rebuilt_one(tmp_path_factory, monkeypatch, small):
    monkeypatch.setattr(build, "_SMALL_SEGMENT", small)

    @settings(max_examples=8)
    @given(st.lists(RECORDS | IDS, min_size=3, max_size=6))
    def check(changes):
        records = {id_: entity(id_, "PER", 1, "Ann Lee", links=["a"]) for id_ in "abc"}
        compiled(folder := tmp_path_factory.mktemp("kb"), records.values())
        for change in changes:
            if not isinstance(change, str):
                records[change.id] = change
                change_kb(folder, [change], replace=True)
            elif records.pop(change, None):
                change_kb(folder, removed=[change])
        rebuilt = compiled(tmp_path_factory.mktemp("kb"), records.values())
        assert view(KnowledgeBase(folder)) == view(rebuilt)

    check()


def test_a_change_merges_and_leaves_the_large_segment_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "_SMALL_SEGMENT", 5)
    before = compiled(tmp_path, ENTITIES).manifest
    for name in ("Peking", "Cambaluc"):
        after = change_kb(tmp_path, [entity("Q956", None, 0, None, aliases={"en": [name]})])
    beijing = KnowledgeBase(tmp_path).by_id("Q956")
    assert (beijing.label, beijing.aliases["en"]) == ("Beijing", ["Peking", "Cambaluc"])
    assert (after.segments[:-1], after.counts) == (before.segments, before.counts)


def test_removing_an_unknown_id_removes_nothing(tmp_path):
    before = compiled(tmp_path, ENTITIES).manifest
    with pytest.raises(KnowledgeBaseError, match="no entity with the id 'Q0'"):
        change_kb(tmp_path, removed=["Q956", "Q0"])
    assert KnowledgeBase(tmp_path).manifest == before


def test_a_live_kb_keeps_its_version_while_the_folder_is_damaged(tmp_path):
    compiled(tmp_path, ENTITIES)
    live = LiveKb(tmp_path)
    (tmp_path / "manifest.json").write_text("{")
    assert live().by_id("Q956")
    compiled(tmp_path, ENTITIES[1:])
    assert not live().by_id("Q956")
