import pytest

from legalindex.formats.parsed import Provision
from legalindex.legislation.repeal_notes import is_repeal_note


@pytest.mark.parametrize(
    "text",
    [
        "[Repealed]",
        "[S. 6 repealed by s. 3 of Act 5 of 2024.]",
        "[Section 6A deleted by\nsection 3 of the Amendment Act]",
        "Repealed with effect from 1 May 2024.",
        "Section 5: repealed, on 1 July 2010, by section 4 of the Fisheries Amendment Act 2010.",
        "Repealed. Pub. L. 104–66, title II, § 2021, Dec. 21, 1995, 109 Stat. 707",
        "Articles 4 to 6 (deleted)",
        "(1) [Repealed]\n(2) [Repealed]",
        "[Abrogated by Constitutional Law No. 5-2012]",
        "[Vervallen per 01-01-2020]",
        "((ARTICOLO ABROGATO DALLA L. 8 MARZO 1975, N. 39)) ((12))",
        "§§ 2 bis 4 (weggefallen)",
        "(XXXX) §§ 2 und 3 (weggefallen)",
        "Art. 7 à 9 Abrogés",
        "(Derogado)",
        "(Revogado pela Lei nº 8.112, de 1990)",
        "Har upphävts genom lag (2010:1408).",
        "(uchylony)",
        "{Статтю 5 виключено на підставі Закону № 2341-III}",
        "삭제 <2010. 1. 1.>",
        "削除",
    ],
)
def test_a_note_is_recognised_as_text_and_as_a_bare_heading(text):
    assert is_repeal_note(Provision("a", "1", "Landfills", text))
    assert is_repeal_note(Provision("a", "1", text, ""))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Repealed acts stay in force for pending cases.",
        "The Water Act is repealed.",
        "Section 9 is repealed.",
        "Repealed:\n(a) the Water Act 1990;\n(b) the Waste Act 1991.",
        "Repealed: the Water Act 1990 and all rules made under it.",
        "(1) [Repealed by Act 5 of 2020]\n(2) The Minister keeps a register.",
        "(1) [Repealed by Act 5 of 2020] (2) The Minister shall keep a public register.",
        "Aufgehoben werden das Gesetz vom 3. Mai 1990 und die Verordnung.",
        "Artikel 5 vervalt.",
        "1" * 399,
        "1 a " * 99,
    ],
)
def test_a_rule_is_no_note(text):
    assert not is_repeal_note(Provision("a", "1", "", text))
