//! Solutions and printed values in characters.

use itertools::Itertools;

use super::columns::{abreast, filled, indented, spaces};
use super::{Lines, PAGE, board, graph, shortened};
use crate::base::counted;
use crate::query::{Answer, Solution};
use crate::render::figure::{self, Body, Figure, label};
use crate::render::style::{FAINT, PLAIN, QUESTION, STRONG, printable, styled, width};
use crate::value::Value;

/// A value that is drawn is also written out, unless that takes more than this many characters.
const WORTH_REPEATING: usize = 200;

/// A lone solution has no number. With `parted`, an empty line comes first.
pub fn all(solutions: &[Solution], parted: bool, put: Lines) {
    if parted && !solutions.is_empty() {
        put(String::new());
    }
    match solutions {
        [only] => put(one(only)),
        _ => Numbering::default().extend(solutions, put),
    }
}

/// Numbers solutions, and parts them by empty lines unless each fits one.
#[derive(Default)]
pub struct Numbering {
    pub count: usize,
    after_several_lines: bool,
}

impl Numbering {
    pub fn extend(&mut self, solutions: &[Solution], put: Lines) {
        for text in solutions.iter().map(one) {
            let has_several_lines = text.contains('\n');
            if self.count > 0 && (has_several_lines || self.after_several_lines) {
                put(String::new());
            }
            (self.count, self.after_several_lines) = (self.count + 1, has_several_lines);
            put(match has_several_lines {
                true => format!(
                    "{}\n{}",
                    styled(FAINT, format!("solution {}", self.count)),
                    indented(&text)
                ),
                false => format!("{} {text}", styled(FAINT, format!("{}.", self.count))),
            });
        }
    }
}

fn one(solution: &Solution) -> String {
    let (blocks, drawn) = drawings(&figure::of_solution(solution), false);
    let unknowns = solution.unknowns.iter().map(|chosen| (&chosen.name, Some(&chosen.value)));
    let shown = solution.showing.iter().map(|(text, value)| (text, value.as_ref()));
    let equations: Vec<String> = unknowns
        .chain(shown)
        .filter_map(|(name, value)| {
            let text = value.map_or_else(|| "undefined".to_owned(), written);
            let needless = match value {
                Some(Value::Map(map)) => map.values().iter().all(is_drawn_whole),
                Some(Value::Set(set))
                    if matches!(set.first(), Some(Value::Set(_) | Value::Part(_))) =>
                {
                    true
                }
                Some(Value::Route(_)) => false,
                _ => text.len() > WORTH_REPEATING,
            };
            (!(needless && drawn.contains(name)))
                .then(|| equation(&styled(PLAIN, shortened(name)), &text))
        })
        .collect();
    let together = equations.join(", ");
    let fits = !together.contains('\n') && width(&together) <= PAGE - 8;
    let parts = [if fits { together } else { equations.join("\n") }, abreast(&blocks)];
    parts.iter().filter(|part| !part.is_empty()).join("\n\n")
}

/// Whether its drawing leaves nothing out. A cell bears one number, and a label may be cut short.
fn is_drawn_whole(value: &Value) -> bool {
    match value {
        Value::Route(route) => route.stop_ids().iter().all_unique(),
        Value::Number(_) => label(value) == value.to_string(),
        _ => true,
    }
}

/// The value of a `print`, after its expression if that is given.
pub fn printed(expression: Option<&str>, value: &Value, put: Lines) {
    let text = value.as_text().map_or_else(|| written(value), str::to_owned);
    let (blocks, _) = drawings(&figure::of_value(value), true);
    let text = match value {
        Value::Set(set) if !blocks.is_empty() && text.len() > PAGE => {
            let noun = set.first().map_or("element", |first| first.type_name());
            format!("a set of {}", counted(set.len(), noun))
        }
        Value::Map(_) | Value::List(_) if !blocks.is_empty() && text.len() > WORTH_REPEATING => {
            format!("the {} drawn below", value.type_name())
        }
        _ => text,
    };
    let is_telling = |&name: &&str| name != value.brief() && !name.starts_with('"');
    put(match expression.filter(is_telling) {
        Some(expression) => equation(&styled(QUESTION, shortened(expression)), &text),
        None => printable(&text).into_owned(),
    });
    if !blocks.is_empty() {
        put(format!("\n{}", indented(&abreast(&blocks))));
    }
}

/// A table's answers on their board, if it has one.
pub fn on_their_board(answer: &Answer, put: Lines) {
    let (blocks, _) = drawings(&figure::of_table(answer), false);
    if !blocks.is_empty() {
        put(format!("\n{}", abreast(&blocks)));
    }
}

/// `name = text`, broken after commas and between the stops of a route.
fn equation(name: &str, text: &str) -> String {
    let (text, margin) = (printable(text), width(name) + 3);
    let margin = if margin < PAGE / 3 { margin } else { 4 };
    if width(name) + 3 + text.len() <= PAGE - 4 || text.len() < PAGE / 3 {
        return format!("{name} = {}", styled(STRONG, text));
    }
    let separator = if text.contains(", ") { "," } else { "-" };
    let lines = match text.contains("polygon([(") {
        true => polygon_lines(&text, PAGE - 4 - margin),
        false => filled(text.split_inclusive(separator), PAGE - 4 - margin),
    };
    let mut lines = lines.iter().map(|line| styled(STRONG, line.trim_start()));
    let newline = format!("\n{}", spaces(margin));
    let gap = if margin == width(name) + 3 { " " } else { &newline };
    format!("{name} ={gap}{}", lines.join(&newline))
}

/// Each polygon starts a line, and is broken only between its corners.
fn polygon_lines(text: &str, columns: usize) -> Vec<String> {
    let parted = text.replace(", polygon(", ",\npolygon(").replace(", [polygon(", ",\n[polygon(");
    let broken = |line: &str| filled(line.replace(", (", ",\n (").split('\n'), columns);
    parted.lines().flat_map(broken).collect()
}

/// As a composer would write it, where that differs from the language's way.
pub fn written(value: &Value) -> String {
    match value {
        Value::Route(route) => {
            let stops = route.stops();
            let home = stops.first().filter(|_| route.is_closed());
            let stops = stops.iter().chain(home).map(label).join("-");
            format!("{stops} ({})", counted(route.length(), "move"))
        }
        Value::Graph(graph) => {
            let (nodes, edges) = (graph.node_count(), graph.edge_count());
            if edges + 1 != nodes || edges == 0 {
                let (nodes, edges) = (counted(nodes, "node"), counted(edges, "edge"));
                return format!("a graph of {nodes} and {edges}");
            }
            let mut edges = graph.edge_links().map(|link| {
                format!("{}-{}", label(graph.node(link.from)), label(graph.node(link.to)))
            });
            let root =
                graph.root().map(|root| format!(" (the root is {})", label(graph.node(root))));
            edges.join(", ") + &root.unwrap_or_default()
        }
        _ => value.to_string(),
    }
}

/// Each figure that can be drawn in characters, and the names of what they show.
fn drawings(figures: &[Figure], with_graphs: bool) -> (Vec<Vec<String>>, Vec<String>) {
    let (mut blocks, mut drawn) = (Vec::new(), Vec::new());
    for figure in figures {
        let mut caption = figure.legend(board::token);
        let lines = match &figure.body {
            Body::Board(plan) if with_graphs && !plan.strokes.is_empty() => board::lines(plan)
                .or_else(|| {
                    caption = "the edges at each cell".to_owned();
                    board::lines(&graph::degrees(plan))
                }),
            Body::Board(plan) => board::lines(plan).inspect(|_| drawn.extend(figure.shows.clone())),
            Body::GraphFigure(plan) if with_graphs && plan.route.is_none() => {
                blocks.extend(graph::summary(&plan.graph));
                graph::neighbours(&plan.graph)
            }
            Body::GraphFigure(_) | Body::Plane(_) => None,
        };
        if let Some(mut lines) = lines {
            if !caption.is_empty() {
                lines.insert(0, styled(FAINT, caption));
            }
            blocks.push(lines);
        }
    }
    (blocks, drawn)
}
