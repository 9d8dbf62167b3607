"""Short everyday texts, and texts about a user's own list of entities, linked from raw text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from benchmarks.bench import Bench
from enlaza.kb.sources.files import read_entities
from enlaza.training.linker.own_lists import read_marked
from enlaza_client import Document, Mention
from enlaza_client.client import StubClient


class Case(msgspec.Struct, frozen=True):
    kind: str
    lang: str
    text: str
    start: int
    name: str
    kb_ids: list[str]
    """Any of these is right. With none, the name must stay unlinked."""


@dataclass(frozen=True, slots=True)
class Answer:
    case: Case
    names: list[Mention]
    """Those that overlap the case's name."""

    @property
    def is_right(self) -> bool:
        if not self.case.kb_ids:
            return len(self.names) <= 1 and not any(m.kb_id for m in self.names)
        return bool(self.names) and all(m.kb_id in self.case.kb_ids for m in self.names)


def everyday_cases(data: Path) -> list[Case]:
    return msgspec.json.Decoder(Case).decode_lines((data / "cases/everyday.jsonl").read_bytes())


def own_list_cases(data: Path) -> Iterator[Case]:
    for document in read_marked(data / "cases/own-list.txt"):
        (label,), text = document.mentions, document.text or ""
        ids = [] if label.is_nil else [label.kb_id or ""]
        yield Case(
            "own list", document.lang or "", text, label.start, text[slice(*label.span)], ids
        )


def answers(client: StubClient, cases: list[Case]) -> Iterator[Answer]:
    results = client.link(Document("", case.text, case.lang) for case in cases)
    for case, result in zip(cases, results, strict=True):
        start, end = case.start, case.start + len(case.name)
        names = [m for m in result.mentions if m.kind == "NAM" and m.start < end and start < m.end]
        yield Answer(case, names)


def own_list_answers(bench: Bench) -> Iterator[tuple[str, list[Answer]]]:
    for where, base in (("alone", None), ("on the development KB", bench.corpora.kb())):
        client = bench.client_with(replace(bench.settings, kb=bench.corpora.own_list_kb(base)))
        yield where, [*answers(client, [*own_list_cases(bench.corpora.data)])]


def case_scores(bench: Bench) -> dict[str, float]:
    data = bench.corpora.data
    scores = {
        "everyday": _percent([a.is_right for a in answers(bench.client, everyday_cases(data))])
    }
    own = {entity.id for entity in read_entities(data / "cases/own-list.csv")}
    for where, answered in own_list_answers(bench):
        found = [(a.case.kb_ids, {m.kb_id for m in a.names}) for a in answered]
        scores[f"own list {where}, hits"] = _percent([ids[0] in got for ids, got in found if ids])
        spared = [own.isdisjoint(got) for ids, got in found if not ids]
        scores[f"own list {where}, others spared"] = _percent(spared)
    return scores


def _percent(outcomes: list[bool]) -> float:
    return 100 * sum(outcomes) / len(outcomes)
