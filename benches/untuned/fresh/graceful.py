"""Graceful labellings of K5 x P2, in which the first clique rises from 0."""

import clingo

PROGRAM = """
#const k = 5.
#const q = k*k.
node((1..2, 1..k)).
edge((S, I), (S, J)) :- node((S, I)), node((S, J)), I < J.
edge((1, I), (2, I)) :- I = 1..k.
{ label(V, 0..q) } = 1 :- node(V).
:- L = 0..q, 2 { label(V, L) }.
gap(U, V, |A-B|) :- edge(U, V), label(U, A), label(V, B), A != B.
:- D = 1..q, not { gap(U, V, D) } = 1.
:- not label((1, 1), 0).
:- label((1, I), A), label((1, I+1), B), A > B.
"""


def main() -> None:
    control = clingo.Control(["--models=0"])
    control.add(PROGRAM)
    control.ground()
    assert control.solve().exhausted
    print(int(control.statistics["summary"]["models"]["enumerated"]))


if __name__ == "__main__":
    main()
