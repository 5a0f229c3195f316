from legalindex.indexing.models.filing import (
    Decision,
    EntriesVersion,
    IndexEntry,
    Origin,
    Part,
    ProvisionalFiling,
    Shortlist,
    Unit,
)
from legalindex.indexing.models.teamwork import (
    Assignment,
    Doubt,
    Referral,
    ReviewSettings,
    SecondLook,
    TopicProposal,
    Waiver,
)

__all__ = [
    "Assignment",
    "Decision",
    "Doubt",
    "EntriesVersion",
    "IndexEntry",
    "Origin",
    "Part",
    "ProvisionalFiling",
    "Referral",
    "ReviewSettings",
    "SecondLook",
    "Shortlist",
    "TopicProposal",
    "Unit",
    "Waiver",
]
