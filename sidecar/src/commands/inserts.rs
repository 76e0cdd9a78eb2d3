//! Shell inserts. The shim runs each inside dsh's sandbox; this writes its script and judges its result.
//!
//! An argument is never pasted into a script. It travels in a variable, and the script gets a quoted reference to that:
//! `git log $1` becomes `git log "${PFI_ARGUMENT_0}"`.

use super::{
    arguments::{Arguments, MAX_WORDS},
    file::CommandFile,
    placeholders::Placeholder,
    template::{Dialect, TemplatePart},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::text,
    message,
    message::Message,
    project::{self, Definition, Item, Program, Project},
    shell::{self, ShellSyntax},
};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::PathBuf, sync::LazyLock};

pub const MAX_INSERTS: usize = 64;
const SYNTAX: ShellSyntax = if cfg!(windows) { ShellSyntax::PowerShell } else { ShellSyntax::Posix };
const TIMEOUT_SECONDS: u64 = 60;
const MAX_OUTPUT_BYTES: u64 = 64_000;
/// For a script, and for one argument. Linux starts no program with a string of over 128 KiB.
const MAX_STRING_BYTES: usize = 100_000;
/// Of a failed command's output, in the message for the user.
const MAX_SHOWN_LINES: usize = 10;
const MAX_SHOWN_CHARS: usize = 300;

/// A request for the shim's `runInSandbox`.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CommandInsert {
    pub command: String,
    /// The command with its arguments in place of their variables, for guards, permissions and hooks to judge.
    spelled: String,
    env: BTreeMap<String, String>,
    /// Absent for the session's current folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    cwd: Option<PathBuf>,
    timeout_ms: u64,
    max_output_bytes: u64,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct CommandInsertOutput {
    /// As it was given to the shim.
    pub command: String,
    exit_code: Option<i64>,
    timed_out: bool,
    stdout: String,
    stderr: String,
    truncated: bool,
    denied: bool,
}

/// All the inserts of a file, as the one thing that the user reviews and trusts.
pub fn program(project: &Project, item: &Item, file: &CommandFile) -> Option<Program> {
    if file.dialect == Dialect::Dsh {
        return None;
    }
    let template = file.parse_template();
    let scripts: Vec<&str> = template.inserts().map(|insert| insert.source).collect();
    if scripts.is_empty() {
        return None;
    }
    // With this, trust also covers a script that lies beside the file.
    let folder = single_quoted(&item.path.parent()?.to_string_lossy(), ShellSyntax::Posix);
    let lines: Vec<String> = scripts.iter().map(|script| format!("CLAUDE_SKILL_DIR={folder}; {script}")).collect();
    let commands = lines.iter().map(|line| project::Invocation::Line(line)).collect();
    Some(project.program(item, Definition { text: scripts.join("\n"), commands, ..Definition::default() }))
}

pub fn prepare(
    insert: &TemplatePart,
    dialect: Dialect,
    arguments: &mut Arguments,
    cwd: Option<PathBuf>,
) -> Result<CommandInsert> {
    let takes_arguments = insert.tokens.iter().any(|token| token.placeholder.is_some());
    if insert.source.len() > MAX_STRING_BYTES || (takes_arguments && arguments.input.len() > MAX_STRING_BYTES) {
        return Err(too_long());
    }
    let mut script = QuotedScript::default();
    let mut env: BTreeMap<String, String> =
        arguments.variables.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect();
    let evaluates_text = evaluates_text(insert.source);
    let mut names: BTreeMap<String, String> = BTreeMap::new();
    for token in &insert.tokens {
        let Some(placeholder) = token.placeholder else {
            script.push(token.written);
            continue;
        };
        let value = arguments.value_of(placeholder).unwrap_or_default().to_owned();
        let is_bare = script.quoting() == Quoting::None;
        // A bare `$ARGUMENTS` is as many words as were typed, so `git diff $ARGUMENTS` takes several paths, or none.
        let values = if is_bare && placeholder == Placeholder::All && dialect != Dialect::Gemini {
            arguments.words.iter().map(|word| (*word).to_owned()).collect()
        } else {
            Vec::from_iter(Some(value).filter(|value| !value.is_empty()))
        };
        let is_typed = !matches!(placeholder, Placeholder::Variable(_));
        if let Some(problem) = script.refuses(&values, evaluates_text && is_typed) {
            let command = insert.source.trim();
            let problem = message!("`{command}` was not run: {problem}.", "未运行 `{command}`：{problem}。");
            return Err(Failure::new(ErrorCode::BadArguments, problem));
        }
        for (index, value) in values.into_iter().enumerate() {
            let unused_name = format!("PFI_ARGUMENT_{}", names.len());
            script.push(if index == 0 { "" } else { " " });
            script.push_reference(names.entry(value.clone()).or_insert(unused_name), &value);
        }
        if script.text.len() > MAX_STRING_BYTES || script.spelled.len() > shell::MAX_SCRIPT_BYTES {
            return Err(too_long());
        }
    }
    env.extend(names.into_iter().map(|(value, name)| (name, value)));
    let (timeout_ms, max_output_bytes) = (TIMEOUT_SECONDS * 1000, MAX_OUTPUT_BYTES);
    Ok(CommandInsert { command: script.text, spelled: script.spelled, env, cwd, timeout_ms, max_output_bytes })
}

fn is_plain(value: &str) -> bool {
    value.chars().all(|c| c.is_alphanumeric() || "_-./:=@,+".contains(c))
}

fn single_quoted(text: &str, syntax: ShellSyntax) -> String {
    format!("'{}'", text.replace('\'', if syntax == ShellSyntax::Posix { r"'\''" } else { "''" }))
}

fn too_long() -> Failure {
    let problem = message!(
        "a shell insert, or the arguments for it, are over the limit of {MAX_STRING_BYTES} bytes.",
        "shell 插入或其参数超过了 {MAX_STRING_BYTES} 字节的上限。"
    );
    Failure::new(ErrorCode::TooLarge, problem)
}

/// Whether the script hands text to a shell a second time, where quoting no longer protects it. Arithmetic counts,
/// since bash runs a `$(…)` that it finds in an array's subscript there.
fn evaluates_text(script: &str) -> bool {
    static EVALUATION: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?xi-u)
            (?:^|[\s;|&(]) (?: eval | let | declare | typeset | ssh | su | watch | iex | invoke-expression ) \s
            | \b (?: (?:ba|da|z|k)?sh | pwsh | powershell ) \s+ (?: --?[a-z]+ \s+ )* (?: -[a-z]*c\b | -command\b | << )
            | \| \s* (?:ba|da|z|k)?sh \b
            | \(\( | \$\[ | \[\[ (?u:.*) \s -(?: eq | ne | lt | le | gt | ge | v ) \s";
        Regex::new(pattern).expect("a valid pattern")
    });
    EVALUATION.is_match(script)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Quoting {
    None,
    Single,
    Double,
    Comment,
}

/// A script so far, and the quotes that are open at its end. A wrong guess about them can garble an argument, but
/// cannot run it, since its text is not in the script.
#[derive(Default)]
struct QuotedScript {
    text: String,
    /// `text` with each argument's value in place of its reference.
    spelled: String,
    /// A parenthesis, as in `"$(…)"`, starts afresh with [`Quoting::None`].
    open: Vec<Quoting>,
    is_escaped: bool,
    has_here_document: bool,
}

impl QuotedScript {
    fn quoting(&self) -> Quoting {
        self.open.last().copied().unwrap_or(Quoting::None)
    }

    fn push(&mut self, text: &str) {
        self.spelled += text;
        let escape = if cfg!(windows) { '`' } else { '\\' };
        for c in text.chars() {
            let was_escaped = std::mem::take(&mut self.is_escaped);
            let starts_word = self.text.is_empty() || self.text.ends_with(char::is_whitespace);
            match (self.quoting(), c) {
                _ if was_escaped => {}
                (Quoting::Single, '\'') | (Quoting::Double, '"') | (Quoting::Comment, '\n') | (Quoting::None, ')') => {
                    self.open.pop();
                }
                (Quoting::Single | Quoting::Comment, _) => {}
                _ if c == escape => self.is_escaped = true,
                (Quoting::Double, '(') if self.text.ends_with('$') => self.open.push(Quoting::None),
                (Quoting::None, '(') => self.open.push(Quoting::None),
                (Quoting::None, '\'') => self.open.push(Quoting::Single),
                (Quoting::None, '"') => self.open.push(Quoting::Double),
                (Quoting::None, '#') if starts_word => self.open.push(Quoting::Comment),
                (Quoting::None, '<') => self.has_here_document |= self.text.ends_with('<'),
                _ => {}
            }
            self.text.push(c);
            // Three of them are a here-string, which is an ordinary word.
            self.has_here_document &= !self.text.ends_with("<<<");
        }
    }

    fn push_reference(&mut self, variable: &str, value: &str) {
        let quoted = single_quoted(value, SYNTAX);
        self.spelled += &match self.quoting() {
            Quoting::Comment => String::new(),
            _ if is_plain(value) => value.to_owned(),
            Quoting::None => quoted,
            Quoting::Double => format!("\"{quoted}\""),
            Quoting::Single => format!("'{quoted}'"),
        };
        let reference = if cfg!(windows) { format!("${{env:{variable}}}") } else { format!("${{{variable}}}") };
        self.text += &match self.quoting() {
            Quoting::Double | Quoting::Comment => reference,
            Quoting::None => format!("\"{reference}\""),
            Quoting::Single => format!("'\"{reference}\"'"),
        };
    }

    /// Why these values cannot go at the script's end.
    fn refuses(&self, values: &[String], must_be_plain: bool) -> Option<Message> {
        if values.is_empty() {
            None
        } else if values.len() > MAX_WORDS {
            Some(message!("it takes at most {MAX_WORDS} arguments", "最多接受 {MAX_WORDS} 个参数"))
        } else if self.has_here_document || (cfg!(windows) && self.quoting() == Quoting::Single) {
            Some(message!(
                "an argument cannot go into a here-document, or into PowerShell's single quotes",
                "参数不能放进 here-document 或 PowerShell 的单引号中"
            ))
        } else if must_be_plain && !values.iter().all(|value| is_plain(value)) {
            Some(message!(
                "it reads text as shell code, so an argument may hold only letters, digits and _-./:=@,+",
                "它会把文本当作 shell 代码，因此参数只能包含字母、数字和 _-./:=@,+"
            ))
        } else {
            None
        }
    }
}

impl CommandInsertOutput {
    /// The text that takes the insert's place. A failure cancels the send.
    pub fn text(&self, insert: &TemplatePart, notes: &mut Vec<Message>) -> Result<String> {
        let command = insert.source.trim();
        let streams = [self.stdout.trim_end(), self.stderr.trim_end()];
        let printed = streams.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n");
        let printed = text::without_terminal_codes(&printed).into_owned();
        let is_answer = |code: &i64| *code == 1 && !self.denied && shell::answers_with_exit_code(command, SYNTAX);
        let (code, cause) = match self.exit_code.map(|code| if is_answer(&code) { 0 } else { code }) {
            _ if self.timed_out => {
                (ErrorCode::TooSlow, message!("took more than {TIMEOUT_SECONDS} s", "运行超过了 {TIMEOUT_SECONDS} 秒"))
            }
            Some(0) if self.truncated => {
                notes.push(message!(
                    "only the last {MAX_OUTPUT_BYTES} bytes of the output of `{command}` were sent",
                    "只发送了 `{command}` 输出的最后 {MAX_OUTPUT_BYTES} 个字节"
                ));
                return Ok(format!("[The start of this output was left out.]\n{printed}"));
            }
            Some(0) => return Ok(printed),
            Some(_) if self.denied => {
                (ErrorCode::Blocked, message!("was stopped by dsh's sandbox", "被 dsh 的沙箱阻止"))
            }
            Some(code) => (ErrorCode::Blocked, message!("failed with exit code {code}", "失败，退出码为 {code}")),
            None => (ErrorCode::Blocked, message!("was killed", "被终止")),
        };
        let lines: Vec<&str> = printed.lines().collect();
        let last = lines[lines.len().saturating_sub(MAX_SHOWN_LINES)..].iter();
        let shown: String = last.flat_map(|line| "\n".chars().chain(line.chars().take(MAX_SHOWN_CHARS))).collect();
        Err(Failure::new(code, message!("`{command}` {cause}.{shown}", "`{command}` {cause}。{shown}")))
    }
}
