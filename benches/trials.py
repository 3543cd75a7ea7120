#!/usr/bin/env python3
"""Races puz against general solvers on puzzles it was not tuned for, and checks every answer.

The peer of NAME.puz is NAME.py, or else grid_peer.py on the clues in NAME.txt.
"""

import argparse
import re
import sys
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from statistics import geometric_mean

from measure import Run, measure
from run import BUILD, HERE, build_puz, figure, install_peers, run_puz
from wordings import MOST_RATIO, QUICK_SECONDS

UNTUNED = HERE / "untuned"
SETS = [name for name in ("field", "grids", "fresh") if (UNTUNED / name).is_dir()]
CLAIM = re.compile(r"^[^#\n]*\bexpect +([\w-]+) *(?:#.*)?$", re.MULTILINE)
LEAST_SECONDS = 0.001  # the clock may read zero, and a ratio needs more


@dataclass
class Race:
    ours: Run
    theirs: Run
    limit: int

    def seconds(self, run: Run) -> float:
        return max(run.cpu_seconds, LEAST_SECONDS) if run.status == "ok" else self.limit

    def lead(self) -> float:
        return self.seconds(self.theirs) / self.seconds(self.ours)

    def is_behind(self) -> bool:
        return self.lead() < 1 / MOST_RATIO and self.seconds(self.ours) > QUICK_SECONDS


def claimed_answer(file: Path) -> str:
    claims = CLAIM.findall(file.read_text())
    if len(claims) != 1:
        sys.exit(f"{file} needs exactly one claim of a plain answer, such as `expect 12`")
    return claims[0]


def run_peer(python: str, file: Path, limit: int) -> Run:
    answer, script = claimed_answer(file), file.with_suffix(".py")
    arguments = (
        [script] if script.exists() else [UNTUNED / "grid_peer.py", file.with_suffix(".txt")]
    )
    run = measure([python, "-B", *map(str, arguments)], limit)
    if run.status == "ok" and run.output.split()[-1:] != [answer]:
        run.status = "wrong"
    return run


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_head(*titles: str) -> None:
    print_row(*titles)
    print_row("---", *["---:"] * (len(titles) - 1))


def print_race(name: str, race: Race) -> None:
    runs = (race.ours, race.theirs)
    times = [figure(run.cpu_seconds) if run.status == "ok" else run.status for run in runs]
    print_row(f"`{name}`", *times, figure(race.lead()), race.ours.peak_mb)


def print_summary(name: str, races: list[Race]) -> None:
    print_row(
        f"`{name}`",
        len(races),
        sum(race.ours.status == "ok" for race in races),
        sum(race.theirs.status == "ok" for race in races),
        figure(geometric_mean(race.lead() for race in races)),
        sum(race.is_behind() for race in races),
        max(race.ours.peak_mb for race in races),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    repeatable = "may be repeated; default: all"
    parser.add_argument("--set", action="append", choices=SETS, help=repeatable)
    parser.add_argument("--only", default="*", metavar="GLOB", help="just these, as in 'masyu-*'")
    parser.add_argument("--limit", type=int, default=15, help="CPU seconds for each run (15)")
    parser.add_argument("--puz", help="the binary to race (default: a fresh release build)")
    parser.add_argument("--python", help="a Python that has the peers (default: install them)")
    options = parser.parse_args()
    if options.limit < 1:
        parser.error("--limit must be at least 1")
    files = [
        file
        for name in dict.fromkeys(options.set or SETS)
        for file in sorted((UNTUNED / name).glob("*.puz"))
        if fnmatch(file.stem, options.only)
    ]
    if not files:
        parser.error(f"no puzzle matches {options.only}")
    puz = options.puz or build_puz()
    if not options.python:
        install_peers()
    python = options.python or str(BUILD / "venv" / "bin" / "python")

    print_head("puzzle", "puz", "peer", "peer ÷ puz", "puz MB")
    sets: dict[str, list[Race]] = {}
    failures = []
    for file in files:
        name, limit = f"{file.parent.name}/{file.stem}", options.limit
        race = Race(run_puz(puz, file, limit), run_peer(python, file, limit), limit)
        sets.setdefault(file.parent.name, []).append(race)
        print_race(name, race)
        for runner, run in (("puz", race.ours), ("peer", race.theirs)):
            if run.status in ("wrong", "error"):
                failures.append(f"{name}, {runner}: {run.status}: {run.output[:300]}")
    print()
    behind = f"over {MOST_RATIO:g} times behind and {QUICK_SECONDS:g} s"
    print_head("set", "puzzles", "puz finished", "peer finished", "peer ÷ puz", behind, "puz MB")
    for name, races in sets.items():
        print_summary(name, races)

    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
