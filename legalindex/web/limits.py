"""How often visitors may ask, and how much of a web process they may have at one moment."""

import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from threading import Condition, Lock
from typing import Any, NamedTuple

from cachetools import LRUCache
from django.db import connection

# How many requests one address may make at once, before its rate counts.
BURST = 400
# Python runs one thread at a time, so more would only slow the experts. With two, a slow page stalls nobody else.
MOST_WORKING = 2
LONGEST_WAIT = 15
# How long in all a visitor's page pauses, at its queries, for the requests of signed-in people to finish. It must
# outlast a decision and the next article on a busy machine. A request that takes longer than this is not waited for.
GIVE_WAY_SECONDS = 0.4
# A busy team always has a request under way. So pages pause only while visitors have had more than this share of a
# processor, over about the last so many seconds.
FAIR_SHARE, RECENT_SECONDS = 0.3, 3


class Busy(Exception):
    pass


class Caller(NamedTuple):
    network: str
    # Signing in and other forms count apart from reading. So a flood of readers keeps no expert out, and a form that
    # waits for the database keeps no reader waiting.
    fills_form: bool = False


class RateLimit:
    """A token bucket for each caller."""

    def __init__(self) -> None:
        self._buckets: LRUCache[Hashable, tuple[float, float]] = LRUCache(20_000)
        self._lock = Lock()

    def allows(self, caller: Hashable, per_second: float) -> bool:
        with self._lock:
            now = time.monotonic()
            tokens, then = self._buckets.get(caller, (BURST, now))
            tokens = min(BURST, tokens + (now - then) * per_second)
            self._buckets[caller] = (tokens - 1 if tokens >= 1 else tokens, now)
            return tokens >= 1


class Threads:
    """Visitors may hold three quarters of the server's threads, most of which only wait for a turn to work."""

    def __init__(self, threads: int) -> None:
        self._most = threads * 3 // 4
        self._holding: Counter[Caller] = Counter()
        self._working: set[Caller] = set()
        # The visitors who wait for a turn, in the order of their arrival.
        self._waiting: list[tuple[object, Caller]] = []
        # For each request of a signed-in person, the moment until which visitors give way to it.
        self._priorities: list[float] = []
        # The visitors' share of a processor, and the moment at which it was that.
        self._share = 0.0, 0.0
        self._changed = Condition()

    def hold(self, caller: Caller) -> None:
        """The last thread is only for a caller who holds none, and there is one more for forms."""
        with self._changed:
            most = self._most + caller.fills_form - (caller in self._holding)
            if self._holding.total() >= most:
                raise Busy
            self._holding[caller] += 1

    def release(self, caller: Caller) -> None:
        with self._changed:
            self._holding -= Counter([caller])

    @contextmanager
    def turn(self, caller: Caller, *, patient: bool = False) -> Iterator[None]:
        """Wait for a turn to work. A caller has one at a time."""
        ticket = (object(), caller)

        def is_next() -> bool:
            alike = [waiter for waiter in self._waiting if waiter[1].fills_form == caller.fills_form]
            ready = (waiter for waiter in alike if waiter[1] not in self._working)
            working = sum(other.fills_form == caller.fills_form for other in self._working)
            return working < MOST_WORKING and next(ready, None) is ticket

        with self._changed:
            self._waiting.append(ticket)
            has_turn = self._changed.wait_for(is_next, None if patient else LONGEST_WAIT)
            self._waiting.remove(ticket)
            self._changed.notify_all()
            if not has_turn:
                raise Busy
            self._working.add(caller)
        began = time.thread_time()
        try:
            with connection.execute_wrapper(self._giving_way()):
                yield
        finally:
            with self._changed:
                self._working.remove(caller)
                self._share = self._visitors_share() + (time.thread_time() - began) / RECENT_SECONDS, time.monotonic()
                self._changed.notify_all()

    @contextmanager
    def with_priority(self) -> Iterator[None]:
        """For a signed-in person's request, which never waits."""
        until = time.monotonic() + GIVE_WAY_SECONDS
        with self._changed:
            self._priorities.append(until)
        try:
            yield
        finally:
            with self._changed:
                self._priorities.remove(until)
                self._changed.notify_all()

    def _visitors_share(self) -> float:
        share, then = self._share
        return share * math.exp((then - time.monotonic()) / RECENT_SECONDS)

    def _giving_way(self) -> Callable[..., Any]:
        left = GIVE_WAY_SECONDS

        def run_query(execute: Callable[..., Any], *query: Any) -> Any:
            nonlocal left
            # Never within a transaction, whose locks the expert may be waiting for.
            if self._priorities and self._visitors_share() > FAIR_SHARE and not connection.in_atomic_block:
                left -= self._pause(at_most=left)
            return execute(*query)

        return run_query

    def _pause(self, *, at_most: float) -> float:
        """Until no request has priority. Returns the seconds that this took."""
        start = time.monotonic()
        with self._changed:
            while (wait := min(max(self._priorities, default=0), start + at_most) - time.monotonic()) > 0:
                self._changed.wait(wait)
        return time.monotonic() - start
