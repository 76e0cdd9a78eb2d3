//! The tool's arguments, and how they become the text of a rule.

use super::{
    prose::{self, Prose},
    store::{Record, RuleDraft, SentencePlace},
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{header_list::quoted, paths},
    recipes::{RECIPES, Survey},
    rules::{GuardHeader, sources::rule_name},
};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::PathBuf;

const MAX_SENTENCE_CHARS: usize = 1_000;
/// A shorter sentence could be found in a file by chance.
const MIN_SOUGHT_BYTES: usize = 12;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Proposal {
    /// A short name such as no-force-push. A later proposal with this name replaces this one.
    pub name: String,
    /// The rule as it was written: one unbroken passage, copied word for word from the file or from the user.
    #[serde(default)]
    sentence: String,
    /// The file that holds the sentence, from the project's root. Leave it out for the user's own words.
    file: Option<String>,
    /// What the agent reads when it is refused, in the sentence's language: the rule so that it stands alone, and what to do instead.
    #[serde(default)]
    text: String,
    /// If you were shown calls of a chat: the number of the one that broke this rule, or 0 if none did.
    pub mistake: Option<usize>,
    /// A recipe's name, in place of `text` and all the keys below.
    recipe: Option<String>,
    #[serde(default)]
    files: Vec<String>,
    #[serde(default)]
    branches: Vec<String>,
    #[serde(default)]
    forbid_run: Vec<String>,
    #[serde(default)]
    forbid_code: Vec<String>,
    #[serde(default)]
    #[schemars(with = "ReadOnly")]
    read_only: Option<ReadOnly>,
    #[serde(default)]
    changed_by: Vec<String>,
    #[serde(default)]
    requires: Vec<String>,
    #[serde(default)]
    forbid: Vec<String>,
    #[serde(default)]
    forbid_commands: Vec<String>,
    pub verify: Option<String>,
    #[serde(default)]
    except: Vec<String>,
    #[serde(default)]
    action: Action,
    /// Lines, code or commands that the guard must refuse.
    #[serde(default)]
    refuses: Vec<String>,
    /// Harmless ones that look alike, which it must let through.
    #[serde(default)]
    allows: Vec<String>,
    /// With `name` alone: takes that proposal back.
    #[serde(default)]
    pub withdraw: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum ReadOnly {
    All,
    Existing,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Action {
    #[default]
    Block,
    Ask,
    Warn,
}

/// For the model.
pub fn invalid(problem: impl Into<String>) -> Failure {
    Failure::new(ErrorCode::BadArguments, problem.into())
}

impl Proposal {
    /// One, or one for each rule of a recipe. They are not proved yet.
    pub fn drafts(&self, name: String, prose: &Prose, record: &Record) -> Result<Vec<RuleDraft>> {
        let sentence = self.sentence.trim();
        if sentence.is_empty() || sentence.chars().count() > MAX_SENTENCE_CHARS {
            return Err(invalid(format!("Give the rule's `sentence`, in at most {MAX_SENTENCE_CHARS} characters.")));
        }
        let calls = record.calls.len();
        if calls > 0 && self.mistake.is_none_or(|number| number > calls) {
            return Err(invalid(format!(
                "Give as `mistake` the number of the call that broke the rule, from 1 to {calls}, or 0 if none did."
            )));
        }
        let found = self.find_sentence(prose)?;
        let draft = RuleDraft {
            name,
            sentence: sentence.to_owned(),
            place: found.as_ref().map(|(path, _, line)| SentencePlace { path: prose.relative(path), line: *line }),
            mistake: self.mistake.filter(|number| (1..=calls).contains(number)),
            ..RuleDraft::default()
        };
        if let Some(recipe) = self.recipe.as_ref().filter(|recipe| !recipe.is_empty()) {
            return self.of_recipe(recipe, prose, &draft);
        }
        let forbids = [&self.forbid, &self.forbid_code, &self.forbid_run, &self.forbid_commands]
            .iter()
            .any(|list| !list.is_empty());
        if forbids && (self.refuses.is_empty() || self.allows.is_empty()) {
            return Err(invalid("Give at least one example in `refuses`, and one in `allows`."));
        }
        let body = self.text.split_whitespace().collect::<Vec<_>>().join(" ");
        if body.is_empty() {
            return Err(invalid("Give the `text` that the agent reads when it is refused."));
        }
        let scope = found.as_ref().and_then(|(path, text, _)| prose::scope_of(path, text)).unwrap_or_default();
        let text = format!("---\nsend: whenBroken\n{}---\n{body}\n", self.header(&scope));
        Ok(vec![RuleDraft { text, base: found.map(|(path, ..)| prose.base_of(&path)).unwrap_or_default(), ..draft }])
    }

    /// The file, its text and the line. The user's own words may stand in a file too.
    fn find_sentence(&self, prose: &Prose) -> Result<Option<(PathBuf, String, usize)>> {
        let find =
            |(path, text): (PathBuf, String)| prose::line_of(&self.sentence, &text).map(|line| (path, text, line));
        let Some(file) = self.file.as_ref().filter(|file| !file.is_empty()) else {
            let documents = if self.sentence.len() < MIN_SOUGHT_BYTES { Vec::new() } else { prose.documents() };
            return Ok(documents.into_iter().filter(|(path, _)| prose.base_of(path).is_empty()).find_map(find));
        };
        let path = paths::tidy(&prose.root.join(file));
        let text = prose.read(&path)?.text;
        find((path, text)).map(Some).ok_or_else(|| {
            invalid(
                "That file does not hold the `sentence`. Copy one unbroken passage, and put your own words in `text`.",
            )
        })
    }

    fn of_recipe(&self, name: &str, prose: &Prose, draft: &RuleDraft) -> Result<Vec<RuleDraft>> {
        if !self.header(&GuardHeader::default()).is_empty() {
            return Err(invalid(
                "A recipe takes no keys or examples. To change one, propose its keys without `recipe`.",
            ));
        }
        let survey = Survey::of(prose.view)?;
        let recipe = RECIPES.iter().find(|recipe| recipe.name == name && !recipe.is_added(&survey));
        let recipe = recipe.ok_or_else(|| invalid("There is no such recipe, or the project has it already."))?;
        let of_file = |(path, text): (PathBuf, String)| {
            let topic = rule_name(&path.to_string_lossy()).strip_prefix(name).unwrap_or_default().to_owned();
            RuleDraft { name: format!("{}{topic}", draft.name), text, needs_own_file: true, ..draft.clone() }
        };
        Ok(recipe.files(&survey)?.into_iter().map(of_file).collect())
    }

    /// The lines of the keys. `scope` has the globs and branches for a proposal that names none.
    fn header(&self, scope: &GuardHeader) -> String {
        let verify = self.verify.as_ref().filter(|command| !command.is_empty());
        let is_about_files = self.read_only.is_some()
            || verify.is_some()
            || [&self.forbid, &self.forbid_code, &self.requires].iter().any(|list| !list.is_empty());
        let globs = Vec::from_iter(scope.globs.iter().filter(|_| is_about_files).map(|glob| glob.typed.clone()));
        let read_only = match self.read_only {
            None => "",
            Some(ReadOnly::All) => "readOnly: true\n",
            Some(ReadOnly::Existing) => "readOnly: existing\n",
        };
        let action = match self.action {
            Action::Block => "",
            Action::Ask => "action: ask\n",
            Action::Warn => "action: warn\n",
        };
        [
            list("files", if self.files.is_empty() { &globs } else { &self.files }),
            list("branches", if self.branches.is_empty() { &scope.branches } else { &self.branches }),
            list("forbidRun", &self.forbid_run),
            list("forbidCode", &self.forbid_code),
            read_only.to_owned(),
            list("changedBy", &self.changed_by),
            list("requires", &self.requires),
            list("forbid", &self.forbid),
            list("forbidCommands", &self.forbid_commands),
            verify.map(|command| format!("verify: {}\n", quoted(command))).unwrap_or_default(),
            list("except", &self.except),
            action.to_owned(),
            list("refuses", &self.refuses),
            list("allows", &self.allows),
        ]
        .concat()
    }
}

fn list(key: &str, values: &[String]) -> String {
    match values {
        [] => String::new(),
        [only] => format!("{key}: [{}]\n", quoted(only)),
        _ => values.iter().fold(format!("{key}:\n"), |lines, value| format!("{lines}  - {}\n", quoted(value))),
    }
}
