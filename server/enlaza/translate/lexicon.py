"""All that the name translator knows without its model."""

from pathlib import Path

from enlaza.translate.dictionary import load_dictionary
from enlaza.translate.glossary import Glossary
from enlaza.translate.parts import Splitter
from enlaza.translate.readings import Readings


class Lexicon:
    def __init__(self, tables: Path, cache: Path) -> None:
        self.dictionary = load_dictionary(cache)
        self.glossary = Glossary(sorted(tables.glob("glossary.*.tsv")))
        self.readings = Readings(tables / "korean-readings.tsv", tables / "japanese-names.tsv")
        self.split = Splitter(self.glossary, self.dictionary).split
