"""The translation of one name: what each step proposes, and how far to trust it."""

from collections.abc import Mapping
from dataclasses import replace

from enlaza.document import EntityType
from enlaza.link.profiles import Profiles
from enlaza.link.query import Name, Origin
from enlaza.names.script import has_han
from enlaza.names.sounds import likeness, pinyin
from enlaza.names.variants import bare_key
from enlaza.translate.composition import composed
from enlaza.translate.english import has_name
from enlaza.translate.glossary import PROPER, Role
from enlaza.translate.lexicon import Lexicon
from enlaza.translate.matching import content_words, dropped, fitting_names
from enlaza.translate.parts import Part
from enlaza.translate.readings import is_transcribed, respellings
from enlaza.translate.rescoring import near_names
from enlaza.translate.unknown import forms_of, has_a_title, is_for_the_model, is_written_in_english

Beam = Mapping[str, float]

# About how often a name from each source is right.
_WHOLE_NAME, _BARE_NAME, _ITS_OWN_ENGLISH, _FITS = 0.9, 0.5, 0.8, 0.9
_COMPOSED, _CHINESE_NAME, _JAPANESE_NAME, _IN_THE_KB = 0.45, 0.4, 0.6, 0.5
_PROPER_NAME, _RESPELT = 0.35, 0.1
_MAYBE_CHINESE_NAME, _UNCHANGED, _KOREAN_NAME, _ROMANISED = 0.1, 0.1, 0.02, 0.003

_DOUBTFUL_PART = 0.5
_DROPPED_PART = 0.03
_AGAINST_PINYIN = 0.1
"""The trust that another reading of a Chinese personal name needs: 张龙 is not Zhang Rong."""
_SURE_FIT, _SURE_BEAM = 0.5, 0.5
_LEAST_TRUST = 3e-3
"""As a share of the best hypothesis's."""
_MOST, _MOST_COMPOSED = 6, 4
_LONGEST_ROMANISED = 4
_LONGEST_ACRONYM = 5
_LEAST_ALIKE = 0.5


class Attempt:
    """It starts with what needs no model. Then come `compose` and, if it needs one, `add_beam`."""

    def __init__(
        self, source: str, type_: EntityType | None, lexicon: Lexicon, profiles: Profiles | None
    ) -> None:
        self.source, self._lexicon, self._profiles = source, lexicon, profiles
        self._key, self._is_han = source.replace(" ", ""), has_han(source)
        self._type, self._is_person = type_, type_ is EntityType.PER
        self._names: dict[str, Name] = {}
        self._parts: list[Part] = []
        self._least_trust = 0.0
        self._is_settled = not source
        if source:
            self._look_up()

    @property
    def needs_the_model(self) -> bool:
        """In a Spanish name it can only translate the Spanish words."""
        if self._is_settled or self._is_han:
            return not self._is_settled
        if self._is_person:
            return has_a_title(self.source, self._lexicon.glossary)
        return is_for_the_model(self.source)

    def unknown_parts(self) -> list[str]:
        """Those for the model. Latin letters in a Chinese name stay as they are."""
        unknown = (part.source for part in self._parts if part.role is Role.UNKNOWN)
        return [one for one in unknown if has_han(one) == self._is_han and is_for_the_model(one)]

    def compose(self, beams: Mapping[str, Beam]) -> None:
        if not self._parts:
            return
        parts = self._parts = [
            replace(part, english=forms_of(part.source, beams.get(part.source, {})))
            if part.role is Role.UNKNOWN
            else part
            for part in self._parts
        ]
        names, fitting = composed(parts), {}
        if self._profiles:
            generic = self._lexicon.glossary.generic_words
            fitting = fitting_names(self._profiles, parts, [*names], generic)
        best_fit = max(fitting.values(), default=0)
        is_sure = any(part.is_sure for part in parts)
        guessed = sum(part.role in (Role.UNKNOWN, Role.WORD) for part in parts)
        doubts = (guessed if self._is_han else 0) + (not is_sure)
        trust = _COMPOSED * _DOUBTFUL_PART**doubts * (1 - _FITS * best_fit)
        # The KB has been asked for each order of the words, so the likeliest order is enough.
        bags = {frozenset(content_words(name)): name for name in reversed([*fitting, *names])}
        for name in [n for n in names if n in bags.values() or not self._profiles][:_MOST_COMPOSED]:
            self._add(name, Origin.COMPOSED, trust * names[name])
        for name, fit in fitting.items():
            self._add(name, Origin.COMPOSED, _FITS * fit * best_fit / sum(fitting.values()))
        self._is_settled |= is_sure and (not guessed or best_fit >= _SURE_FIT)

    def add_beam(self, beam: Beam) -> None:
        """Add the model's hypotheses for the whole name, and the KB's names that sound alike."""
        least = self._least_trust
        for name, probability in beam.items():
            if name and (name in self._names or probability > least):
                self._add(name, Origin.MODEL, probability * _DROPPED_PART ** self._dropped(name))
        names = self.best_first()
        if not self._profiles or not names or any(part.is_sure for part in self._parts):
            return
        if names[0].trust >= _SURE_BEAM and has_name(self._profiles, names[0].text):
            return
        texts = [name.text for name in names if name.origin is not Origin.PINYIN]
        near = near_names(self._profiles, texts, beam, self._is_person)
        near = {name: trust for name, trust in near.items() if trust > least}
        lacking = 1 - sum(near.values())
        for one in names:
            if one.origin is not Origin.ATTESTED and one.text not in near:
                self._names[one.text] = one._replace(trust=one.trust * lacking)
        for text, trust in near.items():
            self._add(text, Origin.RESCORED, trust * _DROPPED_PART ** self._dropped(text))

    def add_transcriptions(self) -> None:
        """Without the model, a transcribed name is respelt by rule, and matched by sound."""
        if not self._is_settled and is_transcribed(self.source):
            others = dict.fromkeys(respellings(self.source)[:2], _RESPELT)
            self.add_beam({self.source: _PROPER_NAME} | others)

    def best_first(self) -> tuple[Name, ...]:
        names = sorted(self._names.values(), key=lambda name: -name.trust)
        return tuple(name for name in names[:_MOST] if name.trust >= _LEAST_TRUST * names[0].trust)

    def _add(self, text: str, origin: Origin, trust: float) -> None:
        """A name keeps its first origin, and its highest trust."""
        old = self._names.get(text)
        if not old or trust > old.trust:
            self._names[text] = Name(text, old.origin if old else origin, trust)

    def _look_up(self) -> None:
        dictionary, short = self._lexicon.dictionary, bare_key(self.source.split())
        whole = dictionary.whole(self._key, self._type)
        senses = whole or ([] if self._is_person else dictionary.whole(short, self._type))
        for place, sense in enumerate(senses, 1):
            is_whole = whole and not (self._is_person and " " not in sense)
            # Many Chinese people share one name in pinyin, so the linker must know that it is one.
            is_pinyin = self._is_person and self._is_han and _is_pinyin(sense, self._key)
            origin = Origin.PINYIN if is_pinyin else Origin.ATTESTED
            self._add(sense, origin, (_WHOLE_NAME if is_whole else _BARE_NAME) / place**2)
        # A short surname has many spellings, and may be a Chinese person's whole name.
        is_surname = self._is_person and self._is_han and len(self._key) <= 3
        self._is_settled = bool(senses) and not (is_surname and " " not in senses[0])
        if not self._is_person and (not whole or self._key in dictionary.bodies):
            parts = self._lexicon.split(self.source)
            # The list's "Senate" may be any country's.
            if not whole or not any(part.role in PROPER for part in parts):
                self._parts = parts
        if not self._is_han:
            self._respell()
        elif self._is_person and not self._is_settled:
            self._read_personal_name()
        elif not senses and 0 < len(short) <= _LONGEST_ROMANISED:
            self._add(pinyin(short), Origin.PINYIN, _ROMANISED)

    def _respell(self) -> None:
        if self._is_settled:
            self._add(self.source, Origin.MODEL, _UNCHANGED)
            return
        is_english = self._in_kb(self.source) or (
            self._is_person and is_written_in_english(self.source, self._lexicon.glossary)
        )
        trust = _ITS_OWN_ENGLISH if is_english else _UNCHANGED if self._parts else _PROPER_NAME
        self._add(self.source, Origin.MODEL, trust)
        self._is_settled = is_english and not self._parts
        for name in () if is_english else respellings(self.source):
            if self._in_kb(name):
                self._add(name, Origin.RESCORED, _IN_THE_KB)

    def _read_personal_name(self) -> None:
        key, readings = self._key, self._lexicon.readings
        for size in (2, 1):
            surname = self._lexicon.dictionary.surnames.get(key[:size])
            if surname and size <= len(key) <= size + 2 and " " not in self.source:
                may_be_foreign = len(key) > 2 and self._lexicon.dictionary.phonetic.issuperset(key)
                trust = _MAYBE_CHINESE_NAME if may_be_foreign else _CHINESE_NAME
                self._add(f"{surname} {pinyin(key[size:])}".strip(), Origin.PINYIN, trust)
                self._least_trust = 0 if may_be_foreign else _AGAINST_PINYIN
                break
        if japanese := readings.japanese(key):
            self._add(japanese, Origin.COMPOSED, _JAPANESE_NAME)
        korean = readings.korean(key)
        known = [name for name in korean if self._in_kb(name)]
        for name in known or korean[:1]:
            self._add(name, Origin.COMPOSED, _IN_THE_KB / len(known) if known else _KOREAN_NAME)

    def _in_kb(self, name: str) -> bool:
        return bool(self._profiles and has_name(self._profiles, name))

    def _dropped(self, name: str) -> int:
        """How many parts the model left out, as when it gives "Shanghai" for 上海大众."""
        if self._parts:
            return dropped(self._parts, name)
        ours, theirs = content_words(self.source), content_words(name)
        if self._is_han:
            return self._is_person and len(theirs) == 1 < len(ours)
        is_unlike = len(self._key) > _LONGEST_ACRONYM and likeness(self.source, name) < _LEAST_ALIKE
        return {*theirs} < {*ours} or (is_unlike and len(theirs) <= len(ours))


def _is_pinyin(english: str, key: str) -> bool:
    """The surname is not compared, since it may have a reading of its own."""
    return english.partition(" ")[2] == pinyin(key[1:])
