"""Golfers in foursomes, no two together twice. Week 1 and four golfers are fixed."""

import clingo

PROGRAM = """
#const groups = 8.
#const weeks = 7.
golfer(1..4*groups). week(1..weeks). group(1..groups).
{ in(P, W, G) : group(G) } = 1 :- golfer(P), week(W).
:- week(W), group(G), not { in(P, W, G) } = 4.
meet(P, Q, W) :- in(P, W, G), in(Q, W, G), P < Q.
:- golfer(P), golfer(Q), P < Q, 2 { meet(P, Q, W) }.
:- golfer(P), not in(P, 1, (P+3)/4).
:- P = 1..4, W = 2..weeks, not in(P, W, P).
"""


def main() -> None:
    control = clingo.Control()
    control.add(PROGRAM)
    control.ground()
    print("some" if control.solve().satisfiable else "none")


if __name__ == "__main__":
    main()
