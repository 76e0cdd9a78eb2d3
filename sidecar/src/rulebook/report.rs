//! The list as text.

use super::{
    guards::ListedGuard,
    list::{ListedRule, RuleListResult},
    member::RuleStatus,
};
use crate::{
    guard::GuardAction,
    layout::{ACCENT, BAD, Cell, FAINT, GOOD, Layout, PLAIN, Row, STRONG, Table, WARNING, cell, styled},
    stats::RuleStats,
};

impl RuleListResult {
    pub fn report(&self, layout: Layout) -> String {
        let mut page = layout.page();
        let (totals, usage) = (&self.totals, self.usage.as_ref());
        if self.rules.is_empty() {
            page.line(PLAIN, "There are no rules here. `dsh-sidecar rule add` lists ready-made ones.");
        } else {
            self.root.iter().for_each(|root| page.line(STRONG, root.display()));
            let (all, in_force, guards) = (self.rules.len(), totals.in_force, totals.guards);
            let (sessions, requests) = usage.map_or((0, 0), |usage| (usage.sessions, usage.requests));
            page.line(
                PLAIN,
                format_args!(
                    "In force: {in_force} of {all}. Guards: {guards}. Sessions: {sessions}. Requests: {requests}."
                ),
            );
            page.gap();
            page.table(self.table(layout));
            page.gap();
            page.line(FAINT, "~TOKENS are those of a new chat's first request. The other figures are from the logs.");
        }
        if self.rules.iter().any(|rule| rule.status == RuleStatus::Unused) {
            page.line(PLAIN, "`dsh-sidecar project use` loads the rules that are unused.");
        }
        page.gap();
        page.warnings(self.warnings.iter().chain(usage.iter().flat_map(|usage| &usage.warnings)));
        page.finish()
    }

    fn table(&self, layout: Layout) -> Table {
        let mut rows = vec![Row::headings(&"RULE|STATUS|~TOKENS|~CARRIED|HELD|REFUSED|".into())];
        rows.extend(self.rules.iter().map(|rule| rule.row(layout)));
        let sum = |name: Cell, tokens: u64, usage: Option<&RuleStats>| Row {
            cells: [name, cell("")].into_iter().chain(figures(tokens, usage)).collect(),
            remarks: Vec::new(),
        };
        let usage = self.usage.as_ref();
        if let Some(usage) = usage.filter(|usage| !usage.former_paths.is_empty()) {
            let mut row = sum(styled(FAINT, "Former rules"), 0, Some(&usage.former));
            row.remarks.extend(layout.is_verbose.then(|| styled(FAINT, usage.former_paths.join(", "))));
            rows.push(row);
        }
        let framing = RuleStats::of_tokens(usage.map_or(0, |usage| usage.framing_tokens));
        rows.push(sum(styled(FAINT, "Around the files"), self.totals.framing_tokens, Some(&framing)));
        rows.push(sum(styled(STRONG, "Total"), self.totals.tokens, usage.map(|usage| &usage.total)));
        Table { rows, name_column: 0, number_columns: Vec::from_iter(2..=5) }
    }
}

fn figures(tokens: u64, usage: Option<&RuleStats>) -> [Cell; 4] {
    let (carried, held, refused) =
        usage.map_or((0, 0, 0), |one| (one.carried_tokens, one.writes_held, one.calls_refused));
    [tokens, carried, held, refused].map(|figure| styled(if figure == 0 { FAINT } else { PLAIN }, figure))
}

impl ListedRule {
    fn row(&self, layout: Layout) -> Row {
        let status = match self.status {
            RuleStatus::Broken => styled(BAD, "broken"),
            RuleStatus::Active => styled(GOOD, "active"),
            RuleStatus::Off => styled(FAINT, "off"),
            RuleStatus::Unused => styled(FAINT, "unused"),
            RuleStatus::Skipped => styled(FAINT, "skipped"),
        };
        let mut remarks = Vec::from_iter(self.sent.iter().map(|sent| match self.tokens_on_demand {
            0 => styled(FAINT, format_args!("sent {sent}")),
            tokens => styled(FAINT, format_args!("sent {sent}, ~{tokens} tokens")),
        }));
        remarks.extend(self.files[1..].iter().map(|twin| styled(FAINT, format_args!("also in {}", twin.path))));
        let reason = self.reason.iter().filter(|_| !matches!(self.status, RuleStatus::Off | RuleStatus::Unused));
        remarks
            .extend(reason.map(|reason| styled(if self.status == RuleStatus::Broken { BAD } else { FAINT }, reason)));
        for guard in self.files.iter().flat_map(|file| &file.guards) {
            remarks.extend(guard.remarks(layout));
        }
        if layout.is_verbose {
            let remedy = self.usage.iter().filter_map(|usage| usage.remedy.as_ref());
            let advice = self.files.iter().flat_map(|file| &file.warnings).chain(remedy);
            remarks.extend(advice.map(|advice| styled(WARNING, advice)));
        }
        let cells = [cell(&self.files[0].path), status].into_iter().chain(figures(self.tokens, self.usage.as_ref()));
        Row { cells: cells.collect(), remarks }
    }
}

impl ListedGuard {
    fn remarks(&self, layout: Layout) -> Vec<Cell> {
        let verb = match self.action {
            GuardAction::Block => "blocks",
            GuardAction::Ask => "asks",
            GuardAction::Warn => "warns",
        };
        let keys = self.keys.iter().map(|listed| {
            let values = listed.values.iter().filter(|value| layout.is_verbose && *value != "true");
            values.fold(listed.key.to_owned(), |text, value| format!("{text} `{value}`"))
        });
        let (keys, style) = (Vec::from_iter(keys).join(", "), if self.holds { ACCENT } else { FAINT });
        let mut remarks =
            Vec::from_iter((!keys.is_empty()).then(|| styled(style, format_args!("guard {verb}: {keys}"))));
        remarks.extend(self.needs_trust.then(|| styled(WARNING, "its `verify` is not run until you trust it")));
        remarks.extend(self.problems.iter().map(|problem| styled(BAD, format_args!("guard is broken: {problem}"))));
        remarks
    }
}
