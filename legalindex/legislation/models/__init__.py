from legalindex.legislation.models.codes import Article, Chapter, Code, Edition, Import, Placement, Wording
from legalindex.legislation.models.references import Reference

__all__ = ["Article", "Chapter", "Code", "Edition", "Import", "Placement", "Reference", "Wording"]
