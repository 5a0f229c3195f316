from dataclasses import replace

import pytest

from classifier.corpus import CannotTrain
from classifier.cycle import retrain_due
from classifier.simulation import simulate


@pytest.mark.parametrize(
    ("units", "learned", "waiting", "seconds", "due"),
    [
        pytest.param(150, 100, 0, 9999, False, id="nothing-new"),
        pytest.param(150, 100, 1, 0, True, id="small-index"),
        pytest.param(9000, 0, 5, 0, True, id="first-decisions"),
        pytest.param(9000, 500, 99, 0, False, id="under-a-fifth-more"),
        pytest.param(9000, 500, 100, 0, True, id="a-fifth-more"),
        pytest.param(90_000, 50_000, 200, 0, True, id="refresh-would-grow-slow"),
        pytest.param(9000, 500, 1, 600, True, id="waited-long"),
    ],
)
def test_when_to_train_again(units, learned, waiting, seconds, due):
    assert retrain_due(units=units, learned=learned, waiting=waiting, waited_seconds=seconds) is due


def test_curves_rise_from_ignorance(topics, write_code):
    nameless = [replace(topic, label="Topic", description="") for topic in topics]
    units = [unit for code in "abc" for unit in write_code(code)]
    simulation = simulate(units, nameless, strategies=["informative", "random"], budget=30)
    assert [curve.strategy for curve in simulation.from_empty] == ["informative", "random"]
    for curve in simulation.from_empty:
        assert [point.decisions for point in curve.points] == [0, 3, 6, 12, 21, 30]
        assert curve.points[0].hit1 < 0.3 < 0.8 < curve.points[-1].hit1
    for curve in simulation.new_code:
        assert [point.decisions + point.scored for point in curve.points] == [18] * 5


def test_needs_decisions_to_replay(topics, write_code):
    with pytest.raises(CannotTrain, match="at least 10, and there are 4"):
        simulate(write_code("a", 4), topics)
