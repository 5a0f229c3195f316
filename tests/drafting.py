"""Acts that treat the same few subjects, each in words of its own, for drafting a tree from."""

from tests.library import article, code

SUBJECTS = {
    ("Chapter 1. Pollution", "Discharges"): "discharge sewage into a river or lake",
    ("Chapter 1. Pollution", "Smoke"): "emit dark smoke from a chimney into the air",
    ("Chapter 2. Enforcement", "Penalties"): "commit an offence, on pain of a fine or imprisonment",
    ("Chapter 2. Enforcement", "Appeals"): "lodge an appeal with the tribunal after six weeks",
}
ACTS = [
    code(
        key,
        [
            article(number, f"No {who} shall {text}.", heading=heading if key != "mills" else "", path=[chapter])
            for number, ((chapter, heading), text) in enumerate(SUBJECTS.items(), 1)
        ],
    )
    for key, who in [("farms", "farmer"), ("mines", "miner"), ("ships", "master"), ("mills", "miller")]
]
