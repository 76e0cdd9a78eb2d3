//! A rule's guard in a line, for the reports that list rules.

use super::{GuardAction, GuardHeader};
use crate::{
    layout::{ACCENT, BAD, Cell, Layout, styled},
    worded,
};

impl GuardHeader {
    /// "guard blocks: forbid, readOnly", and with the keys' values where the layout is verbose.
    pub fn remarks(&self, layout: Layout) -> Vec<Cell> {
        let clauses = Vec::from_iter(self.clauses.iter().chain(&self.exemptions));
        let keys = clauses.chunk_by(|a, b| a.key == b.key).map(|clauses| {
            let values = clauses.iter().filter(|clause| layout.is_verbose && clause.text != "true");
            let values = values.flat_map(|clause| clause.text.lines());
            values.fold(clauses[0].key.name.to_owned(), |text, value| format!("{text} `{value}`"))
        });
        let keys = keys.collect::<Vec<_>>().join(", ");
        let summary = match self.action {
            GuardAction::Block => worded!("guard blocks: {keys}", "守卫拦截：{keys}"),
            GuardAction::Ask => worded!("guard asks: {keys}", "守卫询问：{keys}"),
            GuardAction::Warn => worded!("guard warns: {keys}", "守卫警告：{keys}"),
        };
        let working = (!keys.is_empty()).then(|| styled(ACCENT, summary));
        working.into_iter().chain(self.faults().map(|fault| styled(BAD, fault))).collect()
    }

    /// One for each part of the guard that cannot be evaluated.
    pub fn faults(&self) -> impl Iterator<Item = String> {
        self.broken.iter().map(|broken| {
            let (line, problem) = (broken.error.line, &broken.error.problem);
            worded!("guard is broken at line {line}: {problem}", "守卫第 {line} 行有误：{problem}")
        })
    }
}
