//! Proves that a change of the decisions keeps every solution a solution, by building each rule anew on the changed ones.

use itertools::Itertools;

use crate::compile::builder::{Builder, Gap, Lowered, combine, difference, straight_line};
use crate::model::{Form, Linear, Literal, Relabelling, Symmetry, Test, Values, Var, WIDEST};

/// The parts of rules that all the proofs for one model may build.
const BUDGET: usize = 400_000;

pub struct Prover {
    /// A copy to build in. Nothing more is required of it.
    builder: Builder,
    objective: Linear,
    budget: usize,
    /// What each variable becomes, where that has been worked out.
    images: Vec<Option<Lowered<Linear>>>,
    /// For each decision: the one whose value it takes, and how that is relabelled.
    sources: Vec<(Var, Relabelling)>,
    keeps_lines: bool,
}

impl Prover {
    pub fn new(builder: &Builder, objective: Option<&Linear>) -> Prover {
        let (objective, images) =
            (objective.cloned().unwrap_or_default(), vec![None; builder.domains.len()]);
        Prover {
            builder: builder.clone(),
            objective,
            budget: BUDGET,
            images,
            sources: Vec::new(),
            keeps_lines: true,
        }
    }

    pub fn is_spent(&self) -> bool {
        self.budget == 0
    }

    /// `keeps_lines`: it moves any cells by a motion of the plane.
    pub fn preserves(&mut self, symmetry: &Symmetry, keeps_lines: bool) -> bool {
        let mut sources = vec![(0, Relabelling::default()); symmetry.targets.len()];
        let mut images = vec![Err(Gap::NoForm); sources.len()];
        for (var, (&target, relabelling)) in
            symmetry.targets.iter().zip(&symmetry.values).enumerate()
        {
            if self.builder.watch.check().is_err() {
                return false;
            }
            let (from, to) = (&self.builder.domains[var], &self.builder.domains[target]);
            if relabelling.is_identity() {
                if from != to {
                    return false;
                }
                images[target] = Ok(Linear::var(var));
            } else {
                let outputs = from
                    .iter()
                    .take(WIDEST as usize)
                    .map(|value| relabelling.apply(value))
                    .collect_vec();
                if outputs.len() as u64 != from.size()
                    || Values::of(outputs.iter().copied()).as_ref() != Some(to)
                {
                    return false;
                }
                images[target] = to
                    .only()
                    .map(Linear::constant)
                    .or_else(|| straight_line(var, from, &outputs))
                    .ok_or(Gap::NoForm);
            }
            sources[target] = (var, relabelling.clone());
        }
        (self.sources, self.keeps_lines) = (sources, keeps_lines);
        self.gain(images).is_some_and(|gain| gain.only() == Some(0))
    }

    /// What the objective gains if these decisions become these sums. None unless every rule is kept.
    /// The caller sees to the domains.
    pub fn gain_by(&mut self, changes: impl IntoIterator<Item = (Var, Linear)>) -> Option<Values> {
        let mut images = (0..self.builder.decisions).map(|var| Ok(Linear::var(var))).collect_vec();
        changes.into_iter().for_each(|(var, image)| images[var] = Ok(image));
        (self.sources, self.keeps_lines) = (Vec::new(), false);
        self.gain(images)
    }

    fn gain(&mut self, decisions: Vec<Lowered<Linear>>) -> Option<Values> {
        self.budget = self.budget.saturating_sub(self.images.len() / 16);
        self.images.fill(None);
        self.images.iter_mut().zip(decisions).for_each(|(image, decision)| *image = Some(decision));
        let objective = self.objective.clone();
        let gain = difference(&self.sum(&objective).ok()?, &objective).ok()?;
        for place in 0..self.builder.required.len() {
            let image = self.literal(self.builder.required[place]).ok()?;
            if !self.builder.is_required(image) {
                return None;
            }
        }
        self.builder.range(&gain).ok()
    }

    fn sum(&mut self, sum: &Linear) -> Lowered<Linear> {
        let images: Vec<Linear> =
            sum.terms.iter().map(|&(var, _)| self.image(var)).try_collect()?;
        Ok(combine(sum.terms.iter().map(|&(_, factor)| factor).zip(&images))?.plus(sum.constant))
    }

    fn literal(&mut self, literal: Literal) -> Lowered<Literal> {
        let image = self.image(literal.var)?;
        let image = self.builder.positive(&image)?;
        Ok(if literal.value { image } else { !image })
    }

    fn image(&mut self, var: Var) -> Lowered<Linear> {
        if let Some(image) = &self.images[var] {
            return image.clone();
        }
        let form = self.builder.form(var).cloned().ok_or(Gap::NoForm)?;
        let cost = match &form {
            Form::Lookup(_, lookup) => lookup.outputs.len() / 32,
            Form::Table(_, rows) => rows.len() / 16,
            _ => form.inputs().len() / 2,
        };
        self.budget = self.budget.saturating_sub(1 + cost);
        let image = if self.is_spent() {
            Err(Gap::NoForm)
        } else {
            stacker::maybe_grow(128 << 10, 4 << 20, || self.rebuild(var, &form))
        };
        self.images[var].insert(image).clone()
    }

    /// The variable that this one's image is a function of, and the function.
    fn source(&mut self, var: Var) -> Lowered<(Linear, Relabelling)> {
        match self.sources.get(var) {
            Some((source, relabelling)) => Ok((Linear::var(*source), relabelling.clone())),
            None => Ok((self.image(var)?, Relabelling::default())),
        }
    }

    /// The sources of these variables, if they are all relabelled alike.
    fn alike(
        &mut self,
        vars: impl IntoIterator<Item = Var>,
    ) -> Lowered<(Vec<Linear>, Relabelling)> {
        let (sources, relabellings): (Vec<_>, Vec<_>) =
            vars.into_iter().map(|var| self.source(var)).collect::<Lowered<_>>()?;
        Ok((sources, relabellings.into_iter().all_equal_value().map_err(|_| Gap::NoForm)?))
    }

    fn rebuild(&mut self, result: Var, form: &Form) -> Lowered<Linear> {
        let mut images =
            |vars: &[Var]| vars.iter().map(|&var| self.image(var)).collect::<Lowered<Vec<_>>>();
        match form {
            Form::Sum(sum) => self.sum(sum),
            Form::Operation(operation, left, right) => {
                let operands = images(&[*left, *right])?;
                self.builder.operate(*operation, &operands[0], &operands[1])
            }
            Form::Absolute(input) => {
                let input = self.image(*input)?;
                self.builder.absolute(&input)
            }
            Form::Maximum(vars) | Form::Minimum(vars) => {
                let inputs = images(vars)?;
                self.builder.extreme(matches!(form, Form::Maximum(_)), &inputs)
            }
            Form::Element(index, entries) => {
                let entries: Vec<_> = entries
                    .iter()
                    .map(|&(key, var)| Lowered::Ok((key, self.image(var)?)))
                    .try_collect()?;
                let index = self.image(*index)?;
                self.builder.element(&index, &entries)
            }
            Form::Lookup(vars, lookup) => {
                let (sources, relabellings): (Vec<_>, Vec<_>) =
                    vars.iter().map(|&var| self.source(var)).collect::<Lowered<_>>()?;
                let output = &mut |row: &[i64]| {
                    lookup.at(row.iter().zip(&relabellings).map(|(&value, by)| by.apply(value)))
                };
                self.builder.function(&sources, output)
            }
            _ => self.rebuild_truth(result, form).map(Linear::from),
        }
    }

    fn rebuild_truth(&mut self, result: Var, form: &Form) -> Lowered<Literal> {
        match form {
            Form::Compare(sum, test) => match sum.terms[..] {
                [(one, 1), (other, -1)]
                    if *test == Test::Zero
                        && sum.constant == 0
                        && let Ok((sources, _)) = self.alike([one, other]) =>
                {
                    self.builder.equal(&sources[0], &sources[1])
                }
                _ => {
                    let sum = self.sum(sum)?;
                    self.builder.compare(&sum, *test)
                }
            },
            Form::Member(var, values) => {
                let (source, relabelling) = self.source(*var)?;
                if let Some((source, 0)) = source.as_shifted().filter(|_| relabelling.is_identity())
                {
                    return self.builder.member(source, values);
                }
                let truth = self.builder.function(&[source], &mut |value| {
                    Some(values.contains(relabelling.apply(value[0])).into())
                })?;
                self.builder.positive(&truth)
            }
            Form::Any(literals) => {
                let images: Vec<Literal> =
                    literals.iter().map(|&literal| self.literal(literal)).try_collect()?;
                self.builder.any(images)
            }
            Form::Aligned(points) => {
                let (sources, relabelling) = self.alike(points.iter().copied())?;
                let points: Vec<Var> =
                    sources.iter().map(|source| self.builder.var(source)).try_collect()?;
                let are_moved_alike =
                    (self.keeps_lines || relabelling.is_identity()) && !self.sources.is_empty();
                if are_moved_alike { self.builder.aligned(points) } else { Err(Gap::NoForm) }
            }
            Form::AllDifferent(entries) => {
                let unshifted = entries.iter().all(|&(_, shift)| shift == 0);
                let sums = match self.alike(entries.iter().map(|&(var, _)| var)) {
                    Ok((sources, _)) if unshifted => sources,
                    _ => entries
                        .iter()
                        .map(|&(var, shift)| Lowered::Ok(self.image(var)?.plus(shift)))
                        .try_collect()?,
                };
                self.builder.all_different(&sums)
            }
            Form::DistinctDifferences(marks) => {
                let marks: Vec<Linear> =
                    marks.iter().map(|&mark| self.image(mark)).try_collect()?;
                let distances: Vec<Linear> = marks
                    .iter()
                    .tuple_combinations()
                    .map(|(low, high)| difference(high, low))
                    .try_collect()?;
                self.builder.all_different(&distances)
            }
            Form::Table(vars, rows) => {
                let (sources, relabellings): (Vec<_>, Vec<_>) =
                    vars.iter().map(|&var| self.source(var)).collect::<Lowered<_>>()?;
                let sources: Vec<Var> =
                    sources.iter().map(|source| self.builder.var(source)).try_collect()?;
                let inverses = relabellings.iter().map(Relabelling::inverse).collect_vec();
                let rows = rows.chunks(vars.len()).map(|row| {
                    row.iter().zip(&inverses).map(|(&value, by)| by.apply(value)).collect()
                });
                if sources.iter().all_unique() {
                    self.builder.table(&sources, rows.collect())
                } else {
                    Err(Gap::NoForm)
                }
            }
            Form::Connected(nodes) => {
                let places: rustc_hash::FxHashMap<Literal, usize> =
                    nodes.iter().map(|node| node.0).zip(0..).collect();
                let moved: Vec<usize> = nodes
                    .iter()
                    .map(|node| places.get(&self.literal(node.0)?).copied().ok_or(Gap::NoForm))
                    .try_collect()?;
                let keeps_edges = |(node, &image): (&(Literal, Vec<usize>), &usize)| {
                    node.1.iter().all(|&next| nodes[image].1.contains(&moved[next]))
                };
                let is_kept =
                    moved.iter().all_unique() && nodes.iter().zip(&moved).all(keeps_edges);
                is_kept.then_some(Literal { var: result, value: true }).ok_or(Gap::NoForm)
            }
            _ => {
                let is_untouched =
                    form.inputs().into_iter().all(|var| self.image(var) == Ok(Linear::var(var)));
                is_untouched.then_some(Literal { var: result, value: true }).ok_or(Gap::NoForm)
            }
        }
    }
}
