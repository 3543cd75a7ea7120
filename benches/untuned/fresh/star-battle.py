"""The number of solutions of the Star Battle in the puzzle's file."""

from collections.abc import Iterator
from pathlib import Path

import clingo

PROGRAM = """
#const k = 5.
{ star(X, Y) } :- room(X, Y, _).
:- room(X, _, _), not { star(X, Y) } = k.
:- room(_, Y, _), not { star(X, Y) } = k.
:- room(_, _, R), not { star(X, Y) : room(X, Y, R) } = k.
:- star(X, Y), star(X+1, Y-1..Y+1).
:- star(X, Y), star(X, Y+1).
"""


def facts() -> Iterator[str]:
    picture = Path(__file__).with_suffix(".puz").read_text().split('"""')[1]
    for y, line in enumerate(picture.strip().splitlines(), 1):
        for x, token in enumerate(line.split(), 1):
            yield f"room({x}, {y}, {token})."


def main() -> None:
    control = clingo.Control(["--models=0"])
    control.add(PROGRAM + "".join(facts()))
    control.ground()
    assert control.solve().exhausted
    print(int(control.statistics["summary"]["models"]["enumerated"]))


if __name__ == "__main__":
    main()
