"""Spreading chunks of work over the cores of this machine, or over a Dask cluster."""

import os
import queue
import secrets
import subprocess
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from multiprocessing.connection import Client, Connection, Listener
from typing import Any, TypeVar

import psutil

from vclass.core.errors import UsageError, VclassError
from vclass.core.processes import start_module, stop

S = TypeVar("S")
C = TypeVar("C")
R = TypeVar("R")
Submit = Callable[[Any], Any]
ALONE_S = 1.0
"""Work that ends within this time is not worth starting processes for."""
BYTES_PER_WORKER = 500_000_000


def map_chunks(
    work: Callable[[S, C], R], shared: S, chunks: Iterable[C], scheduler: str | None = None, long: bool = False
) -> Iterator[R]:
    """`work(shared, chunk)` for each chunk, in order. Only a few chunks are under way at any time.

    Work that is known to be `long` goes to the other cores at once.
    """
    chunks = iter(chunks)
    if scheduler:
        chunks = yield from _on_cluster(work, shared, chunks, scheduler)
    if not (long and worker_count() > 1):
        deadline = time.monotonic() + ALONE_S
        for chunk in chunks:
            yield work(shared, chunk)
            if time.monotonic() > deadline and worker_count() > 1:
                break
    with ExitStack() as stack:
        waiting: deque[Any] = deque()
        submit, ahead = None, 0
        for chunk in chunks:
            if submit is None:
                submit, ahead = stack.enter_context(_cores(work, shared))
            waiting.append(submit(chunk))
            if len(waiting) > ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _on_cluster(
    work: Callable[[S, C], R], shared: S, chunks: Iterator[C], scheduler: str
) -> Generator[R, None, Iterator[C]]:
    """Gives back the chunks that are left if the scheduler is lost."""
    given: deque[C] = deque()
    waiting: deque[Any] = deque()
    with _cluster(work, shared, scheduler) as (submit, ahead, is_connected):
        while True:
            given.extend(islice(chunks, ahead + 1 - len(given)))
            if not given:
                return iter(())
            try:
                waiting.extend(map(submit, list(given)[len(waiting) :]))
                result = waiting.popleft().result()
            except (Exception, CancelledError):
                if is_connected():
                    raise
                break
            given.popleft()
            yield result
    warnings.warn(f"The Dask scheduler at {scheduler} was lost; this machine does the rest.", stacklevel=1)
    return chain(given, chunks)


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return int(
        os.environ.get("VCLASS_WORKERS") or max(min(cores, psutil.virtual_memory().available // BYTES_PER_WORKER), 1)
    )


@contextmanager
def _cluster(
    work: Callable[[Any, Any], Any], shared: Any, scheduler: str
) -> Iterator[tuple[Submit, int, Callable[[], bool]]]:
    try:
        from distributed import Client as DaskClient
    except ImportError:
        raise UsageError(
            '--scheduler needs the extra "cluster". In the vclass folder, run: pip install ".[cluster]"'
        ) from None
    try:
        client = DaskClient(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VclassError(f"Cannot reach the Dask scheduler at {scheduler}: {error}") from error
    with client:
        # As a task's result, unlike scattered data, it is made again if the worker that holds it dies.
        held = client.submit(_first, [shared], pure=False)
        ahead = 3 * max(sum(client.nthreads().values()), 1)

        def is_connected() -> bool:
            with suppress(Exception):
                return client.status == "running" and client.nthreads() is not None
            return False

        yield (lambda chunk: client.submit(work, held, chunk, pure=False)), ahead, is_connected


def _first(things: list[Any]) -> Any:
    return things[0]


@contextmanager
def _cores(work: Callable[[Any, Any], Any], shared: Any) -> Iterator[tuple[Submit, int]]:
    count = worker_count()
    idle: queue.SimpleQueue[Connection] = queue.SimpleQueue()

    def ask(chunk: Any) -> Any:
        connection = idle.get()
        try:
            connection.send(chunk)
            failed, answer = connection.recv()
        except (EOFError, OSError) as error:
            raise VclassError("A worker process ended, perhaps for lack of memory. What was done is kept.") from error
        finally:
            idle.put(connection)
        if failed:
            raise answer
        return answer

    with ExitStack() as stack:
        threads = ThreadPoolExecutor(count)
        children = [start_module(__name__, [], subprocess.DEVNULL, niceness=5) for _ in range(count)]
        connections = stack.enter_context(ExitStack())
        stack.callback(threads.shutdown, cancel_futures=True)
        for child in children:
            stack.callback(stop, child)
        key = secrets.token_bytes(32)
        with Listener(authkey=key, backlog=count) as listener:
            for child in children:
                assert child.stdin
                with suppress(BrokenPipeError):  # `_accept` reports a child that has ended
                    os.write(child.stdin.fileno(), f"{listener.address}\n{key.hex()}\n".encode())
            for _ in children:
                connection = connections.enter_context(_accept(listener, children, threads))
                connection.send((work, shared))
                idle.put(connection)
        yield (lambda chunk: threads.submit(ask, chunk)), 2 * count


def _accept(listener: Listener, children: list["subprocess.Popen[bytes]"], threads: ThreadPoolExecutor) -> Connection:
    accepting = threads.submit(listener.accept)
    while not wait([accepting], timeout=0.2).done:
        if any(child.poll() is not None for child in children):
            Client(listener.address).close()  # ends the wait for it
            raise VclassError("A worker process could not start. VCLASS_WORKERS=1 works without any.")
    return accepting.result()


def _serve() -> None:
    """A worker's life. It ends with its parent, whose end of the connection then closes."""
    address, key = input(), bytes.fromhex(input())
    with Client(address, authkey=key) as connection:
        work, shared = connection.recv()
        while True:
            chunk = connection.recv()
            try:
                connection.send((False, work(shared, chunk)))
            except Exception as error:  # raised again in the parent
                connection.send((True, error))


if __name__ == "__main__":
    _serve()
