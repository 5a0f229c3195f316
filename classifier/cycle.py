"""When an index is trained again. The app and the simulator both follow this. Light to import: no NumPy here."""

# An index this small trains in about the time of a refresh.
SMALL_INDEX = 500
GROWTH = 0.2
MOST_WAITING = 200
LONGEST_WAIT_SECONDS = 600


def retrain_due(*, units: int, learned: int, waiting: int, waited_seconds: float = 0) -> bool:
    """Whether to train fully, given the decisions that the model has `learned` and those `waiting` since.

    Until then `Model.refresh` carries the waiting decisions to the code at hand. `waited_seconds` is the age of the
    oldest of them.
    """
    if not waiting:
        return False
    if units <= SMALL_INDEX or waited_seconds >= LONGEST_WAIT_SECONDS:
        return True
    return waiting >= min(max(GROWTH * learned, 5), MOST_WAITING)
