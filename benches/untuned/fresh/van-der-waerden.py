"""Two colours on 1..N, with no red progression of 3 terms and no blue one of K."""

from collections.abc import Iterator

from pysat.solvers import Cadical195

N, K = 97, 10


def clauses() -> Iterator[list[int]]:
    for terms, sign in (3, -1), (K, 1):
        for gap in range(1, N):
            for first in range(1, N - (terms - 1) * gap + 1):
                yield [sign * (first + i * gap) for i in range(terms)]


def main() -> None:
    with Cadical195(bootstrap_with=clauses()) as solver:
        print("some" if solver.solve() else "none")


if __name__ == "__main__":
    main()
