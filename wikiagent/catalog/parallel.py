"""Spreads cold work over the machine's cores.

`multiprocessing` would take longer to import than a small vault takes to share out, and its
threads would contend with the caller for the interpreter.
"""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import cycle, islice
from typing import Any, NoReturn, TypeVar

A = TypeVar("A")
B = TypeVar("B")

_WORTH_FORKING = 150
_MOST_WORKERS = 4
_BATCH = 32
_QUEUED = 6


def spread(function: Callable[[A], B], items: Iterable[A], count: int) -> Iterator[B]:
    """`map`, in order. `function` may be a closure, but must be pure and not use the catalog."""
    remaining = iter(items)
    if count >= _WORTH_FORKING and (cores := _cores()) > 1:
        # One item here first, so that the workers inherit whatever it imports.
        yield from map(function, islice(remaining, 1))
        with ExitStack() as stack:
            workers: list[_Worker] = []
            with suppress(OSError):
                for _ in range(cores):
                    workers.append(worker := _Worker(function))
                    stack.callback(worker.stop)
            given: deque[_Worker] = deque()
            for worker in cycle(workers):
                done = given.popleft().take() if len(given) == _QUEUED * len(workers) else []
                if batch := list(islice(remaining, _BATCH)):
                    worker.give(batch)
                    given.append(worker)
                yield from done
                if not batch:
                    break
            for worker in given:
                yield from worker.take()
    yield from map(function, remaining)


def _cores() -> int:
    """Only Linux forks safely, and with one thread. Spawning would re-run the caller's script."""
    threading = sys.modules.get("threading")
    if sys.platform != "linux" or (threading and threading.active_count() > 1):
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)


def _nameless_file() -> int:
    # Pythons built for an old C library, such as conda's, lack it.
    if hasattr(os, "memfd_create"):
        return os.memfd_create("batch")
    import tempfile

    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


class _Worker:
    """A forked process. Batches pass through nameless files, so neither side waits to write."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        import pickle

        self._function, self._pickle = function, pickle
        self._given: deque[list[Any]] = deque()
        self._trays = deque(_nameless_file() for _ in range(_QUEUED))
        orders, self._orders = os.pipe()
        self._receipts, receipts = os.pipe()
        self._pid = os.fork()
        if not self._pid:
            self._serve(orders, receipts)
        os.close(orders)
        os.close(receipts)

    def give(self, batch: list[Any]) -> None:
        self._put(self._trays[len(self._given)], batch)
        self._given.append(batch)
        with suppress(BrokenPipeError):
            os.write(self._orders, b".")

    def take(self) -> list[Any]:
        """The oldest batch's results. If the worker failed it is run here, to raise here."""
        batch, tray = self._given.popleft(), self._trays[0]
        self._trays.rotate(-1)
        return self._get(tray) if os.read(self._receipts, 1) else list(map(self._function, batch))

    def stop(self) -> None:
        for descriptor in (self._orders, self._receipts, *self._trays):
            os.close(descriptor)
        with suppress(ChildProcessError):
            os.waitpid(self._pid, 0)

    def _serve(self, orders: int, receipts: int) -> NoReturn:
        try:
            # An inherited descriptor would keep the writers' lock, or a sibling's pipe, open.
            own = {0, 1, 2, orders, receipts, *self._trays}
            for descriptor in set(map(int, os.listdir("/proc/self/fd"))) - own:
                with suppress(OSError):
                    os.close(descriptor)
            for tray in cycle(self._trays):
                if not os.read(orders, 1):
                    break
                self._put(tray, list(map(self._function, self._get(tray))))
                os.write(receipts, b".")
        finally:
            os._exit(0)

    def _put(self, tray: int, values: list[Any]) -> None:
        with open(tray, "wb", closefd=False) as file:
            file.seek(0)
            self._pickle.dump(values, file, self._pickle.HIGHEST_PROTOCOL)

    def _get(self, tray: int) -> list[Any]:
        with open(tray, "rb", closefd=False) as file:
            file.seek(0)
            return self._pickle.load(file)  # type: ignore[no-any-return]
