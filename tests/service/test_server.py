"""The service through a real socket, with the real models."""

from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from enlaza_client import Client, Document, Options, Span
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub
from enlaza_client.wire import MAX_RESPONSE_BYTES
from support import enlaza, served

SERVICE = "enlaza.v1.EntityService"
NEWS = [
    Document("en", "Marta Quiroga arrived in Beijing on Monday."),
    Document("es", "Marta Quiroga llegó a Pekín el lunes."),
    Document("zh", "代表团星期一抵达北京。"),
]
FRENCH = "Le président a rencontré la chancelière à Berlin pour discuter de la crise."


@pytest.fixture
def channel(address):
    with grpc.insecure_channel(address) as channel:
        yield channel


def codes(errors):
    return [error and error.code for error in errors]


def test_it_listens_on_loopback(address):
    assert address.startswith("127.0.0.1:")


def test_recognize_finds_and_does_not_link(client):
    results = list(client.recognize(NEWS))
    assert [(r.id, r.lang) for r in results] == [("en", "en"), ("es", "es"), ("zh", "zh")]
    assert [r.mentions[-1].text for r in results] == ["Beijing", "Pekín", "北京"]
    assert not any(m.kb_id for r in results for m in r.mentions)


def test_a_link_has_its_label_url_confidence_and_on_request_its_evidence(client):
    (plain,), (explained,) = client.link(NEWS[1:2]), client.link(NEWS[1:2], Options(explain=True))
    beijing = plain.mentions[-1]
    assert (beijing.kb_id, beijing.label, beijing.path) == ("Q956", "Beijing", "native")
    assert beijing.url == "https://www.wikidata.org/wiki/Q956"
    assert 0.5 < beijing.confidence <= 1
    assert beijing.votes == ()
    assert explained.mentions[-1].votes[0].candidates[0].features["label"] == 1


def test_cluster_joins_languages_and_nils_with_or_without_links_given(client):
    clustering = client.cluster(NEWS)
    beijing, quiroga = clustering.clusters[:2]
    assert (beijing.id, [m.document_id for m in beijing.members]) == ("Q956", ["en", "es", "zh"])
    assert (quiroga.kb_id, quiroga.label, len(quiroga.members)) == (None, "Marta Quiroga", 2)
    assert client.cluster(zip(NEWS, list(client.link(NEWS)), strict=True)) == clustering


@pytest.mark.parametrize("rpc", ["recognize", "link", "cluster"])
def test_bad_documents_get_their_own_errors_and_the_stream_goes_on(client, rpc):
    documents = [NEWS[0], Document("big", "北" * 1_500_000), Document("fr", FRENCH), NEWS[1]]
    answer = getattr(client, rpc)(documents)
    errors = answer.errors if rpc == "cluster" else [result.error for result in answer]
    assert codes(errors) == [None, "TOO_LARGE", "UNSUPPORTED_LANGUAGE", None]
    assert "1,500,000 characters, and the limit is 1,000,000" in errors[1].message
    assert "French" in errors[2].message


def test_the_document_limit_is_exact(client):
    text = "They flew to Lima.".rjust(client.info().limits.max_document_characters)
    at_limit, over = client.link([Document("a", text), Document("b", text + " ")])
    assert at_limit.mentions[-1].kb_id == "Q2868"
    assert over.error.code == "TOO_LARGE"


@pytest.mark.parametrize(
    ("unit", "start"),
    [(0, 2), (pb.OFFSET_UNIT_CODE_POINT, 2), (pb.OFFSET_UNIT_UTF16, 3), (pb.OFFSET_UNIT_UTF8, 5)],
)
def test_offsets_are_in_the_requested_unit_both_ways(channel, unit, start):
    stub = EntityServiceStub(channel)
    document = pb.Document(text="😀 Madrid", offset_unit=unit)
    given = pb.GivenMentions(spans=[pb.Span(start=start, end=start + 6)])
    (found,) = stub.Recognize(iter([pb.RecognizeRequest(document=document)]))
    (linked,) = stub.Link(iter([pb.LinkRequest(document=document, given_mentions=given)]))
    requests = [
        pb.ClusterRequest(input=pb.ClusterInput(document=document, linked=linked.annotation)),
        pb.ClusterRequest(finish={}),
    ]
    _, clusters, summary = stub.Cluster(iter(requests))
    member = clusters.chunk.clusters[0].members[0]
    for mention in (*found.annotation.mentions, *linked.annotation.mentions, member.mention):
        assert (mention.start, mention.end, mention.text) == (start, start + 6, "Madrid")
    assert len(found.annotation.mentions) == summary.summary.mention_count == 1


@pytest.mark.parametrize("span", [Span(-1, 3), Span(3, 3), Span(5, 2), Span(0, 99)])
def test_a_bad_given_span_is_named(client, span):
    (result,) = client.link([Document("d", "In Lima.", mentions=[Span(3, 7), span])])
    assert result.error.code == "INVALID_ARGUMENT"
    assert result.error.message.startswith("mention 2: ")


def test_given_mentions_come_back_exactly_even_if_there_are_none(client):
    text = "From Madrid to Lima."
    spans = [Span(15, 19), Span(5, 11, "ORG"), Span(15, 19), Span(4, 5)]
    some, none = client.link([Document("a", text, "en", spans), Document("b", text, "en", [])])
    assert [(m.text, m.type) for m in some.mentions] == [
        ("Lima", "GPE"),
        ("Madrid", "ORG"),
        ("Lima", "GPE"),
        (" ", None),
    ]
    assert (none.error, none.mentions) == (None, ())


def test_bad_options_are_errors_of_their_documents(channel):
    requests = [
        pb.LinkRequest(options=pb.LinkOptions(min_confidence=float("nan"))),
        pb.LinkRequest(options=pb.LinkOptions(translation=99)),
        pb.LinkRequest(document=pb.Document(offset_unit=99)),
    ]
    responses = EntityServiceStub(channel).Link(iter(requests))
    assert [r.error.code for r in responses] == [pb.ERROR_CODE_INVALID_ARGUMENT] * 3


def test_cluster_refuses_repeated_ids_foreign_links_and_another_text(client):
    en, es, zh = client.link(NEWS)
    clustering = client.cluster(
        [
            (NEWS[0], en),
            (NEWS[0], en),
            (NEWS[1], replace(es, kb_fingerprint="another")),
            (replace(NEWS[2], text="。" + NEWS[2].text), zh),
        ]
    )
    assert codes(clustering.errors) == [None, "DUPLICATE_ID", "KB_MISMATCH", "INVALID_ARGUMENT"]
    assert [len(cluster.members) for cluster in clustering.clusters] == [1, 1]


def test_cluster_gives_nothing_without_finish(channel):
    request = pb.ClusterRequest(input=pb.ClusterInput(document=pb.Document(text="In Lima.")))
    responses = EntityServiceStub(channel).Cluster(iter([request]))
    assert next(responses).HasField("status")
    with pytest.raises(grpc.RpcError) as raised:
        next(responses)
    assert raised.value.code() == grpc.StatusCode.ABORTED


def test_64_streams_in_three_languages_give_the_serial_results(client):
    documents = [
        replace(news, text=news.text.replace("Quiroga", f"Quirog{ending}") + "。" * number)
        for number, ending in enumerate(["a", "ui", "ov", "ez"])
        for news in NEWS
    ]
    options = Options("always", explain=True)
    streams = [documents[start % 12 :][:4] for start in range(64)]
    with ThreadPoolExecutor(64) as pool:
        together = list(pool.map(lambda stream: list(client.link(stream, options)), streams))
    alone = {document: next(client.link([document], options)) for document in documents}
    assert together == [[alone[document] for document in stream] for stream in streams]


PIECES = st.one_of(
    st.text(max_size=8),
    st.sampled_from([" Lima ", "北京", " Ann Lee ", "\r\n", "该公司", "(", "."]),
)
TEXTS = st.lists(PIECES, max_size=8).map("".join)
LANGUAGES = st.sampled_from([None, "en", "es", "zh"])


def test_any_text_gets_exact_mentions_or_a_language_error(client):
    @given(TEXTS, LANGUAGES)
    def check(text, lang):
        documents = [Document("d", text, lang)]
        clustering, (found,), (linked,) = (
            rpc(documents) for rpc in (client.cluster, client.recognize, client.link)
        )
        for error in (*clustering.errors, found.error, linked.error):
            assert error is None or (not lang and error.code == "UNSUPPORTED_LANGUAGE")
        members = [member.mention for one in clustering.clusters for member in one.members]
        assert len(members) == len(linked.mentions) == len(found.mentions)
        assert all(text[m.start : m.end] == m.text for m in (*members, *found.mentions))

    check()


def test_any_given_spans_are_linked_and_stored_or_refused(client):
    types, kinds = st.sampled_from([None, "PER", "ORG", "GPE"]), st.sampled_from(["NAM", "NOM"])
    spans = st.builds(
        lambda start, size, *rest: Span(start, start + size, *rest),
        *(st.integers(-1, 8), st.integers(0, 6), types, kinds),
    )

    @given(
        TEXTS.map(lambda text: text + " 中国 of"),
        LANGUAGES.filter(bool),
        st.lists(spans, max_size=3),
    )
    def check(text, lang, given_spans):
        document = Document("d", text, lang, given_spans)
        (result,) = client.link([document], Options("always"))
        if all(0 <= span.start < span.end <= len(text) for span in given_spans):
            assert [m.text for m in result.mentions] == [text[s.start : s.end] for s in given_spans]
            stored = client.cluster([(document, result)], collection="arbitrary")
            assert sum(len(one.members) for one in stored.clusters) == len(given_spans)
        else:
            assert result.error.code == "INVALID_ARGUMENT"

    check()


def test_info_describes_the_kb_the_models_and_the_limits(client, kb):
    info = client.info()
    assert info.language_codes == ["en", "es", "zh"]
    assert (info.kb.fingerprint, info.kb.format_version) == (kb.manifest.fingerprint, 2)
    assert [m.name for m in info.models if m.version and m.fingerprint] == [
        "tagger",
        "linker",
        "translator",
        "clusterer",
    ]
    assert info.limits.max_response_bytes == MAX_RESPONSE_BYTES


def test_reflection_also_answers_as_v1(channel):
    ask = channel.stream_stream(
        "/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
        reflection_pb2.ServerReflectionRequest.SerializeToString,
        reflection_pb2.ServerReflectionResponse.FromString,
    )
    (reply,) = ask(iter([reflection_pb2.ServerReflectionRequest(list_services="")]))
    assert SERVICE in [service.name for service in reply.list_services_response.service]


@pytest.mark.parametrize("service", ["", SERVICE])
def test_health_says_serving(channel, service):
    reply = health_pb2_grpc.HealthStub(channel).Check(
        health_pb2.HealthCheckRequest(service=service)
    )
    assert reply.status == reply.SERVING


def test_reflection_describes_the_service(channel):
    service = DescriptorPool(ProtoReflectionDescriptorDatabase(channel)).FindServiceByName(SERVICE)
    assert list(service.methods_by_name)[:4] == ["Recognize", "Link", "Cluster", "GetInfo"]


def test_a_taken_port_is_an_error(address, kb_folder):
    second = enlaza("serve", "--kb", kb_folder, "--port", address.rpartition(":")[2])
    assert second.returncode == 1
    assert f"cannot listen on {address}" in second.stderr


def test_another_process_gives_the_same_results_and_stops_on_sigterm(client, kb_folder):
    with served("--kb", kb_folder, env={"PYTHONHASHSEED": "7"}) as (process, address):
        with Client(address) as other:
            assert other.cluster(NEWS) == client.cluster(NEWS)
        process.terminate()
        assert process.wait(timeout=60) == 0


def test_a_missing_gpu_stops_the_start(kb_folder):
    run = enlaza(
        "serve",
        "--kb",
        kb_folder,
        "--port",
        0,
        "--device",
        "cuda",
        env={"CUDA_VISIBLE_DEVICES": ""},
    )
    assert (run.returncode, run.stdout) == (1, "")
    assert "there is no CUDA device" in run.stderr
