//! How a question will be searched, as text, as a graph for Graphviz and as JSON.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::json;

use super::json::{self, FORMAT};
use super::style::{FAINT, OPEN, PLAIN, QUESTION, STRONG, printable, styled};
use super::text::{PAGE, Setting, indented, shortened, table, wrapped};
use crate::query::{Constraint, Explanation};

const AT_THE_END: &str = "only checked at the end";

pub fn text(explanation: &Explanation, setting: Setting) -> String {
    let variables = explanation.variables.iter().chunk_by(|(_, domain)| domain);
    let variables = variables.into_iter().map(|(domain, alike)| {
        let names = listed(&alike.map(|(name, _)| name.as_str()).collect_vec());
        vec![styled(STRONG, names), styled(PLAIN, domain)]
    });
    let rules = explanation.constraints.iter().chunk_by(|part| (part.rule.line, &part.rule.text));
    let rules = rules.into_iter().map(|((line, text), parts)| {
        let place = setting.place(line);
        let rule = format!("{}{}", styled(FAINT, place), styled(PLAIN, shortened(text)));
        format!("{rule}\n{}", indented(&forms(explanation, parts.collect())))
    });
    let sentences =
        explanation.method.iter().flat_map(|sentence| wrapped(&printable(sentence), PAGE - 4));
    let sections = [
        ("variables", table(variables.collect())),
        ("rules", rules.collect_vec().join("\n")),
        ("search", sentences.collect_vec().join("\n")),
    ];
    let sections = sections.iter().filter(|(_, body)| !body.is_empty());
    let mut sections =
        sections.map(|(heading, body)| format!("{}\n{}", styled(FAINT, heading), indented(body)));
    let question = styled(QUESTION, shortened(&explanation.question.text));
    format!("{question}\n{}", indented(&sections.join("\n")))
}

/// What the parts of one rule became, and the variables that they join.
fn forms(explanation: &Explanation, parts: Vec<&Constraint>) -> String {
    let mut lines = parts.iter().map(|part| part.form).unique().map(|form| {
        let alike = parts.iter().filter(|part| part.form == form).collect_vec();
        let places = alike.iter().flat_map(|part| &part.variables).sorted().dedup();
        let names =
            listed(&places.map(|&place| explanation.variables[place].0.as_str()).collect_vec());
        let times =
            if alike.len() > 1 { format!(" ({} parts)", alike.len()) } else { String::new() };
        let over = if names.is_empty() { names } else { format!(", on {names}") };
        let style = if form.is_some() { PLAIN } else { OPEN };
        styled(style, format!("{}{times}{over}", form.unwrap_or(AT_THE_END)))
    });
    lines.join("\n")
}

fn listed(names: &[&str]) -> String {
    match names {
        [first, second, _, _, _, .., last] => {
            format!("{first}, {second}, … {last} ({} in all)", names.len())
        }
        _ => names.join(", "),
    }
}

impl Explanation {
    /// For Graphviz. Variables are ovals and rules are boxes, dashed if they are only checked at the end.
    pub fn to_dot(&self) -> String {
        let quoted = |lines: &[&str]| {
            let text = printable(&lines.join("\n")).replace('\\', "\\\\").replace('"', "\\\"");
            format!("\"{}\"", text.replace('&', "&amp;").replace('\n', "\\n"))
        };
        let label = quoted(&[&shortened(&self.question.text)]);
        let mut dot = format!("graph {{\n  label={label};\n  overlap=false;\n");
        for (place, (name, domain)) in self.variables.iter().enumerate() {
            let _ = writeln!(dot, "  v{place} [label={}];", quoted(&[name, domain]));
        }
        for (index, part) in self.constraints.iter().enumerate() {
            let label = quoted(&[&shortened(&part.rule.text), part.form.unwrap_or(AT_THE_END)]);
            let style = if part.form.is_some() { "solid" } else { "dashed" };
            let _ = writeln!(dot, "  r{index} [shape=box, style={style}, label={label}];");
            for place in &part.variables {
                let _ = writeln!(dot, "  r{index} -- v{place};");
            }
        }
        dot + "}"
    }

    /// One line of JSON, as `puz explain --json` writes it.
    pub fn to_json(&self) -> String {
        let variables =
            self.variables.iter().map(|(name, domain)| json!({"name": name, "domain": domain}));
        let constraints = self.constraints.iter().map(|part| {
        let names = part.variables.iter().map(|&place| &self.variables[place].0).collect_vec();
        json!({"line": part.rule.line, "text": part.rule.text, "variables": names, "form": part.form})
    });
        json::line(&json!({
            "format": FORMAT,
            "text": self.question.text,
            "line": self.question.line,
            "case": self.case,
            "variables": variables.collect_vec(),
            "constraints": constraints.collect_vec(),
            "method": self.method,
        }))
    }
}
