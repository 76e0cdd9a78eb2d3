//! The totals of a simulation, as JSON and as text.

use super::tally::{SentFile, SessionTally, TimelineEntry};
use crate::{
    inject::situation::Trigger,
    layout::{ACCENT, FAINT, Layout, PLAIN, Page, Row, STRONG, Table, cell, styled},
    message::Message,
    rules::config::InjectMode,
};
use serde::Serialize;
use std::collections::BTreeMap;
use textwrap::core::display_width;

const MAX_NAMED_STEPS: usize = 3;
/// That of the longest label in `totals`.
const LABEL_WIDTH: usize = 31;
const CHART_WIDTH: usize = 40;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Of one config. Tokens are estimates.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ConfigOutcome {
    config: String,
    steps: u64,
    /// Appended copies of files. The system block is not among them.
    injections: u64,
    injected_bytes: u64,
    /// All that was appended, with frames, reminders and the index.
    appended_tokens: u64,
    system_tokens: u64,
    /// Our part of every request, summed.
    carried_tokens: u64,
    files: BTreeMap<String, FileTotal>,
    /// By path, with what the rule waits for.
    pub(super) never_fired: BTreeMap<String, String>,
    pub(super) skipped: BTreeMap<String, String>,
    sessions: Vec<SessionTally>,
}

#[derive(Default, Serialize)]
struct FileTotal {
    copies: u64,
    bytes: u64,
    tokens: u64,
}

impl ConfigOutcome {
    pub(super) fn new(config: String) -> Self {
        Self { config, ..Self::default() }
    }

    pub(super) fn add(&mut self, session: SessionTally) {
        self.steps += session.context_tokens.len() as u64;
        self.appended_tokens += session.appended_tokens;
        self.carried_tokens += session.carried_tokens;
        for file in session.timeline.iter().flat_map(|entry| &entry.files) {
            let total = self.files.entry(file.path.clone()).or_default();
            *total = FileTotal {
                copies: total.copies + 1,
                bytes: total.bytes + file.bytes,
                tokens: total.tokens + file.tokens,
            };
            if file.mode == InjectMode::System {
                self.system_tokens += file.tokens;
            } else {
                self.injections += 1;
                self.injected_bytes += file.bytes;
            }
        }
        self.sessions.push(session);
    }
}

#[derive(Serialize)]
pub struct Comparison {
    configs: Vec<ConfigOutcome>,
    warnings: Vec<Message>,
}

impl Comparison {
    pub(super) fn new(mut configs: Vec<ConfigOutcome>, warnings: Vec<Message>) -> Self {
        for ConfigOutcome { files, never_fired, skipped, .. } in &mut configs {
            never_fired.retain(|path, _| !files.contains_key(path));
            skipped.retain(|path, _| !files.contains_key(path) && !never_fired.contains_key(path));
        }
        Self { configs, warnings }
    }

    /// One config's outcome stands at the top; several are listed.
    pub fn write_json(&self, out: impl std::io::Write) -> serde_json::Result<()> {
        #[derive(Serialize)]
        struct Single<'a> {
            #[serde(flatten)]
            outcome: &'a ConfigOutcome,
            warnings: &'a [Message],
        }
        match self.configs.as_slice() {
            [outcome] => serde_json::to_writer(out, &Single { outcome, warnings: &self.warnings }),
            _ => serde_json::to_writer(out, self),
        }
    }

    /// What heads each config's column: its name, or where the names do not fit a number, which this explains.
    fn write_legend(&self, page: &mut Page) -> Vec<String> {
        let names = self.configs.iter().map(|outcome| outcome.config.clone());
        let needed = LABEL_WIDTH + names.clone().map(|name| 2 + display_width(&name)).sum::<usize>();
        if page.layout.width.is_none_or(|width| needed <= width) {
            return names.collect();
        }
        let numbers = Vec::from_iter((1..=self.configs.len()).map(|number| format!("#{number}")));
        for (number, name) in numbers.iter().zip(names) {
            page.labelled(&styled(STRONG, format_args!("{number} ")), name);
        }
        page.gap();
        numbers
    }

    fn table<'a>(
        &self,
        title: &str,
        columns: &[String],
        amounts: impl Iterator<Item = (&'a str, Vec<String>)>,
    ) -> Table {
        let headings = [title].into_iter().chain(columns.iter().map(String::as_str));
        let mut rows =
            vec![Row { cells: headings.map(|heading| styled(STRONG, heading)).collect(), remarks: Vec::new() }];
        for (label, amounts) in amounts {
            let cells = [cell(label)].into_iter().chain(amounts.iter().map(cell)).collect();
            rows.push(Row { cells, remarks: Vec::new() });
        }
        Table { rows, name_column: 0, number_columns: Vec::from_iter(1..=self.configs.len()) }
    }

    fn totals(&self, columns: &[String]) -> Table {
        let row = |label, amount: fn(&ConfigOutcome) -> u64| {
            (label, self.configs.iter().map(|outcome| amount(outcome).to_string()).collect())
        };
        let rows = [
            row("Sessions", |outcome| outcome.sessions.len() as u64),
            row("Steps", |outcome| outcome.steps),
            row("Files appended", |outcome| outcome.injections),
            row("Their bytes", |outcome| outcome.injected_bytes),
            row("~Tokens appended", |outcome| outcome.appended_tokens),
            row("~Tokens in system blocks", |outcome| outcome.system_tokens),
            row("~Tokens carried by all requests", |outcome| outcome.carried_tokens),
        ];
        self.table("TOTAL", columns, rows.into_iter())
    }

    fn files(&self, columns: &[String]) -> Option<Table> {
        let paths: std::collections::BTreeSet<_> =
            self.configs.iter().flat_map(|outcome| outcome.files.keys()).collect();
        let amount = |total: &FileTotal| format!("{} ({})", total.tokens, total.copies);
        let row = |path: &String| {
            self.configs.iter().map(|outcome| outcome.files.get(path).map_or("-".into(), amount)).collect()
        };
        (!paths.is_empty())
            .then(|| self.table("~TOKENS (COPIES)", columns, paths.into_iter().map(|path| (path.as_str(), row(path)))))
    }

    /// Of the longest session.
    fn write_chart(&self, page: &mut Page, columns: &[String]) {
        let sessions = self.configs.iter().take(1).flat_map(|outcome| outcome.sessions.iter().enumerate());
        let Some((index, longest)) = sessions.max_by_key(|(_, session)| session.context_tokens.len()) else { return };
        let series = Vec::from_iter(self.configs.iter().map(|outcome| &outcome.sessions[index].context_tokens));
        let peak = |sizes: &[u64]| sizes.iter().copied().max().unwrap_or(0);
        let Some(top) = series.iter().map(|sizes| peak(sizes)).max().filter(|&top| top > 0) else { return };
        let bar = |sizes: &[u64]| BARS[(peak(sizes) * (BARS.len() as u64 - 1) / top) as usize];
        page.line(STRONG, format_args!("Context over the {} steps of {}:", longest.context_tokens.len(), longest.id));
        for (name, sizes) in columns.iter().zip(series) {
            page.line(PLAIN, format_args!("{name}: peak ~{} tokens", peak(sizes)));
            page.line(ACCENT, String::from_iter(sizes.chunks(sizes.len().div_ceil(CHART_WIDTH)).map(bar)));
        }
    }

    pub fn report(&self, layout: Layout) -> String {
        let mut page = layout.page();
        let columns = self.write_legend(&mut page);
        for table in [self.totals(&columns)].into_iter().chain(self.files(&columns)) {
            page.table(table);
            page.gap();
        }
        self.write_chart(&mut page, &columns);
        for ConfigOutcome { config, never_fired, skipped, .. } in &self.configs {
            for (title, list) in [("Never fired", never_fired), ("Skipped", skipped)] {
                page.gap();
                if !layout.lists_all(list.len()) {
                    page.line(FAINT, format_args!("{title} under {config}: {} files.", list.len()));
                } else if !list.is_empty() {
                    page.line(STRONG, format_args!("{title} under {config}:"));
                    list.iter().for_each(|(path, reason)| page.labelled(&cell("- "), format_args!("{path}: {reason}")));
                }
            }
        }
        page.gap();
        page.warnings(&self.warnings);
        page.gap();
        if !layout.is_verbose {
            page.line(FAINT, "--verbose lists every file, and what each step would have got.");
            return page.finish();
        }
        for outcome in &self.configs {
            let sessions = outcome.sessions.iter().filter(|session| !session.timeline.is_empty());
            sessions.for_each(|session| write_timeline(&mut page, &outcome.config, session));
        }
        page.finish()
    }
}

fn write_entry(page: &mut Page, entry: &TimelineEntry) {
    for SentFile { path, tokens, trigger, mode, .. } in &entry.files {
        let trigger = trigger.as_ref().filter(|trigger| **trigger != Trigger::Always);
        let cause = trigger.map_or_else(|| mode.name().into(), Trigger::to_string);
        page.labelled(&cell("    + "), format_args!("{path} (~{tokens} tokens, {cause})"));
    }
    entry.withdrawn.iter().for_each(|path| page.labelled(&cell("    - "), format_args!("{path} (withdrawn)")));
    entry.texts.iter().for_each(|text| page.exact(text));
}

fn write_timeline(page: &mut Page, config: &str, session: &SessionTally) {
    page.gap();
    page.line(STRONG, format_args!("{} under {config}:", session.id));
    for run in
        session.timeline.chunk_by(|a, b| (&a.files, &a.withdrawn, &a.texts) == (&b.files, &b.withdrawn, &b.texts))
    {
        let named = run.iter().take(MAX_NAMED_STEPS).map(|entry| format!("turn {} step {}", entry.turn, entry.step));
        let mut steps = named.collect::<Vec<_>>().join(", ");
        if let Some(rest @ [.., last]) = run.get(MAX_NAMED_STEPS..) {
            steps += &format!(", and {} more up to turn {}", rest.len(), last.turn);
        }
        page.indented(2, PLAIN, steps);
        write_entry(page, &run[0]);
    }
}
