"""Labelling raw text with teacher models, for the tagger to learn from."""

import logging
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec
import regex
from xopen import xopen

from enlaza.document import Language
from enlaza.names.keys import simplified
from enlaza.progress import track
from enlaza.recognize.foreign_tags import our_mention
from enlaza.recognize.tagger import Tagger
from enlaza.settings import Settings
from enlaza.steps import chunks
from enlaza.text.sentences import MAX_SENTENCE, Sentence, split_sentences
from enlaza.training.recipes import read_recipe
from enlaza_client.formats.labelled import read_labelled
from enlaza_client.labels import Label, Labelled

log = logging.getLogger(__name__)

Teacher = Callable[[Sequence[str]], Iterator[list[Label]]]

_MAY_HOLD_A_NAME = regex.compile(r"\p{Han}|\w.*\p{Lu}")
_LENGTHS = range(15, 300)
_SENTENCES_A_WINDOW = 64


class Text(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    lang: Language
    characters: dict[str, int]
    """How much to take from each file."""
    teachers: dict[str, str]
    """By short name: "spacy:PACKAGE", "hub:MODEL" or "tagger:FOLDER"."""


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    texts: dict[str, Text]


def label_texts(
    recipe_file: Path, data: Path, out: Path, only: Sequence[str], settings: Settings
) -> None:
    """Write TEXT.TEACHER.jsonl.gz for each pair that `out` lacks. The sentences are the same."""
    recipe = read_recipe(recipe_file, Recipe)
    out.mkdir(parents=True, exist_ok=True)
    for name, text in recipe.texts.items():
        for short, source in text.teachers.items():
            path = out / f"{name}.{short}.jsonl.gz"
            if path.exists() or (only and short not in only):
                continue
            log.info("Labelling %s with %s.", name, source)
            sentences = list(_sentences(text, data))
            labels = _teacher(source, text.lang, settings)(sentences)
            partial = path.with_suffix(".partial.gz")
            with xopen(partial, "wb", threads=0) as file:
                pairs = zip(sentences, track(labels, short, "sentences"), strict=True)
                for number, (sentence, mentions) in enumerate(pairs):
                    document = Labelled(str(number), sentence, text.lang, tuple(mentions))
                    file.write(msgspec.json.encode(document) + b"\n")
            partial.replace(path)


def _sentences(text: Text, data: Path) -> Iterator[str]:
    for name, room in text.characters.items():
        sentences = [
            simplified(sentence.text.strip())
            for document in read_labelled(data / name)
            for line in (document.text or "").splitlines()
            for sentence in split_sentences(line, text.lang)
            if len(sentence.text) in _LENGTHS and _MAY_HOLD_A_NAME.search(sentence.text)
        ]
        random.Random(name).shuffle(sentences)
        taken = [sentence for sentence in sentences if (room := room - len(sentence)) > 0]
        yield from sorted(taken, key=len)  # So that batches hold little padding.


def _teacher(source: str, lang: Language, settings: Settings) -> Teacher:
    kind, _, name = source.partition(":")
    if kind == "spacy":
        return _spacy_teacher(name, lang)
    if kind == "hub":
        return _hub_teacher(name)
    return _own_teacher(Tagger(Path(name), settings), lang)


def _spacy_teacher(package: str, lang: Language) -> Teacher:
    import spacy

    unused = ["tagger", "parser", "attribute_ruler", "lemmatizer", "tok2vec"]
    model = spacy.load(package, exclude=unused)

    def label(sentences: Sequence[str]) -> Iterator[list[Label]]:
        for found in model.pipe(sentences, batch_size=16):
            spans = [(span.start_char, span.end_char, span.label_) for span in found.ents]
            mentions = [m for span in spans if (m := our_mention(found.text, *span))]
            labels = [Label(m.start, m.end, m.type) for m in mentions]
            if lang is Language.ZH:  # OntoNotes calls 中国 in 中国人 a nationality; we may not.
                labels += [
                    Label(
                        start,
                        start + len(found.text[start:end].rstrip("人方籍")),
                        "GPE",
                        optional=True,
                    )
                    for start, end, tag in spans
                    if tag == "NORP"
                ]
            yield labels

    return label


def _hub_teacher(name: str) -> Teacher:
    """A token classifier with CoNLL's tags, whose LOC is any place."""
    import torch
    from transformers import pipeline

    model = pipeline("token-classification", name, aggregation_strategy="first", device="cpu")
    torch.ao.quantization.quantize_dynamic(model.model, {torch.nn.Linear}, inplace=True)  # type: ignore[no-untyped-call]
    types = {"PER": "PER", "ORG": "ORG", "LOC": "PLACE"}

    def label(sentences: Sequence[str]) -> Iterator[list[Label]]:
        for spans in model(list(sentences), batch_size=8):
            yield [
                Label(int(s["start"]), int(s["end"]), types.get(s["entity_group"], "OTHER"))
                for s in spans
            ]

    return label


def _own_teacher(tagger: Tagger, lang: Language) -> Teacher:
    def label(sentences: Sequence[str]) -> Iterator[list[Label]]:
        for chunk in chunks(sentences, _SENTENCES_A_WINDOW):
            # One window, in which each sentence has a stretch of offsets to itself.
            stretches = [
                range(at * MAX_SENTENCE, (at + 1) * MAX_SENTENCE) for at in range(len(chunk))
            ]
            window = tuple(
                Sentence(own.start, text, own) for text, own in zip(chunk, stretches, strict=True)
            )
            found = tagger.recognize(window, lang, ())
            for own in stretches:
                inside = (m for m in found if m.start in own)
                yield [
                    Label(m.start - own.start, m.end - own.start, m.type, m.kind) for m in inside
                ]

    return label
