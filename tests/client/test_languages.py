"""The example of each client, and the README's grpcurl line, against one real server."""

import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT, needs

TEXTS = ["😀 They flew to Madrid.", "𠮷𠮷，他住在北京。", "👩‍👩‍👧 Viajó a Pekín."]
FOUND = [("0", "Madrid", "Q2807"), ("1", "北京", "Q956"), ("2", "Pekín", "Q956")]
DEBIANS_GO = Path("/usr/share/gocode")


def python(_):
    return [sys.executable, ROOT / "examples/three_rpcs.py"]


def typescript(folder):
    package = ROOT / "clients/typescript"
    needs((package / "node_modules").is_dir(), "`npm ci` in clients/typescript")
    subprocess.run(["npm", "run", "--silent", "build"], cwd=package, check=True)
    return ["node", package / "dist/example/main.js"]


def go(folder):
    has_grpc = (DEBIANS_GO / "src/google.golang.org/grpc").is_dir()
    needs(shutil.which("go") and has_grpc, "golang-go and golang-google-grpc-dev")
    shutil.copytree(ROOT / "clients/go", folder / "src/enlaza/client")
    settings = {**os.environ, "GO111MODULE": "off", "GOPATH": f"{folder}:{DEBIANS_GO}"}
    build = ["go", "build", "-o", folder / "example", "enlaza/client/example"]
    subprocess.run(build, env=settings, check=True)
    return [folder / "example"]


@pytest.mark.parametrize("example", [python, typescript, go])
def test_each_client_skips_the_proxy_for_loopback_and_slices_its_own_strings(
    example, address, tmp_path
):
    command = [*example(tmp_path), address.replace("127.0.0.1", "localhost"), *TEXTS]
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))  # It does not listen, so a client that uses it fails.
        url = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        output = subprocess.check_output(command, encoding="utf-8", env=env | {"https_proxy": url})
    rows = {tuple(line.split("\t")) for line in output.splitlines()}
    for id_, name, kb_id in FOUND:
        assert ("Recognize", id_, name, "ENTITY_TYPE_GPE") in rows
        assert {("Link", id_, name, kb_id), ("Cluster", id_, name, kb_id)} <= rows


def test_the_readmes_grpcurl_line_works(address):
    needs(shutil.which("grpcurl"), "grpcurl")
    (line,) = re.findall(r"^grpcurl (?:.*\\\n)*.*", (ROOT / "README.md").read_text("utf-8"), re.M)
    reply = subprocess.check_output(line.replace("localhost:50051", address), shell=True, text=True)
    assert '"kbId": "Q956"' in reply.replace("kb_id", "kbId")
