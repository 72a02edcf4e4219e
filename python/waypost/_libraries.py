"""The few array operations that route_costs needs, in NumPy, CuPy and PyTorch."""

import functools
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np

from ._core import InputError

_CUDA = (2, 13)  # DLPack's device types for device memory and managed memory.


class NumPy:
    """Results are made in the library, and on the device, of the array that it was chosen for."""

    xp: Any = np
    device: int | None = None

    def current(self) -> AbstractContextManager[Any]:
        return nullcontext()

    def stream(self) -> int:
        return 0

    def adopt(self, array: Any) -> Any:
        if _is(array, "torch", "Tensor"):
            array = array.detach()
        if hasattr(array, "__dlpack__") and not isinstance(array, np.ndarray):
            return np.from_dlpack(array)
        result = np.asarray(array)
        return np.require(result, result.dtype.newbyteorder("="), "A")

    def dtype(self, array: Any) -> str:
        """Its kind and its bytes, as in "i4"."""
        return f"{array.dtype.kind}{array.itemsize}"

    def cast(self, array: Any, dtype: str) -> Any:
        return array.astype(dtype, copy=False)

    def is_packed(self, array: Any) -> bool:
        return bool(array.flags.c_contiguous)

    def empty(self, count: int, dtype: str) -> Any:
        return self.xp.empty(count, dtype)

    def export(self, array: Any) -> Any:
        """In C order, and in a form that the compiled module takes."""
        return np.ascontiguousarray(array)


class CuPy(NumPy):
    def __init__(self, like: Any) -> None:
        self.xp = sys.modules["cupy"]
        self.device = like.device.id

    def current(self) -> Any:
        return self.xp.cuda.Device(self.device)

    def stream(self) -> int:
        return int(self.xp.cuda.get_current_stream().ptr)

    def adopt(self, array: Any) -> Any:
        return self.xp.asarray(array)

    def export(self, array: Any) -> Any:
        # -1 asks for no synchronisation, since our kernel joins the caller's own stream.
        return self.xp.ascontiguousarray(array).__dlpack__(stream=-1)


class PyTorch(NumPy):
    def __init__(self, like: Any) -> None:
        self.xp = sys.modules["torch"]
        self._place = like.device
        self.device = like.device.index if like.is_cuda else None
        if not like.is_cuda and like.device.type != "cpu":
            raise InputError(f"expected a tensor on the CPU or CUDA, but it is on {like.device}")

    def current(self) -> Any:
        is_current = self.device is None or self.device == self.xp.cuda.current_device()
        return nullcontext() if is_current else self.xp.cuda.device(self.device)

    def stream(self) -> int:
        return 0 if self.device is None else self.xp.cuda.current_stream(self.device).cuda_stream

    def adopt(self, array: Any) -> Any:
        if not isinstance(array, self.xp.Tensor):
            array = self.xp.as_tensor(array if _on_gpu(array) else np.array(array))
        array = array.detach() if array.requires_grad else array
        return array if array.device == self._place else array.to(self._place)

    def dtype(self, array: Any) -> str:
        return _torch_dtype(array.dtype)

    def cast(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(self.xp, dtype))

    def is_packed(self, array: Any) -> bool:
        return bool(array.is_contiguous())

    def empty(self, count: int, dtype: str) -> Any:
        return self.xp.empty(count, dtype=getattr(self.xp, dtype), device=self._place)

    def export(self, array: Any) -> Any:
        return self.xp.utils.dlpack.to_dlpack(array.contiguous())


@functools.cache
def _torch_dtype(dtype: Any) -> str:
    torch = sys.modules["torch"]
    if dtype.is_complex or dtype == torch.bool:
        return "?"
    kind = "f" if dtype.is_floating_point else "i" if dtype.is_signed else "u"
    return kind + str(torch.empty(0, dtype=dtype).element_size())


def _on_gpu(array: Any) -> bool:
    if hasattr(array, "is_cuda"):
        return bool(array.is_cuda)
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _CUDA


def _is(array: Any, module: str, name: str) -> bool:
    return module in sys.modules and isinstance(array, getattr(sys.modules[module], name))


def library_for(routes: Any, matrix: Any) -> NumPy:
    """That of the routes, unless only the matrix is on a GPU."""
    like = matrix if not _on_gpu(routes) and _on_gpu(matrix) else routes
    if _is(like, "torch", "Tensor"):
        return PyTorch(like)
    if _is(like, "cupy", "ndarray"):
        return CuPy(like)
    if _on_gpu(like):
        raise InputError("wrap this GPU array with torch.from_dlpack() or cupy.from_dlpack()")
    return NumPy()
