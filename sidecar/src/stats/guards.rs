//! What came of each guard, from the rows that it added to a chat. A log from before those rows has only refusals.

use super::RuleStats;
use crate::rules::sources::rule_name;
use serde::Deserialize;
use std::collections::{HashMap, HashSet};

pub const NOTICE: &str = "plugin:prompt-file-injector/guard-notice";
/// The user's answer to a refusal.
pub const LEAVE: &str = "plugin:prompt-file-injector/guard-leave";

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct LoggedRow {
    kind: String,
    rules: Vec<LoggedRule>,
    names: Vec<String>,
    is_always: bool,
}

#[derive(Deserialize)]
struct LoggedRule {
    path: String,
}

#[derive(Default)]
pub struct Rows {
    /// By name. The log has one leave for each refusal that such a waiver answers.
    waived_for_chat: HashSet<String>,
}

impl Rows {
    pub fn count_notice(
        &self,
        data: &str,
        time: u64,
        rules: &mut HashMap<String, RuleStats>,
    ) -> serde_json::Result<()> {
        let row: LoggedRow = serde_json::from_str(data)?;
        for LoggedRule { path } in row.rules {
            let rule = rules.entry(path).or_default();
            rule.last_used = time;
            match row.kind.as_str() {
                "continued" => rule.continuations += 1,
                "rejected" => rule.rejections += 1,
                "allowed" => rule.waivers += 1,
                _ => {}
            }
        }
        Ok(())
    }

    /// A leave for one call is counted by its notice, once that call has run.
    pub fn count_leave(&mut self, data: &str, rules: &mut HashMap<String, RuleStats>) -> serde_json::Result<()> {
        let row: LoggedRow = serde_json::from_str(data)?;
        for name in row.names.into_iter().filter(|name| row.is_always && self.waived_for_chat.insert(name.clone())) {
            let has_refused =
                |(path, rule): &(&String, &mut RuleStats)| rule_name(path) == name && rule.calls_refused > 0;
            rules.iter_mut().filter(has_refused).for_each(|(_, rule)| rule.waivers += 1);
        }
        Ok(())
    }
}
