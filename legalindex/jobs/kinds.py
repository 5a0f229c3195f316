"""A kind of job is declared where it is requested. Its handler lives with the work that it does."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# Two queues, so that a long training or import never holds up the refresh after a decision.
QUICK, LONG = QUEUES = "quick", "long"
# For work that waits for other people's servers. A worker for LONG does it in a thread beside its own, with no broker.
SOURCES = "sources"
# For work that a migration asks for, because it takes the live code. No worker has this queue: see `ensure_schema`.
UPGRADE = "upgrade"

# Called with the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]
Result = dict[str, Any] | None
Handler = TypeVar("Handler", bound=Callable[..., Result])


@dataclass(frozen=True)
class JobKind:
    name: str
    label: "StrOrPromise"
    queue: str = LONG

    def __post_init__(self) -> None:
        KINDS[self.name] = self

    def handler(self, function: Handler) -> Handler:
        """Register `function(progress, **arguments)`. It must be safe to run twice."""
        HANDLERS[self.name] = function
        return function


KINDS: dict[str, JobKind] = {}
HANDLERS: dict[str, Callable[..., Result]] = {}


def ignore_progress(share: float) -> None:
    """For callers with nowhere to show progress."""
