"""A seeded corpus that no scorer can separate: sibling topics share words, and most of an article is noise."""

import string
from random import Random

import numpy as np

from classifier.corpus import Topic, Unit

TOPICS, SIBLINGS, ARTICLES = 30, 5, 30


def hard_corpus(codes, seed=0):
    """The topics, and the decided articles of this many codes."""
    draw, noise = Random(seed), np.random.default_rng(seed)

    def words(count):
        return ["".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(count)]

    def embedding(topic):
        return (directions[topic] + noise.normal(0, 2, 16)).astype(np.float16).tobytes()

    filler, own = words(300), [words(12) for _ in range(TOPICS)]
    shared = [words(15) for _ in range(TOPICS // SIBLINGS)]
    directions = noise.normal(size=(TOPICS, 16))
    topics = [Topic(f"branch {at}", None, "", fileable=False) for at in range(len(shared))]
    for at in range(TOPICS):
        description = " ".join([*own[at][1:3], *shared[at // SIBLINGS][:2]])
        topics.append(Topic(str(at), f"branch {at // SIBLINGS}", own[at][0], description, embedding=embedding(at)))

    units = []
    for code in range(codes):
        topic = 0
        for _ in range(ARTICLES):
            # Neighbours often share a topic, and low numbers are commoner.
            if draw.random() < 0.5:
                topic = min(draw.randrange(TOPICS), draw.randrange(2 * TOPICS))
            # Every fifth topic comes with the next, of which the text says nothing.
            filed = {topic, topic + 1} if topic % 5 == 0 else {topic}
            text = draw.choices(own[topic], k=draw.randint(0, 2)) + draw.choices(shared[topic // SIBLINGS], k=2)
            text += draw.choices(draw.choice(own), k=1) + draw.choices(filler, k=draw.randint(5, 40))
            draw.shuffle(text)
            heading = draw.choice(own[topic][:3] if draw.random() < 0.2 else filler)
            keys = frozenset(map(str, filed))
            units.append(Unit(f"code {code}", " ".join(text), heading, topics=keys, embedding=embedding(topic)))
    return topics, units
