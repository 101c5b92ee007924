#!/usr/bin/env python3
"""Times lbmpy and Tufa on D3Q19 TRT flow in float, on the same CPU threads.

Both step the same periodic geometry from random data, walls and wrapping included,
and rates count fluid cells. lbmpy runs in each of its streaming patterns and as a list
of fluid cells; each is checked against NumPy, and the fastest counts.
Needs `pip install lbmpy==2.0 py-cpuinfo` and a C++ compiler.
"""

import argparse
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

import lbmpy
import numpy as np
import pystencils as ps
from lbmpy.advanced_streaming import LBMPeriodicityHandling
from lbmpy.advanced_streaming import utility as streaming
from lbmpy.boundaries import NoSlip
from lbmpy.boundaries.boundaryhandling import create_lattice_boltzmann_boundary_kernel
from lbmpy.sparse import create_lb_update_rule_sparse, create_symbolic_list
from pystencils.boundaries.createindexlist import numpy_data_type_for_boundary_object

# Arrays are indexed [direction, z, y, x], and hold populations less their weights.
Array = Any

STENCIL = lbmpy.LBStencil(lbmpy.Stencil.D3Q19)
VELOCITIES = np.array(STENCIL)
WEIGHTS = [(1 / 3, 1 / 18, 1 / 36)[c @ c] for c in VELOCITIES]
OPPOSITE = [STENCIL.index(tuple(-c)) for c in VELOCITIES]

# As in bench/check_flow.h.
VISCOSITY, MAGIC = 0.05, 3 / 16
EVEN_RATE, ODD_RATE = 1 / (3 * VISCOSITY + 0.5), 1 / (MAGIC / (3 * VISCOSITY) + 0.5)
PRESSURE_SCALE, VELOCITY_SCALE = 2**-6, 2**-4

CHECKED_STEPS = 4
AGREEMENT = 1e-6
TIMED_RUNS = 5
RUN_SECONDS = 0.1
ALIGNMENT = 64
MIN_EDGE = 16


def pulled(array: Array, direction: int) -> Array:
    """Each cell gets the value of the one behind it."""
    return np.roll(array, tuple(VELOCITIES[direction]), axis=(2, 1, 0))


def equilibrium(density: Array, velocity: Array) -> Array:
    rest = density - 1.5 * (velocity * velocity).sum(axis=0)
    along = (np.tensordot(c.astype("float32"), velocity, 1) for c in VELOCITIES)
    terms = zip(WEIGHTS, along, strict=True)
    return np.stack([w * (rest + 3 * u + 4.5 * u * u) for w, u in terms])


def plain_step(leaving: Array, fluid: Array) -> Array:
    """Streams with half-way bounce-back, and collides."""
    arrived = np.stack(
        [
            np.where(pulled(fluid, i), pulled(leaving[i], i), leaving[OPPOSITE[i]])
            for i in range(STENCIL.Q)
        ]
    )
    velocity = np.tensordot(VELOCITIES.T.astype("float32"), arrived, 1)
    excess = arrived - equilibrium(arrived.sum(axis=0), velocity)
    even = (excess + excess[OPPOSITE]) / 2
    return arrived - EVEN_RATE * even - ODD_RATE * (excess - even)


@dataclass(frozen=True)
class Problem:
    fluid: Array
    start: Array
    expected: Array  # in the fluid cells, after the checked steps


def pose(fluid: Array) -> Problem:
    noise = np.random.default_rng(1).uniform(0.25, 0.75, (4, *fluid.shape))
    pressure, *velocity = noise.astype("float32")
    start = equilibrium(
        3 * PRESSURE_SCALE * pressure, VELOCITY_SCALE * np.stack(velocity)
    )
    state = start
    for _ in range(CHECKED_STEPS):
        state = plain_step(state, fluid)
    return Problem(fluid, start, state[:, fluid])


def model(**streaming_options: Any) -> Any:
    return lbmpy.LBMConfig(
        stencil=STENCIL,
        method=lbmpy.Method.TRT,
        relaxation_rates=[EVEN_RATE, ODD_RATE],
        compressible=False,
        continuous_equilibrium=False,
        **streaming_options,
    )


def threaded(threads: int) -> Any:
    config = ps.CreateKernelConfig(target=ps.Target.CurrentCPU, default_dtype="float32")
    config.cpu.openmp.enable = True
    config.cpu.openmp.num_threads = threads
    return config


class Solver(Protocol):
    name: str

    def step(self) -> None: ...

    def fluid_populations(self) -> Array: ...


class BoxSolver:
    """A vectorised kernel for the whole box, with ghost layers and a list of walls."""

    def __init__(self, problem: Problem, threads: int, pattern: str, uncached: bool):
        self.name = pattern + (", streaming stores" if uncached else "")
        self.fluid, self.pattern = problem.fluid, pattern
        self.timesteps = streaming.get_timesteps(pattern)
        self.last = self.timesteps[0]
        self.data = ps.create_data_handling(problem.fluid.shape, periodicity=True)
        for name in ["src"] if streaming.is_inplace(pattern) else ["src", "dst"]:
            self.data.add_array(
                name, STENCIL.Q, "float32", layout="fzyx", alignment=ALIGNMENT
            )
            self.data.fill(name, 0, ghost_layers=True)
        for view, values in zip(self.views(), problem.start, strict=True):
            view[...] = values

        self.wrap = LBMPeriodicityHandling(STENCIL, self.data, "src", pattern)
        self.links = self.find_links()
        self.sweeps = {
            t: self.compile_sweep(t, threads, uncached) for t in self.timesteps
        }
        self.walls = {t: self.compile_walls(t, threads) for t in self.timesteps}

    def views(self) -> Iterator[Array]:
        """Where the last step left each direction's populations."""
        places = streaming.AccessPdfValues(STENCIL, self.pattern, self.last, "out")
        edge = len(self.fluid)
        for access in places.accs:
            cells = (
                slice(1 + o, 1 + o + edge) for o in streaming.numeric_offsets(access)
            )
            yield self.data.cpu_arrays["src"][
                (*cells, *streaming.numeric_index(access))
            ].T

    def find_links(self) -> Array:
        """As lbmpy lists them, in memory order, which its own loop takes long to do."""
        blocked = [self.fluid & ~pulled(self.fluid, i) for i in OPPOSITE]
        z, y, x, direction = np.nonzero(np.stack(blocked, axis=-1))
        links = np.empty(len(x), numpy_data_type_for_boundary_object(NoSlip(), 3))
        links["x"], links["y"], links["z"], links["dir"] = (
            x + 1,
            y + 1,
            z + 1,
            direction,
        )
        return links

    def compile_sweep(self, timestep: Any, threads: int, uncached: bool) -> Any:
        config = threaded(threads)
        config.cpu.vectorize.enable = True
        config.cpu.vectorize.assume_inner_stride_one = True
        config.cpu.vectorize.assume_aligned = True
        config.cpu.vectorize.use_nontemporal_stores = uncached
        fields = lbmpy.LBMOptimisation(
            symbolic_field=self.data.fields["src"],
            symbolic_temporary_field=self.data.fields.get("dst"),
            cse_global=True,
        )
        return lbmpy.create_lb_function(
            lbm_config=model(streaming_pattern=self.pattern, timestep=timestep),
            lbm_optimisation=fields,
            config=config,
        )

    def compile_walls(self, timestep: Any, threads: int) -> Any:
        links = ps.Field.create_generic(
            "links", 1, self.links.dtype, field_type=ps.FieldType.INDEXED
        )
        return create_lattice_boltzmann_boundary_kernel(
            self.data.fields["src"],
            links,
            self.sweeps[timestep].method,
            NoSlip(),
            timestep,
            self.pattern,
            default_dtype="float32",
            cpu=threaded(threads).cpu,
        ).compile()

    def step(self) -> None:
        self.wrap(self.last)
        if len(self.links):
            self.walls[self.last](src=self.data.cpu_arrays["src"], links=self.links)
        self.last = self.last.next()
        self.sweeps[self.last](**self.data.cpu_arrays)
        if not streaming.is_inplace(self.pattern):
            self.data.swap("src", "dst")

    def fluid_populations(self) -> Array:
        return np.stack([view[self.fluid] for view in self.views()])


class ListSolver:
    """A kernel for fluid cells only, whose table of sources holds walls and wrapping."""

    name = "list"

    def __init__(self, problem: Problem, threads: int):
        self.src = np.ascontiguousarray(problem.start[:, problem.fluid])
        self.dst = np.zeros_like(self.src)
        self.sources = self.find_sources(problem.fluid)

        count = self.src.shape[1]
        fields = [
            create_symbolic_list("src", count, STENCIL.Q, "float32", "SoA"),
            create_symbolic_list("dst", count, STENCIL.Q, "float32", "SoA"),
            create_symbolic_list("idx", count, STENCIL.Q - 1, "uint32", "SoA"),
        ]
        fields[0].field_type = ps.FieldType.CUSTOM
        for field in fields[1:]:
            field.field_type = ps.FieldType.GENERIC
        collision = lbmpy.create_lb_collision_rule(
            lbm_config=model(), lbm_optimisation=lbmpy.LBMOptimisation(cse_global=True)
        )
        rule = create_lb_update_rule_sparse(collision, *fields)
        self.sweep = ps.create_kernel(
            rule, replace(threaded(threads), ghost_layers=0)
        ).compile()

    @staticmethod
    def find_sources(fluid: Array) -> Array:
        """The table of lbmpy's SparseLbMapper, whose own loop takes too long."""
        count = np.count_nonzero(fluid)
        number = np.cumsum(fluid).reshape(fluid.shape) - 1
        sources = [
            np.where(
                pulled(fluid, i),
                pulled(number, i) + i * count,
                number + OPPOSITE[i] * count,
            )[fluid]
            for i in range(1, STENCIL.Q)
        ]
        return np.stack(sources).astype("uint32")

    def step(self) -> None:
        self.sweep(src=self.src.T, dst=self.dst.T, idx=self.sources.T)
        self.src, self.dst = self.dst, self.src

    def fluid_populations(self) -> Array:
        return self.src


def solvers(problem: Problem, threads: int) -> Iterator[Solver]:
    for pattern in streaming.streaming_patterns:
        yield BoxSolver(problem, threads, pattern, uncached=False)
    yield BoxSolver(problem, threads, "pull", uncached=True)
    yield ListSolver(problem, threads)


def seconds_for(solver: Solver, steps: int) -> float:
    start = time.perf_counter()
    for _ in range(steps):
        solver.step()
    return time.perf_counter() - start


def measure_lbmpy(solver: Solver, problem: Problem) -> float:
    """Fluid cells a second, in the median run, as `tufa bench` takes it."""
    seconds_for(solver, CHECKED_STEPS)
    error = np.abs(solver.fluid_populations() - problem.expected).max()
    if not error <= AGREEMENT:
        sys.exit(f"lbmpy ({solver.name}) differs from the plain loop by {error:.1e}")
    steps = 2 * math.ceil(RUN_SECONDS / seconds_for(solver, 2))
    seconds = statistics.median(seconds_for(solver, steps) for _ in range(TIMED_RUNS))
    return int(np.count_nonzero(problem.fluid)) * steps / seconds


@dataclass(frozen=True)
class Tufa:
    command: Path
    geometry: str
    edge: int
    threads: int

    def call(self, *arguments: str) -> Any:
        scene = ["--geometry", self.geometry, "--size", str(self.edge)]
        ran = subprocess.run(
            [self.command.resolve(), *arguments, *scene, "--backend", "cpu", "--json"],
            env=os.environ | {"OMP_NUM_THREADS": str(self.threads)},
            capture_output=True,
            text=True,
            check=False,
        )
        if ran.returncode != 0:
            sys.exit(f"tufa {arguments[0]} failed: {ran.stderr}")
        return json.loads(ran.stdout)

    def fluid(self) -> Array:
        """A saved field is NaN in inactive cells."""
        with tempfile.TemporaryDirectory() as folder:
            saved = f"{folder}/field.npy"
            self.call("run", "heat", "--steps", "0", "--save", saved)
            return ~np.isnan(np.load(saved))

    def rate(self) -> float:
        (row,) = self.call("bench", "d3q19", "--precision", "f32")["results"]
        return float(row["rate"])


def report(name: str, rate: float) -> None:
    print(f"  {name:<36} {rate / 1e6:8.1f} M fluid cells/s", flush=True)


def compare(tufa: Tufa) -> None:
    print(f"{tufa.geometry} at {tufa.edge}^3 (threads: {tufa.threads})", flush=True)
    problem = pose(tufa.fluid())
    ours = tufa.rate()
    report("Tufa", ours)
    theirs = {}
    for solver in solvers(problem, tufa.threads):
        theirs[solver.name] = measure_lbmpy(solver, problem)
        report(f"lbmpy {version('lbmpy')}, {solver.name}", theirs[solver.name])
    best = max(theirs, key=theirs.__getitem__)
    print(f"  Tufa is {ours / theirs[best]:.2f} times as fast as lbmpy's best ({best})")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tufa", type=Path, default=Path("build/tools/tufa"))
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--edge", type=int, default=192, help="of the box")
    parser.add_argument("--geometry", choices=["full", "pack"], help="by default, both")
    arguments = parser.parse_args()
    if not arguments.tufa.is_file():
        parser.error(f"there is no {arguments.tufa}; name the command with --tufa")
    if arguments.threads < 1 or arguments.edge < MIN_EDGE:
        parser.error(f"--threads is at least 1, and --edge at least {MIN_EDGE}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    for geometry in [arguments.geometry] if arguments.geometry else ["full", "pack"]:
        compare(Tufa(arguments.tufa, geometry, arguments.edge, arguments.threads))


if __name__ == "__main__":
    main()
