from legalindex.legislation.models import Placement
from tests.library import add_codes, article, code


def test_a_foreign_key_is_prefetched_for_over_a_thousand_rows(db):
    add_codes(code("long", [article(number, f"Rule {number}.") for number in range(1, 1101)]))
    placements = Placement.objects.prefetch_related("wording").order_by("position")
    assert [each.wording.text for each in placements] == [f"Rule {number}." for number in range(1, 1101)]
