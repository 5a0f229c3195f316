from legalindex.legislation.models.codes import Article, Chapter, Code, Edition, Placement, Wording
from legalindex.legislation.models.imports import Content, Draft, Import, OpenRow, RowConflict, Upload
from legalindex.legislation.models.references import Alias, CodeName, LinkCorrection, LinkedEdition, Reference

__all__ = [
    "Alias",
    "Article",
    "Chapter",
    "Code",
    "CodeName",
    "Content",
    "Draft",
    "Edition",
    "Import",
    "LinkCorrection",
    "LinkedEdition",
    "OpenRow",
    "Placement",
    "Reference",
    "RowConflict",
    "Upload",
    "Wording",
]
