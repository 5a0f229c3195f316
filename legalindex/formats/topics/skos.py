"""SKOS (https://www.w3.org/TR/skos-reference/), read from Turtle or RDF/XML and written as Turtle."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import quote, unquote

from legalindex.formats import limits
from legalindex.formats.languages import language_code
from legalindex.formats.messages import at_line, gettext, gettext_noop
from legalindex.formats.parsed import FormatError, ParsedTopic, ParsedTree
from legalindex.formats.topics.building import main_language, parents_first, set_parents
from legalindex.formats.unpacking import storable

SKOS = "http://www.w3.org/2004/02/skos/core#"
_XL = "http://www.w3.org/2008/05/skos-xl#"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
# SKOS needs an address for each concept, so an id such as 01.10 is written behind this.
_OWN = "urn:legalindex:topic:"
_BASE = "http://legalindex.invalid/"
_FIELDS = {
    **{SKOS + name: name for name in ("prefLabel", "altLabel", "notation", "broader", "narrower", "related")},
    **{_XL + name: name for name in ("prefLabel", "altLabel")},
    SKOS + "hiddenLabel": "altLabel",
    SKOS + "definition": "note",
    SKOS + "scopeNote": "note",
    SKOS + "topConceptOf": "top",
    _XL + "literalForm": "value",
    _RDF + "value": "value",
    _RDF + "type": "type",
    "http://www.w3.org/2000/01/rdf-schema#label": "label",
    "http://www.w3.org/2002/07/owl#deprecated": "deprecated",
    "http://purl.org/dc/terms/language": "language",
}
_NOT_CONCEPTS = {SKOS + "ConceptScheme", SKOS + "Collection", SKOS + "OrderedCollection"}

# For each field, its values in the order of the file: a text with its language, or an address with None.
Statements = dict[str, list[tuple[str, str | None]]]


def read_skos(text: str | bytes, name: str, language: str, *, xml: bool) -> ParsedTree:
    nodes = _nodes(text, name, xml)
    concepts = {address: node for address, node in nodes.items() if _is_concept(node)}
    limits.check_count(len(concepts), limits.MAX_TOPICS, gettext_noop("topics"), name)
    retired = [key for key, node in concepts.items() if {"true", "1"} & set(_values(node, "deprecated"))]
    labels = {key: _texts(nodes, node, "prefLabel") or _texts(nodes, node, "label") for key, node in concepts.items()}
    for address in retired:
        del labels[address]
    counts = Counter(code for texts in labels.values() for code in texts)
    stated = [code for node in nodes.values() for code in _values(node, "language") if counts[code] == len(labels)]
    main = main_language(counts, language or "".join(stated[:1]), name)
    broader = {address: _values(concepts[address], "broader") for address in labels if labels[address]}
    for address in broader:
        for child in _values(concepts[address], "narrower"):
            broader.get(child, []).append(address)
    topics = {}
    for address, parents in broader.items():
        node, names = concepts[address], labels[address]
        shown = main if main in names else min(names, key=lambda code: (code != "", code != "en"))
        notes, synonyms = _texts(nodes, node, "note"), _texts(nodes, node, "altLabel")
        others = [text for code in sorted(synonyms, key=lambda code: code != main) for text in synonyms[code]]
        topic = ParsedTopic(
            key=key_at(address),
            parent=None,
            label=names[shown][0],
            description="\n".join(
                notes.get(main) or notes.get("") or notes.get("en") or next(iter(notes.values()), [])
            ),
            notation=next((texts[0] for texts in _texts(nodes, node, "notation").values()), ""),
            synonyms=tuple(dict.fromkeys([*names[shown][1:], *others])),
            labels={code: texts[0] for code, texts in names.items() if code and code != main},
            see_also=tuple(dict.fromkeys(map(key_at, _values(node, "related")))),
        )
        set_parents(topic, [key_at(parent) for parent in parents if parent in broader])
        if "top" in node and topic.key != address and topic.parent:
            topic.other_parents = (topic.parent, *topic.other_parents)
            topic.parent = None
        topics[topic.key] = topic
    if not topics:
        raise FormatError(
            gettext("{name} holds no SKOS concepts with a label. Check that it is the right file.", name=name)
        )
    left_out = {
        gettext("concepts left out because they are marked as deprecated"): len(retired),
        gettext("concepts left out because they have no label"): len(labels) - len(broader),
        gettext("broader concepts that are named but are not in the file"): len(
            {parent for parents in broader.values() for parent in parents} - broader.keys()
        ),
    }
    warnings = [f"{name}: {what}: {count}." for what, count in left_out.items() if count]
    return ParsedTree(parents_first(topics, dict.fromkeys(topics, name)), warnings, language=main)


def _nodes(text: str | bytes, name: str, xml: bool) -> dict[str, Statements]:
    from pyoxigraph import Literal, RdfFormat, parse

    nodes: defaultdict[str, Statements] = defaultdict(dict)
    code_of = cache(language_code)
    quad: Any
    try:
        for quad in parse(text, RdfFormat.RDF_XML if xml else RdfFormat.TURTLE, base_iri=_BASE, lenient=True):
            if field := _FIELDS.get(quad.predicate.value):
                value = quad.object
                language = code_of(value.language or "") if type(value) is Literal else None
                nodes[quad.subject.value].setdefault(field, []).append((value.value, language))
    except (SyntaxError, AttributeError) as fault:
        place = at_line(name, fault.lineno) if isinstance(fault, SyntaxError) and fault.lineno and not xml else name
        raise FormatError(
            gettext(
                "{place}: this is not valid {syntax}. The file may be cut short. Download or export it again.",
                place=place,
                syntax="RDF/XML" if xml else "Turtle",
            )
        ) from None
    return dict(nodes)


def _is_concept(node: Statements) -> bool:
    types = set(_values(node, "type"))
    if SKOS + "Concept" in types:
        return True
    # Some vocabularies leave the type out, or use a class of their own.
    return "prefLabel" in node and not types & _NOT_CONCEPTS and (not types or bool({"broader", "narrower"} & {*node}))


def _values(node: Statements, field: str) -> list[str]:
    return [value for value, _ in node.get(field, ())]


def _texts(nodes: dict[str, Statements], node: Statements, field: str) -> dict[str, list[str]]:
    """By language. SKOS-XL labels and structured notes keep their text in a node of their own."""
    texts: dict[str, list[str]] = {}
    for value in node.get(field, ()):
        for text, language in nodes.get(value[0], {}).get("value", ()) if value[1] is None else [value]:
            if language is not None and (text := storable(text.strip())) and text not in texts.get(language, ()):
                texts.setdefault(language, []).append(text)
    return texts


def key_at(address: str) -> str:
    return storable(unquote(address.removeprefix(_OWN)) if address.startswith(_OWN) else address.removeprefix(_BASE))


def address_of(key: str) -> str:
    """The id itself where it is an address already."""
    is_address = re.fullmatch(r'(?:https?|urn):[^\x00-\x20<>"{}|\\^`]+', key) and not key.startswith((_OWN, _BASE))
    return key if is_address else _OWN + quote(key, safe="")


def write_skos(tree: ParsedTree, title: str) -> Iterator[str]:
    """A topic's home is the first of its broader concepts."""

    def text(value: str, language: str = tree.language) -> str:
        tag = f"@{language}" if re.fullmatch("[a-z]{2,8}", language) else ""
        return json.dumps(value, ensure_ascii=False) + tag

    scheme = "<urn:legalindex:scheme>"
    yield f"@prefix skos: <{SKOS}> .\n@prefix dct: <http://purl.org/dc/terms/> .\n\n"
    stated = f" ;\n    dct:language {text(tree.language, '')}" if tree.language else ""
    yield f"{scheme} a skos:ConceptScheme ;\n    dct:title {text(title, '')}{stated} .\n"
    for topic in tree.topics:
        values = {
            "inScheme": [scheme],
            "topConceptOf": [] if topic.parent else [scheme],
            "prefLabel": [text(topic.label)]
            + [text(label, code) for code, label in topic.labels.items() if code != tree.language],
            "altLabel": [text(synonym) for synonym in topic.synonyms],
            "notation": [text(topic.notation, "")] if topic.notation else [],
            "scopeNote": [text(topic.description)] if topic.description else [],
            "broader": [f"<{address_of(key)}>" for key in (topic.parent, *topic.other_parents) if key],
            "related": [f"<{address_of(key)}>" for key in topic.see_also],
        }
        lines = [f" ;\n    skos:{field} {', '.join(found)}" for field, found in values.items() if found]
        yield f"\n<{address_of(topic.key)}> a skos:Concept{''.join(lines)} .\n"
