"""The n by n queen graph in n colours. The first rank is fixed."""

import clingo

PROGRAM = """
#const n = 9.
{ colour(X, Y, 1..n) } = 1 :- X = 1..n, Y = 1..n.
:- C = 1..n, X = 1..n, not { colour(X, Y, C) } = 1.
:- C = 1..n, Y = 1..n, not { colour(X, Y, C) } = 1.
:- C = 1..n, D = 2..2*n, 2 { colour(X, D-X, C) : X = 1..n }.
:- C = 1..n, D = 1-n..n-1, 2 { colour(X, X+D, C) : X = 1..n }.
:- X = 1..n, not colour(X, 1, X).
"""


def main() -> None:
    control = clingo.Control()
    control.add(PROGRAM)
    control.ground()
    print("some" if control.solve().satisfiable else "none")


if __name__ == "__main__":
    main()
