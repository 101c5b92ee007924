"""Tufa's wave, box and heat stencils on a masked dense box, for any array library.

Arrays are indexed [z, y, x]. The steps take `at(dz, dy, dx)`, which gives the shifted
array, and use nothing but arithmetic, so JAX, PyTorch and Devito all compile them.
"""

import math
from collections.abc import Callable
from itertools import product
from typing import Any

Shifted = Callable[[int, int, int], Any]

ALPHA = 0.1
WAVE_DT = 0.5
WAVE_WEIGHTS = (-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560)
RADIUS = {"wave": 4, "box": 1, "heat": 1}


def total(terms: list[Any]) -> Any:
    return sum(terms[1:], terms[0])


def ring(at: Shifted, distance: int) -> Any:
    ends = (-distance, distance)
    return total([at(d, 0, 0) + at(0, d, 0) + at(0, 0, d) for d in ends])


def wide_laplacian(at: Shifted) -> Any:
    rings = [WAVE_WEIGHTS[d] * ring(at, d) for d in range(1, 5)]
    return total([3 * WAVE_WEIGHTS[0] * at(0, 0, 0), *rings])


def box_neighbors(at: Shifted) -> Any:
    """The 26 neighbours, weighted by 14, 3 and 1."""
    offsets = list(product((-1, 0, 1), repeat=3))
    faces, edges, corners = (
        total([at(*o) for o in offsets if sum(map(abs, o)) == axes])
        for axes in (1, 2, 3)
    )
    return 14 * faces + 3 * edges + corners


def ball(n: int, index: Any) -> Any:
    """The mask of Tufa's `ball` of size n, on the cube of these indices."""
    square = (2 * index - (n - 1)) ** 2
    return square[:, None, None] + square[:, None] + square < math.ceil((0.96 * n) ** 2)
