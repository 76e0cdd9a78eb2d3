//! One session log: which of our texts each request held, and what the rules stopped.

use super::{ProviderUsage, RuleStats, guards, remedy::Copy};
use crate::{
    call::Action,
    dsh::{events, instructions},
    failure::Result,
    gate,
    inject::{
        situation::{Delivery, DeliveryAction, Trigger},
        step::SOURCE_KIND,
    },
    message::Message,
    replay::{Input, Surface, framed_files, is_held, system_block_in, text_of},
    tokens,
};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use std::{collections::HashMap, mem, path::Path};

#[derive(Default)]
pub struct Totals {
    pub requests: u64,
    pub framing_tokens: u64,
    pub usage: Option<ProviderUsage>,
    /// By absolute path.
    pub rules: HashMap<String, RuleStats>,
    /// The files that dsh sends itself, by the names that it gives them.
    pub instructions: HashMap<String, RuleStats>,
}

/// Most of a log's bytes are answers and tool output, so `data` is parsed only for the events that need it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct UnparsedEvent<'a> {
    r#type: &'a str,
    seq: u64,
    #[serde(default)]
    time: u64,
    #[serde(borrow)]
    data: Option<&'a RawValue>,
    #[serde(default)]
    surface_op: Value,
}

#[derive(Deserialize)]
struct LoggedAnswer {
    usage: Option<ProviderUsage>,
}

/// What a message in the model's view holds of ours.
#[derive(Default)]
struct CarriedByMessage {
    /// The number of requests before the first one that held it.
    since_request: u64,
    files: Vec<(String, u64)>,
    instructions: Vec<(String, u64)>,
    framing_tokens: u64,
}

#[derive(Default)]
struct SessionReader {
    totals: Totals,
    view: Surface<CarriedByMessage>,
    /// The file that each running call names, by the call's id.
    running: HashMap<String, Option<String>>,
    /// The same for the calls that were held since our last message.
    held: Vec<Option<String>>,
    guard_rows: guards::Rows,
}

pub fn read(log: &Input, warnings: &mut Vec<Message>) -> Result<Totals> {
    let mut reader = SessionReader::default();
    log.each_line(warnings, |_, line| {
        serde_json::from_slice(line).and_then(|event| reader.take(&event)).map_err(|error| error.to_string())
    })?;
    for carried in reader.view.iter_mut() {
        reader.totals.settle(carried);
    }
    Ok(reader.totals)
}

impl SessionReader {
    fn take(&mut self, event: &UnparsedEvent) -> serde_json::Result<()> {
        let data = event.data.map_or("{}", RawValue::get);
        let value = || serde_json::from_str::<Value>(data);
        let mut carried = CarriedByMessage { since_request: self.totals.requests, ..CarriedByMessage::default() };
        match event.r#type {
            events::ASSISTANT_MESSAGE | events::ASSISTANT_ATTEMPT | events::COMPACTION_SUMMARY => {
                self.totals.requests += u64::from(event.r#type != events::COMPACTION_SUMMARY);
                if let Some(usage) = serde_json::from_str::<LoggedAnswer>(data)?.usage {
                    self.totals.usage.get_or_insert_default().add(usage);
                }
            }
            events::SYSTEM_MESSAGE => {
                let prompt = text_of(&value()?["message"]);
                self.deliver(system_block_in(&prompt).unwrap_or_default(), &Value::Null, event.time, &mut carried);
            }
            events::USER_MESSAGE if data.contains(SOURCE_KIND) || data.contains(events::FROM_INSTRUCTIONS) => {
                let message = value()?;
                if message["source"]["kind"] == SOURCE_KIND {
                    self.deliver(&text_of(&message), &message["source"], event.time, &mut carried);
                } else if message["source"]["kind"] == events::FROM_INSTRUCTIONS {
                    self.deliver_instructions(&text_of(&message), &message["source"], event.time, &mut carried);
                }
            }
            events::TOOL_CALL => {
                let call = value()?;
                let arguments = call["arguments"].as_str().and_then(|text| serde_json::from_str(text).ok());
                self.running.insert(call["callId"].to_string(), file_of(&call["name"], &arguments.unwrap_or_default()));
            }
            events::TOOL_RESULT => {
                let result = value()?;
                let file = self.running.remove(&result["message"]["toolCallId"].to_string()).flatten();
                self.finish_call(file, &result["message"], &result["error"], event.time);
            }
            events::NESTED_TOOL_CALL => {
                let call = value()?;
                self.finish_call(file_of(&call["name"], &call["arguments"]), &call, &call["error"], event.time);
            }
            guards::NOTICE => self.guard_rows.count_notice(data, event.time, &mut self.totals.rules)?,
            guards::LEAVE => self.guard_rows.count_leave(data, &mut self.totals.rules)?,
            // What came before is the parent's and counts there, but the fork goes on carrying it.
            events::END_OF_SEED if value()?["inherited"] == true => {
                self.totals = Totals::default();
                self.view.iter_mut().for_each(|inherited| inherited.since_request = 0);
            }
            _ => {}
        }
        for replaced in self.view.apply(event.seq, &event.surface_op, |_| carried) {
            self.totals.settle(&replaced);
        }
        Ok(())
    }

    /// `source` is null for the system block.
    fn deliver(&mut self, text: &str, source: &Value, time: u64, carried: &mut CarriedByMessage) {
        let records = Vec::<Delivery>::deserialize(&source["files"]).unwrap_or_default();
        let sent: Vec<&Delivery> = records.iter().filter(|record| record.action == DeliveryAction::Sent).collect();
        carried.framing_tokens = tokens::estimate(text);
        for (path, framed) in framed_files(text) {
            let tokens = tokens::estimate(framed).min(carried.framing_tokens);
            carried.framing_tokens -= tokens;
            let rule = self.totals.rules.entry(path.clone()).or_default();
            rule.deliveries += 1;
            rule.last_used = time;
            rule.newest_copy = Copy {
                tokens,
                headings: framed.lines().filter(|line| line.starts_with("## ")).count(),
                is_always_due: sent.iter().all(|record| record.path != path || record.trigger == Trigger::Always),
                is_sent_every_turn: source["frame"] == "everyRound",
            };
            carried.files.push((path, tokens));
        }
        if !sent.is_empty() {
            self.credit_held_calls(&sent);
        }
    }

    fn deliver_instructions(&mut self, text: &str, source: &Value, time: u64, carried: &mut CarriedByMessage) {
        // We send a nested AGENTS.md under dsh's kind of source, but in our own frame.
        carried.instructions = if text.starts_with("<pfi-") {
            framed_files(text).map(|(path, framed)| (path, tokens::estimate(framed))).collect()
        } else {
            let sections = instructions::sections_of(text, source).into_iter();
            let cost = |name: &str, text: &str| tokens::estimate(&instructions::section(name, text));
            sections.filter_map(|(name, text)| Some((name.to_owned(), cost(name, text?)))).collect()
        };
        for (name, _) in &carried.instructions {
            let file = self.totals.instructions.entry(name.clone()).or_default();
            file.deliveries += 1;
            file.last_used = time;
        }
    }

    /// A held call's result names no rule, but the rules that it waited for arrive next, with what fired them.
    fn credit_held_calls(&mut self, sent: &[&Delivery]) {
        for file in mem::take(&mut self.held) {
            let is_fired_by_file = |record: &&&Delivery| match (&record.trigger, &file) {
                (Trigger::Path(path), Some(file)) => Path::new(path).ends_with(file.trim_start_matches("./")),
                _ => false,
            };
            let mut rules: Vec<_> = sent.iter().filter(is_fired_by_file).collect();
            if rules.is_empty() {
                rules.extend(sent.iter().filter(|record| record.trigger != Trigger::Always && !record.trigger.lasts()));
            }
            for record in rules.into_iter().filter(|record| !record.is_of_index()) {
                self.totals.rules.entry(record.path.clone()).or_default().writes_held += 1;
            }
        }
    }

    fn finish_call(&mut self, file: Option<String>, result: &Value, error: &Value, time: u64) {
        if is_held(result, error) {
            self.held.push(file);
        } else if result["isError"] == true {
            for path in gate::refusing_rules(error) {
                let rule = self.totals.rules.entry(path).or_default();
                rule.calls_refused += 1;
                rule.last_used = time;
            }
        }
    }
}

impl Totals {
    /// Counts a message for every request that has held it. Call it once, when it leaves the view or the log ends.
    fn settle(&mut self, carried: &CarriedByMessage) {
        let requests = self.requests.saturating_sub(carried.since_request);
        self.framing_tokens += carried.framing_tokens * requests;
        for (totals, files) in [(&mut self.rules, &carried.files), (&mut self.instructions, &carried.instructions)] {
            for (path, tokens) in files.iter().filter(|_| requests > 0) {
                totals.entry(path.clone()).or_default().carried_tokens += tokens * requests;
            }
        }
    }
}

fn file_of(tool: &Value, arguments: &Value) -> Option<String> {
    Action::of(tool.as_str()?, arguments).file().map(str::to_owned)
}
