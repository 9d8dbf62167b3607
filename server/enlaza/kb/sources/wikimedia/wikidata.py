"""Wikidata's query service and API. Every reply is kept, so a rerun asks only for the rest."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from enlaza.document import Language
from enlaza.errors import KnowledgeBaseError
from enlaza.kb.sources.wikimedia.items import CODES, Item
from enlaza.kb.sources.wikimedia.web import QueryServiceLagError, TooHardError, Web
from enlaza.kb.sources.wikimedia.workspace import write_whole
from enlaza.steps import chunks

log = logging.getLogger(__name__)

IDS_A_QUERY = 1_000
IDS_A_REQUEST = 50  # The most that wbgetentities takes.

_FEWEST_IDS = 16
"""A query this small does not time out by its size, so it is repeated as it is."""
_REGROW_AFTER = 20
_ENTITY = "http://www.wikidata.org/entity/"
_QUERY = """PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
SELECT ?item ?property ?value WHERE {{
  VALUES ?item {{ {items} }}
  VALUES ?property {{ {properties} }}
  ?item ?property ?value
}}"""

Triple = tuple[str, str, str]
Statements = dict[tuple[str, str], list[str]]
"""By item and property, the values: QIDs, or texts such as codes."""


class _Term(msgspec.Struct):
    type: str
    value: str


class _Bindings(msgspec.Struct):
    bindings: list[dict[str, _Term]]


class _Results(msgspec.Struct):
    results: _Bindings


class _Items(msgspec.Struct):
    entities: dict[str, Item]


class Wikidata:
    def __init__(self, web: Web, api: str, services: Sequence[str], replies: Path) -> None:
        """Of the query services, the next is used when one fails for good."""
        self._web, self._api, self._services, self._replies = web, api, [*services], replies
        self._batch, self._successes = IDS_A_QUERY, 0
        self._maxlag = {"maxlag": "5"}

    def statements(self, ids: Sequence[str], properties: Sequence[str]) -> Statements:
        found: Statements = {}
        for some in chunks(ids, IDS_A_QUERY):
            reply = self._kept(self._triples, some, properties)
            for item, name, value in sorted(msgspec.json.decode(reply, type=list[Triple])):
                found.setdefault((item, name), []).append(value)
        return found

    def items(self, ids: Sequence[str]) -> dict[str, Item]:
        form = {
            "action": "wbgetentities",
            "format": "json",
            "ids": "|".join(ids),
            "props": "labels|aliases|descriptions|sitelinks",
            "languages": "|".join(
                dict.fromkeys(code for codes in CODES.values() for code in codes)
            ),
            "sitefilter": "|".join(f"{lang}wiki" for lang in Language),
        }
        return msgspec.json.decode(self._kept(self._read, form), type=_Items).entities

    def _kept(self, ask: Callable[..., bytes], *question: object) -> bytes:
        """The address is no part of the key, so a rerun may use another server."""
        kept = self._replies / hashlib.sha256(msgspec.json.encode(question)).hexdigest()
        if not kept.exists():
            write_whole(kept, ask(*question))
        return kept.read_bytes()

    def _read(self, form: dict[str, str]) -> bytes:
        try:
            return self._web.api(self._api, form | self._maxlag)
        except QueryServiceLagError:
            # Wikidata adds that lag to maxlag to slow edits down. It says nothing about reads.
            self._maxlag = {}
            return self._web.api(self._api, form)

    def _triples(self, ids: Sequence[str], properties: Sequence[str]) -> bytes:
        triples: list[Triple] = []
        while some := ids[: self._batch]:
            try:
                triples += self._query(some, properties)
            except TooHardError as error:
                self._batch, self._successes = (len(some) + 1) // 2, 0
                log.warning("A query failed (%s). Asking about %d items.", error, self._batch)
            except KnowledgeBaseError as error:
                del self._services[0]
                if not self._services:
                    raise
                self._batch = IDS_A_QUERY
                log.warning("%s. Trying %s.", str(error).partition("; run")[0], self._services[0])
            else:
                ids, self._successes = ids[len(some) :], self._successes + 1
                if not self._successes % _REGROW_AFTER:
                    self._batch = min(self._batch * 2, IDS_A_QUERY)
        return msgspec.json.encode(triples)

    def _query(self, ids: Sequence[str], properties: Sequence[str]) -> list[Triple]:
        query = _QUERY.format(
            items=" ".join(f"wd:{id_}" for id_ in ids),
            properties=" ".join(f"wdt:{name}" for name in properties),
        )
        reply = self._web.sparql(self._services[0], query, _Results, len(ids) > _FEWEST_IDS)
        return [
            (
                row["item"].value.removeprefix(_ENTITY),
                row["property"].value.rpartition("/")[2],
                row["value"].value.removeprefix(_ENTITY),
            )
            for row in reply.results.bindings
            # "Unknown value" is a blank node, or an address that is no item's.
            if row["value"].type == "literal" or row["value"].value.startswith(f"{_ENTITY}Q")
        ]
