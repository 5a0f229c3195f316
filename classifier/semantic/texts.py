"""What is embedded. A caller caches embeddings by the model's name and these texts. Light to import: no NumPy here."""

from classifier.corpus import Topic, Unit

# Raise this whenever the same model and text would give another vector, so that cached ones are computed again.
EMBEDDING_FORMAT = 2
# More than any small model reads.
LONGEST = 2_000


def unit_text(unit: Unit) -> str:
    return _titled(unit.code_title if unit.whole_code else unit.heading, unit.text)


def topic_text(topic: Topic) -> str:
    return _titled(", ".join([topic.label, *topic.synonyms]), topic.description)


def _titled(title: str, text: str) -> str:
    return ". ".join(part for part in (title, text[:LONGEST]) if part)[:LONGEST]
