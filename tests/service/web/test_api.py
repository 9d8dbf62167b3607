"""The HTTP API of a real server."""

import gzip
import json
import socket

import grpc
import pytest
from google.protobuf import json_format

from enlaza.errors import ServerError
from enlaza.service.web.api import path_of
from enlaza.service.web.site import listen
from enlaza_client.v1 import entity_service_pb2 as pb
from enlaza_client.v1.entity_service_pb2_grpc import EntityServiceStub
from enlaza_client.wire import MAX_REQUEST_BYTES

SPANISH = {"document": {"id": "a", "text": "México firmó el acuerdo en Pekín."}}


def failure(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_reply_is_what_grpc_gives(http, address):
    body = SPANISH | {"options": {"explain": True, "translation": "TRANSLATION_MODE_ALWAYS"}}
    with grpc.insecure_channel(address) as channel:
        request = json_format.ParseDict(body, pb.LinkRequest())
        (expected,) = EntityServiceStub(channel).Link(iter([request]))
    response = http.post("/v1/link", json=body)
    assert json_format.Parse(response.text, pb.LinkResponse()) == expected
    first = response.json()["annotation"]["mentions"][0]
    assert (first["start"], first["type"], first["link"]["kbId"]) == (0, "ENTITY_TYPE_GPE", "Q96")
    assert "México" in response.text


def test_every_rpc_has_a_path(http):
    for method in pb.DESCRIPTOR.services_by_name["EntityService"].methods:
        response = http.post(path_of(method))
        assert response.status_code in (200, 400), (method.name, response.text)
    assert http.post("/v1/GetInfo").json() == http.post("/v1/get-info").json()


def test_an_array_gets_an_array_with_each_documents_own_outcome(http):
    bad = {"document": {"id": "b", "text": "Lima", "language_code": "fr"}}
    replies = http.post("/v1/recognize", json=[bad, SPANISH]).json()
    assert replies[0]["error"]["code"] == "ERROR_CODE_UNSUPPORTED_LANGUAGE"
    assert [reply["documentId"] for reply in replies] == ["b", "a"]
    assert http.post("/v1/recognize", json=[]).json() == []


@pytest.mark.parametrize("end", [[], [{"finish": {}}]])
def test_documents_are_clustered_into_a_collection(http, end):
    body = [{"start": {"collection": "over-http"}}, {"input": SPANISH}, *end]
    assert http.post("/v1/cluster", json=body).json()[-1]["summary"]["acceptedDocumentCount"] == 1
    listed = http.post("/v1/list-clusters", json={"collection": "over-http"}).json()
    assert "Q956" in [cluster["id"] for cluster in listed["clusters"]]
    assert http.post("/v1/delete-collection", json={"collection": "over-http"}).json() == {}


def test_one_bad_item_stores_nothing(http):
    body = [{"start": {"collection": "never"}}, {"input": SPANISH}, {"inptu": SPANISH}]
    assert "item 3" in http.post("/v1/cluster", json=body).json()["error"]["message"]
    listed = http.post("/v1/list-clusters", json={"collection": "never"})
    assert failure(listed) == (404, "NOT_FOUND")


def test_a_body_may_come_as_curl_and_windows_send_it(http):
    text, expected = json.dumps(SPANISH, ensure_ascii=False), http.post("/v1/link", json=SPANISH)
    for content, headers in [
        (text.encode(), {"Content-Type": "application/x-www-form-urlencoded"}),
        (text.encode("utf-8-sig"), {}),
        (text.encode("utf-16"), {}),
        (gzip.compress(text.encode()), {"Content-Encoding": "gzip"}),
    ]:
        assert http.post("/v1/link", content=content, headers=headers).text == expected.text


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"Lima", "not JSON"),
        ('{"document": {"text": "Pekín"}}'.encode("latin-1"), "UTF-8"),
        (b"[" * 100_000, "not JSON"),
        (b'"Lima"', "must be a LinkRequest"),
        (b'{"text": "Lima"}', "document"),
        (b'{"document": "Lima"}', "must be a LinkRequest"),
        (b'{"document": {"text": 5}}', "text"),
        (b'{"document": {"text": "\\ud83d"}}', "surrogate"),
        (b'{"options": {"translation": "sometimes"}}', "sometimes"),
        (b'{"givenMentions": {"spans": [{"start": 1e30}]}}', "start"),
    ],
    ids=range(10),
)
def test_a_bad_body_is_refused_with_its_cause(http, body, cause):
    response = http.post("/v1/link", content=body)
    assert failure(response) == (400, "INVALID_ARGUMENT")
    assert cause in response.json()["error"]["message"]


def test_a_wrong_path_or_method_says_what_is_right(http):
    assert "/v1/list-clusters" in http.post("/v1/clusters").json()["error"]["message"]
    assert failure(http.get("/v1/delete-collection")) == (405, "UNIMPLEMENTED")


def test_a_body_past_the_limit_is_refused_unread(http):
    with socket.create_connection((http.base_url.host, http.base_url.port), 60) as connection:
        head = (
            f"POST /v1/link HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MAX_REQUEST_BYTES + 1}"
        )
        connection.sendall(f"{head}\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "rebound.test", "Origin": "http://rebound.test"},
        {"Host": "localhost.rebound.test:80"},
        {"Host": "127.0.0.1.rebound.test"},
        {"Host": "[not:an:address"},
    ],
)
def test_another_sites_page_cannot_call(http, headers):
    response = http.post("/v1/get-info", headers=headers)
    assert failure(response) == (403, "PERMISSION_DENIED")
    assert "Access-Control-Allow-Origin" not in response.headers


@pytest.mark.parametrize("host", ["localhost:8080", "[::1]:8080", "10.1.2.3", "Enlaza.test:8080"])
def test_the_servers_own_page_can_call_by_an_address_or_a_given_name(http, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert http.post("/v1/get-info", headers=headers).status_code == 200


def test_the_page_comes_with_a_strict_policy_and_its_folder_is_not_left(http):
    policy = http.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert http.get("/page/main.js").status_code == 200
    assert http.get("/page/%2e%2e/site.py").status_code == 404


def test_a_taken_port_stops_the_start():
    with listen("127.0.0.1", 0) as taken, pytest.raises(ServerError, match="--http-port"):
        listen(*taken.getsockname())
