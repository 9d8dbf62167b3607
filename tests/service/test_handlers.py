from dataclasses import replace

import pytest

from enlaza.library import Enlaza
from enlaza.service.rpc import cluster_call, replies
from enlaza.settings import Limits, Settings
from enlaza_client import Document

DOCUMENTS = [Document(str(n), "They flew from Madrid to Lima.") for n in range(3)]


def local(pipeline, **limits):
    return Enlaza(pipeline, Settings(limits=Limits(**limits)))


def test_a_fault_is_one_documents_error_and_quotes_nothing(pipeline, caplog):
    class Faulty:
        def recognize(self, window, *_):
            raise RuntimeError(window[0].text)

    (result,) = local(replace(pipeline, recognizer=Faulty())).link([Document("1", "Top secret.")])
    assert result.error.code == "INTERNAL"
    assert "RuntimeError" in caplog.text
    assert "secret" not in result.error.message + caplog.text


def test_a_cluster_call_refuses_what_is_past_its_limit(pipeline):
    clustering = local(pipeline, cluster_mentions=6).cluster(DOCUMENTS)
    assert [error and error.code for error in clustering.errors] == [None, None, "TOO_LARGE"]
    assert [len(cluster.members) for cluster in clustering.clusters] == [2, 2]


def test_a_reply_over_the_stated_size_is_the_documents_error(pipeline, monkeypatch):
    monkeypatch.setattr(replies, "MAX_RESPONSE_BYTES", 10)
    (result,) = local(pipeline).link(DOCUMENTS[:1])
    assert result.error.code == "TOO_LARGE"


@pytest.mark.parametrize("chunk_bytes", [0, 100])
def test_clusters_cut_into_chunks_come_back_whole(pipeline, monkeypatch, chunk_bytes):
    whole = local(pipeline).cluster(DOCUMENTS)
    monkeypatch.setattr(cluster_call, "_MEMBERS_A_PART", 2)
    monkeypatch.setattr(cluster_call, "_CHUNK_BYTES", chunk_bytes)
    assert local(pipeline).cluster(DOCUMENTS) == whole
