import numpy as np
import pytest

from classifier.priority import TopicDemand
from classifier.ranking import Ranking


def ranking(*units):
    return Ranking(np.array([[topic] for topic, _ in units]), np.array([[chance] for _, chance in units], np.float32))


def queue(examples, *units):
    needs = TopicDemand.of(np.array(examples, np.float32), ranking(*units))
    return np.argsort(-needs.priorities(ranking(*units)), kind="stable").tolist()


def test_doubt_comes_before_certainty():
    assert queue([3, 3], (0, 0.98), (1, 0.5)) == [1, 0]


def test_a_topic_with_few_examples_comes_first():
    assert queue([20, 1], (0, 0.5), (1, 0.5)) == [1, 0]


def test_units_about_one_topic_are_spaced_out():
    assert queue([3, 3], (0, 0.5), (0, 0.5), (0, 0.5), (1, 0.5), (1, 0.5)) == [0, 3, 1, 4, 2]


def test_a_code_refreshed_alone_does_not_jump_the_queue():
    index = ranking((0, 0.5), (0, 0.6), (0, 0.8))
    needs = TopicDemand.of(np.ones(1, np.float32), index)
    assert needs.priorities(ranking((0, 0.8)))[0] == pytest.approx(needs.priorities(index)[2])
