#!/usr/bin/env python3
"""Times pytreegrav and Tufa on one Plummer sphere, on the same CPU threads.

Both times include building the tree, and neither includes compilation. pytreegrav
gets its fastest setting whose 99th percentile of errors is no more than Tufa's, on
the same sample. Needs `pip install pytreegrav`.
"""

import sys
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from typing import Any

import numba
import numpy as np
import pytreegrav
from ours import median_seconds, parse_arguments

SAMPLES = 4096
GROUP_SIZES = (8, 16, 32, 64, 128)
LEAST_ANGLE, GREATEST_ANGLE = 0.1, 1.2
BISECTIONS = 6


@dataclass(frozen=True)
class Setting:
    quadrupole: bool
    group_size: int
    theta: float = GREATEST_ANGLE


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

    def widen(self, setting: Setting, allowed: float) -> Setting:
        """The same setting at the widest angle that keeps the error."""
        good, bad = LEAST_ANGLE, GREATEST_ANGLE
        for _ in range(BISECTIONS):
            theta = (good + bad) / 2
            _, error = self.errors(self.accelerate(replace(setting, theta=theta)))
            good, bad = (theta, bad) if error <= allowed else (good, theta)
        return replace(setting, theta=good)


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

    times = []
    for quadrupole in (True, False):
        for group_size in GROUP_SIZES:
            setting = sphere.widen(Setting(quadrupole, group_size), our_errors[1])
            errors = sphere.errors(sphere.accelerate(setting))
            if errors[1] <= our_errors[1]:
                times.append(median_seconds(partial(sphere.accelerate, setting)))
                show(f"pytreegrav {version('pytreegrav')} {setting}", times[-1], errors)
    if not times:
        sys.exit("no setting of pytreegrav reaches Tufa's error")
    print(f"Tufa is {min(times) / ours:.1f} times as fast (threads: {tufa.threads})")


if __name__ == "__main__":
    main()
