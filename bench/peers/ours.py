"""What the peers share: running the tufa command, timing, and the particle options."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

RUNS = 3


@dataclass(frozen=True)
class Tufa:
    command: Path
    threads: int
    count: int

    def run(self, *arguments: str) -> Any:
        ran = subprocess.run(
            [self.command.resolve(), *arguments, "--backend", "cpu", "--json"],
            env=os.environ | {"OMP_NUM_THREADS": str(self.threads)},
            stdout=subprocess.PIPE,
            check=False,
        )
        if ran.returncode != 0:
            sys.exit(f"tufa {arguments[0]} failed")
        return json.loads(ran.stdout)

    def bench(self, *arguments: str) -> Any:
        """The one row that these arguments select."""
        (row,) = self.run("bench", *arguments, "--size", str(self.count))["results"]
        return row

    def gravity(self, geometry: str, *options: str) -> dict[str, Any]:
        """The particles that `bench` generates, with their forces, by column."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "particles.csv")
            scene = ["--generate", f"{geometry}:{self.count}", "--precision", "f32"]
            output = ["--steps", "0", "--save", str(path)]
            self.run("particles", "gravity", *scene, *options, *output)
            with path.open() as file:
                names = file.readline().strip().split(",")
                values = np.loadtxt(file, delimiter=",", unpack=True)
        return dict(zip(names, values, strict=True))


def median_seconds(work: Callable[[], object]) -> float:
    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def parse_arguments(description: str | None, count: int) -> Tufa:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--tufa", type=Path, default=Path("build/tools/tufa"))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--count", type=int, default=count, help="of particles")
    arguments = parser.parse_args()
    if not arguments.tufa.is_file():
        parser.error(f"there is no {arguments.tufa}; name the command with --tufa")
    if arguments.threads < 1 or arguments.count < 1000:
        parser.error("--threads is at least 1, and --count at least 1000")
    return Tufa(arguments.tufa, arguments.threads, arguments.count)
