"""The doubtful matches that a preview asks an admin about."""

from django.utils.text import Truncator

from legalindex.legislation.planning import Plan

# More are shown as these are answered.
MOST_SHOWN = 20
_OPENING = 400


def questions_about(plan: Plan) -> list[dict[str, str]]:
    """Each has the id of a `provision`, and of the one in the edition before that it may continue."""
    questions = []
    for position, earlier in list(plan.doubts.items())[:MOST_SHOWN]:
        provision = plan.parsed.provisions[position]
        questions.append(
            {
                "provision": provision.key,
                "name": f"{provision.number} {provision.heading}".strip() or provision.key,
                "text": Truncator(provision.text).chars(_OPENING),
                "may_continue": earlier.key,
                "earlier_name": f"{earlier.number} {earlier.wording.heading}".strip() or earlier.key,
                "earlier_text": Truncator(earlier.wording.text).chars(_OPENING),
            }
        )
    return questions
