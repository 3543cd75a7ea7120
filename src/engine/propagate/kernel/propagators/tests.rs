//! One harness for every propagator: under random narrowing and backtracking, it must lose no solution of a
//! naive test, and accept no other full assignment.

use std::sync::Arc;

use fastrand::Rng;
use itertools::Itertools;

use super::super::engine::Engine;
use super::{LexLeader, OpaqueConstraint};
use crate::model::{
    Constraint, Form, Linear, Literal, Lookup, Model, Operation, Symmetry, Test, Values, Var,
};

const DIVES: usize = 300;

fn ranges(ends: &[(i64, i64)]) -> Vec<Values> {
    ends.iter().map(|&(low, high)| Values::between(low, high)).collect()
}

fn sum(factors: &[i64], constant: i64) -> Linear {
    Linear { terms: factors.iter().copied().enumerate().collect(), constant }
}

fn literals(signs: &[bool]) -> Vec<Literal> {
    signs.iter().enumerate().map(|(var, &value)| Literal { var, value }).collect()
}

fn model(domains: Vec<Values>, form: Form, result: Option<Var>) -> Model {
    let decisions = result.unwrap_or(domains.len());
    Model { domains, decisions, constraints: vec![Constraint { form, result }], ..Model::default() }
}

fn check_engine(mut engine: Engine, domains: &[Values], holds: impl Fn(&[i64]) -> bool) {
    let rows = domains.iter().map(|domain| domain.iter().collect_vec()).multi_cartesian_product();
    let (solutions, others): (Vec<_>, Vec<_>) = rows.partition(|row| holds(row));
    assert!(!solutions.is_empty() && !others.is_empty(), "the case tests nothing");
    assert!(engine.propagate().is_ok());
    let mut random = Rng::with_seed(1);
    for dive in 0..DIVES {
        // Half the dives aim at a solution, which random steps would seldom reach.
        let aim = (dive % 2 == 0).then(|| &solutions[random.usize(..solutions.len())]);
        let (root, mut left) = (engine.checkpoint(), solutions.iter().collect_vec());
        loop {
            let store = &mut engine.store;
            let is_kept = |row: &&Vec<i64>| {
                row.iter().enumerate().all(|(var, &value)| store.contains(var, value))
            };
            assert_eq!(left.iter().find(|row| !is_kept(row)), None, "a solution was lost");
            let Some(var) =
                random.choice((0..domains.len()).filter(|&var| !store.is_fixed(var)).collect_vec())
            else {
                assert_eq!(left.len(), 1, "an assignment that is no solution was accepted");
                break;
            };
            let value = random.choice(store.values(var).collect_vec()).unwrap();
            let wanted = aim.map_or(random.bool(), |aim| aim[var] == value);
            left.retain(|row| (row[var] == value) == wanted);
            let narrowed = if wanted { store.fix(var, value) } else { store.remove(var, value) };
            if narrowed.and_then(|()| engine.propagate()).is_err() {
                assert_eq!(left.first(), None, "it failed with a solution left");
                break;
            }
        }
        engine.restore(root);
    }
}

/// The form is demanded.
fn check_demand(domains: &[(i64, i64)], form: Form, holds: impl Fn(&[i64]) -> bool) {
    let model = model(ranges(domains), form, None);
    check_engine(Engine::new(&model, &[]), &model.domains, holds);
}

/// The form defines the last variable.
fn check_function(domains: &[(i64, i64)], form: Form, value: impl Fn(&[i64]) -> i64) {
    let model = model(ranges(domains), form, Some(domains.len() - 1));
    check_engine(Engine::new(&model, &[]), &model.domains, |row| value(row) == row[row.len() - 1]);
}

/// Demanded, and reified.
fn check_truth(domains: &[(i64, i64)], form: Form, holds: impl Fn(&[i64]) -> bool) {
    check_demand(domains, form.clone(), &holds);
    check_function(&[domains, &[(0, 1)]].concat(), form, |row| holds(row).into());
}

#[test]
fn linear() {
    let (domains, total) = ([(-3, 4), (0, 5), (1, 4)], |x: &[i64]| 2 * x[0] - 3 * x[1] + x[2] + 1);
    let form = |test| Form::Compare(sum(&[2, -3, 1], 1), test);
    check_truth(&domains, form(Test::Zero), |x| total(x) == 0);
    check_truth(&domains, form(Test::NotPositive), |x| total(x) <= 0);
    check_demand(&domains, form(Test::NonZero), |x| total(x) != 0);
    check_function(&[(-3, 4), (0, 5), (1, 4), (-9, 9)], Form::Sum(sum(&[2, -3, 1], 1)), total);
    check_truth(&[(0, 6), (1, 5)], Form::Compare(sum(&[1, -1], 2), Test::Zero), |x| {
        x[0] + 2 == x[1]
    });
    check_demand(&[(0, 6), (1, 5)], Form::Compare(sum(&[1, -1], 2), Test::NonZero), |x| {
        x[0] + 2 != x[1]
    });
}

#[test]
fn logic() {
    check_truth(&[(0, 1); 4], Form::Any(literals(&[true, false, true, false])), |x| {
        x[..4] != [0, 1, 0, 1]
    });
    check_truth(&[(0, 9)], Form::Member(0, Values::of([2, 3, 7]).unwrap()), |x| {
        [2, 3, 7].contains(&x[0])
    });
}

#[test]
fn arithmetic() {
    let (wide, form) =
        ([(-14, 15), (-4, 5), (-30, 30)], |operation| Form::Operation(operation, 0, 1));
    let floor = |x: &[i64]| if x[1] == 0 { 0 } else { (x[0] as f64 / x[1] as f64).floor() as i64 };
    check_function(&wide, form(Operation::Product), |x| x[0] * x[1]);
    check_function(&wide, form(Operation::Quotient), floor);
    check_function(&wide, form(Operation::Remainder), |x| {
        if x[1] == 0 { 0 } else { x[0] - floor(x) * x[1] }
    });
    let unary = |operation| Form::Operation(operation, 0, 0);
    check_function(&[(-15, 20), (5, 300)], unary(Operation::Product), |x| x[0] * x[0]);
    check_function(&[(-15, 20), (-700, 300)], unary(Operation::OddPower(3)), |x| {
        x[0] * x[0] * x[0]
    });
    check_function(&[(-5, 60), (0, 6)], unary(Operation::Root), |x| {
        (x[0].max(0) as f64).sqrt() as i64
    });
    check_function(&[(-6, 4), (0, 5)], Form::Absolute(0), |x| x[0].abs());
    let domains = [(0, 4), (2, 6), (-1, 3), (0, 5)];
    check_function(&domains, Form::Maximum(vec![0, 1, 2]), |x| x[0].max(x[1]).max(x[2]));
    check_function(&domains, Form::Minimum(vec![0, 1, 2]), |x| x[0].min(x[1]).min(x[2]));
}

#[test]
fn element_and_tables() {
    let element = Form::Element(0, vec![(1, 1), (2, 2), (3, 1)]);
    check_function(&[(1, 3), (0, 4), (2, 6), (1, 5)], element, |x| x[[1, 2, 1][x[0] as usize - 1]]);
    let rows = [[0, 1, 2], [0, 3, 3], [2, 1, 0], [3, 3, 1]];
    check_demand(&[(0, 3); 3], Form::Table(vec![0, 1, 2], rows.concat().into()), |x| {
        rows.iter().any(|row| row == x)
    });
    let lookup = |output: fn(i64) -> i64| {
        let outputs = (0..20).map(output).collect();
        Form::Lookup(vec![0, 1], Arc::new(Lookup { axes: ranges(&[(0, 3), (0, 4)]), outputs }))
    };
    check_function(&[(0, 3), (0, 4), (0, 6)], lookup(|at| at * at % 7), |x| {
        (5 * x[0] + x[1]).pow(2) % 7
    });
    check_demand(&[(0, 3), (0, 4)], lookup(|at| (at % 3 == 0).into()), |x| {
        (5 * x[0] + x[1]) % 3 == 0
    });
}

#[test]
fn matching() {
    let mut random = Rng::with_seed(1);
    for spare in [0, 0, 1, 3] {
        let mut domain = |own: i64| {
            Values::of([own].into_iter().chain((0..1 + own % 2).map(|_| random.i64(0..12 + spare))))
        };
        let domains = (0..12).filter_map(&mut domain).collect();
        let model = model(domains, Form::AllDifferent((0..12).map(|var| (var, 0)).collect()), None);
        check_engine(Engine::new(&model, &[]), &model.domains, |row| row.iter().all_unique());
    }
}

#[test]
fn all_different() {
    let form = Form::AllDifferent(vec![(0, 0), (1, 0), (2, 1), (3, 0)]);
    check_demand(&[(1, 4), (1, 3), (0, 3), (2, 4)], form, |x| {
        [x[0], x[1], x[2] + 1, x[3]].iter().all_unique()
    });
    let gaps =
        |x: &[i64]| x.iter().tuple_combinations().map(|(low, high)| high - low).collect_vec();
    let form = Form::DistinctDifferences(vec![0, 1, 2, 3]);
    check_demand(&[(0, 1), (1, 7), (2, 8), (3, 9)], form, |x| {
        gaps(x).iter().all(|&gap| gap > 0) && gaps(x).iter().all_unique()
    });
    let outputs = (0..25).map(|at: i64| (at / 5 - at % 5).abs()).collect_vec();
    let distance = |first| {
        (vec![first, first + 1], Lookup { axes: ranges(&[(0, 4); 2]), outputs: outputs.clone() })
    };
    let steps =
        |x: &[i64]| x.windows(2).map(|pair| (pair[0] - pair[1]).abs()).chain([0]).all_unique();
    check_demand(&[(0, 4); 4], Form::Unrepeated((0..3).map(distance).collect()), steps);
}

#[test]
fn connected() {
    // A ring of six.
    let ring = literals(&[true; 6])
        .into_iter()
        .zip((0..6).map(|node| vec![(node + 5) % 6, (node + 1) % 6]));
    let runs = |x: &[i64]| (0..6).filter(|&node| x[node] == 1 && x[(node + 1) % 6] == 0).count();
    check_demand(&[(0, 1); 6], Form::Connected(ring.collect()), |x| runs(x) <= 1);
}

#[test]
fn line() {
    let way =
        |x: &[i64], from: usize, to: usize| (x[to] / 3 - x[from] / 3, x[to] % 3 - x[from] % 3);
    for (points, second) in [(3, (0, 2)), (4, (2, 3))] {
        let holds = |x: &[i64]| {
            way(x, 0, 1).0 * way(x, second.0, second.1).1
                == way(x, 0, 1).1 * way(x, second.0, second.1).0
        };
        for result in [None, Some(points)] {
            let domains = [vec![(0, 8); points], vec![(0, 1); result.iter().count()]].concat();
            let mut model = model(ranges(&domains), Form::Aligned((0..points).collect()), result);
            model.points = (0..9).map(|cell| Some((cell / 3, cell % 3))).collect();
            check_engine(Engine::new(&model, &[]), &model.domains, |x| {
                holds(x) == result.is_none_or(|truth| x[truth] == 1)
            });
        }
    }
}

#[test]
fn opaque() {
    #[derive(Clone)]
    struct HasEvenProduct;
    impl OpaqueConstraint for HasEvenProduct {
        fn holds(&mut self, values: &[i64]) -> Option<bool> {
            Some(values.iter().product::<i64>() % 2 == 0)
        }

        fn duplicate(&self) -> Box<dyn OpaqueConstraint> {
            Box::new(self.clone())
        }
    }
    let model = model(ranges(&[(1, 5); 3]), Form::Opaque(0, vec![0, 1, 2]), None);
    check_engine(Engine::new(&model, &[Box::new(HasEvenProduct)]), &model.domains, |x| {
        x.iter().any(|value| value % 2 == 0)
    });
}

/// The engine adds the knapsack and covering bounds by itself, where there is an objective.
#[test]
fn bounds_on_an_objective() {
    let with_objective = |gains: &[i64], range, demands: Vec<Form>| {
        let mut model = model(
            ranges(&[[(0, 1); 5].as_slice(), &[range]].concat()),
            Form::Sum(sum(gains, 0)),
            Some(5),
        );
        model.constraints.extend(demands.into_iter().map(|form| Constraint { form, result: None }));
        Model { objective: Some(5), ..model }
    };
    let dot = |factors: [i64; 5], x: &[i64]| {
        factors.iter().zip(x).map(|(factor, value)| factor * value).sum::<i64>()
    };
    let (gains, loads) = ([5, 4, 7, 2, 3], [3, 4, 5, 1, 4]);
    let model =
        with_objective(&gains, (0, 21), vec![Form::Compare(sum(&loads, -9), Test::NotPositive)]);
    check_engine(Engine::new(&model, &[]), &model.domains, |x| {
        dot(loads, x) <= 9 && dot(gains, x) == x[5]
    });
    let (costs, needs) = ([-2, -3, -1, -4, -2], [[0, 1], [1, 2], [3, 4], [0, 4]]);
    let clause = |need: [Var; 2]| Form::Any(need.map(|var| Literal { var, value: true }).into());
    let model = with_objective(&costs, (-12, 0), needs.map(clause).into());
    let holds = |x: &[i64]| {
        needs.iter().all(|&[one, other]| x[one] + x[other] > 0) && dot(costs, x) == x[5]
    };
    check_engine(Engine::new(&model, &[]), &model.domains, holds);
}

#[test]
fn lex_leader() {
    let model = Model { domains: ranges(&[(0, 2); 4]), decisions: 4, ..Model::default() };
    let turns = (1..4)
        .map(|by| Symmetry::of_variables((0..4).map(|var| (var + by) % 4).collect()))
        .collect_vec();
    let mut engine = Engine::new(&model, &[]);
    let leader = LexLeader::new(&turns, &[0, 1, 2, 3], None, &mut engine.store);
    engine.add(Box::new(leader), 0..4);
    check_engine(engine, &model.domains, |x| (1..4).all(|by| *x <= *[&x[by..], &x[..by]].concat()));
}
