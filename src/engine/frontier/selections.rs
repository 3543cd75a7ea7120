//! One set, tiling or packing, as decisions.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Fixture, MOST_SYMMETRIES, Translation, lines};
use crate::base::fault::Outcome;
use crate::compile::Aim;
use crate::engine::Task;
use crate::engine::cover::Stated;
use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{Cover, Guarded, Selection};
use crate::engine::frontier::model::{
    Counter, Decisions, Item, ItemId, OptionId, UNBOUNDED, Uses, Variety, Weights,
};
use crate::value::Value;

/// So few options that exclude each other are better kept as conflicts, which forget who was taken.
const FEW_RIVALS: usize = 4;

pub fn translate(task: &Task) -> Outcome<Option<Translation>> {
    let request = &task.request;
    let Some(mut stated) = task.bits()?.map(Stated::of).transpose()?.flatten() else {
        return Ok(None);
    };
    let account = stated.account().filter(|account| account.unchecked().is_empty());
    let Some(account) =
        account.filter(|_| stated.model.objective.is_some() == request.objective.is_some())
    else {
        return Ok(None);
    };
    let identity = || Some(vec![(0..stated.model.options as OptionId).collect()]);
    let Some(symmetries) = request.up_to.map_or_else(identity, |up_to| stated.group_of(up_to))
    else {
        return Ok(None);
    };
    let (model, labels) = (&stated.model, stated.graph.labels());
    let label = |option: OptionId| {
        labels[stated.decisions[option as usize]].clone().unwrap_or((option as usize).into())
    };
    let has_gaps = model.guarded.iter().any(|rule| !rule.gaps.is_empty());
    if model.thirds.is_some()
        || !model.connections.is_empty()
        || has_gaps
        || symmetries.len() > MOST_SYMMETRIES
    {
        return Ok(None);
    }
    let ids = 0..model.options as OptionId;
    let (places, uses): (Vec<Value>, Vec<Uses>) = match &stated.graph.encoding.region {
        Some(region) => {
            let cells = region.iter().collect_vec();
            let place = |cell: Value| cells.partition_point(|other| *other < cell) as ItemId;
            let uses = |option| label(option).as_set().map(|tile| tile.iter().map(place).collect());
            let uses = ids.clone().filter_map(uses).collect();
            (cells, uses)
        }
        None if let Some(dual) = by_exact_covers(model)
            .filter(|_| ids.clone().all(|it| label(it).as_cell().is_none())) =>
        {
            dual
        }
        None => ids.clone().map(|option| (label(option), Uses::from_slice(&[option]))).unzip(),
    };
    let mut decisions = Decisions {
        items: vec![
            Item { is_node: false, is_required: false, variety: Variety::Full };
            places.len()
        ],
        places: places.len(),
        options: uses
            .into_iter()
            .zip(ids)
            .map(|(uses, option)| model.allowed.has(option).then_some(uses))
            .collect(),
        orders: lines::orders(&places),
        ..Decisions::default()
    };
    add_rules(&mut decisions, model);
    let offset = model.objective.as_ref().map_or(0, |objective| objective.constant);
    let objective = model
        .objective
        .as_ref()
        .map_or_else(Weights::default, |objective| table(&objective.weights));
    match request.aim {
        Aim::One => decisions.score = objective,
        _ => decisions.counters.push(Counter::reported(objective, UNBOUNDED)),
    }
    let companions = (0..)
        .zip(&model.companions)
        .flat_map(|(option, others)| others.iter().map(move |&other| (option, other)));
    let fixture = |images: &Vec<OptionId>| Fixture {
        model: decisions.clone(),
        ties: companions.clone().chain((0..).zip(images.iter().copied())).collect(),
        appraise: Box::new(move |readings| (offset + readings.iter().sum::<i64>(), 1)),
    };
    let fixtures = symmetries.iter().map(fixture).collect();
    let (of_chosen, forms) = (stated.decode(), account.forms("a filter"));
    let decode = move |taken: &[OptionId]| {
        of_chosen(&taken.iter().map(|&option| option.into()).collect_vec())
    };
    Ok(Some(Translation {
        fixtures,
        unit: 1,
        offset: Some(offset),
        decode: Box::new(decode),
        forms,
    }))
}

/// Options that all lie in covers with room for one are tiles by another name, and those covers their cells.
fn by_exact_covers(model: &Selection) -> Option<(Vec<Value>, Vec<Uses>)> {
    let (mut places, mut uses) = (Vec::new(), vec![Uses::new(); model.options]);
    for cover in
        model.covers.iter().filter(|cover| cover.high == 1).unique_by(|cover| &cover.members)
    {
        cover.members.iter().for_each(|&option| uses[option as usize].push(places.len() as ItemId));
        places.push(places.len().into());
    }
    model.allowed.ones().all(|option| !uses[option as usize].is_empty()).then_some((places, uses))
}

fn table(weights: &[i64]) -> Weights {
    Weights::of((0..).zip(weights.iter().copied()))
}

fn add_rules(decisions: &mut Decisions, model: &Selection) {
    // Every field is named, so that a new kind of rule can't be passed over.
    #[rustfmt::skip]
    let Selection {
        options: _, allowed: _, size: _, conflicts: _, thirds: _, covers: _, guarded: _, sums: _,
        connections: _, companions: _, lazy: _, objective: _, cells: _, partitions: _,
    } = model;
    let places: FxHashMap<Vec<OptionId>, usize> = decisions.users().into_iter().zip(0..).collect();
    for cover in &model.covers {
        let members =
            cover.members.iter().copied().filter(|&option| model.allowed.has(option)).collect_vec();
        match (cover.low, cover.high, places.get(&members)) {
            (low @ 0..=1, 1.., Some(&place)) => decisions.items[place].is_required |= low == 1,
            (0, 1, _) if members.len() <= FEW_RIVALS => {
                decisions.conflicts.extend(members.into_iter().tuple_combinations::<(_, _)>())
            }
            (low @ 0..=1, 1, _) => decisions.add_item(
                members,
                Item { is_node: false, is_required: low == 1, variety: Variety::Full },
            ),
            _ => decisions.counters.extend(counter(&Cover { members, ..*cover })),
        }
    }
    for option in decisions.option_ids() {
        let rivals = model.conflicts.iter().flat_map(|table| table.row(option as usize).ones());
        let is_news = |&rival: &OptionId| {
            rival > option
                && !decisions.uses(rival).iter().any(|item| decisions.uses(option).contains(item))
        };
        let rivals = rivals.filter(is_news).collect_vec();
        decisions.conflicts.extend(rivals.into_iter().map(|rival| (option, rival)));
    }
    decisions.counters.extend(counter(&Cover {
        members: model.allowed.ones().collect(),
        low: model.size.0,
        high: model.size.1,
    }));
    decisions.counters.extend(
        model.sums.iter().map(|sum| Counter::between(table(&sum.weights), sum.low, UNBOUNDED)),
    );
    decisions.counters.extend(model.guarded.iter().flat_map(guarded));
}

/// `None` if the cover forbids nothing.
fn counter(cover: &Cover) -> Option<Counter> {
    let low = if cover.low > 0 { cover.low as i64 } else { -UNBOUNDED };
    let high = if cover.caps() { cover.high as i64 } else { UNBOUNDED };
    let weights = Weights::of(cover.members.iter().map(|&option| (option, 1)));
    (cover.low > 0 || cover.caps()).then(|| Counter::between(weights, low, high))
}

/// A counter for each bound, to which a false literal adds enough to meet it.
fn guarded(Guarded { when, cover, .. }: &Guarded) -> impl Iterator<Item = Counter> {
    let spare = cover.members.len().saturating_sub(cover.high) as i64;
    let bounds = [(1, cover.low as i64, cover.low as i64), (-1, -(cover.high as i64), spare)];
    bounds.into_iter().filter(|&(.., relief)| relief > 0).map(move |(sign, low, relief)| {
        let literals = when
            .iter()
            .map(|&(option, is_chosen)| (option, if is_chosen { -relief } else { relief }));
        let weights =
            Weights::of(cover.members.iter().map(|&option| (option, sign)).chain(literals));
        Counter::between(
            weights,
            low - relief * when.iter().filter(|literal| literal.1).count() as i64,
            UNBOUNDED,
        )
    })
}
