"""Whether the review's rarer tabs have anything to show."""

from legalindex.indexing.quality.agreement import has_double_review
from legalindex.indexing.quality.doubts import most_doubted
from legalindex.web.access import Request


def has_adjudication(request: Request) -> bool:
    return has_double_review(request.index)


def has_doubts(request: Request) -> bool:
    return most_doubted(request.index).exists()
