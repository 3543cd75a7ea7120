//! The rules that are kept up hop by hop: turns, quotas, sums and formulas.
//!
//! A space sees to what the route's kind allows, and to conflicts and options. This judges the rest.

mod costs;
mod distances;
mod drawing;
mod earnings;
mod judging;
mod numbering;
mod vetoes;

use std::sync::Arc;

use crate::base::fault::Outcome;
use crate::base::limits::StopToken;
use crate::engine::route::model::{Formula, Hit, HopId, Interval, Item, Node, RouteModel, entry};
use costs::Costs;
use drawing::Drawing;
use earnings::Earnings;
use numbering::Numbering;
use vetoes::Vetoes;

/// What a space knows of the ways to go on.
#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub most_moves: usize,
    /// The nodes that a path can still stop on, or the edges that a trail can still use.
    pub reach: Option<&'a [Item]>,
}

struct Rules {
    model: Arc<RouteModel>,
    earnings: Vec<Earnings>,
    /// Those that the vetoes do not keep. Like the objective, they may read the numbering's totals.
    conditions: Vec<Formula>,
    objective: Option<Formula>,
    most_after_hops: Vec<usize>,
    longest_pass: i64,
}

#[derive(Clone)]
pub struct SideConstraints {
    rules: Arc<Rules>,
    start: Node,
    hops: Vec<HopId>,
    /// For each item, by `Hit`.
    counts: Vec<[u32; 2]>,
    /// How many items have counts that their quota does not allow.
    unmet: i64,
    numbering: Numbering,
    vetoes: Option<Vetoes>,
    /// For each length so far, what each sum has come to, `once` aside.
    earned: Vec<i64>,
    earned_once: Vec<i64>,
    costs: Costs,
    drawing: Option<Drawing>,
    sums: Vec<Interval>,
}

impl SideConstraints {
    pub fn new(model: &Arc<RouteModel>, token: &StopToken) -> Outcome<SideConstraints> {
        let (entries, mut conditions) = (distances::entries(model), model.conditions.clone());
        let vetoes = Vetoes::new(model, &mut conditions, token)?;
        let mut numbering = Numbering::new(model, &entries, token)?;
        let mut with_totals = |formula| numbering.with_totals(model, formula);
        let rules = Rules {
            model: model.clone(),
            earnings: model.sums.iter().map(|sum| Earnings::new(model, sum)).collect(),
            conditions: conditions.iter().map(&mut with_totals).collect(),
            objective: model.objective.as_ref().map(with_totals),
            most_after_hops: distances::most_after_hops(model, &entries),
            longest_pass: model.hops.iter().map(|hop| hop.over.len() as i64).max().unwrap_or(0),
        };
        Ok(SideConstraints {
            start: 0,
            hops: Vec::new(),
            counts: vec![[0; 2]; model.quotas.len()],
            unmet: model.demanded().count() as i64,
            numbering,
            vetoes,
            earned: Vec::new(),
            earned_once: vec![0; model.sums.len()],
            costs: Costs::new(model, entries, token)?,
            drawing: Drawing::new(model),
            sums: vec![Interval::exactly(0); model.sums.len()],
            rules: Arc::new(rules),
        })
    }

    pub fn start(&self) -> Node {
        self.start
    }

    pub fn hops(&self) -> &[HopId] {
        &self.hops
    }

    pub fn at(&self) -> Node {
        self.after(self.hops.len())
    }

    fn after(&self, moves: usize) -> Node {
        moves
            .checked_sub(1)
            .map_or(self.start, |last| self.rules.model.hops[self.hops[last] as usize].to)
    }

    pub fn counts(&self, item: Item) -> [u32; 2] {
        self.counts[item as usize]
    }

    /// Whether the item is demanded, and not yet hit in the way needed.
    #[inline]
    pub fn awaits(&self, item: Item) -> bool {
        self.rules.model.quota(item).awaits(self.counts(item))
    }

    /// Whether `bars` can ever hold.
    pub fn has_vetoes(&self) -> bool {
        self.vetoes.is_some()
    }

    /// Whether no solution that goes on from here stops on the node.
    #[inline]
    pub fn bars(&self, node: Node) -> bool {
        self.vetoes.as_ref().is_some_and(|vetoes| vetoes.bars(node))
    }

    /// Gives a node its number at the first stop there, or takes that back with 0.
    #[inline]
    fn set_number(&mut self, node: Node, number: usize) {
        self.numbering.numbers[node as usize] = number as u32;
        if let Some(vetoes) = &mut self.vetoes {
            vetoes.toggle(node);
        }
    }

    /// The least that the objective's cost, or else the length, grows by if the route takes this hop and ends.
    pub fn cost_through(&self, hop: HopId) -> i64 {
        self.costs.through(&self.rules.model, hop)
    }

    pub fn begin(&mut self, start: Node) {
        self.start = start;
        self.set_number(start, 1);
        let model = &self.rules.model;
        self.costs.begin(model, start);
        let is_open = !model.is_closed();
        self.earned.extend(
            model.sums.iter().map(|sum| {
                entry(&sum.start, start) + entry(&sum.stops, start) * i64::from(is_open)
            }),
        );
        if is_open {
            self.count(start, Hit::Stop, true);
        }
    }

    /// Undoes `begin`.
    pub fn quit(&mut self) {
        self.set_number(self.start, 0);
        self.earned.clear();
        if !self.rules.model.is_closed() {
            self.count(self.start, Hit::Stop, false);
        }
    }

    /// False, with nothing changed, if the hop breaks a rule at once.
    pub fn push(&mut self, id: HopId) -> bool {
        let model = &*self.rules.model;
        let (hop, last) = (&model.hops[id as usize], self.hops.last().copied());
        if self.bars(hop.to) || last.is_some_and(|last| model.banned_turns.contains(&(last, id))) {
            return false;
        }
        let before = self.earned.len() - model.sums.len();
        for (place, sum) in model.sums.iter().enumerate() {
            let mut earned =
                self.earned[before + place] + entry(&sum.hops, id) + entry(&sum.stops, hop.to);
            earned += last.and_then(|last| sum.turns.get(&(last, id))).unwrap_or(&0);
            if !sum.pairs.is_empty() {
                earned += self
                    .hops
                    .iter()
                    .filter_map(|&earlier| sum.pairs.get(&(earlier, id)))
                    .sum::<i64>();
            }
            self.earned.push(earned);
        }
        self.hops.push(id);
        if self.numbering.numbers[hop.to as usize] == 0 {
            self.set_number(hop.to, self.hops.len() + 1);
        }
        let fits = self.count_hits(id, true);
        if !fits {
            self.pop();
        }
        fits
    }

    pub fn pop(&mut self) {
        let Some(id) = self.hops.pop() else { return };
        let to = self.rules.model.hops[id as usize].to;
        if self.numbering.numbers[to as usize] as usize == self.hops.len() + 2 {
            self.set_number(to, 0);
        }
        self.earned.truncate(self.earned.len() - self.sums.len());
        self.count_hits(id, false);
    }

    /// Adds or takes away a hop's hits. False if some quota, or the symmetry, can no longer be met.
    fn count_hits(&mut self, id: HopId, adds: bool) -> bool {
        let model = &self.rules.model;
        let hop = &model.hops[id as usize];
        let (to, edge, edge_item, passes) =
            (hop.to, hop.edge, model.edge_item(hop.edge), hop.over.len());
        let mut fits = self.count(to, Hit::Stop, adds) & self.count(edge_item, Hit::Stop, adds);
        for place in 0..passes {
            fits &= self.count(self.rules.model.hops[id as usize].over[place], Hit::Pass, adds);
        }
        if let Some(drawing) = &mut self.drawing
            && self.counts[edge_item as usize][0] == u32::from(adds)
        {
            fits &= drawing.mark(edge, adds, self.start);
        }
        fits
    }

    #[inline(always)]
    fn count(&mut self, item: Item, hit: Hit, adds: bool) -> bool {
        let model = &*self.rules.model;
        let (quota, before) = (model.quota(item), self.counts[item as usize]);
        let mut after = before;
        after[hit as usize] = if adds { after[hit as usize] + 1 } else { after[hit as usize] - 1 };
        self.counts[item as usize] = after;
        self.unmet += i64::from(quota.allows(before)) - i64::from(quota.allows(after));
        if quota.awaits(before) != quota.awaits(after) {
            self.costs.serve(item, adds);
        }
        for (sum, earned) in model.sums.iter().zip(&mut self.earned_once) {
            let has = |[stops, passes]: [u32; 2]| {
                i64::from(stops > 0 || sum.once_by_passing && passes > 0)
            };
            *earned += entry(&sum.once, item) * (has(after) - has(before));
        }
        quota.can_follow(after)
    }

    fn earned(&self, sum: usize) -> i64 {
        self.earned[self.earned.len() - self.sums.len() + sum] + self.earned_once[sum]
    }
}
