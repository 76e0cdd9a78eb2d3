//! From the events of a dsh session log to the steps that the shim would have reported.

use super::{lines::Input, logged_text::system_block_in, step::Step, surface::Surface};
use crate::{
    dsh::{events, profiles::MINIMAL_PRESET},
    failure::Result,
    inject::{
        frame,
        session::{HELD_CODE, SessionEvent},
        situation::ObservedCall,
        step::SOURCE_KIND,
    },
    message::Message,
    rules::SessionFacts,
    tokens,
};
use serde::Deserialize;
use serde_json::Value;
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

pub enum LogItem {
    Step(Box<Step>),
    Event(SessionEvent),
    /// All that came before was inherited from another session.
    Forked,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    r#type: String,
    seq: u64,
    #[serde(default)]
    data: Value,
    #[serde(default)]
    surface_op: Value,
}

/// A message that the model sees.
struct Shown {
    /// A replacement stands where the last message that it replaced stood.
    position: u64,
    tokens: u64,
}

struct LogWalk<'a> {
    facts: SessionFacts,
    is_subagent: bool,
    /// The log's folder, and the one that stands in for it.
    moved: Option<(&'a str, &'a Path)>,
    shown: Surface<Shown>,
    tokens: u64,
    /// The step that has started and whose messages are still being read.
    step: Option<Step>,
    /// The calls that have no result yet, by id.
    running: HashMap<String, ObservedCall>,
}

pub fn walk(
    input: &Input,
    folder: Option<&Path>,
    workspaces: &[(String, PathBuf)],
    warnings: &mut Vec<Message>,
    mut tell: impl FnMut(LogItem) -> Result<()>,
) -> Result<()> {
    let header = &input.header;
    let cwd = folder.or(header["cwd"].as_str().map(Path::new));
    let preset = header["agentPreset"].as_str().map(String::from);
    // Only dsh's web profile has presets, and only that has workspaces.
    let workspace = workspaces.iter().find(|(_, path)| preset.is_some() && Some(path.as_path()) == cwd);
    let is_subagent = header["origin"] == "subagent";
    let mut walk = LogWalk {
        facts: SessionFacts {
            cwd: cwd.map(Path::to_owned),
            workspace_id: workspace.map(|(id, _)| id.clone()),
            preset,
            subagent: is_subagent && header["isSeeded"] != true,
            ..SessionFacts::default()
        },
        is_subagent,
        moved: header["cwd"].as_str().zip(folder),
        shown: Surface::default(),
        tokens: 0,
        step: None,
        running: HashMap::new(),
    };
    input.each_line(warnings, |_, line| {
        let event = serde_json::from_slice(line).map_err(|error| error.to_string())?;
        walk.take(event).into_iter().flatten().try_for_each(&mut tell).map_err(|failure| failure.to_string())
    })?;
    walk.close_step().map_or(Ok(()), tell)
}

impl LogWalk<'_> {
    fn take(&mut self, event: Event) -> [Option<LogItem>; 3] {
        // A step's messages are logged after its start, so the step is complete only when something else follows.
        let ends_step = matches!(
            event.r#type.as_str(),
            events::ASSISTANT_MESSAGE
                | events::ASSISTANT_ATTEMPT
                | events::STEP_START
                | events::STEP_END
                | events::TURN_END
                | events::END_OF_SEED
        );
        let step = if ends_step { self.close_step() } else { None };
        let item = self.translate(&event);
        let compaction = self.show(&event).map(|position| {
            LogItem::Event(SessionEvent::Removed { positions: Vec::new(), compacted_through: Some(position) })
        });
        [step, item, compaction]
    }

    fn translate(&mut self, event: &Event) -> Option<LogItem> {
        let data = &event.data;
        match event.r#type.as_str() {
            events::STEP_START => {
                let turn = data["turn"].as_u64().unwrap_or(0);
                self.step = Some(Step { turn, position: event.seq, ..Step::default() });
            }
            events::USER_MESSAGE if event.surface_op == "append" => self.enter(data, event.seq),
            events::REQUEST_HEADER => self.facts.model = data["header"]["config"]["model"].as_str().map(String::from),
            events::PRESET_SELECTED => self.facts.preset = data["agentPreset"].as_str().map(String::from),
            events::FOLDER_CHANGE => {
                return Some(LogItem::Event(SessionEvent::Folder { cwd: self.here(data["cwd"].as_str()?).into() }));
            }
            events::TOOL_CALL => {
                let arguments = data["arguments"].as_str().and_then(|text| serde_json::from_str(text).ok());
                let call = self.observe(&data["name"], arguments.unwrap_or_default());
                self.running.insert(data["callId"].to_string(), call);
            }
            events::TOOL_RESULT => {
                let call = self.running.remove(&data["message"]["toolCallId"].to_string())?;
                return finished(call, &data["message"], &data["error"]);
            }
            events::NESTED_TOOL_CALL => {
                return finished(self.observe(&data["name"], data["arguments"].clone()), data, &data["error"]);
            }
            events::END_OF_SEED if data["inherited"] == true => {
                self.facts.subagent |= self.is_subagent;
                return Some(LogItem::Forked);
            }
            _ => {}
        }
        None
    }

    fn close_step(&mut self) -> Option<LogItem> {
        let step = self.step.take()?;
        // A log does not say whether a preset replaced the prompt. Of dsh's own presets, only this one does.
        let nothing = (self.facts.preset.as_deref() == Some(MINIMAL_PRESET)).then(Vec::new);
        let facts = SessionFacts { sections: nothing.clone(), instruction_names: nothing, ..self.facts.clone() };
        Some(LogItem::Step(Box::new(Step { facts, conversation_tokens: self.tokens, ..step })))
    }

    fn enter(&mut self, message: &Value, seq: u64) {
        let source = &message["source"];
        let prompt = (source["kind"] == events::FROM_USER).then(|| self.here(&text_of(message)));
        let Some(step) = &mut self.step else { return };
        step.prompts.extend(prompt);
        if source["kind"] == SOURCE_KIND {
            step.real_positions.extend(serde_json::from_value(source["frame"].clone()).map(|frame| (frame, seq)));
        }
    }

    fn observe(&self, tool: &Value, mut arguments: Value) -> ObservedCall {
        for argument in arguments.as_object_mut().into_iter().flat_map(|arguments| arguments.values_mut()) {
            if let Value::String(text) = argument {
                *text = self.here(text);
            }
        }
        ObservedCall { tool: tool.as_str().unwrap_or_default().into(), arguments, ..ObservedCall::default() }
    }

    /// Follows the visible history. Gives the position that a compaction reached.
    fn show(&mut self, event: &Event) -> Option<u64> {
        if event.surface_op.is_null() {
            return None;
        }
        let message = event.data.get("message").unwrap_or(&event.data);
        let tokens = own_tokens(message);
        self.tokens += tokens;
        let replaced = self.shown.apply(event.seq, &event.surface_op, |last_replaced| Shown {
            position: last_replaced.map_or(event.seq, |last| last.position),
            tokens,
        });
        self.tokens -= replaced.iter().map(|shown| shown.tokens).sum::<u64>();
        replaced.last().filter(|_| message["source"]["kind"] == events::FROM_COMPACTION).map(|last| last.position)
    }

    fn here(&self, text: &str) -> String {
        self.moved.map_or_else(|| text.into(), |(from, to)| text.replace(from, &to.to_string_lossy()))
    }
}

/// A call counts if it succeeded or if we held it.
fn finished(call: ObservedCall, result: &Value, error: &Value) -> Option<LogItem> {
    let held = is_held(result, error);
    if result["isError"] == true && !held {
        return None;
    }
    Some(LogItem::Event(SessionEvent::Call { call: ObservedCall { held, ..call } }))
}

pub fn is_held(result: &Value, error: &Value) -> bool {
    result["isError"] == true && (error["code"] == HELD_CODE || text_of(result).contains(frame::HOLD_REASON))
}

fn blocks(message: &Value) -> impl Iterator<Item = &Value> {
    message["content"].as_array().into_iter().flatten()
}

pub fn text_of(message: &Value) -> String {
    let texts = blocks(message).filter(|block| block["type"] == "text").filter_map(|block| block["text"].as_str());
    texts.collect::<Vec<_>>().join("\n")
}

/// Without what the injector really sent, since the simulation adds its own.
fn own_tokens(message: &Value) -> u64 {
    if message["source"]["kind"] == SOURCE_KIND {
        return 0;
    }
    let texts = blocks(message).filter_map(|block| block["text"].as_str().or(block["arguments"].as_str()));
    let without_block = |text: &str| {
        let block = system_block_in(text).filter(|_| message["role"] == "system");
        tokens::estimate(text).saturating_sub(block.map_or(0, tokens::estimate))
    };
    texts.map(without_block).sum()
}
