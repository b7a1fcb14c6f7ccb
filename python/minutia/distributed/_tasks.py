"""Tasks on a Dask client, taken as they finish."""

import uuid
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Generic, Self, TypeVar

from distributed import Client, Future, as_completed

from minutia.distributed._folder import library
from minutia.errors import CheckpointError

Result = TypeVar("Result")


def _run(expected: str, work: Callable[..., Result], *inputs: object) -> Result:
    if library() != expected:
        raise CheckpointError(f"a worker has minutia {library()}, and the client {expected}")
    return work(*inputs)


class Tasks(Generic[Result]):
    """More may be submitted while they are iterated. Those left at the end are cancelled."""

    def __init__(self, client: Client, name: str) -> None:
        self._client = client
        self._name = name
        self._library = library()
        self._finishing = as_completed(loop=client.loop)
        self._unfinished: set[Future[Any]] = set()

    def submit(self, work: Callable[..., Result], *inputs: Future[Any], priority: int = 0) -> None:
        # In a `partial`, Dask does not search the arguments for tasks of its own.
        task = partial(_run, self._library, work)
        key = f"minutia_{self._name}-{uuid.uuid4().hex}"
        future = self._client.submit(task, *inputs, key=key, priority=priority)
        self._unfinished.add(future)
        self._finishing.add(future)

    def __iter__(self) -> Iterator[Result]:
        for future in self._finishing:
            result = future.result()
            self._unfinished.remove(future)
            future.release()
            yield result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for future in self._unfinished:
            future.release()
