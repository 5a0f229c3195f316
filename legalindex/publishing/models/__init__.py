from legalindex.publishing.models.identity import SiteIdentity

__all__ = ["SiteIdentity"]
