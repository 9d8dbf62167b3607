"""Examples from model-written lists such as users have, alone and on top of a large KB."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import regex

from enlaza.document import Route
from enlaza.inference.shipped import shipped
from enlaza.kb.build import build_kb, change_kb
from enlaza.kb.index import KnowledgeBase
from enlaza.kb.matching import scheme
from enlaza.kb.sources.files import read_entities
from enlaza.pipeline import Pipeline
from enlaza.training.linker.examples import Example, ExampleMaker
from enlaza.training.linker.hiding import View
from enlaza_client.labels import Label, Labelled

_ALONE, _ON_A_BASE = View("an own list", weight=2), View("an own list on the KB", weight=2)
_NIL_WEIGHT = 3.3
"""So that the names outside a list weigh as much as those in it."""
_MARKED = regex.compile(r"\[([^|\]]+)\|([^\]]+)\]")


def read_marked(path: Path) -> Iterator[Labelled]:
    """A line has a language, a tab, and a text with one `[name|ID]` or `[name|NIL]`."""
    for number, line in enumerate(path.read_text("utf-8").splitlines()):
        lang, _, text = line.partition("\t")
        if name := _MARKED.search(text):
            label = Label(name.start(), name.start() + len(name[1]), kb_id=name[2])
            # The texts about one row go into one fold.
            fold = f"{path.stem}-{number}" if label.is_nil else name[2]
            yield Labelled(f"{path.stem}-{number}/{fold}", _MARKED.sub(r"\1", text), lang, (label,))


def own_list_examples(pipeline: Pipeline, base: Path, every: int) -> Iterator[Example]:
    def examples(folder: Path, texts: Path, view: View) -> Iterator[Example]:
        linker = pipeline.linker.with_kb(KnowledgeBase(folder))
        maker = ExampleMaker(replace(pipeline, linker=linker), None)
        for document in [*read_marked(texts)][::every]:
            seen = replace(view, weight=_NIL_WEIGHT) if document.mentions[0].is_nil else view
            yield from (replace(example, view=seen) for example in maker.examples(document))

    for rows in sorted((shipped("linker") / "own-lists").glob("*.csv")):
        with TemporaryDirectory() as scratch:
            alone, on_a_base = Path(scratch, "alone"), Path(scratch, "on-a-base")
            build_kb(read_entities(rows), [], alone)
            yield from examples(alone, rows.with_suffix(".txt"), _ALONE)
            change_kb(shutil.copytree(base, on_a_base), read_entities(rows))
            yield from filter(_is_known, examples(on_a_base, rows.with_suffix(".txt"), _ON_A_BASE))


def _is_known(example: Example) -> bool:
    """NIL says only that a name is no row's. It may be an entity of the base that has that name."""
    found = example.paths.get(Route.TRANSLATED, example.paths[Route.NATIVE]).candidates
    rivals = (one for one in found if scheme(one.profile.entity.id))
    return not example.is_right(None) or not any(
        one.standing.share > 0.3 or one.cost < 0.5 for one in rivals
    )
