"""Rows of bits in which any three columns show all eight patterns. Row 1 is fixed."""

from collections.abc import Iterator
from itertools import combinations, product

from pysat.formula import IDPool
from pysat.solvers import Cadical195

ROWS, COLUMNS = 12, 11


def clauses() -> Iterator[list[int]]:
    var = IDPool().id
    yield from ([-var((0, c))] for c in range(COLUMNS))
    for columns, signs in product(combinations(range(COLUMNS), 3), product((-1, 1), repeat=3)):
        shows = [var((r, columns, signs)) for r in range(ROWS)]
        yield shows
        for r, shown in enumerate(shows):
            yield from ([-shown, s * var((r, c))] for c, s in zip(columns, signs, strict=True))


def main() -> None:
    with Cadical195(bootstrap_with=clauses()) as solver:
        print("some" if solver.solve() else "none")


if __name__ == "__main__":
    main()
