#!/usr/bin/env python3
"""Times the wave and 27-point stencils on `ball` in JAX and with torch.compile.

Each is a masked dense box in float, and rates count active cells, as those of
`tufa bench wave box --geometry ball` do. The peers do less than Tufa: inactive cells
just hold zero, and the wave has no source or layer. They sweep the ball's bounding box
only, and the wave's mask is folded into its coefficient. Both are checked against
NumPy on a window, and with --tufa, NumPy against `tufa run` on a small ball.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from masked import ALPHA, RADIUS, WAVE_DT, ball, box_neighbors, wide_laplacian
from ours import median_seconds

CASES = ("wave", "box")
SMALL_SIZE = 40
WINDOW = 12
CHECKED_STEPS = 2
TOLERANCE = 1e-5
THRESHOLDS = (
    "realize_reads_threshold",
    "realize_acc_reads_threshold",
    "realize_opcount_threshold",
)

# Takes steps, waits for them, and returns u.
Stepper = Callable[[int], Any]


def advance(case: str, u: Any, before: Any, weight: Any, pad: Any) -> Any:
    """The next u. `weight` is the mask, for the wave times (speed dt)^2."""
    r, n = RADIUS[case], len(u)
    padded = pad(u, r)

    def at(*offset: int) -> Any:
        return padded[tuple(slice(r + d, r + d + n) for d in offset)]

    if case == "wave":
        return 2 * u - before + weight * wide_laplacian(at)
    return weight * ((1 - 128 * ALPHA / 30) * u + ALPHA / 30 * box_neighbors(at))


def bounding(size: int) -> slice:
    """The ball's extent, widened to a multiple of 8 cells where there is room."""
    edge = min(size, math.ceil((0.96 * size + 1) / 8) * 8)
    return slice((size - edge) // 2, (size + edge) // 2)


def pose(case: str, size: int, index: Any, to_float: Any) -> tuple[Any, Any]:
    """A rough u that starts at rest, and its weight, on the cube of these indices."""
    mask = ball(size, index)
    noise = (7 * index[:, None, None] + 11 * index[:, None] + index * index) % 17
    u = mask * (0.25 + to_float(noise) / 32)
    return u, to_float(mask) * (0.5 * WAVE_DT) ** 2 if case == "wave" else mask


def in_numpy(case: str, size: int, index: Any, steps: int) -> Any:
    before, weight = pose(case, size, index, np.float64)
    u = before
    for _ in range(steps):
        u, before = advance(case, u, before, weight, np.pad), u
    return u


def in_jax(case: str, size: int) -> Stepper:
    import jax
    import jax.numpy as jnp

    index = jnp.arange(size)[bounding(size)]
    u, weight = jax.jit(partial(pose, case, size, to_float=jnp.float32))(index)
    state = [u, u.copy()]

    # One step a call, written over the older u. In a loop, XLA would copy to swap the
    # two, and it would fuse unrolled steps at the price of repeating their work.
    step = jax.jit(
        lambda u, before, weight: advance(case, u, before, weight, jnp.pad),
        donate_argnums=1,
        keep_unused=True,
    )

    def run(steps: int) -> Any:
        for _ in range(steps):
            state[:] = step(state[0], state[1], weight), state[0]
        return state[0].block_until_ready()

    return run


def in_torch(case: str, size: int) -> Stepper:
    import torch
    import torch._inductor

    device = "cuda" if torch.cuda.is_available() else "cpu"
    index = torch.arange(size, device=device, dtype=torch.int32)
    u, weight = pose(case, size, index[bounding(size)], torch.Tensor.float)
    state = [u, u.clone()]

    def pad(array: Any, cells: int) -> Any:
        return torch.nn.functional.pad(array, (cells,) * 6)

    # With the usual thresholds, the padded array and partial sums are written out.
    options = {
        name: 1000 for name in torch._inductor.list_options() if name in THRESHOLDS
    }
    step = torch.compile(
        lambda u, before, weight: advance(case, u, before, weight, pad),
        dynamic=False,
        fullgraph=True,
        options=options,
    )

    def run(steps: int) -> Any:
        for _ in range(steps):
            state[:] = step(state[0], state[1], weight), state[0]
        if device == "cuda":
            torch.cuda.synchronize()
        return state[0]

    return run


def in_tufa(command: Path, case: str, start: Any) -> Any:
    settings = [f"alpha={ALPHA}"]
    if case == "wave":
        start = np.stack([start, start])
        settings = [f"courant={0.5 * WAVE_DT}", "amplitude=0", "layer=0"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "field.npy")
        np.save(path, start)
        arguments = f"run {case} --backend cpu --steps {CHECKED_STEPS}".split()
        arguments += [f"--set={setting}" for setting in settings]
        arguments += [f"--init={path}", f"--save={path}"]
        subprocess.run([command.resolve(), *arguments], check=True, capture_output=True)
        end = np.load(path)
    return end[0] if case == "wave" else end


def check(name: str, found: Any, expected: Any) -> None:
    error = np.abs(np.array(found.tolist()) - expected).max()
    if not error <= TOLERANCE:
        sys.exit(f"{name} differs from NumPy by {error:.2g}")


def check_tufa(command: Path, case: str) -> None:
    """Tufa's box has walls without flux, so that is compared away from them."""
    index = np.arange(SMALL_SIZE)
    start = np.where(
        ball(SMALL_SIZE, index), in_numpy(case, SMALL_SIZE, index, 0), np.nan
    )
    found = np.nan_to_num(in_tufa(command, case, start))
    part = (slice(None) if case == "wave" else slice(12, -12),) * 3
    check(
        f"Tufa's {case}",
        found[part],
        in_numpy(case, SMALL_SIZE, index, CHECKED_STEPS)[part],
    )


def check_peer(name: str, case: str, size: int, u: Any) -> None:
    """Compares a window across the ball's surface."""
    first, halo = round(0.223 * size) - WINDOW // 2, CHECKED_STEPS * RADIUS[case]
    index = np.arange(first - halo, first + WINDOW + halo)
    expected = in_numpy(case, size, index, CHECKED_STEPS)[(slice(halo, -halo),) * 3]
    first -= bounding(size).start
    check(f"{name}'s {case}", u[(slice(first, first + WINDOW),) * 3], expected)


def main() -> None:
    peers = {"jax": in_jax, "torch": in_torch}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", choices=peers, action="append", help="default: both")
    parser.add_argument("--size", type=int, default=768)
    parser.add_argument("--steps", type=int, default=20, help="in a timed run")
    parser.add_argument("--tufa", type=Path, help="the command, to check against")
    arguments = parser.parse_args()
    if arguments.size < SMALL_SIZE or arguments.steps < 1:
        parser.error(f"--size is at least {SMALL_SIZE}, and --steps at least 1")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")

    size, steps = arguments.size, arguments.steps
    active = int(ball(size, np.arange(size, dtype=np.int32)).sum())
    for case in CASES:
        if arguments.tufa:
            check_tufa(arguments.tufa, case)
        for name in arguments.peer or peers:
            run = peers[name](case, size)
            check_peer(name, case, size, run(CHECKED_STEPS))
            device = run(1).device
            rate = active * steps / median_seconds(partial(run, steps))
            print(f"{rate / 1e9:8.3f} G cells/s: {case}, {name}, {device}", flush=True)


if __name__ == "__main__":
    main()
