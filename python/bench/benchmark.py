"""Measures the Python package with PyTorch's tensors. docs/performance.md has the targets.

Without a GPU it uses small arrays on the host, for which there are no targets.
"""

import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import torch

import mote

HAS_GPU = torch.cuda.is_available()
DEVICE = "cuda" if HAS_GPU else "cpu"
SIZE = (1920, 1080) if HAS_GPU else (320, 180)
# On the host, each count is divided by this.
SHRINK = 1 if HAS_GPU else 4096


def finish() -> None:
    if HAS_GPU:
        torch.cuda.synchronize()


def median_ms(work: Callable[[], object], rounds: int, calls: int = 1) -> tuple[float, float]:
    """Returns the time that a call takes on the host, and the time until the GPU is done too."""
    on_host, whole = [], []
    for _ in range(rounds + 3):
        finish()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        on_host.append(time.perf_counter() - start)
        finish()
        whole.append(time.perf_counter() - start)
    return statistics.median(on_host[3:]) * 1e3 / calls, statistics.median(whole[3:]) * 1e3 / calls


def report(what: str, value: float, unit: str) -> None:
    print(f"{what:<64}{value:>10.3f} {unit}", flush=True)


def measure_watch() -> None:
    large = torch.rand((64 << 20) // SHRINK, device=DEVICE)
    small = torch.rand(16, 3, device=DEVICE)
    size = f"{large.numel() * 4 / 2**20:g} MiB"
    _, peer = median_ms(lambda: bool(torch.isfinite(large).all()), 15, 10)
    on_host, whole = median_ms(lambda: mote.watch("large", large), 15, 10)
    report(f"bool(torch.isfinite(x).all()) of {size}", peer, "ms")
    report(f"mote.watch of {size}, without snapshots", whole, "ms")
    report("  of which on the host", on_host * 1e3, "µs")
    on_host, _ = median_ms(lambda: mote.watch("small", small), 50, 20)
    report("mote.watch of 16 points, on the host", on_host * 1e3, "µs")


def measure_pictures(count: int) -> None:
    points = torch.randn(count, 3, device=DEVICE)
    finish()
    start = time.perf_counter()
    with mote.show(points, window=False, size=SIZE) as view:
        view.picture()
        report(
            f"{count} points from the {view.source}: the first picture",
            time.perf_counter() - start,
            "s",
        )

        def take_frame() -> None:
            view.update(points.mul_(0.9999))
            view.picture()

        report("  a move, an update and a picture", median_ms(take_frame, 20)[1], "ms")


def used_mib() -> tuple[float, float]:
    """Returns the resident memory of this process and its viewer, and the GPU's memory in use."""
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    pages = sum(
        int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in ["self", *children]
    )
    free, total = torch.cuda.mem_get_info() if HAS_GPU else (0, 0)
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20, (total - free) / 2**20


def measure_growth() -> None:
    count = 10_000 if HAS_GPU else 100
    with mote.show(torch.randn(count, 3, device=DEVICE), window=False, size=(64, 64)) as view:
        for update in range(110_000):
            if update == 10_000:
                before = used_mib()
            points = torch.randn(count, 3, device=DEVICE)
            view.update(points, colour=points[:, 0])
            if update % 100 == 0:
                view.picture()
        after = used_mib()
    report("growth of host memory over 100,000 updates", after[0] - before[0], "MiB")
    if HAS_GPU:
        report("growth of GPU memory over the same", after[1] - before[1], "MiB")


if __name__ == "__main__":
    os.environ["MOTE_WATCH_EVERY"] = "0"
    print(torch.cuda.get_device_name() if HAS_GPU else "no GPU")
    measure_pictures((1 << 24) // SHRINK)
    measure_pictures(100_000_000 // SHRINK)
    measure_watch()
    measure_growth()
