from legalindex.legislation.models.changes import Change
from legalindex.legislation.models.codes import Article, Chapter, Code, Edition, IndexedCode, Placement, Wording
from legalindex.legislation.models.details import Statement
from legalindex.legislation.models.imports import Content, Import
from legalindex.legislation.models.references import Alias, CodeName, LinkCorrection, LinkedEdition, Reference

__all__ = [
    "Alias",
    "Article",
    "Change",
    "Chapter",
    "Code",
    "CodeName",
    "Content",
    "Edition",
    "Import",
    "IndexedCode",
    "LinkCorrection",
    "LinkedEdition",
    "Placement",
    "Reference",
    "Statement",
    "Wording",
]
