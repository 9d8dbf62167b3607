"""The NLP Interchange Format, in Turtle, as GERBIL uses it."""

import re
from itertools import groupby
from pathlib import Path
from typing import Self
from urllib.parse import quote, unquote

from rdflib import DCTERMS, OWL, RDF, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from enlaza_client.formats.files import FormatError, read_text
from enlaza_client.labels import Label, Labelled, checked, id_of_url
from enlaza_client.values import Mention, Result

NIF = Namespace("http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#")
ITS = Namespace("http://www.w3.org/2005/11/its/rdf#")
DBO = Namespace("http://dbpedia.org/ontology/")

_DOCUMENT, _ENTITY, _NOMINAL = "urn:enlaza:document:", "urn:enlaza:entity:", "urn:enlaza:Nominal"
# Published files often leave these undeclared. They take no line, so line numbers stay right.
_ASSUMED = f"@prefix nif: <{NIF}> . @prefix itsrdf: <{ITS}> . @prefix xsd: <{XSD}> . "
_CLASSES = {
    "PER": "Person",
    "ORG": "Organisation",
    "GPE": "PopulatedPlace",
    "LOC": "NaturalPlace",
    "FAC": "ArchitecturalStructure",
}
# The first that an entity has decides.
_TYPES = {name: type_ for type_, name in _CLASSES.items()} | {
    "Organization": "ORG",
    "Place": "PLACE",
    "Location": "PLACE",
    "Role": "OTHER",
}


def result_turtle(text: str, result: Result) -> str:
    """One document as Turtle. Several can be written one after another."""
    graph = Graph(bind_namespaces="core")
    for prefix, namespace in (("nif", NIF), ("itsrdf", ITS), ("dbo", DBO), ("dcterms", DCTERMS)):
        graph.bind(prefix, namespace)

    def string(class_: URIRef, start: int, end: int) -> URIRef:
        node = URIRef(f"{_DOCUMENT}{quote(result.id)}#char={start},{end}")
        graph.add((node, RDF.type, class_)).add((node, RDF.type, NIF.RFC5147String))
        graph.add((node, NIF.beginIndex, Literal(start, datatype=XSD.nonNegativeInteger)))
        graph.add((node, NIF.endIndex, Literal(end, datatype=XSD.nonNegativeInteger)))
        return node

    context = string(NIF.Context, 0, len(text))
    graph.add((context, NIF.isString, Literal(text)))
    graph.add((context, DCTERMS.language, Literal(result.lang)))
    for mention in result.mentions:
        node = string(NIF.Phrase, mention.start, mention.end)
        graph.add((node, NIF.referenceContext, context))
        graph.add((node, NIF.anchorOf, Literal(mention.text)))
        graph.add((node, ITS.taIdentRef, URIRef(_entity_iri(mention))))
        if mention.type:
            graph.add((node, ITS.taClassRef, DBO[_CLASSES[mention.type]]))
        if mention.kind == "NOM":
            graph.add((node, RDF.type, URIRef(_NOMINAL)))
        if mention.confidence is not None:
            graph.add((node, ITS.taConfidence, Literal(mention.confidence)))
    return graph.serialize(format="turtle")


def _entity_iri(mention: Mention) -> str:
    id_ = mention.cluster_id or mention.kb_id or "NIL"
    if re.fullmatch(r"Q\d+", id_):
        return f"http://www.wikidata.org/entity/{id_}"
    return mention.url if mention.url and id_of_url(mention.url) == id_ else _ENTITY + quote(id_)


def read_labelled(path: Path) -> list[Labelled]:
    content = read_text(path)
    try:
        graph = _parsed(_ASSUMED + content)
        contexts = sorted(graph.subjects(NIF.isString, unique=True), key=str)
        bases = [str(context).partition("#")[0] for context in contexts]
        names = bases if len(set(bases)) == len(bases) else map(str, contexts)
        return [_document(graph, *pair) for pair in zip(contexts, names, strict=True)]
    except (SyntaxError, ValueError, AssertionError, IndexError) as error:  # All are rdflib's.
        raise FormatError(f"{path} is not NIF in Turtle: {error}") from error


def _parsed(turtle: str) -> Graph:
    """Parse, keeping apart the mentions of different texts that a file gives the same IRI."""
    statements: list[tuple[Node, Node, Node]] = []

    class InOrder(Graph):
        def add(self, triple: tuple[Node, Node, Node]) -> Self:
            statements.append(triple)
            return self

    InOrder().parse(data=turtle, format="turtle")
    graph = Graph()
    for subject, run in groupby(statements, key=lambda triple: triple[0]):
        said = [triple[1:] for triple in run]
        contexts = {value for predicate, value in said if predicate == NIF.referenceContext}
        if contexts and set(graph.objects(subject, NIF.referenceContext)) - contexts:
            subject = URIRef(f"{subject};{len(graph)}")
        for predicate, value in said:
            graph.add((subject, predicate, value))
    return graph


def _document(graph: Graph, context: Node, name: str) -> Labelled:
    text = graph.value(context, NIF.isString)
    assert isinstance(text, Literal)
    lang = graph.value(context, DCTERMS.language) or text.language
    labels = [_label(graph, node, text) for node in graph.subjects(NIF.referenceContext, context)]
    id_ = unquote(name.removeprefix(_DOCUMENT)) if name.startswith(_DOCUMENT) else name
    ordered = sorted(filter(None, labels), key=lambda label: label.span)
    return checked(Labelled(id_, str(text), str(lang) if lang else None, tuple(ordered)))


def _label(graph: Graph, node: Node, text: str) -> Label | None:
    entities = sorted(graph.objects(node, ITS.taIdentRef), key=str)
    classes = [
        *graph.objects(node, ITS.taClassRef),
        *(c for e in entities for c in graph.objects(e, RDF.type)),
    ]
    if not entities and not classes:
        return None  # A sentence or a word.
    start, end = (int(str(graph.value(node, index))) for index in (NIF.beginIndex, NIF.endIndex))
    anchor = graph.value(node, NIF.anchorOf)
    if anchor is not None and str(anchor) != text[start:end]:
        raise ValueError(f"<{node}> is {str(anchor)!r}, but its offsets hold {text[start:end]!r}")
    names = {re.split("[/#:]", str(class_))[-1] for class_ in classes}
    ids = [_entity_id(graph, entity) for entity in entities]
    return Label(
        start,
        end,
        type=next((type_ for name, type_ in _TYPES.items() if name in names), None),
        kind="NOM" if (node, RDF.type, URIRef(_NOMINAL)) in graph else "NAM",
        kb_id=next(iter(ids), None),
        alt_ids=tuple(ids[1:]),
    )


def _entity_id(graph: Graph, entity: Node) -> str:
    iri = str(entity)
    if iri.startswith(_ENTITY):
        return unquote(iri.removeprefix(_ENTITY))
    same = [iri, *sorted(map(str, graph.objects(entity, OWL.sameAs)))]
    # As in GERBIL, an IRI outside the known KBs names an emerging entity.
    return next(filter(None, map(id_of_url, same)), f"NIL:{iri}")
