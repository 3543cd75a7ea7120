"""The least autocorrelation energy of n signs. The first two are fixed."""

import clingo

PROGRAM = """
#const n = 20.
{ plus(3..n) }. plus(1..2).
differ(K, I) :- K = 1..n-1, I = 1..n-K, plus(I), not plus(I+K).
differ(K, I) :- K = 1..n-1, I = 1..n-K, not plus(I), plus(I+K).
% The correlation at shift K is V or more in size.
reaches(K, V) :- K = 1..n-1, V = 1..n-K, (n-K+V+1)/2 { differ(K, I) }.
reaches(K, V) :- K = 1..n-1, V = 1..n-K, { differ(K, I) } (n-K-V)/2.
#minimize { 2*V-1, K, V : reaches(K, V) }.
"""


def main() -> None:
    control = clingo.Control(["--models=0"])
    control.add(PROGRAM)
    control.ground()
    assert control.solve().exhausted
    print(int(control.statistics["summary"]["costs"][0]))


if __name__ == "__main__":
    main()
