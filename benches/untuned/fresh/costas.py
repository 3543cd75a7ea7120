"""The number of Costas arrays of one order."""

import clingo

PROGRAM = """
#const n = 9.
{ dot(X, 1..n) } = 1 :- X = 1..n.
:- Y = 1..n, not { dot(X, Y) } = 1.
vector(X, U-X, V-Y) :- dot(X, Y), dot(U, V), X < U, Y != V.
:- A = 1..n-1, B = 1-n..n-1, 2 { vector(X, A, B) }.
"""


def main() -> None:
    control = clingo.Control(["--models=0"])
    control.add(PROGRAM)
    control.ground()
    assert control.solve().exhausted
    print(int(control.statistics["summary"]["models"]["enumerated"]))


if __name__ == "__main__":
    main()
