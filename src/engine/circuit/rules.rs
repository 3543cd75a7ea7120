//! Restates the tables of a route as rules about edges.

use itertools::Itertools;

use super::layout::{Layout, Sense};
use crate::engine::circuit::model::{self as circuit, Edge};
use crate::engine::route::Analysis;
use crate::engine::route::model::{
    Closure, Formula, Hit, HopId, Interval, OptionRules, Reading, RouteModel, Sum, entry,
};
use crate::value::Graph;

/// The sums may have so many weights between them.
const MOST_WEIGHTS: usize = 20_000_000;
const FEWEST_CLUES: usize = 4;
const MOST_CLUED_EDGES: usize = 20_000;

/// Whether the route must stop just once on each node, of which there are three or more.
pub fn is_tour(model: &RouteModel) -> bool {
    let stops = model.shortest + usize::from(!model.is_closed());
    model.is_path() && model.node_count >= 3 && stops >= model.node_count
}

/// Whether it is a path that many separate rules pin down here and there, as in a pencil puzzle.
/// Deciding edges can begin at any of them, where a growing path meets them one by one.
fn is_clued_path(model: &RouteModel, graph: &Graph) -> bool {
    let demanded_edges = model.demanded().filter(|&item| item >= model.edge_item(0)).count();
    // A condition on stops that holds until the path comes near pins nothing down.
    let is_idle = |condition: &&Formula| {
        model.stops_read(condition).is_some()
            && condition.interval(&|_| Interval::exactly(0)).low == 1
    };
    let clues = model.conditions.iter().filter(|condition| !is_idle(condition)).count();
    let is_simple = || {
        graph.arcs().all(|arc| graph.copy(arc) == 0 && graph.link(arc).from != graph.link(arc).to)
    };
    // A cycle can't stand for a path with no move, or for a loop; nor have two starts for some paths and one for others.
    let is_a_cycle = || match model.closure {
        Closure::Open => model.shortest > 0 || model.starts.is_disjoint(&model.ends),
        Closure::Started => model.starts.count_ones(..) == 1 && is_simple(),
        Closure::Startless => is_simple(),
    };
    model.is_path()
        && clues + demanded_edges >= FEWEST_CLUES
        && model.edge_count() <= MOST_CLUED_EDGES
        && model.node_count >= 3
        && is_a_cycle()
}

/// `None` unless this is a tour or a path with clues, and everything in its model can be said of edges.
pub fn translated(analysis: &Analysis) -> Option<Layout> {
    // Naming every field makes a new one an error here, and not a rule that is silently ignored.
    let RouteModel {
        node_count: _,
        kind: _,
        backwards,
        options,
        checkpoints,
        hops: _,
        closure: _,
        usable: _,
        starts: _,
        ends: _,
        banned_couples: _,
        shortest: _,
        longest: _,
        banned_turns: _,
        conflicts: _,
        quotas: _,
        edge_orbits: _,
        sums: _,
        conditions: _,
        objective: _,
    } = &analysis.model;
    let model = &analysis.model;
    let suits = is_tour(model) || is_clued_path(model, &analysis.route.domain.graph);
    let has_plain_ends =
        !model.is_closed() || model.ends.is_full() && model.banned_couples.is_empty();
    if !suits
        || *backwards
        || model.can_be_blocked()
        || !has_plain_ends
        || *options != OptionRules::default()
        || !checkpoints.is_empty()
    {
        return None;
    }
    // With no cell passed over, each arc has one hop.
    let opposite = &|hop: HopId| analysis.route.domain.graph.opposite(hop);
    let senses =
        [Sense::Reversible, Sense::Ends, Sense::Moves].into_iter().filter(|&sense| match sense {
            Sense::Moves => is_tour(model),
            Sense::Ends if model.is_closed() => false,
            Sense::Reversible if !has_ends_alike(model) => false,
            _ => model
                .usable_hops()
                .all(|(hop, _)| opposite(hop).is_some_and(|back| model.usable[back as usize])),
        });
    let layouts = senses.map(|sense| Layout::new(model, sense, opposite));
    layouts.filter_map(|layout| Translator { model, layout, opposite }.finished()).next()
}

fn has_ends_alike(model: &RouteModel) -> bool {
    let is_alike = |sum: &Sum| {
        model
            .starts
            .ones()
            .all(|node| entry(&sum.start, node as u32) == entry(&sum.end, node as u32))
    };
    model.is_closed()
        || model.starts == model.ends
            && model.sums.iter().all(is_alike)
            && model
                .banned_couples
                .iter()
                .all(|&(start, end)| model.banned_couples.contains(&(end, start)))
}

/// Each method gives `None` if this layout can't say just what the model does.
struct Translator<'a> {
    model: &'a RouteModel,
    layout: Layout,
    opposite: &'a dyn Fn(HopId) -> Option<HopId>,
}

impl Translator<'_> {
    fn finished(mut self) -> Option<Layout> {
        self.add_visits()?;
        self.add_quotas()?;
        self.add_ties()?;
        self.add_conflicts()?;
        self.add_formulas()?;
        Some(self.layout)
    }

    fn is_directed(&self) -> bool {
        self.layout.sense == Sense::Moves
    }

    fn length(&self) -> circuit::Sum {
        let mut sum = self.visits(|_| 1);
        sum.constant -= i64::from(!self.model.is_closed());
        sum
    }

    /// What the nodes earn, which for a tour is known.
    fn visits(&self, weight: impl Fn(u32) -> i64) -> circuit::Sum {
        let weights = self.model.nodes().map(weight);
        if is_tour(self.model) {
            self.constant(weights.sum())
        } else {
            circuit::Sum { nodes: weights.collect(), ..self.constant(0) }
        }
    }

    /// The hops that have the same edge of the layout.
    fn both_ways(&self, hop: HopId) -> impl Iterator<Item = HopId> + Clone + use<> {
        [Some(hop), (self.opposite)(hop).filter(|_| !self.is_directed())].into_iter().flatten()
    }

    /// Each usable hop that is no loop, with its edge of the layout.
    fn hops(&self) -> impl Iterator<Item = (HopId, Edge)> {
        (0..self.model.hops.len() as HopId).filter_map(|hop| Some((hop, self.layout.edge(hop)?)))
    }

    /// For each edge of the graph, those of the layout that stand for it.
    fn edges(&self) -> Vec<Vec<Edge>> {
        let mut edges = vec![Vec::new(); self.model.edge_count()];
        self.hops()
            .for_each(|(hop, edge)| edges[self.model.hops[hop as usize].edge as usize].push(edge));
        edges.iter_mut().for_each(Vec::dedup);
        edges
    }

    fn refute(&mut self) {
        self.layout.circuit.conditions.push(Formula::Constant(0));
    }

    fn add_visits(&mut self) -> Option<()> {
        let model = self.model;
        let is_barred = |node: u32| !model.quota(node).allows([1, 0]);
        if model.shortest > model.longest
            || model.starts.is_clear()
            || is_tour(model) && model.nodes().any(is_barred)
        {
            self.refute();
        }
        if is_tour(model) {
            return Some(());
        }
        let is_start = |node: u32| model.closure == Closure::Started && model.starts[node as usize];
        let circuit = &mut self.layout.circuit;
        circuit.optional =
            model.nodes().map(|node| model.quota(node).allows([0, 0]) && !is_start(node)).collect();
        let barred = circuit
            .tails
            .iter()
            .positions(|&node| (node as usize) < model.node_count && is_barred(node));
        circuit.banned.extend(barred.map(|dart| dart as Edge / 2));
        let length = Formula::Read(self.kept(self.length())?);
        let slack = Formula::Constant(model.longest as i64).minus(length.clone());
        self.layout
            .circuit
            .conditions
            .extend([length.reaches(model.shortest as i64), slack.reaches(0)]);
        Some(())
    }

    fn add_quotas(&mut self) -> Option<()> {
        let model = self.model;
        let is_bound = |edge: &u32| {
            [0, 1].iter().any(|&uses| !model.quota(model.edge_item(*edge)).allows([uses, 0]))
        };
        let bound = (0..model.edge_count() as u32).filter(is_bound).collect_vec();
        let edges = if bound.is_empty() { Vec::new() } else { self.edges() };
        for edge in bound {
            let (quota, ours) = (model.quota(model.edge_item(edge)), &edges[edge as usize]);
            if !quota.allows([1, 0]) {
                self.layout.circuit.banned.extend(ours);
            }
            match ours[..] {
                _ if quota.allows([0, 0]) => {}
                [] => self.refute(),
                [only] => self.layout.circuit.required.push(only),
                _ => {
                    let uses = self.kept(self.uses(edge))?;
                    self.layout.circuit.conditions.push(Formula::Read(uses).reaches(1));
                }
            }
        }
        Some(())
    }

    fn add_ties(&mut self) -> Option<()> {
        if self.model.edge_orbits.is_empty() {
            return Some(());
        }
        let mut orbits = vec![Vec::new(); self.model.edge_count()];
        for (ours, &orbit) in self.edges().into_iter().zip(&self.model.edge_orbits) {
            orbits[orbit as usize].push(ours.into_iter().at_most_one().ok()?);
        }
        let circuit = &mut self.layout.circuit;
        circuit.ties = (0..self.layout.edge_count as Edge).collect();
        for orbit in orbits {
            let edges = orbit.iter().flatten().copied().collect_vec();
            edges
                .iter()
                .circular_tuple_windows()
                .for_each(|(&edge, &next)| circuit.ties[edge as usize] = next);
            circuit.banned.extend(edges.first().filter(|_| edges.len() < orbit.len()));
        }
        Some(())
    }

    /// Two edges conflict if they can't both be taken, in whatever order and direction.
    fn add_conflicts(&mut self) -> Option<()> {
        let model = self.model;
        let conflicts = (0..)
            .zip(&model.conflicts)
            .flat_map(|(earlier, row)| row.ones().map(move |later| (earlier, later as HopId)));
        let mut pairs = Vec::new();
        for (one, other) in conflicts.chain(model.banned_turns.iter().copied()) {
            if let Some(pair) = self.layout.edge(one).zip(self.layout.edge(other))
                && self.can_come_before(one, other)
            {
                let mut ways = self.both_ways(one).cartesian_product(self.both_ways(other));
                ways.all(|(a, b)| self.is_ruled_out(a, b) && self.is_ruled_out(b, a))
                    .then_some(())?;
                pairs.push(pair);
            }
        }
        if !model.is_closed() {
            let ports = |&(start, end): &(u32, u32)| {
                self.layout.ports[start as usize][0].zip(self.layout.ports[end as usize][1])
            };
            pairs.extend(
                model.banned_couples.iter().filter(|(start, end)| start != end).filter_map(ports),
            );
        }
        if !pairs.is_empty() {
            let mut rivals = vec![Vec::new(); self.layout.edge_count];
            let both_orders = pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
            both_orders
                .sorted_unstable()
                .dedup()
                .for_each(|(edge, rival)| rivals[edge as usize].push(rival));
            self.layout.circuit.conflicts = rivals;
        }
        Some(())
    }

    fn can_come_before(&self, earlier: HopId, later: HopId) -> bool {
        let [a, b] = [earlier, later].map(|hop| &self.model.hops[hop as usize]);
        let returns = b.to == a.from && (b.from == a.to || !self.model.is_closed());
        a.from != b.from && a.to != b.to && !returns
    }

    fn is_ruled_out(&self, earlier: HopId, later: HopId) -> bool {
        let model = self.model;
        !self.can_come_before(earlier, later)
            || model.conflicts.get(earlier as usize).is_some_and(|row| row[later as usize])
            || [(earlier, later), (later, earlier)]
                .iter()
                .any(|turn| model.banned_turns.contains(turn))
    }

    fn add_formulas(&mut self) -> Option<()> {
        let model = self.model;
        let readings = model.formulas().flat_map(Formula::readings).sorted().dedup().collect_vec();
        let sums: Vec<Reading> = readings
            .iter()
            .map(|&reading| self.kept(self.sum_for(reading)?))
            .collect::<Option<_>>()?;
        let rename = |reading| readings.binary_search(&reading).ok().map(|place| sums[place]);
        for condition in &model.conditions {
            self.layout.circuit.conditions.push(condition.renamed(&rename)?);
        }
        if let Some(objective) = &model.objective {
            self.layout.circuit.objective = Some(objective.renamed(&rename)?);
        }
        Some(())
    }

    fn kept(&mut self, sum: circuit::Sum) -> Option<Reading> {
        let sums = &mut self.layout.circuit.sums;
        sums.push(sum);
        (sums.len() * self.layout.edge_count <= MOST_WEIGHTS)
            .then_some(Reading::Sum(sums.len() - 1))
    }

    fn constant(&self, constant: i64) -> circuit::Sum {
        circuit::Sum { constant, edges: vec![0; self.layout.edge_count], ..Default::default() }
    }

    /// 1 if that edge of the graph is used.
    fn uses(&self, used: u32) -> circuit::Sum {
        let mut sum = self.constant(0);
        self.hops()
            .filter(|&(hop, _)| self.model.hops[hop as usize].edge == used)
            .for_each(|(_, edge)| sum.edges[edge as usize] = 1);
        sum
    }

    fn sum_for(&self, reading: Reading) -> Option<circuit::Sum> {
        match reading {
            Reading::Length => Some(self.length()),
            Reading::Hits(_, Hit::Pass) => Some(self.constant(0)),
            Reading::Hits(item, Hit::Stop) => {
                Some(item.checked_sub(self.model.edge_item(0)).map_or_else(
                    || self.visits(|node| i64::from(node == item)),
                    |edge| self.uses(edge),
                ))
            }
            Reading::Sum(sum) => self.weighed(&self.model.sums[sum]),
            Reading::Checkpoint(_) | Reading::Number(_) => None,
        }
    }

    fn weighed(&self, sum: &Sum) -> Option<circuit::Sum> {
        let Sum { start, end, stops, hops, turns, pairs, once, once_by_passing: _ } = sum;
        let model = self.model;
        (pairs.is_empty() && (turns.is_empty() || !self.is_directed())).then_some(())?;
        let mut sum = self.visits(|node| entry(stops, node) + entry(once, node));
        for (hop, edge) in self.hops() {
            let weight = self.both_ways(hop).map(|hop| entry(hops, hop)).all_equal_value().ok()?;
            sum.edges[edge as usize] =
                weight + entry(once, model.edge_item(model.hops[hop as usize].edge));
        }
        if model.is_closed() {
            let at_start =
                model.starts.ones().map(|node| entry(start, node as u32) + entry(end, node as u32));
            sum.constant += at_start.dedup().at_most_one().ok()?.unwrap_or(0);
        }
        for (ports, node) in self.layout.ports.iter().zip(0..) {
            for (port, weights) in ports.iter().zip([start, end]) {
                port.iter().for_each(|&edge| sum.edges[edge as usize] = entry(weights, node));
            }
        }
        for (&(arriving, leaving), &weight) in turns {
            let Some((back, on)) = self.layout.darts[arriving as usize]
                .map(|dart| dart ^ 1)
                .zip(self.layout.darts[leaving as usize])
            else {
                continue;
            };
            let turned_round = (self.opposite)(leaving).zip((self.opposite)(arriving))?;
            (turns.get(&turned_round).copied().unwrap_or(0) == weight).then_some(())?;
            sum.turns.insert((back.min(on), back.max(on)), weight);
        }
        Some(sum)
    }
}
