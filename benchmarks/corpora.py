"""The named development sets, and the development KB."""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

import enlaza.kb
from enlaza.inference.cache import built_once, fingerprint
from enlaza.kb.build import build_kb, change_kb, compiler_files
from enlaza.kb.entity import Entity
from enlaza.kb.manifest import Provenance
from enlaza.kb.sources.files import read_entities
from enlaza.settings import Settings
from enlaza.training.linker.hiding import in_english_only
from enlaza_client.evaluation.alignment import Gold
from enlaza_client.evaluation.run import read_gold

SETS = {
    "ner-en": ["ner/worldwide.en"],
    "ner-es": ["ner/conll2002.es"],
    "ner-zh": ["ner/msra.zh"],
    "social-zh": ["ner/cmner.zh"],
    "events-en": ["linking-model-labelled/events.en"],
    "events-es": ["linking-model-labelled/events.es"],
    "events-zh": ["linking-model-labelled/events.zh"],
    "WikiEvents": ["ner/wikievents.en"],
    "AnCora": ["ner/ancora.es"],
    "Weibo": ["ner/weibo.zh"],
    "link-en": ["linking/news-fair.en", "linking/msnbc.en", "linking/reuters128.en"],
    "link-es": ["linking-model-labelled/ancora.es", "linking/meantime.es"],
    "link-zh": ["linking-model-labelled/pud.zh", "linking-model-labelled/msra.zh"],
    "long-tail-es": ["linking/xctranslate.es"],
    "long-tail-zh": ["linking/xctranslate.zh"],
    "MEANTIME": ["linking/meantime.en"],
    "cross-lingual": [
        "linking-model-labelled/pud.en",
        "linking-model-labelled/pud.zh",
        "linking/meantime.en",
        "linking/meantime.es",
    ],
    "John Smith": ["clustering/johnsmith.en"],
    "WePS": ["clustering/weps.en"],
    "ECB+": ["clustering/ecb.en"],
}
LINK_SETS = ("link-en", "link-es", "link-zh")
EVENT_SETS = ("events-en", "events-es", "events-zh")


@dataclass(frozen=True)
class Corpora:
    data: Path
    every: int = 1
    """Take one document in so many."""
    split: str = "dev"

    def files(self, name: str) -> list[Path]:
        return [self.data / f"{stem}.{self.split}.jsonl.gz" for stem in SETS[name]]

    def gold(self, name: str, given: bool = False) -> list[Gold]:
        return read_gold(self.files(name), given=given)[:: self.every]

    def kb(self) -> Path:
        return self._compiled("development-kb", iter)

    def english_kb(self) -> Path:
        """The development KB without its Spanish and Chinese names."""
        return self._compiled(
            "english-kb",
            lambda entities: (e for e in map(in_english_only, entities) if any(e.names())),
        )

    def own_list_kb(self, base: Path | None) -> Path:
        """The cases' list of entities, alone or added to a copy of a compiled KB."""
        source = self.data / "cases/own-list.csv"

        def build(out: Path) -> None:
            if base:
                shutil.copytree(base, out, dirs_exist_ok=True)
                change_kb(out, read_entities(source))
            else:
                build_kb(read_entities(source), [], out)

        code = sorted(Path(enlaza.kb.__file__).parent.rglob("*.py"))
        version = fingerprint([source, *compiler_files(), *code], str(base))
        return built_once(Settings().cache / f"own-list-{version}", build)

    def _compiled(self, name: str, rewrite: Callable[[Iterable[Entity]], Iterable[Entity]]) -> Path:
        source = self.data / "kb/entities.jsonl.xz"

        def build(out: Path) -> None:
            build_kb(rewrite(read_entities(source)), [Provenance(source.name)], out)

        version = fingerprint([source, *compiler_files()])
        return built_once(Settings().cache / f"{name}-{version}", build)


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
