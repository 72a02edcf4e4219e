"""The cost of every route in a batch."""

import threading
from typing import Any

from . import _core
from ._arguments import MAX_THREADS, whole
from ._core import InputError
from ._libraries import NumPy, library_for

_INT32_MAX = 2**31 - 1
_kept = threading.local()


def _scorer(library: NumPy, threads: int, wait: bool) -> _core.Scorer:
    """Each thread keeps its last scorer, and so that scorer's GPU buffers."""
    stream = library.stream()
    key = library.device, stream, threads, wait
    if getattr(_kept, "key", None) != key:
        device = _core.Device.cpu if library.device is None else _core.Device.gpu
        _kept.scorer, _kept.key = _core.Scorer(device, threads, stream, wait), key
    scorer: _core.Scorer = _kept.scorer
    return scorer


def _layers(library: NumPy, matrix: Any) -> list[Any]:
    """Matrices of the kernel's types, which add up to this one."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.shape[0] == 0:
        raise InputError(f"matrix: expected a square one, but its shape is {tuple(matrix.shape)}")
    dtype = library.dtype(matrix)
    if dtype in ("i4", "u4", "f4"):
        return [matrix]
    if dtype == "f8":
        # The second layer holds what single precision loses, which is nothing for an infinity.
        high = library.cast(matrix, "float32")
        finite = library.xp.isfinite(high)
        low = library.xp.where(finite, matrix, 0) - library.xp.where(finite, high, 0)
        return [high, library.cast(low, "float32")]
    if dtype in ("f1", "f2"):
        return [library.cast(matrix, "float32")]
    if dtype[0] not in "iu":
        raise InputError(f"matrix: expected numbers, but found {matrix.dtype}")
    least, most = (int(matrix.min()), int(matrix.max())) if dtype[1] == "8" else (0, 0)
    if least >= -_INT32_MAX - 1 and most <= _INT32_MAX:
        return [library.cast(matrix, "int32")]
    if least >= 0 and most < 2**32:
        return [library.cast(matrix, "uint32")]
    raise InputError(f"matrix: its entries, from {least} to {most}, do not fit in 32 bits")


def _integers(library: NumPy, name: str, given: Any) -> Any:
    array = library.adopt(given)
    if library.dtype(array)[0] not in "iu":
        raise InputError(f"{name}: expected integers, but found {array.dtype}")
    return array


def route_costs(
    matrix: Any,
    routes: Any,
    *,
    offsets: Any = None,
    closed: bool = True,
    successors: bool = False,
    check: bool = True,
    threads: int = 0,
) -> Any:
    """The cost of each row of `routes`: int64 over an integer matrix, and otherwise float64.

    Arrays may be NumPy's, PyTorch's or CuPy's. The result is of the routes' kind, and on their
    device. GPU work joins the current stream.

    With `offsets`, `routes` is flat, and route r is `routes[offsets[r]:offsets[r + 1]]`. With
    `successors`, entry k of a route is the node after node k. A bad route raises InputError. With
    `check=False` a call on the GPU does not wait, and a bad route costs 2**63 - 1 or NaN.
    """
    library = library_for(routes, matrix)
    with library.current():
        layers = _layers(library, library.adopt(matrix))
        routes = _integers(library, "routes", routes)
        if offsets is None:
            if routes.ndim != 2:
                raise InputError(f"routes: expected a row a route, not shape {tuple(routes.shape)}")
            count = routes.shape[0]
        else:
            offsets = library.cast(_integers(library, "offsets", offsets), "int64")
            if routes.ndim != 1 or offsets.ndim != 1 or offsets.shape[0] == 0:
                raise InputError("offsets: expected a flat array of them, and of routes")
            count = offsets.shape[0] - 1
        by_position = (
            not library.is_packed(routes) and offsets is None and library.is_packed(routes.T)
        )

        scorer = _scorer(library, whole("threads", threads, MAX_THREADS), bool(check))
        total = None
        for layer in layers:
            costs = library.empty(count, "float64" if library.dtype(layer) == "f4" else "int64")
            scorer.score(
                library.export(layer),
                library.export(routes.T if by_position else routes),
                None if offsets is None else library.export(offsets),
                library.export(costs),
                bool(closed),
                bool(successors),
                by_position,
            )
            total = costs if total is None else total + costs
        return total
