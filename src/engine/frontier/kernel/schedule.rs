//! Gives each fact its bits in a shape, and turns the rules into the masks of each step.

use itertools::Itertools;

use super::outlook::{Outlook, Swing};
use super::step::{CounterStep, Dial, Earnings, Field, Lookout, MOST_WORDS, Mask, Step, Take, set};
use super::timetable::{Span, Timetable};
use crate::base::limits::{Stop, StopToken};
use crate::engine::frontier::model::{Decisions, ItemId, OptionId, Weights};

/// An item with more options than this to come is hardly ever short of them.
const MOST_WATCHED: usize = 16;

#[derive(Hash)]
pub struct Schedule {
    pub steps: Vec<Step>,
    /// In a shape.
    pub words: usize,
    /// No frontier has more open ends.
    pub most_ends: usize,
    /// For each reported counter.
    pub dials: Vec<Dial>,
    /// The flag that a solution must have.
    pub closed: Mask,
    /// False if a rule is broken that no option bears on.
    pub is_possible: bool,
}

/// A fact, and where it is kept.
#[derive(Clone, Copy)]
struct Home {
    span: Span,
    field: Field,
}

struct Scheduler<'a> {
    model: &'a Decisions,
    table: &'a Timetable,
    items: Vec<Option<Home>>,
    bans: Vec<Option<Home>>,
    memories: Vec<Option<Home>>,
    /// For each item, the options that use it, once for each use and in the order decided.
    users: Vec<Vec<OptionId>>,
    /// For each option, the later ones that it rules out.
    rivals: Vec<Vec<OptionId>>,
}

/// Finds room for facts of so many bits each, which is used again once they are forgotten. `None` if it is too little.
fn allot(wanted: &[Option<(Span, u32)>], reserved: Mask) -> Option<Vec<Option<Home>>> {
    let (mut homes, mut living) = (vec![None; wanted.len()], Vec::<Home>::new());
    let facts = wanted.iter().enumerate().filter_map(|(fact, wanted)| Some((fact, (*wanted)?)));
    for (fact, (span, bits)) in facts.sorted_by_key(|(_, (span, _))| (span.first, span.last)) {
        living.retain(|home| home.span.last >= span.first);
        let used = union(living.iter().map(|home| home.field.mask()).chain([reserved]));
        let fields = (0..MOST_WORDS).cartesian_product(0..=64 - bits);
        let mut fields = fields.map(|(word, shift)| Field { word, shift, ones: !0 >> (64 - bits) });
        let field = fields.find(|field| used[field.word] >> field.shift & field.ones == 0)?;
        homes[fact] = Some(Home { span, field });
        living.extend(homes[fact]);
    }
    Some(homes)
}

fn union(masks: impl IntoIterator<Item = Mask>) -> Mask {
    masks.into_iter().fold(Mask::default(), |mut all, mask| {
        set(&mut all, &mask);
        all
    })
}

fn without(mask: Mask, removed: Mask) -> Mask {
    std::array::from_fn(|word| mask[word] & !removed[word])
}

fn all_bits(homes: &[Option<Home>]) -> Mask {
    union(homes.iter().flatten().map(|home| home.field.mask()))
}

impl Home {
    /// The bit of an item that can be used no more.
    fn full(self) -> Mask {
        self.field.mask_of(self.field.ones.div_ceil(2))
    }

    /// The bit of a node with one link.
    fn end(self) -> Mask {
        self.field.mask_of(self.field.ones / 2)
    }
}

impl Schedule {
    /// `None` if the frontier is too wide for a shape.
    pub fn new(
        model: &Decisions,
        table: &Timetable,
        token: &StopToken,
    ) -> Result<Option<Schedule>, Stop> {
        let swings =
            model.counters.iter().map(|counter| Swing::of(model, table, counter)).collect_vec();
        let Some((scheduler, counters, closed)) = Scheduler::new(model, table, &swings) else {
            return Ok(None);
        };
        let homes = [&scheduler.items, &scheduler.bans, &scheduler.memories, &counters];
        let ends = union(scheduler.items.iter().flatten().map(|home| home.end()));
        let blank = Step { ends, closed, kept: [!0; MOST_WORDS], ..Step::default() };
        let mut steps = vec![blank; table.steps.len()];
        for home in
            homes.into_iter().flatten().flatten().filter(|home| home.span.last < table.steps.len())
        {
            steps[home.span.last].kept[home.field.word] &= !home.field.mask()[home.field.word];
        }
        let mut is_possible = true;
        for (item, home) in model.items.iter().zip(&scheduler.items) {
            is_possible &= home.is_some() || !item.is_required;
            let Some(home) = home else { continue };
            set(&mut steps[home.span.last].last_ends, &home.end());
            if item.is_required {
                set(&mut steps[home.span.last].due, &home.full());
            }
        }
        let mut dials = Vec::new();
        for ((counter, swing), home) in model.counters.iter().zip(&swings).zip(&counters) {
            is_possible &= home.is_some() || (counter.low..=counter.high).contains(&0);
            let dial =
                home.map_or(Dial::default(), |home| Dial { field: home.field, least: swing.least });
            dials.extend(counter.is_reported.then_some(dial));
            for (step, earnings) in scheduler.earnings(&counter.weights) {
                let (rise, fall) = (swing.rise.from(step + 1), swing.fall.from(step + 1));
                let enough = counter.enough.max(swing.least) + fall;
                let counter_step = CounterStep {
                    dial,
                    earnings,
                    low: counter.low - rise,
                    high: counter.high + fall,
                    enough,
                };
                steps[step].counters.push(counter_step);
            }
        }
        scheduler
            .earnings(&model.score)
            .into_iter()
            .for_each(|(step, earnings)| steps[step].score = earnings);
        let outlook = Outlook::rising(model, table, &model.score);
        for (index, step) in steps.iter_mut().enumerate() {
            token.check()?;
            step.score_to_come = outlook.from(index + 1);
            scheduler.complete(index, step);
        }
        let used = union(homes.map(|homes| all_bits(homes)).into_iter().chain([closed]));
        let words = used.iter().rposition(|&word| word != 0).map_or(1, |last| last + 1);
        let most_ends = ends.iter().map(|word| word.count_ones() as usize).sum();
        Ok(Some(Schedule { steps, words, most_ends, dials, closed, is_possible }))
    }
}

impl<'a> Scheduler<'a> {
    /// Also gives the homes of the counters, and the flag of a complete cycle.
    fn new(
        model: &'a Decisions,
        table: &'a Timetable,
        swings: &[Swing],
    ) -> Option<(Self, Vec<Option<Home>>, Mask)> {
        let items = |is_node: bool| {
            let spans = table.items.iter().zip(&model.items);
            spans.map(move |(span, item)| {
                Some(((*span)?, item.capacity() as u32)).filter(|_| item.is_node == is_node)
            })
        };
        let nodes = allot(&items(true).collect_vec(), [0, 0, !0, !0])?;
        let flags = table.bans.iter().chain(&table.memories).map(|span| Some(((*span)?, 1)));
        let bits = |swing: &Swing| (swing.most - swing.least).max(1).ilog2() + 1;
        let counters =
            table.counters.iter().zip(swings).map(|(span, swing)| Some(((*span)?, bits(swing))));
        let closing = model.has_nodes().then_some((Span { first: 0, last: table.steps.len() }, 1));
        let wanted = items(false).chain(flags).chain(counters).chain([closing]).collect_vec();
        let mut rest = allot(&wanted, all_bits(&nodes))?.into_iter();
        let items = nodes.into_iter().zip(&mut rest).map(|(node, other)| node.or(other)).collect();
        let [bans, memories, counters, closing] =
            [model.options.len(), model.options.len(), swings.len(), 1]
                .map(|size| rest.by_ref().take(size).collect_vec());
        let (mut users, rivals) = (model.users(), table.rivals(model));
        users.iter_mut().for_each(|users| users.sort_by_key(|&option| table.step_of(option)));
        Some((
            Scheduler { model, table, items, bans, memories, users, rivals },
            counters,
            all_bits(&closing),
        ))
    }

    /// For each step that earns something.
    fn earnings(&self, weights: &Weights) -> std::collections::BTreeMap<usize, Earnings> {
        let mut all = std::collections::BTreeMap::<usize, Earnings>::new();
        let locate = |option: OptionId| {
            let step = self.table.step_of(option);
            (step, self.table.steps[step].partition_point(|&other| other < option))
        };
        for &(option, weight) in &weights.singles {
            let (step, take) = locate(option);
            all.entry(step).or_default().singles.push((take, weight));
        }
        for &(a, b, weight) in &weights.pairs {
            let (earlier, later) = self.table.in_order(a, b);
            let (step, take) = locate(later);
            let memory = self.memories[earlier as usize].map(|home| (take, home.field, weight));
            all.entry(step).or_default().pairs.extend(memory);
        }
        all
    }

    /// Adds the options and the lookouts to a step that has all else.
    fn complete(&self, index: usize, step: &mut Step) {
        let options = &self.table.steps[index];
        step.takes = options.iter().map(|&option| self.take(option, step.closed)).collect();
        step.blocks = std::array::from_fn(|word| {
            step.takes.iter().fold(!0, |all, take| all & take.barred_by[word])
        });
        let touched = options
            .iter()
            .flat_map(|&option| self.model.uses(option))
            .copied()
            .unique()
            .collect_vec();
        let sharing = touched.iter().filter_map(|&item| self.users_after(item, index)).flatten();
        let ruled_out = options.iter().flat_map(|&option| &self.rivals[option as usize]);
        let affected =
            sharing.chain(ruled_out).flat_map(|&option| self.model.uses(option)).copied();
        let watched = touched.iter().copied().chain(affected).unique();
        step.lookouts = watched.filter_map(|item| self.lookout(item, index)).collect();

        let degrees = touched
            .iter()
            .filter_map(|&item| self.items[item as usize])
            .map(|home| home.field.mask());
        let flags = step.takes.iter().map(|take| take.flags);
        let dials = step.counters.iter().map(|counter_step| counter_step.dial.field.mask());
        let spent = step.lookouts.iter().map(|lookout| lookout.spent);
        step.steady = without(
            step.kept,
            union(degrees.chain(flags).chain(dials).chain(spent).chain([step.closed])),
        );
    }

    fn take(&self, option: OptionId, closed: Mask) -> Take {
        let ban = |option: OptionId| {
            self.bans[option as usize].map_or(Mask::default(), |home| home.field.mask())
        };
        let memory = self.memories[option as usize].map(|home| home.field.mask());
        let flags =
            union(self.rivals[option as usize].iter().map(|&rival| ban(rival)).chain(memory));
        let mut take =
            Take { option, barred_by: union([closed, ban(option)]), flags, ..Take::default() };
        let mut ends = Vec::new();
        for home in self.model.uses(option).iter().filter_map(|&item| self.items[item as usize]) {
            set(&mut take.barred_by, &home.full());
            let Field { word, shift, ones } = home.field;
            if ones == 1 {
                set(&mut take.flags, &home.full());
            } else {
                // A node that is used twice must have no link yet.
                take.barred_by[word] |= take.degrees[word] & 1 << shift;
                take.degrees[word] += 1 << shift;
                ends.push(shift as u8 + word as u8);
            }
        }
        take.links = ends.into_iter().tuples().map(|(a, b)| [a, b]).collect();
        take
    }

    /// `None` if there are too many to watch.
    fn users_after(&self, item: ItemId, step: usize) -> Option<&[OptionId]> {
        let users = &self.users[item as usize];
        let later = &users[users.partition_point(|&option| self.table.step_of(option) <= step)..];
        (later.len() <= MOST_WATCHED).then_some(later)
    }

    /// `None` if it would never change or drop a shape.
    fn lookout(&self, item: ItemId, step: usize) -> Option<Lookout> {
        let users = self.users_after(item, step).filter(|users| !users.is_empty())?;
        let living = |home: Option<Home>| home.filter(|home| home.span.outlasts(step));
        let ban = |option: OptionId| living(self.bans[option as usize]).map(Home::full);
        let doubt = |&option: &OptionId| {
            let others = self.model.uses(option).iter().filter(|&&other| other != item);
            union(
                others
                    .filter_map(|&other| living(self.items[other as usize]))
                    .map(Home::full)
                    .chain(ban(option)),
            )
        };
        let mut doubtful =
            users.iter().map(doubt).filter(|&doubt| doubt != Mask::default()).collect_vec();
        let (kind, home) = (self.model.items[item as usize], living(self.items[item as usize]));
        let (sure, capacity) = ((users.len() - doubtful.len()) as u32, kind.capacity() as u32);
        let (full, bans) =
            (home.map_or(Mask::default(), Home::full), union(users.iter().filter_map(|&a| ban(a))));
        let may_lack = sure < capacity;
        if !may_lack {
            doubtful.clear();
        }
        let spent = if may_lack && !kind.is_required { union([full, bans]) } else { bans };
        let end = home.map_or(Mask::default(), Home::end);
        let lookout =
            Lookout { full, end, capacity, is_required: kind.is_required, sure, doubtful, spent };
        (may_lack && kind.is_required || spent != Mask::default()).then_some(lookout)
    }
}
