"""The number of ways to pitch the tents in the puzzle's file."""

from collections.abc import Iterator
from pathlib import Path

import clingo

PROGRAM = """
step(0, 1; 0, -1; 1, 0; -1, 0).
{ tie(X, Y, X+A, Y+B) : step(A, B), grass(X+A, Y+B) } = 1 :- tree(X, Y).
tent(U, V) :- tie(_, _, U, V).
:- grass(U, V), 2 { tie(X, Y, U, V) }.
:- tent(X, Y), tent(X+1, Y-1..Y+1).
:- tent(X, Y), tent(X, Y+1).
:- file(X, N), not { tent(X, Y) } = N.
:- rank(Y, N), not { tent(X, Y) } = N.
#show tent/2.
"""


def facts() -> Iterator[str]:
    picture = Path(__file__).with_suffix(".puz").read_text().split('"""')[1]
    *rows, totals = (line.split() for line in picture.strip().splitlines())
    for x, total in enumerate(totals[:-1], 1):
        yield f"file({x}, {total})."
    for y, row in enumerate(rows, 1):
        yield f"rank({y}, {row[-1]})."
        for x, token in enumerate(row[:-1], 1):
            yield f"tree({x}, {y})." if token == "T" else f"grass({x}, {y})."


def main() -> None:
    control = clingo.Control(["--models=0", "--project"])
    control.add(PROGRAM + "".join(facts()))
    control.ground()
    assert control.solve().exhausted
    print(int(control.statistics["summary"]["models"]["enumerated"]))


if __name__ == "__main__":
    main()
