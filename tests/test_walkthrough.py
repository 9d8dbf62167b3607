"""docs/walkthrough.md, run as it is written."""

import json
import os
import pty
import re
import shlex
import subprocess
from contextlib import suppress
from urllib.request import urlopen

from enlaza_client import Client
from support import ROOT, command, http_address, served

PAGE = (ROOT / "docs/walkthrough.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def on_a_terminal(script, **env):
    """What the script prints where a reader runs it, which is tables."""
    screen, terminal = pty.openpty()
    script = f'enlaza() {{ {shlex.join(command())} "$@"; }}\n{script}'
    env = os.environ | {"COLUMNS": "200", "TERM": "xterm", **env}
    streams = {"stdin": subprocess.DEVNULL, "stdout": terminal, "stderr": terminal}
    shown = b""
    with subprocess.Popen(["bash", "-ec", script], cwd=ROOT, env=env, **streams) as shell:
        os.close(terminal)
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(screen, 2**16):
                shown += chunk
    os.close(screen)
    assert shell.returncode == 0, shown.decode()
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", shown.decode())


def comparable(text):
    """Each collection has NIL ids of its own, and a table's widths depend on its other rows."""
    return " ".join(re.sub(r"NIL[0-9a-f]{16}", "NIL", text).split())


def test_the_walkthrough_runs_and_shows_what_it_says(tmp_path):
    *steps, last = blocks("sh")
    shown = comparable(on_a_terminal("".join(steps) + 'echo "$PWD"', TMPDIR=str(tmp_path)))
    for line in "".join(blocks("text")).replace("…", "").splitlines():
        assert comparable(line) in shown

    assert last == "enlaza serve --http-port 8080\n"
    scratch = shown.split()[-1]
    env = {"ENLAZA_COLLECTIONS": f"{scratch}/collections", "ENLAZA_KB": f"{scratch}/my-kb"}
    with served("--http-port", 0, env=env) as (process, address), Client(address) as client:
        with urlopen(f"{http_address(process)}/v1/list-collections", b"{}") as reply:
            assert json.load(reply)["collections"][0]["name"] == "news"
        assert len([*client.list_documents("news")]) == 8
        founder, cellist = client.list_clusters("news", name="Marta Quiroga", sort="mentions")
        assert (founder.id[:5], cellist.kb_id, cellist.document_count) == ("news:", None, 1)
        assert "Marta Ibarra" in founder.other_names
        (company,) = client.list_clusters("news", name="Brenmoor Tidal")
        assert company.id.startswith("news:")
        assert "Puerto" in client.get_cluster("news", "enwiki:Valparaíso").other_names
