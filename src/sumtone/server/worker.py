"""A thread that does blocking work in order of arrival, and in batches where it can."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from itertools import islice
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Job(NamedTuple):
    work: Callable[[list[Any]], list[Any]]
    item: Any


class Worker:
    """A batch is whatever gathered while the last one ran, so a lone request never waits for company."""

    def __init__(self, batch_size: int = 1) -> None:
        self._batch_size = batch_size
        self._waiting: dict[Future[Any], _Job] = {}
        self._changed = threading.Condition()
        self._closed = False
        # A daemon, so that a second Ctrl-C need not wait for the model.
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    async def batched(self, work: Callable[[list[Item]], list[Result]], item: Item) -> Result:
        """`work([item])[0]`, in one call with the other items that wait for the same `work`.

        Cancelling this takes the item out of the queue.
        """
        future: Future[Result] = Future()
        with self._changed:
            self._waiting[future] = _Job(work, item)
            self._changed.notify()
        try:
            return await asyncio.wrap_future(future)
        finally:
            with self._changed:
                self._waiting.pop(future, None)

    async def alone(self, work: Callable[[], Result]) -> Result:
        return await self.batched(lambda _: [work()], None)

    def close(self) -> None:
        """Finish what is queued, and stop."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _serve(self) -> None:
        while self._waiting or not self._closed:
            _run(self._take())  # Held in no variable, so no document stays here while the thread idles.

    def _take(self) -> dict[Future[Any], _Job]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            oldest = next(iter(self._waiting.values()), None)
            alike = (future for future, job in self._waiting.items() if oldest and job.work == oldest.work)
            taken = {future: self._waiting.pop(future) for future in list(islice(alike, self._batch_size))}
        return {future: job for future, job in taken.items() if future.set_running_or_notify_cancel()}


def _run(batch: dict[Future[Any], _Job]) -> None:
    if not batch:
        return
    first = next(iter(batch))
    try:
        results = list(zip(batch, batch[first].work([job.item for job in batch.values()]), strict=True))
    except (
        BaseException
    ) as error:  # A panic in a Rust library is no `Exception`, and must not end the thread.
        if len(batch) == 1:
            first.set_exception(error if isinstance(error, Exception) else RuntimeError(type(error).__name__))
        else:  # Only running each alone shows which item was at fault.
            for future, job in batch.items():
                _run({future: job})
    else:
        for future, result in results:
            future.set_result(result)
