"""The number of solutions of the Battleships in the puzzle's file."""

import os
from collections import defaultdict
from itertools import product
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
from ortools.sat.python import cp_model

LONGEST = 5


def model() -> cp_model.CpModel:
    picture = Path(__file__).with_suffix(".puz").read_text().split('"""')[1]
    clue = [line.split() for line in picture.strip().splitlines()]
    n = len(clue) - 1
    m = cp_model.CpModel()
    covers, claims = defaultdict(list), defaultdict(list)
    for length in range(1, LONGEST + 1):
        ships = []
        for w, h in sorted({(length, 1), (1, length)}):
            for x, y in product(range(n - w + 1), range(n - h + 1)):
                ships.append(m.new_bool_var(""))
                for c in product(range(x, x + w), range(y, y + h)):
                    covers[c].append(ships[-1])
                # Ships that are grown by one cell to the right and down do not overlap.
                for c in product(range(x, x + w + 1), range(y, y + h + 1)):
                    claims[c].append(ships[-1])
        m.add(sum(ships) == LONGEST + 1 - length)
    for rivals in claims.values():
        m.add_at_most_one(rivals)
    full = {c: m.new_bool_var("") for c in covers}
    for (x, y), over in covers.items():
        m.add_exactly_one([~full[x, y], *over])
        if clue[y][x] != ".":
            m.add(full[x, y] == int(clue[y][x] == "o"))
    for i in range(n):
        m.add(sum(full[i, y] for y in range(n)) == int(clue[n][i]))
        m.add(sum(full[x, i] for x in range(n)) == int(clue[i][n]))
    return m


class Counter(cp_model.CpSolverSolutionCallback):
    total = 0

    def on_solution_callback(self) -> None:
        self.total += 1


def main() -> None:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = True
    counter = Counter()
    status = solver.solve(model(), counter)
    assert status == cp_model.OPTIMAL
    print(counter.total)


if __name__ == "__main__":
    main()
