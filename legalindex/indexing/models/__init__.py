from legalindex.indexing.models.filing import Decision, IndexEntry, Origin, Shortlist, Unit
from legalindex.indexing.models.teamwork import Assignment, Doubt, Referral, ReviewSettings, TopicProposal

__all__ = [
    "Assignment",
    "Decision",
    "Doubt",
    "IndexEntry",
    "Origin",
    "Referral",
    "ReviewSettings",
    "Shortlist",
    "TopicProposal",
    "Unit",
]
