"""All that can be done with collections. Each method takes its own lock and transaction."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, select

from enlaza.cluster.clusterer import Mode
from enlaza.cluster.items import Item
from enlaza.cluster.pairs import PairClassifier
from enlaza.collections import corrections, schema
from enlaza.collections.adding import Adder
from enlaza.collections.ledger import Ledger
from enlaza.collections.lookup import read_items, require_documents
from enlaza.collections.migration import migrate_from_format_1
from enlaza.collections.records import Record
from enlaza.collections.relinking import Relinked, apply_links
from enlaza.collections.rows import AT_ONCE, Facts, insert, read_facts
from enlaza.collections.settling import settle
from enlaza.collections.storage import Store, check_name, open_store, unknown
from enlaza.collections.values import Correction, Summary
from enlaza.document import Changes, Cluster, Clustering
from enlaza.errors import CollectionError, InvalidArgumentError, NotFoundError
from enlaza.kb.index import KnowledgeBase
from enlaza.steps import Steps, chunks

P = ParamSpec("P")
T = TypeVar("T")


class Collection:
    """One collection. It comes into being when documents are first added."""

    def __init__(self, store: Store, name: str, kb: Callable[[], KnowledgeBase]) -> None:
        check_name(name)
        self._store, self._name, self._kb = store, name, kb

    def ask(
        self, question: Callable[Concatenate[Connection, P], T], *values: P.args, **more: P.kwargs
    ) -> Steps[T]:
        """Answer a question of `ranking`, `reading` or `corrections` from one snapshot."""
        while True:
            with self._store.reading(self._name) as db:
                if self._format(db) == schema.FORMAT:
                    return question(db, *values, **more)
            yield from self._write(settle)  # That migrates it.

    def add(
        self,
        documents: Mapping[str, Sequence[Item]],
        classifier: PairClassifier,
        mode: Mode,
        delivery: "Delivery",
    ) -> Steps[Clustering]:
        def work(ledger: Ledger) -> Steps[Clustering]:
            if delivery.keep_text and not ledger.facts.keeps_text:
                raise InvalidArgumentError(
                    f"the collection {self._name!r} was made without text, and cannot start to "
                    "keep it; leave out --keep-text, or make a new collection"
                )
            adder = Adder(ledger, self._name, self._kb(), classifier, mode)
            return adder.add(documents, delivery.records, delivery.protect_other_sources)

        return self._write(work, Facts(delivery.keep_text))

    def relink(
        self, answers: Sequence[Relinked], classifier: PairClassifier, mode: Mode
    ) -> Steps[Changes]:
        return self._write(
            lambda ledger: apply_links(
                Adder(ledger, self._name, self._kb(), classifier, mode), answers
            )
        )

    def correct(self, correction: Correction) -> Steps[tuple[Correction, Cluster, Changes]]:
        return self._write(lambda ledger: corrections.correct(ledger, correction, self._kb))

    def undo(self, correction: int) -> Steps[Changes]:
        return self._write(lambda ledger: corrections.undo(ledger, correction))

    def delete_documents(self, document_ids: Iterable[str]) -> Steps[Changes]:
        """Delete all of them or, if one is not there, none."""

        def work(ledger: Ledger) -> Steps[Changes]:
            found = require_documents(ledger.db, [*document_ids], ", so nothing was deleted")
            for numbers in chunks([*found.values()], AT_ONCE):
                ledger.remove_items([*read_items(ledger.db, schema.items.c.document, numbers)])
                ledger.delete_documents(numbers)
                yield
            return (yield from settle(ledger))

        return self._write(work)

    def delete(self) -> Steps[None]:
        return self._store.delete(self._name)

    def copy_to(self, other: "Collection") -> Steps[int]:
        """Copy one snapshot, wholly or not at all, and return how many documents it has."""
        yield from self.ask(read_facts)
        with (
            (yield from other._store.writing(other._name, create=True)) as target,
            self._store.reading(self._name) as source,
        ):
            if other._store.format(target):
                raise CollectionError(
                    f"the other store already has a collection {other._name!r}; delete it first"
                )
            other._create(target)
            for table in schema.TABLES.tables.values():
                rows = source.execute(select(table).execution_options(yield_per=10 * AT_ONCE))
                for some in rows.partitions():
                    insert(target, table, [row._asdict() for row in some])
                    yield
            return read_facts(source).documents

    def _write(self, work: Callable[[Ledger], Steps[T]], new: Facts | None = None) -> Steps[T]:
        """The commit is in the last step, so a cancel before then leaves nothing behind.

        With `new`, the collection is created if need be. A migration is committed by itself.
        """
        while True:
            with (yield from self._store.writing(self._name, create=bool(new))) as db:
                if new and not self._store.format(db):
                    self._create(db)
                    insert(db, schema.facts, [vars(new)])
                if self._format(db) == schema.FORMAT:
                    return (yield from work(Ledger(db)))
                self._store.prepare(db, self._name)
                yield from migrate_from_format_1(db, self._kb)

    def _create(self, db: Connection) -> None:
        self._store.prepare(db, self._name)
        schema.TABLES.create_all(db, checkfirst=False)

    def _format(self, db: Connection) -> int:
        if not (found := self._store.format(db)):  # Perhaps the call to create it did not finish.
            raise unknown(self._name)
        if found > schema.FORMAT:
            raise CollectionError(
                f"the collection {self._name!r} has format {found}, and this Enlaza reads format "
                f"{schema.FORMAT}; upgrade Enlaza"
            )
        return found


@dataclass(frozen=True, slots=True)
class Delivery:
    """Where a call's documents go, and what is stored with their items."""

    collection: Collection
    keep_text: bool = False
    protect_other_sources: bool = False
    records: dict[str, Record] = field(default_factory=dict)


class Collections:
    """The collections in one store. The KB is opened only to write links, or to migrate."""

    def __init__(self, location: Path | str, kb: Callable[[], KnowledgeBase]) -> None:
        self._store, self._kb = open_store(location), kb

    def __getitem__(self, name: str) -> Collection:
        return Collection(self._store, name, self._kb)

    def summaries(self) -> Steps[list[Summary]]:
        summaries = []
        for name in self._store.names():
            try:
                facts = yield from self[name].ask(read_facts)
            except NotFoundError:  # It was deleted meanwhile, or never finished.
                continue
            except CollectionError as error:
                summaries.append(Summary(name, error=str(error)))
            else:
                summaries.append(Summary(name, facts.documents, facts.keeps_text))
            yield
        return summaries
