//! The statistics as text.

use super::StatsReadResult;
use crate::inject::explain::{columns, printable};
use std::{
    fmt,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

impl fmt::Display for StatsReadResult {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let root = printable(&self.root.to_string_lossy());
        if self.sessions == 0 {
            write!(out, "dsh has no session of {root} yet.")?;
        } else {
            writeln!(out, "{root}\nSessions: {}. Requests: {}.", self.sessions, self.requests)?;
            write!(
                out,
                "Rules added about {} tokens to them, {} of that around the files.",
                self.carried_tokens, self.framing_tokens
            )?;
        }
        if !self.rules.is_empty() {
            write!(out, "\n\n{}", self.table())?;
        }
        if !self.never_fired.is_empty() {
            let rows: Vec<_> =
                self.never_fired.iter().map(|rule| vec![format!("  {}", rule.path), rule.reason.to_string()]).collect();
            write!(out, "\n\nNever fired:\n{}", columns(&rows, &[]))?;
        }
        if let Some(usage) = self.provider {
            let input = usage.input_tokens.saturating_add(usage.cache_read_tokens);
            let percent = usage.cache_read_tokens as f64 * 100.0 / input.max(1) as f64;
            write!(out, "\n\nThe provider counted {input} tokens of input and {} of output. ", usage.output_tokens)?;
            write!(out, "{} of the input ({percent:.0}%) were cache hits.", usage.cache_read_tokens)?;
        }
        let fired = self.rules.iter().map(|rule| (&rule.path, &rule.remedy));
        let idle = self.never_fired.iter().map(|rule| (&rule.path, &rule.remedy));
        let remedies = fired.chain(idle).filter_map(|(path, remedy)| Some(format!("{path}: {}", remedy.as_ref()?)));
        for (index, remedy) in remedies.enumerate() {
            write!(out, "{}\n  {}", if index == 0 { "\n\nTo spend less:" } else { "" }, printable(&remedy))?;
        }
        self.warnings.iter().try_for_each(|warning| write!(out, "\nWarning: {}", printable(warning.english())))
    }
}

impl StatsReadResult {
    fn table(&self) -> String {
        let headings = ["RULE", "SESSIONS", "DELIVERIES", "~TOKENS CARRIED", "HELD", "REFUSED", "LAST USED"];
        let mut rows = vec![headings.map(String::from).to_vec()];
        for rule in &self.rules {
            let counts = [rule.sessions, rule.deliveries, rule.carried_tokens, rule.writes_held, rule.calls_refused];
            let mut row = vec![rule.path.clone()];
            row.extend(counts.map(|count| count.to_string()));
            row.push(age(rule.last_used));
            rows.push(row);
        }
        columns(&rows, &[1, 2, 3, 4, 5])
    }
}

fn age(milliseconds: u64) -> String {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let hours = now.saturating_sub(Duration::from_millis(milliseconds)).as_secs() / 3600;
    match hours {
        _ if milliseconds == 0 => "-".into(),
        0 => "within the hour".into(),
        1..48 => format!("{hours} h ago"),
        _ => format!("{} days ago", hours / 24),
    }
}
