from legalindex.legislation.models.codes import Article, Chapter, Code, Edition, Placement, Wording
from legalindex.legislation.models.imports import Content, Draft, Import, OpenRow, Upload
from legalindex.legislation.models.references import Reference

__all__ = [
    "Article",
    "Chapter",
    "Code",
    "Content",
    "Draft",
    "Edition",
    "Import",
    "OpenRow",
    "Placement",
    "Reference",
    "Upload",
    "Wording",
]
