//! A backtest as text.

use super::{Backtest, Example, Refusals, RuleRecord};
use crate::layout::{Cell, FAINT, GOOD, Layout, PLAIN, Row, STRONG, Table, WARNING, cell, styled};

impl Backtest {
    pub fn report(&self, layout: Layout) -> String {
        let mut page = layout.page();
        if self.rules.is_empty() {
            page.line(PLAIN, "No rule of this project has a guard. `dsh-sidecar rule add` lists ready-made ones.");
        } else {
            let mut rows = vec![Row::headings(&"RULE|MATCHES TODAY|COMMITS REFUSED|CALLS REFUSED|".into())];
            rows.extend(self.rules.iter().map(RuleRecord::row));
            page.table(Table { rows, name_column: 0, number_columns: vec![1, 2, 3] });
        }
        for RuleRecord { name, path, tree, commits, sessions, .. } in &self.rules {
            let parts = [("Today", &tree.examples), ("Commits", &commits.examples), ("Calls", &sessions.examples)];
            let parts = Vec::from_iter(parts.into_iter().filter(|(_, examples)| !examples.is_empty()));
            if !parts.is_empty() {
                page.gap();
                page.line(STRONG, format_args!("{name} ({path})"));
            }
            let shown = if layout.is_verbose || self.rules.len() == 1 { usize::MAX } else { 1 };
            for (heading, examples) in parts {
                page.indented(2, FAINT, heading);
                for Example { at, text } in examples.iter().take(shown) {
                    at.iter().for_each(|at| page.indented(4, PLAIN, at));
                    page.indented(if at.is_some() { 6 } else { 4 }, PLAIN, text);
                }
            }
        }
        page.gap();
        page.warnings(
            self.is_shallow.then_some("this clone is shallow; `git fetch --unshallow` brings the older commits"),
        );
        page.warnings(&self.warnings);
        page.finish()
    }
}

impl RuleRecord {
    fn row(&self) -> Row {
        let matches = if self.searches { cell(self.tree.matches) } else { styled(FAINT, "-") };
        Row { cells: vec![cell(&self.name), matches, self.commits.cell(), self.sessions.cell()], remarks: Vec::new() }
    }
}

impl Refusals {
    fn cell(&self) -> Cell {
        match self {
            Self { checked: 0, .. } => styled(FAINT, "-"),
            Self { checked, refused, .. } => {
                styled(if *refused == 0 { GOOD } else { WARNING }, format_args!("{refused} of {checked}"))
            }
        }
    }
}
