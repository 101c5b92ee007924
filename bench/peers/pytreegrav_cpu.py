#!/usr/bin/env python3
"""Times pytreegrav and Tufa on one Plummer sphere, on the same CPU threads.

Both times include building the tree, and neither includes compilation. pytreegrav
gets its fastest setting whose 99th percentile of errors is no more than Tufa's, on
the same sample. Needs `pip install pytreegrav`.
"""

import math
import sys
import time
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from itertools import product
from typing import Any

import numba
import numpy as np
import pytreegrav
from ours import median_seconds, parse_arguments

SAMPLES = 4096
GROUP_SIZES = (32, 64, 16, 128, 8)
LEAST_ANGLE, GREATEST_ANGLE = 0.1, 1.0
STEP, BISECTIONS = 0.8, 3


@dataclass(frozen=True)
class Setting:
    quadrupole: bool
    group_size: int
    theta: float = GREATEST_ANGLE

    def __str__(self) -> str:
        moments = "quadrupoles" if self.quadrupole else "monopoles"
        return f"{moments}, groups of {self.group_size}, angle {self.theta:.3f}"


@dataclass(frozen=True)
class Attempt:
    seconds: float
    errors: tuple[float, float]
    setting: Setting


class Sphere:
    def __init__(self, positions: Any, masses: Any) -> None:
        self.positions, self.masses = positions, masses
        self.sample = np.random.default_rng(1).permutation(len(masses))[:SAMPLES]
        self.exact = pytreegrav.AccelTarget(
            positions[self.sample],
            positions,
            masses,
            method="bruteforce",
            parallel=True,
        )

    def accelerate(self, setting: Setting) -> Any:
        return pytreegrav.Accel(
            self.positions, self.masses, method="tree", parallel=True, **vars(setting)
        )

    def errors(self, accelerations: Any) -> tuple[float, float]:
        """The median and the 99th percentile."""
        misses = np.linalg.norm(accelerations[self.sample] - self.exact, axis=1)
        relative = misses / np.linalg.norm(self.exact, axis=1)
        return float(np.median(relative)), float(np.percentile(relative, 99))

    def attempt(self, setting: Setting) -> Attempt:
        start = time.perf_counter()
        accelerations = self.accelerate(setting)
        return Attempt(time.perf_counter() - start, self.errors(accelerations), setting)

    def tune(self, setting: Setting, allowed: float, limit: float) -> Attempt | None:
        """Finds the widest angle that keeps the error, unless it is too slow."""
        self.accelerate(setting)  # compiles
        good = bad = self.attempt(setting)
        while good.errors[1] > allowed:
            if good.seconds > limit or good.setting.theta < LEAST_ANGLE:
                return None
            bad = good
            good = self.attempt(replace(setting, theta=STEP * bad.setting.theta))
        for _ in range(BISECTIONS):
            theta = (good.setting.theta + bad.setting.theta) / 2
            middle = self.attempt(replace(setting, theta=theta))
            good, bad = (middle, bad) if middle.errors[1] <= allowed else (good, middle)
        return good


def show(name: str, seconds: float, errors: tuple[float, float]) -> None:
    median, tail = errors
    print(f"{seconds:8.3f} s, median {median:.1e}, 99 % {tail:.1e}: {name}", flush=True)


def main() -> None:
    tufa = parse_arguments(__doc__, count=200_000)
    numba.set_num_threads(tufa.threads)
    columns = tufa.gravity("plummer")
    sphere = Sphere(np.column_stack([columns[axis] for axis in "xyz"]), columns["m"])
    forces = np.column_stack([columns[f"f{axis}"] for axis in "xyz"])
    our_errors = sphere.errors(forces / sphere.masses[:, None])
    ours = tufa.bench("gravity", "--geometry", "plummer")["seconds"]
    show("Tufa", ours, our_errors)

    best = None
    for quadrupole, group_size in product((True, False), GROUP_SIZES):
        limit = best.seconds if best else math.inf
        found = sphere.tune(Setting(quadrupole, group_size), our_errors[1], limit)
        if found:
            show(str(found.setting), found.seconds, found.errors)
            best = found if found.seconds < limit else best
    if not best:
        sys.exit("no setting of pytreegrav reaches Tufa's error")
    theirs = median_seconds(partial(sphere.accelerate, best.setting))
    show(f"pytreegrav {version('pytreegrav')} at {best.setting}", theirs, best.errors)
    print(f"Tufa is {theirs / ours:.1f} times as fast (threads: {tufa.threads})")


if __name__ == "__main__":
    main()
