#!/usr/bin/env python3
"""Times vesin, SciPy's cKDTree and Tufa on the pairs in one periodic cube.

Each is timed from the positions in memory to a list of every pair within the cutoff,
once. vesin gets Tufa's threads; cKDTree finds pairs on one, so its threaded search of
each ball is timed too. Needs `pip install vesin scipy`.
"""

import sys
from collections.abc import Callable
from importlib.metadata import version

import numpy as np
import vesin
from ours import median_seconds, parse_arguments
from scipy.spatial import cKDTree

# Tufa works in float, so pairs at the very cutoff may fall on the other side.
AGREEMENT = 1e-4


def main() -> None:
    tufa = parse_arguments(__doc__, count=1_000_000)
    ours = tufa.bench("cell-list", "--variant", "pairs")
    print(f"{ours['seconds']:8.3f} s, {ours['pairs']} pairs: Tufa", flush=True)
    box, cutoff = ours["box"], ours["cutoff"]
    columns = tufa.gravity("cube", "--set", "density=1", "--set", "softening=1")
    points = np.column_stack([columns[axis] for axis in "xyz"]) % box

    # It keeps its buffers from call to call, as Tufa's pool does.
    calculator = vesin.NeighborList(
        cutoff=cutoff, full_list=False, n_threads=tufa.threads
    )

    def by_vesin() -> int:
        (pairs,) = calculator.compute(points, box * np.eye(3), True, "P", copy=False)
        return len(pairs)

    def by_pairs() -> int:
        tree = cKDTree(points, boxsize=box, balanced_tree=False)
        return len(tree.query_pairs(cutoff, output_type="ndarray"))

    def by_balls() -> int:
        tree = cKDTree(points, boxsize=box, balanced_tree=False)
        balls = tree.query_ball_point(
            points[tree.indices], cutoff, workers=tufa.threads, return_sorted=False
        )
        return (sum(map(len, balls)) - len(points)) // 2

    peers: dict[str, Callable[[], int]] = {
        f"vesin {version('vesin')}": by_vesin,
        f"SciPy {version('scipy')} query_pairs": by_pairs,
        f"SciPy {version('scipy')} query_ball_point": by_balls,
    }
    times = []
    for name, find in peers.items():
        pairs = find()
        if abs(pairs / ours["pairs"] - 1) > AGREEMENT:
            sys.exit(f"{name} finds {pairs} pairs, and Tufa {ours['pairs']}")
        times.append(median_seconds(find))
        print(f"{times[-1]:8.3f} s, {pairs} pairs: {name}", flush=True)
    ratio = min(times) / ours["seconds"]
    print(f"Tufa is {ratio:.1f} times as fast as the best (threads: {tufa.threads})")


if __name__ == "__main__":
    main()
