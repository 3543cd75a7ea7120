//! Puts into a shard the graph files that only `merge` may come to read, once it has an answer named with `as`.

use itertools::Itertools;

use super::footprint::{action_terms, claimed};
use super::{Checked, outline};
use crate::base::{Archive, Fault, Outcome, StopToken};
use crate::tree::{Action, Builtin, GlobalId, Node};

use crate::value::graphs::files;

/// Refuses a file that the shard may not carry, and does so before any search.
pub fn pack(checked: &Checked, token: &StopToken) -> Outcome<()> {
    let program = checked.checker.program();
    let nodes = written(checked);
    let strings = nodes.iter().filter_map(|node| text_of(node)).unique().collect_vec();
    let mut wanted = Vec::new();
    for node in &nodes {
        let Some([name]) = node.call_of(Builtin::ReadGraph).or(node.call_of(Builtin::ReadGraphs))
        else {
            continue;
        };
        // Strings can't be joined, so a name that is worked out is one of those written.
        let names = text_of(name).map_or_else(|| strings.clone(), |name| vec![name]);
        let folder = &program.sources.get(node.span.source).folder;
        wanted.extend(names.into_iter().map(|text| (folder, text, name.span)));
    }
    for (folder, name, span) in wanted.into_iter().unique_by(|&(folder, name, _)| (folder, name)) {
        // What is no graph stays behind. If the run does read it, that is a mistake there.
        match files::read(&Archive::default(), folder, name, token) {
            Ok(_) => {
                drop(program.sources.archive.open(&folder.join(name)).map_err(|no| no.at(span))?)
            }
            Err(Fault::Stopped(_)) => break,
            Err(_) => {}
        }
    }
    Ok(())
}

/// Every node of the run, with what `-p` gives in place of a `param`'s own value.
fn written(checked: &Checked) -> Vec<&Node> {
    let program = checked.checker.program();
    let is_replaced = |global: GlobalId| {
        checked.replacements.iter().any(|(name, _)| **name == *program.globals[global].name)
    };
    let actions = outline::flattened(&checked.statements).into_iter();
    let terms = actions
        .filter(|action| !matches!(action, Action::Param(global, _) if is_replaced(*global)))
        .flat_map(|action| action_terms(action, program).into_iter().chain(claimed(action)))
        .chain(checked.replacements.iter().map(|(_, term)| term))
        .chain(program.functions.iter().map(|function| &function.body))
        .chain(program.games.iter().flat_map(|game| game.terms()));
    let (mut nodes, mut next) = (terms.map(|term| &**term).collect_vec(), 0);
    while let Some(&node) = nodes.get(next) {
        nodes.extend(node.children().into_iter().map(|child| &**child));
        next += 1;
    }
    nodes
}

fn text_of(node: &Node) -> Option<&str> {
    node.constant()?.as_text()
}
