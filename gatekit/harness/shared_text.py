"""A Gymnasium `Text` space that works in shared memory.

`AsyncVectorEnv` reads its shared memory once, before any worker writes, and expects a view that follows later writes.
For a plain `Text` it gets strings, which never change.
"""

from __future__ import annotations

import multiprocessing
from collections.abc import Sequence
from typing import Any

from gymnasium.spaces import Text
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory


class SharedText(Text):
    pass


class _Texts(Sequence[str]):
    """The latest text of each worker, held as UTF-8."""

    def __init__(self, count: int, capacity: int, context: Any) -> None:
        self._lengths = context.RawArray("q", count)
        self._buffers = [context.RawArray("c", capacity) for _ in range(count)]

    def write(self, index: int, text: str) -> None:
        data, buffer = text.encode(errors="surrogatepass"), self._buffers[index]
        if len(data) > len(buffer):
            raise ValueError(
                f"an observation of {len(data):,} bytes does not fit in {len(buffer):,}: pass shared_memory=False"
            )
        buffer[: len(data)] = data
        self._lengths[index] = len(data)

    def __len__(self) -> int:
        return len(self._buffers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        return self._buffers[index][: self._lengths[index]].decode(errors="surrogatepass")

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        """What `reset` and `step` return, unless `copy=False`."""
        return tuple(self)


@create_shared_memory.register(SharedText)
def _create(space: SharedText, n: int = 1, ctx: Any = multiprocessing) -> Any:
    return _Texts(n, space.max_length, ctx)


@read_from_shared_memory.register(SharedText)
def _read(space: SharedText, shared_memory: _Texts, n: int = 1) -> Any:
    return shared_memory


@write_to_shared_memory.register(SharedText)
def _write(space: SharedText, index: int, value: str, shared_memory: _Texts) -> None:
    shared_memory.write(index, value)
