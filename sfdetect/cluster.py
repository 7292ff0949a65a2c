"""Running one function over many batches, here or on a Dask cluster, with the same results.

Only this process reads and writes files, in order. So the workers need no shared disk, and a
batch that a dying worker takes with it is simply worked out again.
"""

import logging
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

from sfdetect import __version__
from sfdetect.errors import UnavailableError, require_extra

if TYPE_CHECKING:
    from distributed import Client

logger = logging.getLogger(__name__)

Batch = TypeVar("Batch")
Result = TypeVar("Result")
Task = TypeVar("Task")

ROWS_PER_TASK = 5_000
_TASKS_PER_THREAD = 3
_SECONDS_TO_CONNECT = 10


def map_batches(
    work: Callable[[Any], Result],
    batches: Iterable[Batch],
    scheduler: str | None,
    sent: Callable[[Batch], object],
) -> Iterator[tuple[Batch, Result]]:
    """Each batch with `work(sent(batch))`, in order. Nothing else of a batch leaves the machine."""
    if not scheduler:
        return ((batch, work(sent(batch))) for batch in batches)
    require_extra("dask", "distributed")
    return _map_remotely(work, batches, scheduler, sent)


def _map_remotely(
    work: Callable[[Any], Result],
    batches: Iterable[Batch],
    scheduler: str,
    sent: Callable[[Batch], object],
) -> Iterator[tuple[Batch, Result]]:
    import dask

    with (
        _connect(scheduler) as client,
        _explaining_failures(),
        dask.config.set({"distributed.admin.large-graph-warning-threshold": "1GB"}),
    ):
        # A task, unlike scattered data, outlives every worker: the scheduler can run it again.
        packed = client.submit(bytes, pickle.dumps(work), pure=False)
        submit = partial(client.submit, _run, __version__, packed, pure=False)
        tasks = ((batch, submit(pickle.dumps(sent(batch)))) for batch in batches)
        for batch, task in running_ahead(tasks, lambda: _TASKS_PER_THREAD * _threads(client)):
            yield batch, pickle.loads(task.result())


def running_ahead(tasks: Iterable[Task], most: Callable[[], int]) -> Iterator[Task]:
    """Tasks that start as they are drawn, each given only once `most()` later ones have started."""
    started: deque[Task] = deque()
    for task in tasks:
        started.append(task)
        while len(started) > most():
            yield started.popleft()
    yield from started


def _connect(scheduler: str) -> "Client":
    from distributed import Client

    try:
        client = Client(scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise UnavailableError(
            f"No Dask scheduler answers at {scheduler}. Give the address that `dask scheduler` "
            "prints, such as tcp://127.0.0.1:8786, or leave out --scheduler."
        ) from error
    logger.info("Sending the texts to the cluster at %s.", scheduler)
    if not _threads(client):
        logger.warning("The cluster has no workers yet. Start one: dask worker %s", scheduler)
    return client


def _threads(client: "Client") -> int:
    return client.scheduler_info().get("total_threads", 0)


@contextmanager
def _explaining_failures() -> Iterator[None]:
    from distributed import KilledWorker
    from distributed.client import ClosedClientError, FutureCancelledError

    try:
        yield
    except KilledWorker as error:
        raise UnavailableError(
            "Several workers died on the same batch. Give each more memory with --memory-limit."
        ) from error
    except (FutureCancelledError, ClosedClientError) as error:
        raise UnavailableError("The cluster has gone. Restart it, then run this again.") from error


def _run(version: str, work: bytes, batch: bytes) -> bytes:
    """Batches travel as bytes, because Dask would look inside a list item by item."""
    if version != __version__:
        raise UnavailableError(
            f"A worker has sfdetect {__version__}. Install {version} there, as on this machine."
        )
    return pickle.dumps(_unpacked(work)(pickle.loads(batch)))


_unpacked = lru_cache(maxsize=1)(pickle.loads)
"""A worker keeps its model between batches, with the words that it has met."""
