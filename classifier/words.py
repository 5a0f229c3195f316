"""The one tokeniser, for search, names and the classifier: text into words, and words into stems."""

import re
import unicodedata
from collections.abc import Sequence

import Stemmer

# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, so each character is read as a word.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff"
# Accents, and the vowel marks of Hebrew and Arabic, which writers may leave out.
_OPTIONAL_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed"
# The scripts of India, Tibet and the Maldives write vowels as marks, which `\w` does not match.
_VOWEL_MARKS = "\u07a6-\u07b0\u0900-\u0963\u0970-\u0dff\u0f71-\u0fbc"
# The soft hyphen, the zero-width joiners and the stroke that stretches an Arabic word.
_TYPESETTING = "\xad\u200c\u200d\u0640"
LONGEST_WORD = 60
WORD = re.compile(
    rf"(?:[^\W_{UNSPACED}]|[{_OPTIONAL_MARKS}{_VOWEL_MARKS}{_TYPESETTING}]){{1,{LONGEST_WORD}}}|[{UNSPACED}]"
)
_ASCII_WORD = re.compile(f"[a-z0-9]{{1,{LONGEST_WORD}}}")
_OPTIONAL_MARK = re.compile(f"[{_OPTIONAL_MARKS}]")
# With the dot that is left over when the Turkish "İ" is put in lower case.
_NOT_SPELLING = re.compile(f"[{_TYPESETTING}]|(?<=i)\u0307")
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "œ": "oe", "æ": "ae", "þ": "th", "ٱ": "ا", "ى": "ي"}
)


def fold(text: str) -> str:
    """The form in which typed text is compared: without case or accents, and with plain apostrophes.

    The search index and the names by which acts are cited are stored in this form, so a change needs both rebuilt.
    """
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return _OPTIONAL_MARK.sub("", decomposed).translate(_PLAIN_LETTERS).replace("’", "'")


def words_of(text: str) -> list[str]:
    """The words and numbers of a text, in lower case. They keep their accents, which stemmers need."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return WORD.findall(_NOT_SPELLING.sub("", unicodedata.normalize("NFKC", text).lower()))


def stems_of(words: Sequence[str], language: str) -> list[str]:
    """Each word's stem, folded. In a language that has no stemmer, a word is its own stem."""
    stemmer = _stemmer(language)
    stems = stemmer.stemWords(words) if stemmer else words
    return [fold(stem) or word for stem, word in zip(stems, words, strict=True)]


def has_stemmer(language: str) -> bool:
    return _stemmer(language) is not None


def base_language(language: str) -> str:
    """Such as "pt" for "pt-BR"."""
    return re.split("[-_]", language.lower())[0]


def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        # A stemmer holds state, so threads cannot share one.
        return Stemmer.Stemmer(base_language(language), 0)
    except (KeyError, UnicodeError):
        return None
