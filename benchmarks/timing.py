"""What the benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).parents[2] / "shared"
# A process inherits its parent's peak memory, so a small one stands between.
_LAUNCHER = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print('', resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
)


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


def peak(job: str, *arguments: object, output: Path | None = None) -> Result:
    """Python with these arguments, and the peak memory of its largest process."""
    with (output or Path(os.devnull)).open("wb") as stream:
        start = time.perf_counter()
        line = [sys.executable, "-Sc", _LAUNCHER, sys.executable, *map(str, arguments)]
        done = subprocess.run(line, stdout=stream, stderr=subprocess.PIPE, check=True)
    return Result(job, time.perf_counter() - start, note=f"{int(done.stderr.split()[-1]) / 1024:.0f} MB")


def command(job: str, *arguments: object, output: Path | None = None) -> Result:
    return peak(job, "-m", "riskboard", *arguments, output=output)
