"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"


@dataclass(frozen=True)
class Result:
    job: str
    seconds: float
    baseline: float | None = None
    note: str = ""

    def __str__(self) -> str:
        against = f"{self.baseline:.3g} s | {self.seconds / self.baseline:.2g}" if self.baseline else " | "
        return f"| {self.job} | {self.seconds:.3g} s | {against} | {self.note} |"


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The best of a few runs, on the wall clock."""

    def once() -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return min(once() for _ in range(repeats))


def command(job: str, *arguments: object, output: Path | None = None) -> Result:
    """One `riskboard` command, with the peak memory of its largest process."""
    with (output or Path(os.devnull)).open("wb") as stream:
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "riskboard", *map(str, arguments)], stdout=stream, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"riskboard {arguments[0]} failed")
    return Result(job, time.perf_counter() - start, note=f"{usage.ru_maxrss / 1024:.0f} MB")
