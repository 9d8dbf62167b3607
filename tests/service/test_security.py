import ssl

import grpc
import httpx
import pytest
import trustme

from enlaza.errors import ServerError
from enlaza.service.security import Security, read_tokens
from enlaza_client import Client, Tls
from support import enlaza, http_address, served

TOKEN, OLD_TOKEN = "a-token-of-sixteen", "an-older-token-too"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("tls"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca")
    for name, signer in {
        "server": authority,
        "client": authority,
        "stranger": trustme.CA(),
    }.items():
        issued = signer.issue_cert("127.0.0.1")
        issued.cert_chain_pems[0].write_to_path(folder / name)
        issued.private_key_pem.write_to_path(folder / f"{name}.key")
    (folder / "tokens").write_bytes(f"\ufeff# ours\r\n{TOKEN}\r\n\r\n{OLD_TOKEN} \r\n".encode())
    return folder


@pytest.fixture(scope="module")
def guarded_addresses(files, kb_folder):
    options = {
        "tls-cert": "server",
        "tls-key": "server.key",
        "tls-client-ca": "ca",
        "token-file": "tokens",
    }
    arguments = [f"--{option}={files / name}" for option, name in options.items()]
    with served("--kb", kb_folder, "--http-port", 0, *arguments) as (process, address):
        yield address, http_address(process)


@pytest.fixture
def guarded(guarded_addresses):
    return guarded_addresses[0]


def tls(files, name):
    return Tls(files / "ca", name and files / name, name and files / f"{name}.key")


@pytest.mark.parametrize("token", [TOKEN, OLD_TOKEN])
def test_a_certificate_and_a_token_get_in(guarded, files, token):
    with Client(guarded, tls(files, "client"), token) as client:
        assert client.info().kb.entity_count


@pytest.mark.parametrize("token", [None, TOKEN[:-1], TOKEN + "x"])
def test_every_rpc_needs_the_token(guarded, files, token):
    with Client(guarded, tls(files, "client"), token) as client:
        for call in (
            client.info,
            client.collections,
            lambda: [*client.recognize([])],
            lambda: [*client.link([])],
            lambda: client.cluster([]),
            lambda: [*client.list_clusters("a")],
            lambda: client.get_cluster("a", "b"),
            lambda: client.delete_documents("a", []),
            lambda: client.delete_collection("a"),
        ):
            with pytest.raises(grpc.RpcError) as raised:
                call()
            assert raised.value.code() == grpc.StatusCode.UNAUTHENTICATED


@pytest.mark.parametrize("who", ["plain", None, "stranger"])
def test_without_a_trusted_certificate_there_is_no_connection(guarded, files, who):
    with (
        Client(guarded, None if who == "plain" else tls(files, who), TOKEN) as client,
        pytest.raises(grpc.RpcError) as raised,
    ):
        client.info()
    assert raised.value.code() == grpc.StatusCode.UNAVAILABLE


def test_http_takes_the_same_certificates_and_tokens(guarded_addresses, files):
    def status(who, token, url=guarded_addresses[1]):
        context = ssl.create_default_context(cafile=files / "ca")
        if who:
            context.load_cert_chain(files / who, files / f"{who}.key")
        headers = {"Authorization": f"Bearer {token}".encode("latin-1"), "Host": "any.test"}
        try:
            with httpx.Client(verify=context, trust_env=False) as http:
                return http.post(f"{url}/v1/get-info", headers=headers).status_code
        except httpx.TransportError:
            return None

    assert [status("client", token) for token in (TOKEN, "wrong", "señal")] == [200, 401, 401]
    assert [status(who, TOKEN) for who in (None, "stranger")] == [None, None]
    assert status("client", TOKEN, guarded_addresses[1].replace("https", "http")) is None


def test_the_command_line_connects_too(guarded, files):
    options = (
        "--tls-ca",
        files / "ca",
        "--tls-cert",
        files / "client",
        "--tls-key",
        files / "client.key",
    )
    arguments = "collection", "list", "--server", guarded, *options
    assert enlaza(*arguments, env={"ENLAZA_TOKEN": TOKEN}).returncode == 0
    assert "$ENLAZA_TOKEN" in enlaza(*arguments).stderr


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "example.org"])
def test_beyond_loopback_takes_tls_and_authentication_or_a_flag(files, host):
    pair = files / "server", files / "server.key"
    for unsafe in (Security(), Security(*pair), Security(tokens=[TOKEN])):
        with pytest.raises(ServerError, match="--insecure"):
            unsafe.check(host)
    for allowed in (
        Security(insecure=True),
        Security(*pair, files / "ca"),
        Security(*pair, tokens=[TOKEN]),
    ):
        allowed.check(host)


def test_weak_or_mismatched_secrets_stop_the_start(files, tmp_path):
    with pytest.raises(ServerError, match="at least 16"):
        Security(tokens=[""]).check("127.0.0.1")
    with pytest.raises(ServerError, match="TLS files cannot be used"):
        Security(files / "server", files / "client.key").credentials()
    (tmp_path / "empty").write_text("\n")
    with pytest.raises(ServerError, match="holds no token"):
        read_tokens(tmp_path / "empty")


def test_the_client_sends_no_token_in_the_clear():
    with pytest.raises(ValueError, match="unencrypted"):
        Client("example.org:50051", token=TOKEN)
