"""The number of solutions of the Kurodoko in the puzzle's file."""

from collections.abc import Iterator
from pathlib import Path

import clingo

PROGRAM = """
{ black(X, Y) } :- cell(X, Y), not clue(X, Y, _).
sees(X, Y, A, B, 0) :- clue(X, Y, _), step(A, B).
sees(X, Y, A, B, D+1) :- sees(X, Y, A, B, D), clue(X, Y, N), D < N,
    U = X+A*(D+1), V = Y+B*(D+1), cell(U, V), not black(U, V).
:- clue(X, Y, N), not #count { A, B, D : sees(X, Y, A, B, D), D > 0 } = N-1.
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
            yield f"cell({x}, {y})."
            if token != ".":
                yield f"clue({x}, {y}, {token})."


def main() -> None:
    control = clingo.Control(["--models=0"])
    control.add(PROGRAM + "".join(facts()))
    control.ground()
    assert control.solve().exhausted
    print(int(control.statistics["summary"]["models"]["enumerated"]))


if __name__ == "__main__":
    main()
