#!/usr/bin/env python3
"""Times each rewording of a task beside the task's usual wording, and fails if one is far slower."""

import argparse
import sys
from pathlib import Path

from run import HERE, build_puz, figure, run_puz

MOST_RATIO = 3.0
QUICK_SECONDS = 0.5


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=int, default=10, help="CPU seconds for each run (10)")
    parser.add_argument("--puz", help="the binary to time (default: a fresh release build)")
    options = parser.parse_args()
    puz = options.puz or build_puz()
    print("| task | rewording | seconds | ÷ usual |\n| --- | --- | ---: | ---: |")
    usual: dict[str, float] = {}
    misses: list[Path] = []
    for file in sorted((HERE / "wordings").glob("*.puz")):
        task, how = file.stem.split(".")
        if task not in usual:
            usual[task] = run_puz(puz, HERE / "tasks" / f"{task}.puz", options.limit).cpu_seconds
        run = run_puz(puz, file, options.limit)
        ratio = run.cpu_seconds / usual[task]
        time = figure(run.cpu_seconds) if run.status == "ok" else run.status
        print(f"| `{task}` | {how} | {time} | {figure(ratio)} |", flush=True)
        if run.status != "ok" or (ratio > MOST_RATIO and run.cpu_seconds >= QUICK_SECONDS):
            misses.append(file)
    for file in misses:
        print(f"too slow, or wrong: {file.name}", file=sys.stderr)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
