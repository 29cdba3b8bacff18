"""Times OpenBLAS and POT for the Go program beside it: one line of JSON in, one out.

Arrays travel as little-endian float64 in base64. Times leave out the travel.
"""

import base64
import json
import math
import platform
import sys
import time
import warnings
from functools import lru_cache
from typing import Any

import numpy as np
import ot  # type: ignore[import-untyped, import-not-found, unused-ignore]
import threadpoolctl  # type: ignore[import-untyped, import-not-found, unused-ignore]
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

Array = NDArray[np.float64]
Message = dict[str, Any]


def decode(text: str) -> Array:
    entries = np.frombuffer(base64.b64decode(text), "<f8")
    return entries.reshape(math.isqrt(entries.size), -1).astype(np.float64)


def encode(matrix: Array) -> str:
    return base64.b64encode(matrix.astype("<f8").tobytes()).decode()


def versions() -> Message:
    pools = threadpoolctl.threadpool_info()
    blas = {
        f"{pool['internal_api']} {pool['version']} for {pool.get('architecture', 'this CPU')}"
        for pool in pools
        if pool["user_api"] == "blas"
    }
    return {
        "blas": ", ".join(sorted(blas)) or "an unknown BLAS",
        "versions": f"Python {platform.python_version()}, NumPy {np.__version__}, POT {ot.__version__}",
    }


@lru_cache(maxsize=3)
def operand(name: str, rows: int, columns: int, transposed: bool) -> Array:
    """Returns a random matrix that starts on a cache line, as Go's allocations of this size do."""
    memory = np.random.default_rng(ord(name)).random(rows * columns + 8)
    entries = memory[-memory.ctypes.data % 64 // 8 :][: rows * columns]
    return entries.reshape(columns, rows).T if transposed else entries.reshape(rows, columns)


def gemm(m: int, n: int, depth: int, trans_a: bool, trans_b: bool, calls: int) -> Message:
    """Repeats one product along an axis of stride 0, so that the loop around dgemm is NumPy's, in C."""
    a, b, c = (
        as_strided(x, (calls, *x.shape), (0, *x.strides))
        for x in (operand("a", m, depth, trans_a), operand("b", depth, n, trans_b), operand("c", m, n, False))
    )
    start = time.perf_counter()
    np.matmul(a, b, out=c)
    return {"seconds": time.perf_counter() - start}


def solve(spaces: list[str], barycenter: bool, settings: Message) -> Message:
    """Couples each space with the next, or finds their barycenter, starting from the first."""
    matrices = [decode(space) for space in spaces]
    entropic = "epsilon" in settings
    start = time.perf_counter()
    if barycenter:
        average = ot.gromov.entropic_gromov_barycenters if entropic else ot.gromov.gromov_barycenters
        center, log = average(len(matrices[0]), matrices, init_C=matrices[0], log=True, **settings)
        plans = log["T"]
    else:
        couple = ot.gromov.entropic_gromov_wasserstein if entropic else ot.gromov.gromov_wasserstein
        center = np.empty(0)
        plans = [couple(matrices[i], matrices[i + 1], **settings) for i in range(len(matrices) - 1)]
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "barycenter": encode(center), "plans": [encode(plan) for plan in plans]}


def main() -> None:
    warnings.simplefilter("ignore")  # the Go program judges convergence itself
    operations: Message = {"versions": versions, "gemm": gemm, "solve": solve}
    with threadpoolctl.threadpool_limits(1):
        for line in sys.stdin:
            request = json.loads(line)
            print(json.dumps(operations[request["operation"]](**request["arguments"])), flush=True)


if __name__ == "__main__":
    main()
