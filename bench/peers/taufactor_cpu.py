#!/usr/bin/env python3
"""Times TauFactor and Tufa on the electrode, along z, on the same CPU threads.

Each is timed from the volume in memory to the answer, set-up included, at its
default tolerance. Needs `pip install torch taufactor tifffile`.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import taufactor
import tifffile
import torch

PORE = 0
WARM_UP_EDGE = 32
# TauFactor stops once the layers' fluxes agree to 1 %, so it is the less exact one.
AGREEMENT = 2e-3


@dataclass(frozen=True)
class Measurement:
    name: str
    tortuosity: float
    iterations: int
    seconds: float

    def __str__(self) -> str:
        return (
            f"{self.name:<16} tortuosity {self.tortuosity:.6f}, "
            f"{self.iterations:>5} iterations, {self.seconds:.3f} s"
        )


def measure_taufactor(image: Path, edge: int, threads: int) -> Measurement:
    torch.set_num_threads(threads)
    # It solves along the first index, which is the page: z.
    pores = (tifffile.imread(image)[:edge, :edge, :edge] == PORE).astype("uint8")
    start = time.perf_counter()
    solver = taufactor.Solver(pores, device="cpu")
    solver.solve(verbose=False)
    seconds = time.perf_counter() - start
    if not solver.converged:
        sys.exit("TauFactor did not converge")
    name = f"TauFactor {version('taufactor')}"
    return Measurement(name, float(solver.tau[0]), solver.iter, seconds)


def measure_tufa(tufa: Path, image: Path, edge: int, threads: int) -> Measurement:
    options = ["--geometry", "electrode", "--backend", "cpu", "--json"]
    crop = ["--crop", f"0:{edge},0:{edge},0:{edge}"]
    settings = {"TUFA_DATA": str(image.parent), "OMP_NUM_THREADS": str(threads)}
    bench = subprocess.run(
        [tufa.resolve(), "bench", "tortuosity", *options, *crop],
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        check=False,
    )
    if bench.returncode != 0:
        sys.exit("tufa bench failed")
    (row,) = json.loads(bench.stdout)["results"]
    return Measurement("Tufa", row["tortuosity"], row["iterations"], row["seconds"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="the path of electrode.tiff")
    parser.add_argument("--tufa", type=Path, default=Path("build/tools/tufa"))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--edge", type=int, default=256, help="crop to this cube")
    arguments = parser.parse_args()
    if arguments.image.name != "electrode.tiff" or not arguments.image.is_file():
        parser.error(f"{arguments.image} is not a file named electrode.tiff")
    if not arguments.tufa.is_file():
        parser.error(f"there is no {arguments.tufa}; name the command with --tufa")
    if arguments.threads < 1 or arguments.edge < WARM_UP_EDGE:
        parser.error(f"--threads is at least 1, and --edge at least {WARM_UP_EDGE}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    image, edge, threads = arguments.image, arguments.edge, arguments.threads
    ours = measure_tufa(arguments.tufa, image, edge, threads)
    print(ours, flush=True)
    measure_taufactor(image, WARM_UP_EDGE, threads)
    theirs = measure_taufactor(image, edge, threads)
    print(theirs)

    difference = abs(theirs.tortuosity / ours.tortuosity - 1)
    if not difference <= AGREEMENT:
        sys.exit(f"the answers differ by {difference:.1e}, more than {AGREEMENT:.0e}")
    print(
        f"Tufa is {theirs.seconds / ours.seconds:.1f} times as fast "
        f"(threads: {threads}); the answers differ by {difference:.1e}"
    )


if __name__ == "__main__":
    main()
