"""Times whole processes, and prints them beside their peers and targets."""
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float  # Peak resident memory, mapped pages included.


class Bench:
    """Commands are shell text. They write into `scratch`, which is emptied before each run."""

    def __init__(self, scratch: Path, runs: int) -> None:
        self.scratch = scratch
        self.log = scratch.with_suffix(".log")  # The last command's messages.
        self.runs = runs
        self.misses = 0
        self.known: dict[str, Timing] = {}

    def time(self, command: str) -> Timing:
        if command not in self.known:
            self.time_in_turns(command)
        return self.known[command]

    def time_in_turns(self, *commands: str) -> None:
        """Keeps the best of several runs; of two, for a command that takes more than four seconds.

        A machine's speed drifts from minute to minute, so commands of like length take turns. Not so with a JVM: after
        a pause of seconds, the next write, even cp's, can take three times as long in a virtual machine.
        """
        timings: dict[str, list[Timing]] = {command: [] for command in commands}
        for turn in range(self.runs):
            for command, earlier in timings.items():
                if turn < 2 or earlier[-1].seconds <= 4:
                    earlier.append(self.run_once(command))
        for command, runs in timings.items():
            self.known[command] = Timing(min(run.seconds for run in runs), max(run.megabytes for run in runs))

    def run_once(self, command: str) -> Timing:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(parents=True)
        with self.log.open("wb") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(["sh", "-c", command], cwd=self.scratch, stdin=subprocess.DEVNULL,
                                       stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        if status != 0:
            sys.exit(f"bench: failed: {command}\n{self.log.read_text(errors='replace')}")
        return Timing(seconds, usage.ru_maxrss * 1024 / 1e6)

    def written(self, command: str) -> int:
        """The bytes of the files that a command writes."""
        self.run_once(command)
        return sum(path.stat().st_size for path in self.scratch.rglob("*") if path.is_file())

    def output(self, command: str) -> str:
        return subprocess.run(["sh", "-c", command], check=True, stdout=subprocess.PIPE, text=True).stdout

    def heading(self, title: str, *columns: str) -> None:
        names = columns or ("Job", "Input", "Seconds", "Peak MB", "Beside", "Its seconds", "Result", "Target")
        print(f"\n### {title}\n\n| {' | '.join(names)} |\n|{'---|' * len(names)}", flush=True)

    def row(self, *cells: str) -> None:
        print(f"| {' | '.join(cells)} |", flush=True)

    def judge(self, job: str, shape: str, command: str, peer: tuple[str, str] | None, result: str, target: str,
              met: bool) -> None:
        self.misses += not met
        ours = self.time(command)
        beside = (peer[0], f"{self.time(peer[1]).seconds:.3f}") if peer else ("", "")
        self.row(job, shape, f"{ours.seconds:.3f}", f"{ours.megabytes:.0f}", *beside, result,
                 target if met else f"**{target}: missed**")

    def faster(self, job: str, shape: str, command: str, peer: tuple[str, str], times: float) -> None:
        ratio = self.time(peer[1]).seconds / self.time(command).seconds
        digits = 1 if ratio > 3 else 2
        self.judge(job, shape, command, peer, f"{ratio:.{digits}f}× faster", f"{times:g}×", ratio >= times)

    def at_most(self, job: str, shape: str, command: str, peer: tuple[str, str], times: float) -> None:
        self.time_in_turns(command, peer[1])
        ratio = self.time(command).seconds / self.time(peer[1]).seconds
        self.judge(job, shape, command, peer, f"{ratio:.2f}× as long", f"≤ {times:g}×", ratio <= times)

    def rate(self, job: str, shape: str, command: str, amount: float, unit: str, least: float) -> None:
        rate = amount / self.time(command).seconds
        self.judge(job, shape, command, None, f"{rate:.1f} {unit}/s", f"{least:g}", rate >= least)

    def memory(self, job: str, shape: str, command: str, most: float) -> None:
        peak = self.time(command).megabytes
        self.judge(job, shape, command, None, f"{peak:.0f} MB", f"≤ {most:.0f} MB", peak <= most)
