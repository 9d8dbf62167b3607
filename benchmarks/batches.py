"""The texts that are timed, and timing them."""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from benchmarks.corpora import Corpora
from enlaza.document import Language
from enlaza.text.sentences import split_sentences
from enlaza_client import Document

Run = Callable[[Sequence[Document]], Iterable[object]]

_SETS = {"en": ["ner-en"], "es": ["ner-es", "events-es"], "zh": ["ner-zh", "events-zh"]}
_ARTICLE = {"en": 3_000, "es": 3_000, "zh": 800}
_ROUNDS = 3
_ARTICLES_A_ROUND = 16


def news(corpora: Corpora, lang: str) -> list[Document]:
    """The development sets' documents, as they are."""
    golds = (gold for name in _SETS[lang] for gold in corpora.gold(name))
    return [Document("", gold.document.text or "", lang) for gold in golds]


def articles(corpora: Corpora, lang: str) -> list[Document]:
    """The same news, cut into articles of one length."""
    text, size = "\n".join(document.text for document in news(corpora, lang)), _ARTICLE[lang]
    return [Document("", text[at : at + size], lang) for at in range(0, len(text), size)]


def sentences(documents: Iterable[Document]) -> list[Document]:
    return [
        Document("", sentence.text, document.lang)
        for document in documents
        for sentence in split_sentences(document.text, Language(document.lang or ""))
    ]


def shuffled(documents: Sequence[Document]) -> Iterator[Document]:
    """In the same order every time."""
    return iter(random.Random(0).sample(documents, len(documents)))


def take(documents: Iterator[Document], characters: float) -> list[Document]:
    """The next documents, until they have this many characters."""
    taken = []
    while characters > 0 and (document := next(documents, None)):
        taken.append(document)
        characters -= len(document.text)
    return taken


def seconds(run: Run, documents: Sequence[Document]) -> float:
    start = time.perf_counter()
    if any(getattr(result, "error", None) for result in list(run(documents))):
        raise RuntimeError("a document failed")
    return time.perf_counter() - start


def rate(run: Run, documents: Sequence[Document]) -> float:
    """Characters a second."""
    return sum(len(document.text) for document in documents) / seconds(run, documents)


def rates(systems: dict[str, Run], documents: Sequence[Document]) -> dict[str, float]:
    """Characters a second. The systems take turns, and each round has new text for their caches."""
    spent, size = dict.fromkeys(systems, 0.0), 0
    for start in range(_ROUNDS):
        batch = documents[start : _ROUNDS * _ARTICLES_A_ROUND : _ROUNDS]
        size += sum(len(document.text) for document in batch)
        for name, run in systems.items():
            spent[name] += seconds(run, batch)
    return {name: size / total for name, total in spent.items()}
