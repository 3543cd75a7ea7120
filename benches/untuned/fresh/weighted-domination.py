"""The cheapest knights that hold or attack every cell, at the prices in the puzzle's file."""

import os
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
from ortools.sat.python import cp_model

LEAPS = [(a, b) for a in range(-2, 3) for b in range(-2, 3) if a * a + b * b in (0, 5)]


def model() -> cp_model.CpModel:
    picture = Path(__file__).with_suffix(".puz").read_text().split('"""')[1]
    price = {
        (x, y): int(word)
        for y, line in enumerate(picture.strip().splitlines())
        for x, word in enumerate(line.split())
    }
    m = cp_model.CpModel()
    knight = {c: m.new_bool_var("") for c in price}
    for x, y in price:
        m.add_bool_or(knight[x + a, y + b] for a, b in LEAPS if (x + a, y + b) in price)
    m.minimize(sum(price[c] * knight[c] for c in price))
    return m


def main() -> None:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 2
    status = solver.solve(model())
    assert status == cp_model.OPTIMAL
    print(round(solver.objective_value))


if __name__ == "__main__":
    main()
