from legalindex.indexing.models.filing import Decision, IndexEntry, Origin, Shortlist, Unit
from legalindex.indexing.models.teamwork import Assignment, Referral, ReviewSettings, TopicProposal

__all__ = [
    "Assignment",
    "Decision",
    "IndexEntry",
    "Origin",
    "Referral",
    "ReviewSettings",
    "Shortlist",
    "TopicProposal",
    "Unit",
]
