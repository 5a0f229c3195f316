"""What is embedded. A caller caches embeddings by the model's name and these texts. Light to import: no NumPy here."""

from classifier.corpus import Topic, Unit

# Raise this whenever the same model and text would give another vector, so that cached ones are computed again.
EMBEDDING_FORMAT = 2
# Stands between parts of a text that are embedded apart, and then count equally.
PART_BREAK = "\f"
# More than any small model reads.
LONGEST = 2_000


def unit_text(unit: Unit) -> str:
    if unit.whole_code:
        # An act's title says as much as its opening, in which it would drown.
        return PART_BREAK.join(_titled("", part) for part in (unit.code_title, unit.text) if part)
    return _titled(unit.heading, unit.text)


def topic_text(topic: Topic) -> str:
    return _titled(", ".join([topic.label, *topic.synonyms]), topic.description)


def _titled(title: str, text: str) -> str:
    return ". ".join(part for part in (title, text[:LONGEST]) if part)[:LONGEST].replace(PART_BREAK, " ")
