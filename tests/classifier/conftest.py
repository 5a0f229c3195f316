import random

import pytest

from classifier.corpus import Topic, Unit

WORDS = {
    "water": "river lake discharge sewage aquifer drinking wells flood",
    "air": "smoke emission chimney ozone dust exhaust fumes breathing",
    "waste": "landfill recycling rubbish packaging disposal scrap bins compost",
    "noise": "decibel loud quiet sound night aircraft vibration hearing",
    "forests": "timber trees felling woodland logging saplings oak rangers",
    "fines": "penalty offence prosecution court imprisonment guilty pay sanction",
}
FILLER = "the minister shall ensure that any person under this act may by order within days of notice"


@pytest.fixture(scope="session")
def topics():
    leaves = [Topic(key, "all", key.title(), " ".join(words.split()[:2])) for key, words in WORDS.items()]
    return [Topic("all", None, "Environment", fileable=False), *leaves]


@pytest.fixture(scope="session")
def write_code():
    """Makes a code of decided articles, each with a few words of its topic among filler."""

    def write(code, articles=18):
        draw = random.Random(code)
        units = []
        for number in range(articles):
            topic = list(WORDS)[number % len(WORDS)]
            words = draw.choices(WORDS[topic].split(), k=5) + draw.choices(FILLER.split(), k=12)
            draw.shuffle(words)
            units.append(Unit(code, " ".join(words), language="en", topics=frozenset([topic])))
        return units

    return write
