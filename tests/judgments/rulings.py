"""Made-up rulings in the Court's manner, and the acts that they rule on."""

from legalindex.formats.judgments import read_judgments
from legalindex.importing.judgments import import_judgments
from tests.library import jsonl
from tests.sources.stand_in import italian_act

STATE_LAW = "urn:nir:stato:legge:2001-03-29;900"
RULING = (
    "per questi motivi\nLA CORTE COSTITUZIONALE\n"
    "1) dichiara l'illegittimità costituzionale dell'art. 2, comma 1, della legge della Regione Veneto 10 agosto 2012, "
    "n. 901 (Norme sulla caccia);\n"
    "2) dichiara non fondata la questione di legittimità costituzionale dell'art. 1, comma 2, della legge 29 marzo "
    "2001, n. 900, promossa, in riferimento agli artt. 117 e 118 della Costituzione, dalla Regione Toscana.\n"
    "Così deciso in Roma, nella sede della Corte costituzionale, il 3 luglio 2013."
)
WHOLE = f"SENTENZA N. 900\nANNO 2013\nRitenuto in fatto\nLa parte privata Riservata ha proposto ricorso.\n{RULING}"
REGIONAL_LAW = (
    "Norme sulla caccia\n\nArt. 1\nFinalità\n1. La Regione tutela la fauna.\n\n"
    "Art. 2\nCalendario\n1. La caccia alle specie cacciabili segue il calendario venatorio.\n2. La Giunta lo approva.\n"
)
STATE_VERSIONS = {
    "2001-04-01": italian_act(
        STATE_LAW, "Oggetto.\nGli alberghi e i campeggi sono strutture ricettive del turismo.", "Fine."
    ),
    "2020-01-01": italian_act(STATE_LAW, "Oggetto.\nTesto del tutto nuovo.", "Fine."),
}


def line(number=900, ruling=RULING, **more):
    return {"id": f"ECLI:IT:COST:2013:{number}", "year": 2013, "number": number, "ruling": ruling} | more


def add_judgments(*lines, index=None):
    return import_judgments(read_judgments(jsonl(*lines), "rulings.jsonl"), name="rulings.jsonl", index=index)
