from legalindex.publishing.models.following import Digest, Follow, Frequency, SignUp, Subscriber
from legalindex.publishing.models.identity import SiteIdentity
from legalindex.publishing.models.limits import CountedAction

__all__ = ["CountedAction", "Digest", "Follow", "Frequency", "SignUp", "SiteIdentity", "Subscriber"]
