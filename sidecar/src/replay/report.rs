//! The totals of a simulation, as JSON and as text.

use super::tally::{SentFile, SessionTally, TimelineEntry};
use crate::{
    inject::{
        explain::{columns, printable},
        situation::Trigger,
    },
    message::Message,
    rules::config::InjectMode,
};
use serde::Serialize;
use std::{collections::BTreeMap, fmt};

const MAX_NAMED_STEPS: usize = 3;
const CHART_WIDTH: usize = 60;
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

    fn table<'a>(&self, title: &str, rows: impl Iterator<Item = (&'a str, Vec<String>)>) -> String {
        let names = self.configs.iter().map(|outcome| outcome.config.clone()).collect();
        let rows =
            std::iter::once((title.to_owned(), names)).chain(rows.map(|(label, cells)| (label.to_owned(), cells)));
        let rows: Vec<_> = rows.map(|(label, cells)| [vec![label], cells].concat()).collect();
        columns(&rows, &Vec::from_iter(1..=self.configs.len()))
    }

    fn totals(&self) -> String {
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
        self.table("TOTAL", rows.into_iter())
    }

    fn files(&self) -> Option<String> {
        let paths: std::collections::BTreeSet<_> =
            self.configs.iter().flat_map(|outcome| outcome.files.keys()).collect();
        let cell = |total: &FileTotal| format!("{} ({})", total.tokens, total.copies);
        let row = |path: &String| {
            self.configs.iter().map(|outcome| outcome.files.get(path).map_or("-".into(), cell)).collect()
        };
        (!paths.is_empty())
            .then(|| self.table("~TOKENS (COPIES)", paths.into_iter().map(|path| (path.as_str(), row(path)))))
    }

    fn chart(&self) -> Option<String> {
        let sessions = self.configs.first()?.sessions.iter().enumerate();
        let (index, longest) = sessions.max_by_key(|(_, session)| session.context_tokens.len())?;
        let series = |outcome: &'_ ConfigOutcome| outcome.sessions[index].context_tokens.clone();
        let top = self.configs.iter().flat_map(series).max().filter(|&top| top > 0)?;
        let row = |outcome: &ConfigOutcome| {
            let sizes = series(outcome);
            let peak = |sizes: &[u64]| sizes.iter().copied().max().unwrap_or(0);
            let bar = |sizes: &[u64]| BARS[(peak(sizes) * (BARS.len() as u64 - 1) / top) as usize];
            let bars = sizes.chunks(sizes.len().div_ceil(CHART_WIDTH)).map(bar).collect();
            vec![outcome.config.clone(), bars, format!("peak ~{} tokens", peak(&sizes))]
        };
        let rows = columns(&self.configs.iter().map(row).collect::<Vec<_>>(), &[]);
        Some(format!("Context over the {} steps of {}:\n{rows}", longest.context_tokens.len(), printable(&longest.id)))
    }
}

fn describe(entry: &TimelineEntry) -> String {
    let file = |file: &SentFile| {
        let trigger = file.trigger.as_ref().filter(|trigger| **trigger != Trigger::Always);
        let cause = trigger.map_or_else(|| file.mode.name().into(), Trigger::to_string);
        format!("+ {} (~{} tokens, {cause})", file.path, file.tokens)
    };
    let withdrawn = entry.withdrawn.iter().map(|path| format!("- {path} (withdrawn)"));
    let lines = entry.files.iter().map(file).chain(withdrawn).map(|line| format!("    {}\n", printable(&line)));
    lines.chain(entry.texts.iter().map(|text| format!("{text}\n"))).collect()
}

fn write_timeline(out: &mut fmt::Formatter, config: &str, session: &SessionTally) -> fmt::Result {
    writeln!(out, "{} under {}:", printable(&session.id), printable(config))?;
    for run in
        session.timeline.chunk_by(|a, b| (&a.files, &a.withdrawn, &a.texts) == (&b.files, &b.withdrawn, &b.texts))
    {
        let named = run.iter().take(MAX_NAMED_STEPS).map(|entry| format!("turn {} step {}", entry.turn, entry.step));
        write!(out, "  {}", named.collect::<Vec<_>>().join(", "))?;
        if let Some(rest @ [.., last]) = run.get(MAX_NAMED_STEPS..) {
            write!(out, ", and {} more up to turn {}", rest.len(), last.turn)?;
        }
        write!(out, "\n{}", describe(&run[0]))?;
    }
    writeln!(out)
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut parts: Vec<String> = [Some(self.totals()), self.files(), self.chart()].into_iter().flatten().collect();
        for outcome in &self.configs {
            for (title, list) in [("Never fired", &outcome.never_fired), ("Skipped", &outcome.skipped)] {
                let lines =
                    list.iter().map(|(path, reason)| format!("\n  {}", printable(&format!("{path}: {reason}"))));
                let lines: String = lines.collect();
                parts.extend(
                    (!list.is_empty()).then(|| format!("{title} under {}:{lines}", printable(&outcome.config))),
                );
            }
        }
        write!(out, "{}", parts.join("\n\n"))?;
        self.warnings.iter().try_for_each(|warning| write!(out, "\nWarning: {}", printable(warning.english())))?;
        // The timelines come last, since a folder of logs has pages of them.
        write!(out, "\n\n")?;
        for outcome in &self.configs {
            let mut sessions = outcome.sessions.iter().filter(|session| !session.timeline.is_empty());
            sessions.try_for_each(|session| write_timeline(out, &outcome.config, session))?;
        }
        Ok(())
    }
}
