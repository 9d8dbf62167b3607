"""The named development sets, and the development KB."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from hashlib import sha1
from pathlib import Path

from msgspec import structs

from enlaza.inference.cache import built_once, fingerprint
from enlaza.kb.build import build_kb, compiler_files
from enlaza.kb.sources.jsonl import read_entities
from enlaza.settings import Settings
from enlaza_client.evaluation.alignment import Gold
from enlaza_client.evaluation.run import read_gold

SETS = {
    "ner-en": ["ner/worldwide.en"],
    "ner-es": ["ner/conll2002.es"],
    "ner-zh": ["ner/msra.zh"],
    "WikiEvents": ["ner/wikievents.en"],
    "AnCora": ["ner/ancora.es"],
    "Weibo": ["ner/weibo.zh"],
    "link-en": ["linking/news-fair.en", "linking/msnbc.en", "linking/reuters128.en"],
    "link-es": ["linking-model-labelled/ancora.es", "linking/meantime.es"],
    "link-zh": ["linking-model-labelled/pud.zh", "linking-model-labelled/msra.zh"],
    "cross-lingual": [
        "linking-model-labelled/pud.en",
        "linking-model-labelled/pud.zh",
        "linking/meantime.en",
        "linking/meantime.es",
    ],
}


@dataclass(frozen=True)
class Corpora:
    data: Path
    every: int = 1
    """Take one document in so many."""

    def files(self, name: str) -> list[Path]:
        return [self.data / f"{stem}.dev.jsonl.gz" for stem in SETS[name]]

    def gold(self, name: str, given: bool = False) -> list[Gold]:
        return read_gold(self.files(name), given=given)[:: self.every]

    def kb(self) -> Path:
        source = self.data / "kb/entities.jsonl.xz"

        def build(out: Path) -> None:
            build_kb(read_entities(source), [source.name], out)

        name = f"development-kb-{fingerprint([source, *compiler_files()])}"
        return built_once(Settings().cache / name, build)


def rewritten(golds: list[Gold], rewrite: Callable[[str], str]) -> list[Gold]:
    """Rewrite each character that stays one character, so that the labels still fit."""

    def same_length(text: str) -> str:
        whole = rewrite(text)
        if len(whole) == len(text):
            return whole
        return "".join(new if len(new := rewrite(char)) == 1 else char for char in text)

    return [
        replace(
            gold,
            document=structs.replace(gold.document, text=same_length(gold.document.text or "")),
        )
        for gold in golds
    ]


def fold_of(document_id: str, folds: int) -> int:
    """Translations share the part of an id after the slash, and so share a fold."""
    return int(sha1(document_id.partition("/")[2].encode()).hexdigest(), 16) % folds
