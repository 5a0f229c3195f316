"""From what the citation grammar reads in a ruling to rows."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from legalindex.citations.resolve import formal_key, title_key
from legalindex.citations.rulings import CitedProvision, read_ruling
from legalindex.judgments.models import CourtDecision, Judgment, RuledProvision

Role = RuledProvision.Role
Extracted = list[tuple[CourtDecision, list[RuledProvision]]]


def extract(judgment: Judgment) -> Extracted:
    """Sets the judgment's ruling and problem, and gives its decisions. Saves nothing."""
    text = judgment.ruling or judgment.text
    ruling = read_ruling(text)
    if not judgment.ruling and ruling.start == 0 and ruling.problem == Judgment.Problem.NO_DECISION:
        # A text with no sign of a ruling may be anything, names included, and so must not become publishable.
        judgment.problem = Judgment.Problem.NO_RULING
        return []
    judgment.ruling, judgment.problem = text[ruling.start : ruling.end], ruling.problem
    if not judgment.ruling:
        judgment.text = judgment.text or text
    return [
        (
            CourtDecision(type=found.type, start=found.start - ruling.start, end=found.end - ruling.start),
            [_row(cited, Role.OBJECT, ruling.start) for cited in found.objects]
            + [_row(cited, Role.PARAMETER, ruling.start) for cited in found.parameters],
        )
        for found in ruling.decisions
    ]


def provisions_typed(citation: str, role: str) -> list[RuledProvision]:
    """Read as if a ruling had declared it, so that an expert's citation means what the Court's would."""
    decisions = read_ruling(f"dichiara l'illegittimità costituzionale: {citation}").decisions
    rows = [_row(cited, role, 0) for decision in decisions for cited in decision.objects + decision.parameters]
    if not rows or not all(row.source_type for row in rows):
        example = "art. 2, comma 3, legge della Regione Veneto n. 31 del 2012"
        message = _('"%(typed)s" was not understood. Write it as in "%(example)s". Nothing was saved.')
        raise ValidationError(message % {"typed": citation, "example": example})
    for row in rows:
        row.start = row.end = 0
    return rows


def _row(cited: CitedProvision, role: str, offset: int) -> RuledProvision:
    return RuledProvision(
        role=role,
        source_type=cited.source_type,
        number=cited.number,
        year=cited.year,
        region=cited.region,
        article=cited.article,
        paragraph=cited.paragraph,
        letters=" ".join(cited.letters),
        incidental=cited.incidental,
        start=cited.start - offset,
        end=cited.end - offset,
        act={name: value for name, value in cited.act._asdict().items() if value},
        act_name=_act_name(cited),
        lookup=formal_key(cited.act) or title_key(cited.act),
    )


def _act_name(cited: CitedProvision) -> str:
    kind = {
        "costituzione": "Costituzione",
        "legge regionale": f"legge della Regione {cited.region}",
        "legge provinciale": f"legge della Provincia autonoma di {cited.region}",
        "statuto": f"statuto della Regione {cited.region}",
    }.get(cited.source_type if cited.region or cited.source_type == "costituzione" else "", cited.source_type)
    numbered = [cited.number and f"n. {cited.number}", (cited.year or cited.date) and f"del {cited.year or cited.date}"]
    return " ".join(filter(None, [kind, *numbered]))
