"""A KB of a dozen entities, and helpers that several test modules share."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from enlaza.document import Document, EntityType, Kind, Language, Mention, Span
from enlaza.kb.build import build_kb
from enlaza.kb.entity import Entity
from enlaza.kb.index import KnowledgeBase
from enlaza.pipeline import LinkOptions
from enlaza.steps import finish

ROOT = Path(__file__).parents[1]
CONTACT = "operator@enlaza.internal"
"""Sent only to servers on loopback."""


def entity(id_, type_, popularity, en, es=None, zh=None, **fields):
    labels = {lang: name for lang, name in {"en": en, "es": es, "zh": zh}.items() if name}
    return Entity(id_, type_, labels, popularity=popularity, **fields)


ENTITIES = [
    entity("Q956", "GPE", 17000, "Beijing", "Pekín", "北京市", aliases={"zh": ["北京"]}),
    entity("Q148", "GPE", 90000, "China", "China", "中国", links=["Q956"]),
    entity("Q17", "GPE", 80000, "Japan", "Japón", "日本"),
    entity("Q96", "GPE", 60000, "Mexico", "México", "墨西哥"),
    entity("Q865", "GPE", 30000, "Taiwan", "Taiwán", "臺灣"),
    entity("Q2807", "GPE", 20000, "Madrid", "Madrid", "马德里"),
    entity("Q2868", "GPE", 9000, "Lima", "Lima", "利马"),
    entity("Q230", "GPE", 12000, "Georgia", titles={"en": "Georgia (country)"}),
    entity("Q1428", "GPE", 11000, "Georgia", titles={"en": "Georgia (U.S. state)"}),
    entity("Q23556", "GPE", 10000, "Atlanta", links=["Q1428"]),
    entity("Q994", "GPE", 4000, "Tbilisi", links=["Q230"]),
    entity("Q810", "GPE", 9000, "Jordan"),
    entity("Q41421", "PER", 5000, "Michael Jordan", descriptions={"en": "basketball player"}),
    entity("Q76", "PER", 30000, "Barack Obama", "Barack Obama", "贝拉克·奥巴马"),
    entity("Q1065", "ORG", 25000, "United Nations", "Naciones Unidas", "联合国"),
    entity("Q312", "ORG", 15000, "Apple Inc."),
    # Named only in English, so that only translation finds them.
    entity("Q183", "GPE", 85000, "Germany"),
    entity("Q84", "GPE", 70000, "London"),
]


def mentions_in(text, *found):
    """Mentions for (name, type) or (name, type, kind) tuples, in the order of the text."""
    mentions, at = [], 0
    for name, type_, *kind in found:
        start = text.index(name, at)
        at = start + len(name)
        mentions.append(Mention(start, at, name, EntityType(type_), Kind(*kind or ["NAM"])))
    return tuple(mentions)


def needs(is_there, what):
    """Skip without it, except in CI, which must have everything."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def compiled(folder, entities):
    build_kb(entities, [], folder)
    return KnowledgeBase(folder)


def with_kb(pipeline, kb):
    return replace(pipeline, linker=pipeline.linker.with_kb(kb))


def link(pipeline, text, name, lang="en", **options):
    """The last mention of this name, given and linked."""
    start = text.rindex(name)
    options = LinkOptions([Span(start, start + len(name))], **options)
    (mention,) = finish(pipeline.link(Document("", text, Language(lang)), options)).mentions
    return mention


def linked_id(*arguments, **options):
    found = link(*arguments, **options).link
    return found and found.kb_id


def eventually(condition, seconds=60, pause=0.05):
    """Wait for something that another process does."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result


def command(*arguments):
    return [sys.executable, "-m", "enlaza", *map(str, arguments)]


def enlaza(*arguments, stdin=None, env=None):
    return subprocess.run(
        command(*arguments),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        timeout=600,
    )


@contextmanager
def served(*arguments, env=None, workers=1, **more):
    """Run `enlaza serve` on a free loopback port, and yield its process and address."""
    with subprocess.Popen(
        command("serve", "--port", 0, "--workers", workers, *arguments),
        stdout=subprocess.PIPE,
        text=True,
        **more,
        env={**os.environ, **(env or {})},
    ) as process:
        try:
            yield process, process.stdout.readline().split()[-1]
        finally:
            process.terminate()


def http_address(process):
    """The URL of a server that `served` started with `--http-port`."""
    return process.stdout.readline().split()[-1]
