"""The sentence translators that `--translator` can name."""

import shutil
import subprocess
from collections.abc import Sequence
from functools import cache, partial

from enlaza.document import Language
from enlaza.errors import ModelError
from enlaza.inference.cache import fingerprint
from enlaza.inference.marian import Marian, converted
from enlaza.inference.shipped import ModelInfo
from enlaza.languages import RULES, TRANSLATED
from enlaza.settings import Settings
from enlaza.translate.sentences import Engine

_APERTIUM = {lang: pair for lang in TRANSLATED if (pair := RULES[lang].codes.apertium)}
_OPUS_MT = {lang: f"Helsinki-NLP/opus-mt-{lang}-en" for lang in TRANSLATED}
_BEAM = 2
_MAX_STEPS = 400
_HUNG_SECONDS = 60


def load_engines(settings: Settings) -> dict[Language, Engine]:
    """Read each of `settings.translators`, which is a choice or `LANG=CHOICE`. Later ones win."""
    chosen: dict[Language, str] = {}
    for option in settings.translators:
        prefix, _, rest = option.partition("=")
        languages, choice = (
            ([Language(prefix)], rest) if prefix in TRANSLATED else (TRANSLATED, option)
        )
        if choice == "apertium":
            languages = [lang for lang in languages if lang in _APERTIUM]
        if not languages:
            raise ModelError(f"Apertium has no {RULES[prefix].name}; use --translator apertium")
        chosen |= dict.fromkeys(languages, choice)
    marian = cache(partial(MarianEngine, settings=settings))
    return {
        lang: Apertium(lang) if c == "apertium" else marian(_OPUS_MT[lang] if c == "opus-mt" else c)
        for lang, c in chosen.items()
        if c != "names"
    }


class MarianEngine:
    def __init__(self, name: str, settings: Settings) -> None:
        """`name` is a folder or an id on the Hugging Face hub."""
        folder, label = converted(name, settings.cache)
        self.info = ModelInfo("sentence translator", label, folder.name.rpartition("-")[2])
        self._model = Marian(folder, settings)

    def translate(self, texts: Sequence[str]) -> list[str]:
        return [next(iter(found), "") for found in self._model.translate(texts, _BEAM, _MAX_STEPS)]


class Apertium:
    def __init__(self, lang: Language) -> None:
        self._pair = _APERTIUM[lang]
        if not shutil.which("apertium") or self._pair not in _apertium("", "-l").split():
            raise ModelError(
                f"Apertium or its {RULES[lang].name}-English pair is missing; on Debian or "
                f"Ubuntu, run `apt-get install apertium apertium-eng-{self._pair[:3]}`"
            )
        version = _apertium("", "-V").strip()
        self.info = ModelInfo("sentence translator", version, fingerprint([], version))

    def translate(self, texts: Sequence[str]) -> list[str]:
        """One process for each text: its tagger would let a text's neighbours change it."""
        return [
            " ".join(_apertium(text.replace("\0", " "), "-u", self._pair).split()) for text in texts
        ]


def _apertium(text: str, *arguments: str) -> str:
    return subprocess.run(
        ["apertium", *arguments],
        input=text,
        capture_output=True,
        encoding="utf-8",
        check=True,
        timeout=_HUNG_SECONDS,
    ).stdout
