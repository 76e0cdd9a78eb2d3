//! What the guards have to tell the model and the user.

use crate::{
    guard::{Guard, GuardSource},
    message::{Language, Message},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct GuardReport {
    /// For the model.
    pub message: Option<String>,
    /// The rules whose text the model is to have.
    pub rules: BTreeSet<PathBuf>,
    pub notices: Vec<GuardNotice>,
}

/// One row of the conversation. The session's log holds it, so it is a stored format.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct GuardNotice {
    pub kind: GuardNoticeKind,
    /// All of it, for a front end that shows only text.
    pub text: Message,
    pub title: Wordings,
    pub rules: Vec<NoticeRule>,
    /// Lines to show below the rules.
    pub detail: Wordings,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct NoticeRule {
    pub name: String,
    pub path: PathBuf,
    pub sentence: Message,
    pub findings: Vec<NoticeFinding>,
}

/// What breaks a rule.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct NoticeFinding {
    pub place: Option<NoticePlace>,
    /// The line, the command, or a check's output.
    pub code: Message,
    pub note: Wordings,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct NoticePlace {
    /// Such as `db/a.sql:2`.
    pub label: String,
    pub path: PathBuf,
    pub line: Option<u32>,
}

/// A row outlives the request that made it, and is shown in the language that the page has then.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Wordings {
    pub en: String,
    pub zh: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum GuardNoticeKind {
    Refused,
    /// The agent was sent back when it wanted to finish.
    Continued,
    /// It then mended what it was sent back for.
    Mended,
    /// The user let something pass that breaks a rule.
    Allowed,
    /// The user did not.
    Rejected,
    Verified,
    Warned,
    /// Something breaks a rule, and the agent will not mend it.
    Left,
    /// Something could not be checked.
    Problem,
}

impl From<Message> for Wordings {
    fn from(text: Message) -> Self {
        Self { en: text.english().to_owned(), zh: Language::Chinese.apply(|| text.to_string()) }
    }
}

impl GuardNotice {
    /// The first line of `text` is the row's title.
    pub fn new<'g>(kind: GuardNoticeKind, guards: impl IntoIterator<Item = &'g Guard>, text: Message) -> Self {
        Self::of_sources(kind, guards.into_iter().map(|guard| &guard.source), text)
    }

    pub fn of_sources<'s>(
        kind: GuardNoticeKind,
        sources: impl IntoIterator<Item = &'s GuardSource>,
        text: Message,
    ) -> Self {
        let by_path: BTreeMap<_, _> = sources.into_iter().map(|source| (&source.rule, source)).collect();
        let rule = |source: &GuardSource| NoticeRule {
            name: source.name().to_owned(),
            path: source.rule.clone(),
            sentence: source.sentence.as_str().into(),
            findings: Vec::new(),
        };
        let Wordings { en, zh } = text.clone().into();
        let [en, zh] = [&en, &zh].map(|text| text.split_once('\n').unwrap_or((text, "")));
        Self {
            kind,
            text,
            title: Wordings { en: en.0.to_owned(), zh: zh.0.to_owned() },
            rules: by_path.into_values().map(rule).collect(),
            detail: Wordings { en: en.1.to_owned(), zh: zh.1.to_owned() },
        }
    }

    /// The row shows these below their rules, in place of the text's further lines.
    pub fn with_findings<'g>(mut self, findings: impl IntoIterator<Item = (&'g Guard, NoticeFinding)>) -> Self {
        for (guard, finding) in findings {
            if let Some(rule) = self.rules.iter_mut().find(|rule| rule.path == guard.rule()) {
                rule.findings.push(finding);
                self.detail = Wordings::default();
            }
        }
        self
    }
}

impl GuardReport {
    pub fn bring_rules<'g>(&mut self, guards: impl IntoIterator<Item = &'g Guard>) {
        self.rules.extend(guards.into_iter().map(|guard| guard.rule().to_owned()));
    }
}
