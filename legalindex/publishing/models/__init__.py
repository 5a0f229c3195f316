from legalindex.publishing.models.downloads import PreparedDownload
from legalindex.publishing.models.following import Digest, Follow, Frequency, SignUp, Subscriber
from legalindex.publishing.models.identity import SiteIdentity
from legalindex.publishing.models.limits import CountedAction
from legalindex.publishing.models.selections import Selection, SelectionItem

__all__ = [
    "CountedAction",
    "Digest",
    "Follow",
    "Frequency",
    "PreparedDownload",
    "Selection",
    "SelectionItem",
    "SignUp",
    "SiteIdentity",
    "Subscriber",
]
