"""Whether the deal of Black Hole in the puzzle's file can be won."""

from collections.abc import Iterator
from pathlib import Path

import clingo

PROGRAM = """
turn(1..51).
{ play(C, T) : rank(C, _) } = 1 :- turn(T).
:- rank(C, _), not { play(C, T) } = 1.
gone(C, T) :- play(C, T).
gone(C, T+1) :- gone(C, T), turn(T+1).
:- play((X, Y), T), Y > 1, not gone((X, Y-1), T-1).
top(1, 0).
top(R, T) :- play(C, T), rank(C, R).
:- top(R, T), turn(T), not top(R\\13+1, T-1), not top((R+11)\\13+1, T-1).
:- top(R, T), turn(T+1), not top(R\\13+1, T+1), not top((R+11)\\13+1, T+1).
"""


def facts() -> Iterator[str]:
    picture = Path(__file__).with_suffix(".puz").read_text().split('"""')[1]
    for y, line in enumerate(picture.strip().splitlines(), 1):
        for x, token in enumerate(line.split(), 1):
            yield f"rank(({x}, {y}), {token})."


def main() -> None:
    control = clingo.Control()
    control.add(PROGRAM + "".join(facts()))
    control.ground()
    print("some" if control.solve().satisfiable else "none")


if __name__ == "__main__":
    main()
