"""Language codes, and a guess for files that state none."""

import re
from functools import cache
from typing import Any

# Each code, then the three-letter codes and the names that files use for it.
_NAMES = (
    "nl nld dut dutch nederlands, it ita italian italiano, en eng english, fr fra fre french français, "
    "de deu ger german deutsch, af afr, ar ara, bg bul, cs ces, cy cym, da dan, el ell, es spa, et est, fi fin, "
    "ga gle, hr hrv, hu hun, lt lit, lv lav, mt mlt, pl pol, pt por, rm roh, ro ron, sk slk, sl slv, sv swe, sw swa, "
    "ca cat, eu eus, gl glg, he heb, hi hin, id ind, is isl, ja jpn, ko kor, lb ltz, nb nob, nn nno, no nor, ru rus, "
    "sq sqi, sr srp, th tha, tr tur, uk ukr, vi vie, zh zho"
)
_CODES = {name: names.split()[0] for names in _NAMES.split(",") for name in names.split()}
# A few words give every language a low probability, and then there is no guess.
_LEAST_PROBABILITY = 0.15
# Close languages share their probability, so a stated one need only come this near to the best.
_NEAR_ENOUGH = 0.1
_SAMPLED_CHARACTERS = 6000


def language_code(stated: str) -> str:
    """Gives "nl" for "NL", "nl-BE", "nld", "Dutch" or the EU's address for that language."""
    first = re.split("[-_ ]", stated.strip().lower().rstrip("/").rpartition("/")[2])[0]
    return _CODES.get(first, first)


def guess_language(text: str, *, claimed: str = "") -> str:
    """Empty if the text is too short to tell. `claimed` is kept unless the text is clearly in another language."""
    ranked = _identifier().rank(text[:_SAMPLED_CHARACTERS].lower())
    # The model also knows dialects, which have three letters. Its "no" is Bokmål.
    probabilities = {"nb" if code == "no" else code: probability for code, probability in ranked if len(code) == 2}
    best = next(iter(probabilities))
    claimed = language_code(claimed)
    own = probabilities.get("nb" if claimed == "no" else claimed, 1 if re.fullmatch("[a-z]{2}", claimed) else 0)
    if own >= _NEAR_ENOUGH * probabilities[best] and claimed:
        return claimed
    return best if probabilities[best] >= _LEAST_PROBABILITY else ""


@cache
def _identifier() -> Any:
    """The model takes most of a second to load, which a file that states its language is spared."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
