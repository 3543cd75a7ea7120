"""The cheapest generalised assignment, for the tables in the puzzle's file."""

import os
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"
from ortools.sat.python import cp_model


def table(number: int) -> list[list[int]]:
    picture = Path(__file__).with_suffix(".puz").read_text().split('"""')[2 * number - 1]
    return [[int(word) for word in line.split()] for line in picture.strip().splitlines()]


def model() -> cp_model.CpModel:
    m = cp_model.CpModel()
    cost, load = table(1), table(2)
    does = [[m.new_bool_var("") for _ in row] for row in cost]
    for job in zip(*does, strict=True):
        m.add_exactly_one(job)
    dot = cp_model.LinearExpr.weighted_sum
    for jobs, loads in zip(does, load, strict=True):
        m.add(dot(jobs, loads) <= 4 * sum(loads) // (5 * len(load)))
    m.minimize(sum(dot(jobs, costs) for jobs, costs in zip(does, cost, strict=True)))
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
