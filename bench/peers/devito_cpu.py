#!/usr/bin/env python3
"""Times Devito and Tufa on the wave, 27-point and heat stencils, on `full` and `ball`.

Both run in float with the same threads, and rates count active cells. Devito gets
OpenMP, -march=native, fast maths and aligned rows. The best of two optimisation
settings counts, each with default and autotuned blocks. It does less than Tufa: cells
past the faces and outside the ball just hold zero, and its wave has no source or layer.
On the ball it sweeps the bounding box only. Each operator is checked against NumPy.
Needs `pip install devito`.
"""

import argparse
import os
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from masked import (
    ALPHA,
    RADIUS,
    WAVE_DT,
    Shifted,
    ball,
    box_neighbors,
    ring,
    wide_laplacian,
)
from ours import Tufa, median_seconds

STEPS = 12
HALO = 8  # keeps rows aligned
TOLERANCE = 1e-5
CHECKED_EDGE = 12
SETTINGS: dict[str, Any] = {
    "advanced": ("advanced", {"openmp": True}),
    "advanced, two levels of blocks": ("advanced", {"openmp": True, "blocklevels": 2}),
}


def advance(case: str, at: Shifted, before: Any, weight: Any) -> Any:
    """The next u. `weight` is the mask or 1, for the wave times (speed dt)^2."""
    u = at(0, 0, 0)
    if case == "wave":
        return 2 * u - before + weight * wide_laplacian(at)
    if case == "box":
        return weight * ((1 - 128 * ALPHA / 30) * u + ALPHA / 30 * box_neighbors(at))
    return weight * ((1 - 6 * ALPHA) * u + ALPHA * ring(at, 1))


def first_step(case: str, start: Any, weight: Any, window: slice) -> Any:
    def at(*offset: int) -> Any:
        return start[tuple(slice(window.start + d, window.stop + d) for d in offset)]

    return advance(case, at, at(0, 0, 0), weight[(window,) * 3])


def time_devito(case: str, mask: Any, setting: Any, threads: int) -> float:
    """The seconds a step."""
    import devito

    grid = devito.Grid(shape=mask.shape, dtype=np.float32)
    # Two buffers: the wave writes over its older u.
    u = devito.TimeFunction(
        name="u", grid=grid, space_order=HALO, save=devito.Buffer(2)
    )
    noise = 0.25 + 0.5 * np.random.default_rng(1).random(mask.shape, np.float32)
    u.data[:] = start = noise * mask
    weights = mask * (WAVE_DT * noise) ** 2 if case == "wave" else mask
    weight = 1
    if case == "wave" or not mask.all():
        field = weight = devito.Function(name="weight", grid=grid, space_order=0)
        field.data[:] = weights

    def at(*offset: int) -> Any:
        place = (axis + d for axis, d in zip(grid.dimensions, offset, strict=True))
        return u[(grid.stepping_dim, *place)]

    equation = devito.Eq(u.forward, advance(case, at, u.forward, weight))
    operator = devito.Operator(equation, opt=setting)
    run = partial(operator.apply, nthreads=threads, time_m=0)
    run(time_M=0)
    window = slice(len(mask) // 4, len(mask) // 4 + CHECKED_EDGE)
    found = np.asarray(u.data[1])[(window,) * 3]
    if not np.abs(found - first_step(case, start, weights, window)).max() <= TOLERANCE:
        sys.exit(f"Devito's {case} differs from NumPy's")

    tuned = operator.arguments(
        autotune=("aggressive", "destructive"), nthreads=threads, time_m=0, time_M=200
    )
    blocks = {
        key: value
        for key, value in tuned.items()
        if "_blk" in key and key.endswith("_size")
    }
    runs = [partial(run, time_M=STEPS - 1, **sizes) for sizes in (blocks, {})]
    return min(map(median_seconds, runs)) / STEPS


def active_part(geometry: str, size: int) -> Any:
    if geometry == "full":
        return np.ones((size,) * 3, bool)
    mask = ball(size, np.arange(size, dtype=np.int32))
    used = np.flatnonzero(mask.any(axis=(1, 2)))
    return mask[(slice(used[0], used[-1] + 1),) * 3]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", choices=RADIUS, action="append", help="default: all")
    parser.add_argument("--tufa", type=Path, default=Path("build/tools/tufa"))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--size", type=int, default=384)
    arguments = parser.parse_args()
    if not arguments.tufa.is_file():
        parser.error(f"there is no {arguments.tufa}; name the command with --tufa")
    if arguments.threads < 1 or arguments.size < 32:
        parser.error("--threads is at least 1, and --size at least 32")
    os.environ |= {"DEVITO_LANGUAGE": "openmp", "DEVITO_LOGGING": "ERROR"}
    # Devito leaves this out where it cannot read GCC's version, as with conda's.
    os.environ.setdefault("LDFLAGS", "-fopenmp")
    tufa = Tufa(arguments.tufa, arguments.threads, arguments.size)

    print(f"G cells/s; Devito {version('devito')}; threads: {tufa.threads}")
    for case in arguments.case or RADIUS:
        for geometry in ("full", "ball"):
            mask = active_part(geometry, arguments.size)
            ours = tufa.bench(case, "--geometry", geometry)
            if ours["active_cells"] != mask.sum():
                sys.exit(f"Tufa's {geometry} has other cells")
            seconds, name = min(
                (time_devito(case, mask, setting, tufa.threads), name)
                for name, setting in SETTINGS.items()
            )
            theirs = ours["active_cells"] / seconds
            print(
                f"{case:5}{geometry:5} Tufa {ours['rate'] / 1e9:.3f}, "
                f"dense loop {ours['baseline_rate'] / 1e9:.3f}, "
                f"Devito {theirs / 1e9:.3f} ({name}): {ours['rate'] / theirs:.2f} x",
                flush=True,
            )


if __name__ == "__main__":
    main()
