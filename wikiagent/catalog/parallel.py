"""Spreads work on many files over the machine's cores, with the standard process pool."""

from __future__ import annotations

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future

A = TypeVar("A")
B = TypeVar("B")

# The fewest items that repay starting workers. A spawned worker must import everything again.
_FEWEST_ITEMS = {"fork": 300, "spawn": 1500}
_MOST_WORKERS = 4
_BATCH = 48
_QUEUED_PER_WORKER = 4
_SPAWNING = threading.Lock()


def spread(function: Callable[[A], B], items: Iterable[A], count: int) -> Iterator[B]:
    """Yield `function(item)` for about `count` items, in order, as `map` does.

    `function` must be pure, and must not use the catalog. To reach a worker it has to be a
    module's own function, or a `partial` of one. What no worker could do is done here.
    """
    remaining = iter(items)
    if count >= _FEWEST_ITEMS["fork"]:
        method, workers = _start_method(), _worker_count()
        if workers > 1 and count >= _FEWEST_ITEMS[method]:
            # One item here first, so that forked workers inherit whatever it imports.
            yield from map(function, islice(remaining, 1))
            yield from _map_in_pool(function, remaining, method, workers)
    yield from map(function, remaining)


def _start_method() -> str:
    """Return `fork` where that is safe: on Linux, in a process with one thread."""
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def _worker_count() -> int:
    from multiprocessing import current_process

    # A daemon may have no children, and a frozen program would start itself, not Python.
    if current_process().daemon or getattr(sys, "frozen", False):
        return 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MOST_WORKERS)


def _map_in_pool(
    function: Callable[[A], B], items: Iterator[A], method: str, workers: int
) -> Iterator[B]:
    """Yield the results from a pool. Where the system allows none, leave `items` untouched."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    try:
        with _isolate_new_workers(method):
            pool = ProcessPoolExecutor(workers, get_context(method), _prepare_worker)
    except (OSError, NotImplementedError):
        return
    # `pool.map` would read all the items at once, and they may be a whole vault's text.
    queued: deque[tuple[list[A], Future[list[B]] | None]] = deque()
    try:
        while batch := list(islice(items, _BATCH)):
            future = None
            # A pool that has lost a worker refuses more work with a `RuntimeError`.
            with suppress(OSError, RuntimeError), _isolate_new_workers(method):
                future = pool.submit(_map_batch, function, batch)
            queued.append((batch, future))
            if future is None:
                break
            if len(queued) > _QUEUED_PER_WORKER * workers:
                yield from _collect(function, *queued.popleft())
        while queued:
            yield from _collect(function, *queued.popleft())
    finally:
        pool.shutdown(cancel_futures=True)


def _collect(function: Callable[[A], B], batch: list[A], future: Future[list[B]] | None) -> list[B]:
    """Return a batch's results. If its worker failed or was killed, run the batch here."""
    if future is None or future.exception():
        return _map_batch(function, batch)
    return future.result()


def _map_batch(function: Callable[[A], B], batch: list[A]) -> list[B]:
    return list(map(function, batch))


@contextmanager
def _isolate_new_workers(method: str) -> Iterator[None]:
    """Keep the processes that are spawned meanwhile from running any code but ours.

    They would run the caller's script again, which need not have a `__main__` guard, and import
    from the working folder, which may be a stranger's clone.
    """
    if method == "fork":
        yield
        return
    with _SPAWNING:
        script, was_safe = sys.modules["__main__"], os.environ.get("PYTHONSAFEPATH")
        sys.modules["__main__"] = ModuleType("__main__")
        os.environ["PYTHONSAFEPATH"] = "1"
        try:
            yield
        finally:
            sys.modules["__main__"] = script
            if not was_safe:
                del os.environ["PYTHONSAFEPATH"]


def _prepare_worker() -> None:
    """Leave Ctrl-C to the parent, and end when it does: an orphan would wait for work forever."""
    import signal
    from multiprocessing import parent_process

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
