"""A GPU whose memory something else has taken. These tests take it all, so they run on request:

WAYPOST_FILL_GPU=1 python3 tests/apps/gpu_memory_test.py
"""

import contextlib
import ctypes
import json
import os
import unittest

from program import in_a_row, output_of, run, scattered
from served import Served


@contextlib.contextmanager
def full_gpu():
    cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    assert cuda.cuInit(0) == 0 and cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    assert cuda.cuCtxSetCurrent(context) == 0
    for bits in range(37, 15, -1):
        while cuda.cuMemAlloc_v2(ctypes.byref(ctypes.c_uint64()), ctypes.c_size_t(1 << bits)) == 0:
            pass
    try:
        yield
    finally:
        cuda.cuDevicePrimaryCtxRelease_v2(0)


@unittest.skipUnless(os.environ.get("WAYPOST_FILL_GPU"), "on request only")
class FullGpu(Served):
    def test_a_command_moves_to_the_cpu_or_says_why_not(self):
        problem = scattered(100)
        with full_gpu():
            report = output_of("solve", "-", "--time-limit", 1.5, given=problem)
            refused = run("solve", "-", "--device", "gpu", given=problem)
        self.assertEqual((report["summary"]["device"], report["unassigned"]), ("cpu", []))
        self.assertEqual(refused.returncode, 1)
        self.assertIn("out of memory", refused.stderr)

    def test_the_server_goes_on_and_returns_to_the_gpu(self):
        self.serve(device="gpu")
        body = json.dumps(scattered(900) | {"options": {"iterations": 20_000}})
        with full_gpu():
            during = self.ask("POST", "/", body).json
            small = self.ask("POST", "/", in_a_row(9)).json
        after = self.ask("POST", "/", body).json
        self.assertIn("out of memory", during["summary"]["device_note"])
        self.assertEqual((after["summary"]["device"], after["routes"]), ("gpu", during["routes"]))
        self.assertEqual(small["code"], 0, small)


if __name__ == "__main__":
    unittest.main()
