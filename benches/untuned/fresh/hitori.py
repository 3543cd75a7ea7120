"""The number of solutions of the Hitori in the puzzle's file."""

from collections.abc import Iterator
from pathlib import Path

import clingo

PROGRAM = """
cell(X, Y) :- number(X, Y, _).
{ black(X, Y) } :- cell(X, Y).
:- number(X, Y, N), number(X, V, N), Y < V, not black(X, Y), not black(X, V).
:- number(X, Y, N), number(U, Y, N), X < U, not black(X, Y), not black(U, Y).
step(0, 1; 0, -1; 1, 0; -1, 0).
:- black(X, Y), black(X+1, Y).
:- black(X, Y), black(X, Y+1).
% One of the first two cells is white.
reach(1, Y) :- Y = 1..2, not black(1, Y).
reach(X+A, Y+B) :- reach(X, Y), step(A, B), cell(X+A, Y+B), not black(X+A, Y+B).
:- cell(X, Y), not black(X, Y), not reach(X, Y).
"""


def facts() -> Iterator[str]:
    picture = Path(__file__).with_suffix(".puz").read_text().split('"""')[1]
    for y, line in enumerate(picture.strip().splitlines(), 1):
        for x, token in enumerate(line.split(), 1):
            yield f"number({x}, {y}, {token})."


def main() -> None:
    control = clingo.Control(["--models=0"])
    control.add(PROGRAM + "".join(facts()))
    control.ground()
    assert control.solve().exhausted
    print(int(control.statistics["summary"]["models"]["enumerated"]))


if __name__ == "__main__":
    main()
