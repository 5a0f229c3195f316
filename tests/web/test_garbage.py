import gc
import weakref

import pytest
from django.core.signals import request_finished

from legalindex.web import garbage


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def short_turns():
    turns, thresholds = garbage.ShortTurns(), gc.get_threshold()
    turns.start()
    yield
    gc.callbacks.remove(turns._time)
    request_finished.disconnect(turns._freeze_if_due)
    gc.set_threshold(*thresholds)
    gc.unfreeze()


@pytest.mark.parametrize(("longest", "frozen"), [(-1, True), (60, False)])
def test_a_long_turn_freezes_what_lasts_and_no_garbage(db, client, short_turns, monkeypatch, longest, frozen):
    monkeypatch.setattr(garbage, "LONGEST_TURN_SECONDS", longest)
    lasting, passing = Cycle(), Cycle()
    gone = weakref.ref(passing)
    gc.collect()
    del passing
    client.get("/health/")
    gc.collect()
    assert gone() is None
    assert any(each is lasting for each in gc.get_objects()) != frozen
