"""Sharing compiled loops, which release the GIL, among the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

_FEWEST_FOR_A_THREAD = 400


def in_parts(count: int, work: Callable[[int, int], None]) -> None:
    """Call `work(start, end)` on parts of the range up to `count`."""
    parts = min(os.cpu_count() or 1, count // _FEWEST_FOR_A_THREAD)
    if parts < 2:
        work(0, count)
        return
    bounds = [count * part // parts for part in range(parts + 1)]
    # A pool that outlived the call would hang in a forked process.
    with ThreadPoolExecutor(parts - 1) as pool:
        others = pool.map(work, bounds[1:-1], bounds[2:])
        work(*bounds[:2])
        list(others)
