import os
import sys

import pytest

from tests.concurrent_mix import run_mix
from tests.faults import OwnServers, kill_at_random, outages

# Each mostly waits for leases to run out, so they run once, in the pass on PostgreSQL and Redis.
pytestmark = pytest.mark.skipif(
    not os.environ.get("DATABASE_URL") or sys.platform != "linux",
    reason="the fault tests run on Linux, in the pass that sets DATABASE_URL",
)


def test_kills_lose_and_double_nothing(installation):
    assert kill_at_random(installation, kills=3, articles=400)["decisions"] > 0


def test_experts_decide_while_editions_sheets_reversals_and_tree_edits_run(installation):
    assert run_mix(installation, seconds=10, articles=600)["decision"] > 0


@pytest.mark.skipif(OwnServers.programs() is None, reason="PostgreSQL's or Redis's server is not installed")
def test_the_site_recovers_from_outages_unaided(tmp_path):
    assert set(outages(tmp_path)["seconds to recover"]) == {"broker", "database", "model folder"}
