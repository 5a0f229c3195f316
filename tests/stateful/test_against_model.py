"""Random sequences of all that changes filings, each step compared with an independent model.

LEGALINDEX_TEST_SEEDS=0-999 runs a thousand sequences, and LEGALINDEX_TEST_SEEDS=17 only that one.
LEGALINDEX_TEST_STEPS sets their length.
"""

import os

import pytest

from tests.stateful.driver import Site
from tests.stateful.machine import Difference, rolled_back, shortened
from tests.stateful.steps import take_steps

first, _, last = os.environ.get("LEGALINDEX_TEST_SEEDS", "0-7").partition("-")
SEEDS = range(int(first), int(last or first) + 1)
STEPS = int(os.environ.get("LEGALINDEX_TEST_STEPS", 30))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_product_does_what_the_model_does(db, seed):
    """Every third sequence is shorter, and is then taken back, newest first, which must lead to the start."""
    site, rewinds = Site(), seed % 3 == 2
    try:
        with rolled_back(site, seed, rewinds=rewinds) as run:
            take_steps(run, STEPS * 2 // 3 if rewinds else STEPS)
            if rewinds:
                run.rewind()
    except Difference as difference:
        actions, difference = shortened(site, seed, run.actions, difference)
        pytest.fail("\n".join([*map(str, actions), f"They differ in: {difference}"]), pytrace=False)
    except Exception as fault:
        fault.add_note("\n".join(map(str, run.actions)))
        raise
