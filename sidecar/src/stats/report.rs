//! The statistics as text.

use super::StatsReadResult;
use crate::layout::{FAINT, Layout, PLAIN, Row, STRONG, Table, cell, styled};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

impl StatsReadResult {
    pub fn report(&self, layout: Layout) -> String {
        let mut page = layout.page();
        let Self { sessions, requests, carried_tokens, framing_tokens, .. } = self;
        if *sessions == 0 {
            page.line(PLAIN, format_args!("dsh has no session of {} yet.", self.root.display()));
        } else {
            page.line(STRONG, self.root.display());
            page.line(PLAIN, format_args!("Sessions: {sessions}. Requests: {requests}."));
            page.line(
                PLAIN,
                format_args!(
                    "Rules added about {carried_tokens} tokens to them, {framing_tokens} of that around the files."
                ),
            );
        }
        if let Some(usage) = self.provider {
            let (output, cached) = (usage.output_tokens, usage.cache_read_tokens);
            let input = usage.input_tokens.saturating_add(cached);
            let percent = cached as f64 * 100.0 / input.max(1) as f64;
            let counted = format!("The provider counted {input} tokens of input and {output} of output.");
            page.line(PLAIN, format_args!("{counted} {cached} of the input ({percent:.0}%) were cache hits."));
        }
        if !self.rules.is_empty() {
            page.gap();
            page.table(self.table(layout));
        }
        page.gap();
        if !layout.lists_all(self.never_fired.len()) {
            page.line(FAINT, format_args!("Never fired: {} rules, which --verbose lists.", self.never_fired.len()));
        } else if !self.never_fired.is_empty() {
            let mut rows = vec![Row::headings(&"Never fired:|".into())];
            for rule in &self.never_fired {
                rows.push(Row { cells: vec![cell(&rule.path)], remarks: vec![styled(FAINT, &rule.reason)] });
            }
            page.table(Table { rows, name_column: 0, number_columns: Vec::new() });
        }
        let fired = self.rules.iter().map(|rule| (&rule.path, &rule.remedy));
        let idle = self.never_fired.iter().map(|rule| (&rule.path, &rule.remedy));
        let remedies = fired.chain(idle).filter_map(|(path, remedy)| Some(format!("{path}: {}", remedy.as_ref()?)));
        for (index, remedy) in remedies.enumerate() {
            if index == 0 {
                page.gap();
                page.line(STRONG, "To spend less:");
            }
            page.labelled(&cell("- "), remedy);
        }
        page.gap();
        page.warnings(&self.warnings);
        page.finish()
    }

    fn table(&self, layout: Layout) -> Table {
        let details = if layout.is_verbose { "DELIVERIES|HELD|" } else { "" };
        let mut rows = vec![Row::headings(&format!("RULE|SESSIONS|~TOKENS CARRIED|REFUSED|{details}").into())];
        for rule in &self.rules {
            let mut row = Row { cells: vec![cell(&rule.path)], remarks: Vec::new() };
            row.cells.extend([rule.sessions, rule.carried_tokens, rule.calls_refused].map(cell));
            let outcomes = [("sent back", rule.continuations), ("rejected", rule.rejections), ("waived", rule.waivers)];
            let outcomes =
                outcomes.iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("{what} {count}"));
            let outcomes = Vec::from_iter(outcomes).join(", ");
            row.remarks.extend((!outcomes.is_empty()).then(|| styled(PLAIN, outcomes)));
            if layout.is_verbose {
                row.cells.extend([rule.deliveries, rule.writes_held].map(cell));
                let last_used = (rule.last_used > 0).then(|| format!("last used {}", age(rule.last_used)));
                row.remarks.extend(last_used.map(|text| styled(FAINT, text)));
            }
            rows.push(row);
        }
        Table { rows, name_column: 0, number_columns: Vec::from_iter(1..=5) }
    }
}

fn age(milliseconds: u64) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let hours = now.saturating_sub(Duration::from_millis(milliseconds)).as_secs() / 3600;
    match hours {
        0 => "within the hour".into(),
        1..48 => format!("{hours} h ago"),
        _ => format!("{} days ago", hours / 24),
    }
}
