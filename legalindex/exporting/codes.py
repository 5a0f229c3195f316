"""The editions in force, and the references between them. In an index, codes carry the topics that people chose."""

from collections.abc import Iterator

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from legalindex.exporting.registry import AKN, JSONL, Download, Export, Format, Scope
from legalindex.formats.jsonl import code_line
from legalindex.formats.keys import slug
from legalindex.formats.parsed import ParsedCode, Provision, particulars_in
from legalindex.formats.writing import as_jsonl, as_zip
from legalindex.indexing.filing.state import current_topics
from legalindex.legislation.models import Code
from legalindex.legislation.queries import as_parsed
from legalindex.legislation.references.queries import reference_lines
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of


def with_topics(code: Code, index: Index | None) -> ParsedCode:
    parsed = as_parsed(code)
    if index:
        tree = tree_of(index)
        parsed.excerpts_only = index.indexed_codes.filter(code=code, excerpts_only=True).exists()
        filed: dict[str, ParsedCode | Provision] = {"": parsed, **{each.key: each for each in parsed.provisions}}
        # An excerpt may be of an earlier edition, in which the ids meant other articles.
        in_force = Q(placement=None) | Q(placement__current=True)
        units = index.units.filter(in_force, code=code, live=True, paragraph="", as_of=None).exclude(decision=None)
        told = [f"decision__{name}" for name in ("topics", "expert__username", "author", "made_at", "note")]
        for key, recheck, topics, expert, author, made_at, note in units.values_list(
            "placement__key", "recheck", *told
        ):
            keys = tuple(topic.key for topic in current_topics(tree, topics))
            # A filing whose topics were all retired is undecided, which is not the same as having no topic.
            if (target := filed.get(key or "")) and (keys or not topics):
                stated = {"author": expert or author, "date": made_at.isoformat(), "note": note, "recheck": recheck}
                target.topics, target.filed = keys, particulars_in(stated)
    return parsed


def as_akn(code: Code, index: Index | None) -> bytes:
    from legalindex.formats.akn_export import write_akn

    parsed, topics = with_topics(code, index), tree_of(index).by_key if index else {}
    used = {key for part in (parsed.topics, *(p.topics for p in parsed.provisions)) for key in part or ()}
    return write_akn(parsed, {key: topics[key].label for key in used}, index.slug if index else "")


def _codes(scope: Scope) -> Iterator[Code]:
    codes = scope.codes.filter(indexes=scope.within) if scope.within else scope.codes
    return iter(codes.select_related("edition").order_by("pk"))


def _akn_files(scope: Scope) -> Iterator[tuple[str, bytes]]:
    # The number keeps names apart, and the codes in their order when they are imported again.
    for number, code in enumerate(_codes(scope), 1):
        yield f"{number:05}-{slug(code.key).replace(':', '-')[:80]}.xml", as_akn(code, scope.within)


EXPORTS = [
    Export(
        "codes",
        _("Legislation"),
        _("The editions in force. From an index, they carry the topics that people chose."),
        {
            JSONL: lambda scope: as_jsonl(code_line(with_topics(code, scope.within)) for code in _codes(scope)),
            AKN: lambda scope: as_zip(_akn_files(scope)),
        },
        of_library=True,
        order=40,
    ),
    Export(
        "references",
        _("References"),
        _("Each citation in the library, with the article that it points to."),
        {JSONL: lambda scope: as_jsonl(reference_lines())},
        of_index=False,
        of_library=True,
    ),
]


def download_code(code: Code, format_name: str) -> Download:
    """One code's text, which anyone who may read it can have."""
    if format_name == AKN.name:
        chosen, content = Format("akn", "Akoma Ntoso", "xml", "application/akn+xml"), [as_akn(code, None)]
    elif format_name == JSONL.name:
        chosen, content = JSONL, list(as_jsonl([code_line(as_parsed(code))]))
    else:
        raise ValidationError(_("This export has no such format. Choose from: %s.") % "jsonl, akn")
    return Download(f"{slug(code.key)}.{chosen.extension}", chosen, (piece for piece in content))
