"""Italy's Regions and autonomous Provinces, whose laws are numbered apart from the State's and from each other's."""

import re

_SPELLINGS = {
    "Abruzzo": "Abruzz[oi]",
    "Basilicata": "Basilicata",
    "Bolzano": "Bolzano",
    "Calabria": "Calabria",
    "Campania": "Campania",
    "Emilia-Romagna": "Emilia_Romagna",
    "Friuli-Venezia Giulia": "Friuli(?:_Venezia_Giulia)?",
    "Lazio": "Lazio",
    "Liguria": "Liguria|ligure",
    "Lombardia": "Lombardia|lombarda",
    "Marche": "Marche",
    "Molise": "Molise",
    "Piemonte": "Piemonte",
    "Puglia": "Puglia|pugliese",
    "Sardegna": "Sardegna|sarda",
    "Sicilia": "Sicilia(?:na)?",
    "Toscana": "Toscana",
    "Trentino-Alto Adige": r"Trentino_Alto_Adige(?: ?[/-] ?S[üu]dtirol)?",
    "Trento": "Trento",
    "Umbria": "Umbria",
    "Valle d'Aosta": r"Valle_d['.]? ?Aosta(?: ?[/-] ?Vall[ée]e d'Aoste)?|valle\.aosta",
    "Veneto": "Venet[oa]",
}
_PATTERNS = {name: spelling.replace("_", "[-–. ]{1,3}") for name, spelling in _SPELLINGS.items()}
REGION = rf"(?i:{'|'.join(_PATTERNS.values())})\b"
_ANY = re.compile(r"\b(?:" + "|".join(f"({pattern})" for pattern in _PATTERNS.values()) + r")\b", re.I)
_NAMES = list(_SPELLINGS)


def region_in(text: str) -> str:
    """The usual name of the first Region or Province that the text names, or ""."""
    match = _ANY.search(text)
    return _NAMES[(match.lastindex or 1) - 1] if match else ""
