import pandas

from enlaza_client import Document, to_records

DOCUMENTS = [Document("a", "They flew to Madrid."), Document("b", "他住在北京。")]


def test_results_become_a_frame_with_a_row_for_each_mention(local):
    frame = pandas.DataFrame(to_records(local.link(DOCUMENTS)))
    assert frame[["document_id", "lang", "start", "text", "kb_id"]].values.tolist() == [
        ["a", "en", 13, "Madrid", "Q2807"],
        ["b", "zh", 3, "北京", "Q956"],
    ]


def test_a_clustering_gives_each_mention_its_cluster(local):
    records = to_records(local.cluster(DOCUMENTS))
    assert {(r["document_id"], r["cluster_id"]) for r in records} == {("a", "Q2807"), ("b", "Q956")}


def test_a_failed_document_is_not_left_out_silently(local, caplog):
    (failed,) = local.link(Document("c", "x", "fr"))
    assert to_records(failed) == []
    assert "'c' failed" in caplog.text
