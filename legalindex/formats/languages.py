"""Language codes, and a guess for files that state none."""

import re
from collections import Counter

# Each code, then the three-letter codes and the names that files use for it.
_NAMES = (
    "nl nld dut dutch nederlands, it ita italian italiano, en eng english, fr fra fre french français, "
    "de deu ger german deutsch, af afr, ar ara, bg bul, cs ces, cy cym, da dan, el ell, es spa, et est, fi fin, "
    "ga gle, hr hrv, hu hun, lt lit, lv lav, mt mlt, pl pol, pt por, rm roh, ro ron, sk slk, sl slv, sv swe, sw swa"
)
_CODES = {name: names.split()[0] for names in _NAMES.split(",") for name in names.split()}
_COMMON_WORDS = {
    "nl": "het van een wordt worden zijn voor niet bij aan dat wet op met lid",
    "it": "di della che per delle dei sono è gli alla nel dell legge comma essere",
    "en": "the of and to shall be or by any that for with may this must",
    "fr": "les et du est une dans par pour sont aux être peut sur au loi",
    "de": "und das von werden ist für nicht mit dem zu oder sind wird eine auf",
}


def language_code(stated: str) -> str:
    """Gives "nl" for "NL", "nl-BE", "nld" or "Dutch"."""
    first = re.split("[-_ ]", stated.strip().lower())[0]
    return _CODES.get(first, first)


def guess_language(text: str) -> str:
    """One of the five languages that have word tables, or "" if the text is in none of them."""
    words = Counter(re.findall(r"[^\W\d]+", text.lower()))
    hits = {language: sum(words[word] for word in common.split()) for language, common in _COMMON_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] > 0.05 * words.total() else ""
