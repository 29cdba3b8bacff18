"""Writes conversions.json: other programs' results, under their own parameters, for docs/migrating.md.

Run it in this folder with OTT-JAX 0.6.0, POT 0.9.6 and NumPy.
"""

import json
from pathlib import Path
from typing import Any

import jax
import numpy as np
import ot
from numpy.typing import NDArray
from ott.geometry.geometry import Geometry
from ott.geometry.pointcloud import PointCloud
from ott.problems.linear.linear_problem import LinearProblem
from ott.problems.quadratic.quadratic_problem import QuadraticProblem
from ott.solvers.linear.sinkhorn import Sinkhorn
from ott.solvers.quadratic.gromov_wasserstein import GromovWasserstein

jax.config.update("jax_enable_x64", True)

Array = NDArray[np.float64]
RANDOM = np.random.default_rng(2016)
X, Y = ((RANDOM.random((n, 2)) * [2, 1]).round(2) for n in (6, 7))
P, Q = (w / w.sum() for w in (RANDOM.integers(1, 5, 6), RANDOM.integers(1, 5, 7)))
A, B = (np.exp(-np.sqrt(ot.dist(points))).round(3) for points in (X, Y))
COST = (0.1 * RANDOM.random((6, 7))).round(3)
SINKHORN = Sinkhorn(threshold=1e-12, max_iterations=20000)
STEPS = 300


def ott_plan(epsilon: float, *geometries: Any, **options: Any) -> Array:
    problem = QuadraticProblem(*geometries, a=P, b=Q, **options)
    solver = GromovWasserstein(SINKHORN, epsilon=epsilon, min_iterations=STEPS, max_iterations=STEPS)
    return np.asarray(solver(problem).matrix)


def paper_plan(epsilon: float, loss: str) -> Array:
    """The iteration of the paper's Proposition 2, whose square loss is half the squared difference."""
    a, b = A[:, None, :, None], B[None, :, None, :]
    tensor = (a - b) ** 2 / 2 if loss == "square" else a * np.log(a / b) - a + b
    plan: Array = np.outer(P, Q)
    for _ in range(STEPS):
        plan = ot.sinkhorn(P, Q, np.tensordot(tensor, plan), epsilon, stopThr=1e-13, numItermax=20000)
    return plan


def pot_partial(share: float) -> dict[str, Any]:
    plan, log = ot.gromov.partial_gromov_wasserstein(A, B, P, Q, m=share, tol=1e-14, log=True)
    return {"Mass": share, "Value": log["partial_gw_dist"], "Plan": plan}


def pot_partial_fused(share: float, alpha: float) -> dict[str, Any]:
    plan, log = ot.gromov.partial_fused_gromov_wasserstein(COST, A, B, P, Q, m=share, alpha=alpha, tol=1e-14, log=True)
    return {"Mass": share, "Share": alpha, "Value": log["partial_fgw_dist"], "Plan": plan}


def pot_partial_entropic(share: float, reg: float) -> dict[str, Any]:
    plan = ot.gromov.entropic_partial_gromov_wasserstein(A, B, ot.unif(6), ot.unif(7), reg, share, tol=1e-12)
    return {"Mass": share, "Epsilon": reg, "Plan": plan}


def pot_semirelaxed(alpha: float) -> dict[str, Any]:
    stop = {"tol_rel": 1e-15, "tol_abs": 1e-15, "log": True}
    if alpha == 1:
        plan, log = ot.gromov.semirelaxed_gromov_wasserstein(A, B, P, **stop)
        return {"Value": log["srgw_dist"], "Plan": plan}
    plan, log = ot.gromov.semirelaxed_fused_gromov_wasserstein(COST, A, B, P, alpha=alpha, **stop)
    return {"Share": alpha, "Value": log["srfgw_dist"], "Plan": plan}


def pot_unbalanced(rho: tuple[float, float], epsilon: float, alpha: float = 0) -> dict[str, Any]:
    stop = {"max_iter": STEPS, "tol": 1e-13, "max_iter_ot": 20000, "tol_ot": 1e-13}
    plan, _ = ot.gromov.fused_unbalanced_gromov_wasserstein(
        A, B, P, Q, rho, epsilon, unbalanced_solver="sinkhorn", alpha=alpha, M=COST if alpha else None, **stop
    )
    return {"Rho": rho, "Epsilon": epsilon, "Share": alpha, "Plan": plan}


MATRICES = Geometry(A), Geometry(B)
POT_FUSED = ot.gromov.entropic_fused_gromov_wasserstein(COST, A, B, P, Q, epsilon=0.02, alpha=0.7, tol=1e-12)
POT_VALUE, POT_LOG = ot.gromov.gromov_wasserstein2(A, B, P, Q, log=True)
RESULTS = {
    "OTT square": {"Epsilon": 0.02, "Plan": ott_plan(0.02, *MATRICES)},
    "OTT KL": {"Epsilon": 0.02, "Plan": ott_plan(0.02, *MATRICES, loss="kl")},
    "OTT points": {"Epsilon": 0.8, "Plan": ott_plan(0.8, PointCloud(X), PointCloud(Y))},
    "OTT fused": {"Epsilon": 0.03, "Share": 1.5, "Plan": ott_plan(0.03, *MATRICES, Geometry(COST), fused_penalty=1.5)},
    "OTT Sinkhorn": {"Epsilon": 0.02, "Plan": SINKHORN(LinearProblem(Geometry(COST, epsilon=0.02), P, Q)).matrix},
    "POT fused": {"Epsilon": 0.02, "Share": 0.7, "Plan": POT_FUSED},
    "POT Sinkhorn": {"Epsilon": 0.02, "Plan": ot.sinkhorn(P, Q, COST, 0.02, stopThr=1e-13)},
    "POT exact": {"Value": POT_VALUE, "Plan": POT_LOG["T"]},
    "POT partial": pot_partial(0.7),
    "POT partial fused": pot_partial_fused(0.7, 0.6),
    "POT partial entropic": pot_partial_entropic(0.7, 0.02),
    "POT semi-relaxed": pot_semirelaxed(1),
    "POT semi-relaxed fused": pot_semirelaxed(0.6),
    "POT unbalanced": pot_unbalanced((0.05, 0.2), 0.01),
    "POT unbalanced fused": pot_unbalanced((0.05, 0.2), 0.01, 0.5),
    "OTT unbalanced": {"Epsilon": 0.02, "Tau": (0.8, 0.9), "Plan": ott_plan(0.02, *MATRICES, tau_a=0.8, tau_b=0.9)},
    "paper square": {"Epsilon": 0.01, "Plan": paper_plan(0.01, "square")},
    "paper KL": {"Epsilon": 0.02, "Plan": paper_plan(0.02, "kl")},
}
CONTENT = {"X": X, "Y": Y, "P": P, "Q": Q, "A": A, "B": B, "Cost": COST, "Results": RESULTS}
TEXT = json.dumps(CONTENT, default=lambda array: np.ravel(array).round(12).tolist(), separators=(",", ":"))
Path("conversions.json").write_text(TEXT.replace("],", "],\n").replace("},", "},\n") + "\n")
