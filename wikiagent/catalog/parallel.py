"""Spreads cold work over the machine's cores."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

A = TypeVar("A")
B = TypeVar("B")

_WORTH_FORKING = 150
_BATCH = 40
_work: list[Callable[[Any], Any]] = []


def spread(function: Callable[[A], B], items: Iterable[A], count: int) -> Iterator[B]:
    """`map`, in order. `function` may be a closure, but must not use the catalog."""
    import threading

    # Only Linux forks safely, and only with one thread; spawning would re-run the caller's script.
    forks = sys.platform == "linux" and threading.active_count() == 1
    workers = min(len(os.sched_getaffinity(0)), 4) if sys.platform == "linux" else 1
    if count < _WORTH_FORKING or not forks or workers < 2:
        yield from map(function, items)
        return

    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import current_process, get_context

    if current_process().daemon:
        yield from map(function, items)
        return
    remaining = iter(items)
    # One item here first, so that the workers inherit whatever it imports.
    yield from map(function, islice(remaining, 1))
    _work.append(function)
    try:
        with ProcessPoolExecutor(workers, get_context("fork"), _die_with_parent) as pool:
            running: deque[Future[list[B]]] = deque()
            while batch := list(islice(remaining, _BATCH)):
                running.append(pool.submit(_run, batch))
                if len(running) > 2 * workers:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()
    finally:
        _work.pop()


def _run(batch: list[Any]) -> list[Any]:
    return [_work[-1](item) for item in batch]


def _die_with_parent() -> None:
    """A worker inherits the writers' lock, so it must not outlive a killed parent."""
    import signal
    import threading
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
