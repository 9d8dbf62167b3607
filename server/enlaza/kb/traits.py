"""What a record says about its entity, in a form in which two records can be compared."""

from functools import cached_property
from urllib.parse import urlsplit

from enlaza.document import Language
from enlaza.kb.countries import countries_in, country_code
from enlaza.kb.entity import Entity, without_qualifier
from enlaza.kb.names import FORMAL, Source, listed_names
from enlaza.names.keys import name_key, name_words
from enlaza.names.variants import bare_key, initials, spelt_out, without_generic_words
from enlaza.text.terms import terms, truncated

_LEAD = 300
"""Characters of a text. Later ones tell a history, in which anything may occur."""
_VAGUE = {
    truncated(word)
    for word in (
        "company corporation firm group business organization organisation international global "
        "multinational national based headquartered founded located known former major large "
        "largest leading services products public private limited born empresa compania grupo "
        "organizacion 公司 企业 集团 组织"
    ).split()
}
"""Words that two descriptions share whether or not they describe one entity."""


class Traits:
    def __init__(self, entity: Entity) -> None:
        self.entity = entity

    @cached_property
    def labels(self) -> list[str]:
        """Its main name in each language. "Paris, Texas" is also Paris."""
        names = [name for name, _, source in listed_names(self.entity) if source is Source.LABEL]
        is_place = self.entity.type == "GPE"
        return [*dict.fromkeys(names + [name.partition(", ")[0] for name in names if is_place])]

    @cached_property
    def label_keys(self) -> set[str]:
        return {*map(self.key, self.labels)} - {""}

    @cached_property
    def name_keys(self) -> set[str]:
        """Of its labels and aliases, and of its redirects that have several words."""
        return self.label_keys | {
            self.key(name)
            for name, _, source in listed_names(self.entity)
            if source & FORMAL or (source is Source.REDIRECT and " " in name)
        } - {""}

    @cached_property
    def qualifier(self) -> str:
        """What its title adds in brackets, to tell it from namesakes."""
        title = self.entity.titles.get("en", "")
        return title.removeprefix(without_qualifier(title))

    @cached_property
    def acronyms(self) -> set[str]:
        return {*map(initials, self.labels)}

    @cached_property
    def legal_forms(self) -> set[str]:
        """The generic words of its labels, such as Inc. and S.A."""
        return {
            spelt_out([word])[:3]
            for words in map(name_words, self.labels)
            for word in words[1:]
            if word not in without_generic_words(words)
        }

    @cached_property
    def countries(self) -> set[str]:
        """Those that it lists or else, in its shortest account of itself, names."""
        named = (countries_in(text) for _, text in self._texts)
        return {*self.entity.countries} or next(filter(None, named), set())

    @cached_property
    def has_unread_country(self) -> bool:
        """A country that could not be read is kept as an attribute. It may be any country."""
        written = self.entity.attributes.get("country")
        return bool(written and not self.entity.countries and not country_code(written))

    @cached_property
    def terms(self) -> set[str]:
        """What it says about itself, besides its names and countries."""
        own = {truncated(word) for name in self.labels for word in name_words(name)}
        return {
            term
            for lang, text in self._texts
            for term in terms(" ".join(w for w in text.split() if not countries_in(w)), lang)
        } - (own | _VAGUE)

    @cached_property
    def described_in(self) -> set[Language]:
        return {lang for lang, _ in self._texts} if self.terms else set()

    @cached_property
    def address(self) -> str:
        """Its own URL, without what varies in writing it."""
        try:
            parts = urlsplit(self.entity.url or "")
        except ValueError:
            return ""
        return (parts.netloc.removeprefix("www.") + parts.path.rstrip("/") + parts.query).lower()

    def key(self, name: str) -> str:
        return name_key(name) if self.entity.type == "PER" else bare_key(name_words(name))

    @cached_property
    def _texts(self) -> list[tuple[Language, str]]:
        given = [
            *self.entity.descriptions.items(),
            ("en", self.qualifier),
            *self.entity.text.items(),
        ]
        return [
            (Language(lang), text[:_LEAD]) for lang, text in given if text and lang in [*Language]
        ]
