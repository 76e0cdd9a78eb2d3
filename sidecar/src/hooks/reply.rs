//! What one hook said, by its exit code and its output.

use super::{
    clip, env_file,
    event::HookEvent,
    execute::{HookEnding, HookOutcome},
    file::Format,
    job::{HookAnswerForm, HookSummary},
    sandbox,
};
use crate::{files::text, message, message::Message};
use regex::Regex;
use serde_json::{Map, Value};
use std::{fmt::Display, sync::LazyLock};

const BLOCKING_CODE: i32 = 2;
/// A shell's codes for a program that is not executable, and for one that is not found.
pub const NOT_STARTED_CODES: [i32; 2] = [126, 127];
/// For each text that goes on to the model or the user.
const MAX_TEXT_BYTES: usize = 32 << 10;
const MAX_PROBLEM_BYTES: usize = 500;
/// JSON with none of these is data that the hook printed for the model.
const PROTOCOL_KEYS: [&str; 7] = [
    "continue",
    "decision",
    "permissionDecision",
    "systemMessage",
    "suppressOutput",
    "hookSpecificOutput",
    "additionalContext",
];

static REFUSAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)decision["']?\s*:\s*["'](deny|block|ask)["']|"continue"\s*:\s*false"#).expect("a valid pattern")
});

/// Python and Node exit with 1 when they crash, as a hook may do on purpose. Only what they print tells the two apart.
static STACK_TRACE: LazyLock<Regex> = LazyLock::new(|| {
    let python = r#"Traceback \(most recent call last\):$|^ *File ".*", line \d+|^SyntaxError: |: No module named "#;
    let node = r"^ +at .*:\d+:\d+\)?( \{)?$|^Node\.js v\d";
    Regex::new(&format!("(?m){python}|{node}")).expect("a valid pattern")
});
/// The line of a stack trace that says what went wrong.
static ERROR_LINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[\w.]*(Error|Exception)\b.*").expect("a valid pattern"));

/// Each objection holds its reason, which may be empty.
#[derive(Debug, Default)]
pub struct Reply {
    pub block: Option<String>,
    pub ask: Option<Message>,
    /// `continue: false`
    pub halt: Option<String>,
    pub approves: bool,
    pub context: Option<String>,
    /// For the user.
    pub message: Option<String>,
    pub updated_input: Option<Map<String, Value>>,
    pub updated_output: Option<String>,
    /// From `CLAUDE_ENV_FILE`.
    pub prelude: Option<String>,
    /// Each completes "The hook …".
    pub problems: Vec<Message>,
    /// Why nobody knows whether it would have refused. It leaves out the hook's output, so it is the same every time.
    pub failure: Option<Message>,
}

/// A program's output without what only a terminal understands.
pub fn plain(output: &str) -> String {
    text::without_terminal_codes(output).trim_start_matches('\u{feff}').trim().replace("\r\n", "\n")
}

fn filled(text: &str) -> Option<String> {
    Some(plain(text)).filter(|text| !text.is_empty()).map(|text| clip(&text, MAX_TEXT_BYTES))
}

fn has_protocol_key(answer: &Map<String, Value>) -> bool {
    answer.keys().any(|key| PROTOCOL_KEYS.contains(&key.as_str()))
}

/// Whether a hook has printed JSON that says what is to happen.
pub fn holds_answer(stdout: &str) -> bool {
    serde_json::from_str(&plain(stdout)).is_ok_and(|answer| has_protocol_key(&answer))
}

impl Reply {
    pub fn of(hook: &HookSummary, outcome: &HookOutcome) -> Self {
        if let Some(error) = sandbox::refused_write(outcome) {
            return Self::of_refused_write(hook, outcome, &error);
        }
        match (hook.answer_form, outcome.code()) {
            (HookAnswerForm::Judgement | HookAnswerForm::FinalJudgement, Some(0)) => {
                Self::of_judgement(hook, &outcome.stdout)
            }
            (HookAnswerForm::Http, Some(status)) if status != 0 => {
                Self::failed(message!("was answered with the HTTP status {status}", "收到了 HTTP 状态 {status}"), "")
            }
            _ => Self::of_process(hook, outcome),
        }
    }

    fn of_refused_write(hook: &HookSummary, outcome: &HookOutcome, error: &str) -> Self {
        let cause = message!(
            "gave no answer, because dsh's sandbox refused it a write",
            "没有给出应答，因为 dsh 的沙箱拒绝了它的写入"
        );
        let mut reply = Self::failed(cause, error);
        // It may have meant to refuse, and no call, prompt or end of a turn can be taken back.
        if outcome.code() == Some(BLOCKING_CODE) {
            match hook.event {
                HookEvent::PreToolUse if !hook.is_guard => reply.ask = filled(&outcome.stderr).map(Message::from),
                HookEvent::UserPromptSubmit | HookEvent::Stop | HookEvent::SubagentStop => {
                    reply.block = filled(&outcome.stderr)
                }
                _ => {}
            }
        }
        reply
    }

    /// A model may put words or a code fence around its answer, and may quote the event before it.
    fn of_judgement(hook: &HookSummary, text: &str) -> Self {
        const MAX_STARTS: usize = 100;
        let judgement = text.rmatch_indices('{').take(MAX_STARTS).find_map(|(start, _)| {
            let answer = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Value>().next()?.ok()?;
            // Prompts for older versions of Claude Code ask for `decision`.
            let is_ok = match answer["decision"].as_str() {
                Some("approve") => true,
                Some("block") => false,
                _ => answer["ok"].as_bool()?,
            };
            Some((is_ok, answer))
        });
        let Some((is_ok, answer)) = judgement else {
            return Self::failed(
                message!("got no yes or no from the model", "没有从模型得到是或否的回答"),
                text.trim(),
            );
        };
        let mut reply = Self::default();
        let reason = Some(answer["reason"].as_str().and_then(filled).unwrap_or_default()).filter(|_| !is_ok);
        if answer["impossible"] == true && matches!(hook.event, HookEvent::Stop | HookEvent::SubagentStop) {
            reply.message = reason.filter(|reason| !reason.is_empty());
        } else {
            reply.halt = reason.clone().filter(|_| hook.answer_form == HookAnswerForm::FinalJudgement);
            reply.block = reason;
        }
        reply
    }

    fn of_process(hook: &HookSummary, outcome: &HookOutcome) -> Self {
        let (stderr, env_text) = env_file::split(&outcome.stderr);
        let (stdout, stderr) = (plain(&outcome.stdout), plain(stderr));
        let takes_text = matches!(hook.event, HookEvent::SessionStart | HookEvent::UserPromptSubmit)
            && hook.answer_form != HookAnswerForm::Http;
        let answer = serde_json::from_str::<Map<String, Value>>(&stdout).ok().filter(|answer| {
            let is_data = !answer.is_empty() && !has_protocol_key(answer);
            !is_data || (!takes_text && outcome.code() == Some(0))
        });
        let has_answer = answer.is_some();
        let mut reply = answer.map(|answer| Self::of_json(hook, answer)).unwrap_or_default();

        match &outcome.ending {
            HookEnding::Exited { code: 0 } if has_answer => {}
            HookEnding::Exited { code: 0 } if takes_text => reply.context = filled(&stdout),
            HookEnding::Exited { code: 0 } => reply.check_unread_output(&stdout, outcome.truncated),
            HookEnding::Exited { code: BLOCKING_CODE } => {
                let from_json = reply.block.take().filter(|reason| !reason.is_empty());
                reply.block = Some(from_json.or_else(|| filled(&stderr)).unwrap_or_default());
            }
            HookEnding::Exited { code } if NOT_STARTED_CODES.contains(code) => reply.fail(exited_with(*code), &stderr),
            HookEnding::Exited { code } if STACK_TRACE.is_match(&stderr) => {
                let error = ERROR_LINE.find_iter(&stderr).last().map_or(stderr.as_str(), |line| line.as_str());
                reply.fail(message!("crashed with exit code {code}", "崩溃，退出码 {code}"), error);
            }
            HookEnding::Exited { .. } if has_answer => {}
            HookEnding::Exited { code } => {
                reply.problems.push(with_detail(&exited_with(*code), &stderr));
                reply.check_unread_output(&stdout, outcome.truncated);
            }
            HookEnding::Killed { signal } => {
                reply.fail(message!("was ended by a signal", "被信号终止"), signal.as_deref().unwrap_or_default());
            }
            HookEnding::TimedOut => {
                let seconds = hook.seconds;
                reply.fail(message!("was ended after its timeout of {seconds} s", "在 {seconds} 秒超时后被终止"), "");
            }
            // An unfinished check has not passed.
            HookEnding::Cancelled if hook.event == HookEvent::PreToolUse => {
                reply.ask = Some(message!(
                    "A hook was cancelled before it had checked this call.",
                    "有一个钩子在检查完这次调用之前被取消了。"
                ));
            }
            HookEnding::Cancelled => {}
            HookEnding::Failed { cause, translation } => {
                reply.fail(message!("could not be run", "无法运行"), Message::with_translation(cause, translation));
            }
        }
        if hook.event == HookEvent::SessionStart && !env_text.is_empty() {
            match env_file::prelude(env_text) {
                Ok(prelude) => reply.prelude = Some(prelude),
                Err(problem) => reply.problems.push(problem),
            }
        }
        // In Gemini CLI, an objection to a call's result hides that result.
        if hook.answer_form == HookAnswerForm::Gemini && hook.event == HookEvent::PostToolUse && reply.block.is_some() {
            reply.updated_output = Some("A hook has withheld this result.".into());
        }
        reply
    }

    fn failed(cause: Message, detail: impl Display) -> Self {
        let mut reply = Self::default();
        reply.fail(cause, detail);
        reply
    }

    fn fail(&mut self, cause: Message, detail: impl Display) {
        self.problems.insert(0, with_detail(&cause, detail));
        self.failure = Some(cause);
    }

    /// Output that is no valid JSON is ignored, unless it was meant as an answer.
    fn check_unread_output(&mut self, stdout: &str, is_truncated: bool) {
        let unreadable = message!("printed JSON that cannot be read", "输出的 JSON 无法读取");
        // The sidecar keeps the start of a long output, and the sandbox its end.
        if is_truncated && (stdout.starts_with('{') || stdout.ends_with('}')) {
            self.fail(message!("printed more JSON than the output limit allows", "输出的 JSON 超过了上限"), "");
        } else if REFUSAL.is_match(stdout) {
            self.fail(unreadable, stdout);
        } else if stdout.starts_with('{') && serde_json::from_str::<Value>(stdout).is_err() {
            self.problems.push(with_detail(&unreadable, stdout));
        }
    }

    fn of_json(hook: &HookSummary, mut answer: Map<String, Value>) -> Self {
        let mut reply = Self::default();
        if let Some(Value::Object(mut specific)) = answer.remove("hookSpecificOutput") {
            let is_geminis = hook.answer_form == HookAnswerForm::Gemini;
            if let Some(changes) = specific.remove("tool_input").filter(|_| is_geminis) {
                specific.insert("updatedInput".into(), changes);
            }
            let event_named = |name: &str| HookEvent::named(name).or_else(|| Format::Gemini.event_named(name));
            match specific.get("hookEventName").and_then(Value::as_str) {
                Some(name) if event_named(name) != Some(hook.event) => reply.problems.push(message!(
                    "answered for the event {name}, so that answer was not applied",
                    "针对事件 {name} 作了应答，因此该应答未被应用"
                )),
                _ => answer.extend(specific),
            }
        }
        let answer = Value::Object(answer);
        let text = |key| answer[key].as_str().and_then(filled);
        reply.context = text("additionalContext");
        reply.message = text("systemMessage");
        if answer["continue"] == false {
            reply.halt = Some(text("stopReason").unwrap_or_default());
        }

        let reason = || text("permissionDecisionReason").or_else(|| text("reason")).unwrap_or_default();
        let is_before_call = hook.event == HookEvent::PreToolUse;
        for decision in [text("decision"), text("permissionDecision").filter(|_| is_before_call)].into_iter().flatten()
        {
            match decision.to_ascii_lowercase().as_str() {
                "block" | "deny" => reply.block = Some(reason()),
                "approve" | "allow" => {}
                "ask" if is_before_call => reply.ask = Some(reason().into()),
                unknown => {
                    reply.problems.push(message!(
                        "gave the decision \"{unknown}\", which is not supported",
                        "给出了不支持的决定 \"{unknown}\""
                    ));
                    if is_before_call {
                        reply.ask = Some(reason().into());
                    }
                }
            }
        }
        if hook.event == HookEvent::PermissionRequest {
            reply.read_permission_decision(hook, &answer["decision"]);
        }
        reply.read_rewrites(hook, &answer);
        reply
    }

    fn read_permission_decision(&mut self, hook: &HookSummary, decision: &Value) {
        match decision["behavior"].as_str() {
            Some("deny") => {
                let reason = decision["message"].as_str().and_then(filled).unwrap_or_default();
                if decision["interrupt"] == true {
                    self.halt = Some(reason.clone());
                }
                self.block = Some(reason);
            }
            Some("allow") if !hook.may_approve => self.problems.push(message!(
                "may not grant an approval: only your own hooks can",
                "无权批准：只有你自己的钩子才可以"
            )),
            // dsh asks for approval when the call's input can no longer be changed.
            Some("allow") if !decision["updatedInput"].is_null() => self.problems.push(message!(
                "approved a changed input, which dsh cannot run at this point, so you are asked",
                "批准的是修改后的输入，而 dsh 此时无法采用，因此改为询问你"
            )),
            Some("allow") => self.approves = true,
            _ => {}
        }
    }

    fn read_rewrites(&mut self, hook: &HookSummary, answer: &Value) {
        for key in ["updatedInput", "updatedToolOutput", "updatedMCPToolOutput"] {
            match (hook.event, key == "updatedInput", &answer[key]) {
                (.., Value::Null) => {}
                (HookEvent::PreToolUse, true, _) if hook.answer_form == HookAnswerForm::Patch => {
                    self.fail(message!("changed a patch, which dsh cannot apply", "修改了补丁，而 dsh 无法应用它"), "");
                }
                (HookEvent::PreToolUse, true, Value::Object(input)) => self.updated_input = Some(input.clone()),
                (HookEvent::PreToolUse, true, _) => {
                    self.fail(
                        message!("gave an updatedInput that is not an object", "给出的 updatedInput 不是对象"),
                        "",
                    );
                }
                (HookEvent::PostToolUse, false, output) => self.updated_output = Some(text_of_response(output)),
                (event, ..) => {
                    self.problems
                        .push(message!("gave {key}, which {event} cannot apply", "给出了 {event} 无法应用的 {key}"));
                }
            }
        }
    }
}

/// A `tool_response` that a hook gave back, as the model is to read it.
fn text_of_response(response: &Value) -> String {
    if let Some(text) = response.as_str().or(response["file"]["content"].as_str()) {
        return text.to_owned();
    }
    if let Some(blocks) = response.as_array().or(response["content"].as_array())
        && let Some(texts) = blocks.iter().map(|block| block["text"].as_str()).collect::<Option<Vec<_>>>()
    {
        return texts.join("\n");
    }
    match (response["stdout"].as_str(), response["stderr"].as_str()) {
        (Some(stdout), Some(stderr)) if !stderr.is_empty() => format!("{stdout}\n{stderr}"),
        (Some(stdout), _) => stdout.to_owned(),
        _ => response.to_string(),
    }
}

fn exited_with(code: i32) -> Message {
    message!("failed with exit code {code}", "失败，退出码 {code}")
}

fn with_detail(cause: &Message, detail: impl Display) -> Message {
    let detail = Message::compose(|| clip(&detail.to_string(), MAX_PROBLEM_BYTES));
    if detail.english().is_empty() { cause.clone() } else { message!("{cause}: {detail}", "{cause}：{detail}") }
}
