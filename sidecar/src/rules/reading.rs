//! From a file's header to when its rule applies.

use super::{
    Dialect, GuardHeader, OnLine, RuleWarning,
    config::{Audience, Conditions, InjectMode},
    dialect::{DefaultActivation, Marker},
    keys::{self, Fields, GLOB_KEYS, SHARED_TRIGGER_KEYS},
    reason::Reason,
    stray::{self, LateHeader},
};
use crate::{
    files::header::{self, Document, Field, HeaderError},
    message,
    pattern::{self, Regex, glob::Glob},
};
use schemars::JsonSchema;
use serde::Serialize;

const GIT_COMMIT: &str = r"^git\b.*\bcommit\b";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "RuleActivation")]
pub enum Activation {
    #[default]
    Always,
    /// When one of its triggers fires.
    Scoped,
    /// The model chooses by the description.
    Described,
    Manual,
    /// Once the agent has broken its guard.
    WhenBroken,
}

/// When a rule's text is sent.
#[derive(Debug, Default)]
pub struct Rule {
    pub activation: Activation,
    pub globs: Vec<Glob>,
    pub contains: Vec<Regex>,
    pub commands: Vec<Regex>,
    /// The keywords and the filters. The other triggers are in the fields above.
    pub when: Conditions,
    pub description: Option<String>,
    pub audience: Audience,
    pub mode: Option<InjectMode>,
}

/// All that a file's header means.
#[derive(Default)]
pub struct Header<'a> {
    /// The text to send. Outside rule folders that is the whole file.
    pub body: &'a str,
    /// `None` outside rule folders, and with a refusal.
    pub rule: Option<Rule>,
    pub guard: Option<GuardHeader>,
    /// Why the header keeps the text from being sent.
    pub refusal: Option<Reason>,
    pub warnings: Vec<RuleWarning>,
}

/// `dialect` is that of the rule folder which the file is in.
pub fn read(text: &str, dialect: Option<Dialect>) -> Header<'_> {
    let whole = Header { body: text, ..Header::default() };
    match (dialect, header::parse(text)) {
        (None, Err(_)) => whole,
        (None, Ok(document)) => {
            let warning = keys::telling_field(&document).map(|at| RuleWarning::header_outside_rules(at.line, at.key));
            Header { warnings: warning.into_iter().collect(), ..whole }
        }
        (Some(dialect), document) => match document.and_then(|document| read_rule_file(text, &document, dialect)) {
            Ok(header) => header,
            Err(error) => {
                Header { guard: GuardHeader::of_unreadable(text, &error), refusal: Some(error.into()), ..whole }
            }
        },
    }
}

fn read_rule_file<'a>(text: &str, document: &Document<'a>, dialect: Dialect) -> Result<Header<'a>, HeaderError> {
    let fields = Fields::new(document, dialect.format())?;
    let mut header = Header { body: document.body, ..Header::default() };
    let mut reader = Reader { fields: &fields, rule: Rule::default(), warnings: Vec::new() };
    header.refusal = reader.stated_refusal();
    if header.refusal.is_some() {
        return Ok(header);
    }
    reader.warnings.extend(document.follows_comment.then(RuleWarning::hidden_header));
    reader.warnings.extend(second_header(text, document));

    let error = reader.read().err();
    header.warnings = reader.warnings;
    header.guard = match stray::late_header(text, document) {
        Some(late) if late.is_whole => read_late_guard(&late, dialect, &mut header.warnings),
        late => GuardHeader::read(&fields, error.as_ref(), late.map(|late| late.fault), &mut header.warnings),
    };
    match error.map_or_else(|| read_send(&fields, header.guard.is_some()), Err) {
        Ok(stated) => header.rule = Some(Rule { activation: stated.unwrap_or(reader.rule.activation), ..reader.rule }),
        Err(error) => header.refusal = Some(error.into()),
    }
    Ok(header)
}

/// Read after the guard, which a mistake in this key leaves as it is.
fn read_send(fields: &Fields, has_guard: bool) -> Result<Option<Activation>, HeaderError> {
    let activation = fields.choice("send", &[("whenBroken", Activation::WhenBroken)])?;
    match fields.get("send").filter(|_| !has_guard) {
        Some(field) => Err(field.error(message!(
            "needs a guard that can be broken, such as `forbid`; add one, or remove the key",
            "需要一个可被违反的守卫（如 `forbid`）；请添加守卫，或删除此键"
        ))),
        None => Ok(activation),
    }
}

/// Like other tools, we send a header as text unless it starts the file. Its guard holds all the same.
fn read_late_guard(late: &LateHeader, dialect: Dialect, warnings: &mut Vec<RuleWarning>) -> Option<GuardHeader> {
    warnings.push(RuleWarning::late_header(late.fault.error.line));
    let document = header::fields(&late.lines).map(|fields| Document { fields, ..Document::default() });
    match document.and_then(|document| Fields::new(&document, dialect.format())) {
        Ok(fields) => {
            let error = Reader { fields: &fields, rule: Rule::default(), warnings: Vec::new() }.read().err();
            GuardHeader::read(&fields, error.as_ref(), None, warnings)
        }
        Err(error) => {
            warnings.push(RuleWarning::bad_guard(&error));
            Some(GuardHeader::only_broken(&error))
        }
    }
}

/// Cursor's editor has been known to put an empty header above the one that was pasted in.
fn second_header(text: &str, first: &Document) -> Option<RuleWarning> {
    if first.body.len() == text.len() {
        return None;
    }
    // With `---` doubled at the top, the keys stand below an empty header.
    let reopened = (first.fields.is_empty() && !first.body.starts_with("---")).then(|| format!("---\n{}", first.body));
    let second = header::parse(reopened.as_deref().unwrap_or(first.body)).ok()?;
    let field = keys::telling_field(&second).or_else(|| second.get("alwaysApply")).or(second.get("description"))?;
    let line = text[..text.len() - first.body.len()].matches('\n').count() + 1;
    Some(RuleWarning::second_header(line, field.key))
}

struct Reader<'a> {
    fields: &'a Fields<'a>,
    rule: Rule,
    warnings: Vec<RuleWarning>,
}

impl<'a> Reader<'a> {
    fn has_marker(&self, wanted: Marker) -> bool {
        let is_set = |key, word: &str| {
            self.fields.list(key).is_ok_and(|words| words.iter().any(|found| found.eq_ignore_ascii_case(word)))
        };
        self.fields.format.markers.iter().any(|&(key, word, marker)| marker == wanted && is_set(key, word))
    }

    /// Where the header says that the file is no rule, or is switched off.
    fn stated_refusal(&self) -> Option<Reason> {
        let format = self.fields.format;
        let is_empty_list = |field: &Field| !field.is_empty() && field.list().is_ok_and(|items| items.is_empty());
        let has_empty_globs = format.empty_globs_switch_off && self.fields.named(format.glob_keys).any(is_empty_list);
        if self.has_marker(Marker::SlashCommand) {
            Some(Reason::OtherKind { kind: "commands" })
        } else if has_empty_globs || self.has_marker(Marker::SwitchedOff) {
            Some(Reason::Disabled)
        } else {
            None
        }
    }

    fn read(&mut self) -> Result<(), HeaderError> {
        self.rule.description = self.fields.get("description").map(Field::text).filter(|text| !text.is_empty());
        self.read_filters()?;
        let stated = self.stated_activation()?;
        let activation = match stated {
            Some(activation) => activation,
            None => self.implied_activation()?,
        };
        let is_always_by_default = stated.is_none() && activation == Activation::Always && self.rule.globs.is_empty();
        self.warnings.extend(self.fields.check_unknown_keys(is_always_by_default)?);
        if is_always_by_default {
            self.refuse_empty_trigger()?;
        }
        self.rule.activation = activation;
        Ok(())
    }

    fn read_filters(&mut self) -> Result<(), HeaderError> {
        use InjectMode::*;
        let (fields, rule) = (self.fields, &mut self.rule);
        rule.when.branches = fields.list("branches")?;
        if fields.format.has_own_keys {
            rule.when.models = fields.list("models")?;
            rule.when.presets = fields.list("presets")?;
            rule.when.under = fields.list("under")?;
            let audiences = [("all", Audience::All), ("main", Audience::Main), ("subagents", Audience::Subagents)];
            rule.audience = fields.choice("audience", &audiences)?.unwrap_or_default();
            rule.mode = fields.choice("mode", &[System, EveryRound, WhenNeeded].map(|mode| (mode.name(), mode)))?;
            rule.when.keywords = fields.list("keywords")?;
        }
        Ok(())
    }

    /// By a key such as `trigger` or `alwaysApply: true`.
    fn stated_activation(&mut self) -> Result<Option<Activation>, HeaderError> {
        if self.has_marker(Marker::ForCommitMessages) {
            self.rule.commands.extend(pattern::regex(GIT_COMMIT));
            return Ok(Some(Activation::Scoped));
        }
        if let Some((key, words)) = self.fields.format.activation_key
            && let (Some(field), Some(activation)) = (self.fields.get(key), self.fields.choice(key, words)?)
        {
            if activation == Activation::Scoped && !self.read_triggers()? {
                return Err(field.error(message!("needs a glob, and there is none", "需要通配符，但一个也没有")));
            }
            if activation == Activation::Described && self.rule.description.is_none() {
                return Err(field.error(message!("needs a description", "需要 description")));
            }
            return Ok(Some(activation));
        }
        let quoted = self.always_apply_field().filter(|field| field.is_quoted());
        self.warnings.extend(quoted.map(|field| RuleWarning::quoted_flag(field.line)));
        Ok((self.always_apply()? == Some(true)).then_some(Activation::Always))
    }

    /// By which keys there are.
    fn implied_activation(&mut self) -> Result<Activation, HeaderError> {
        let format = self.fields.format;
        if self.read_triggers()? {
            let Rule { globs, contains, commands, .. } = &self.rule;
            let is_catch_all = |glob: &Glob| matches!(glob.typed.as_str(), "**" | "**/*" | "*");
            let is_always = format.catch_all_is_always && globs.iter().any(is_catch_all);
            let has_other_triggers = !contains.is_empty() || !commands.is_empty();
            return Ok(if is_always && !has_other_triggers { Activation::Always } else { Activation::Scoped });
        }
        let default = match self.always_apply()? {
            Some(false) => DefaultActivation::DescribedOrManual,
            _ if self.rule.mode.is_some() => DefaultActivation::Always,
            _ => format.default,
        };
        Ok(match (default, &self.rule.description) {
            (DefaultActivation::Always, _) | (DefaultActivation::DescribedOrAlways, None) => Activation::Always,
            (_, Some(_)) => Activation::Described,
            (DefaultActivation::DescribedOrManual, None) => Activation::Manual,
        })
    }

    fn always_apply_field(&self) -> Option<&'a Field<'a>> {
        self.fields.get("alwaysApply").filter(|_| self.fields.format.reads_always_apply)
    }

    fn always_apply(&self) -> Result<Option<bool>, HeaderError> {
        self.always_apply_field().map(Field::flag).transpose()
    }

    /// Returns whether there are any.
    fn read_triggers(&mut self) -> Result<bool, HeaderError> {
        let found = self.fields.globs()?;
        if let Some(error) = found.fatal_error() {
            return Err(error.clone());
        }
        self.warnings.extend(found.warnings);
        self.rule.globs = found.globs;
        for key in ["contains"].into_iter().chain(self.fields.format.contains_key) {
            let patterns = self.patterns(key)?;
            self.rule.contains.extend(patterns);
        }
        self.rule.commands = self.patterns("commands")?;
        let Rule { globs, contains, commands, when, .. } = &self.rule;
        Ok(!(globs.is_empty() && contains.is_empty() && commands.is_empty() && when.keywords.is_empty()))
    }

    /// A bad pattern is passed over where the rule still has another trigger to wait for.
    fn patterns(&mut self, key: &str) -> Result<Vec<Regex>, HeaderError> {
        let texts = self.fields.get(key).map_or(Ok(Vec::new()), Field::texts)?;
        let has_other = !self.rule.globs.is_empty() || texts.iter().any(|text| pattern::regex(&text.value).is_ok());
        let mut patterns = Vec::new();
        for OnLine { value, line } in texts {
            match pattern::regex(&value) {
                Ok(regex) => patterns.push(regex),
                Err(bad) if has_other => self.warnings.push(RuleWarning::bad_pattern(line, &bad)),
                Err(bad) => return Err(HeaderError { line, problem: bad.message() }),
            }
        }
        Ok(patterns)
    }

    /// `paths: []`, or `paths:` with its only item commented out, must not make a rule always-on.
    fn refuse_empty_trigger(&mut self) -> Result<(), HeaderError> {
        let mut keys = [&GLOB_KEYS[..], &SHARED_TRIGGER_KEYS].concat();
        keys.extend(self.fields.format.has_own_keys.then_some("keywords"));
        for field in self.fields.named(&keys) {
            // Editors' templates leave a blank `globs:` in every rule.
            if field.is("globs") && field.is_empty() {
                self.warnings.push(RuleWarning::empty_key(field.line, field.key));
            } else {
                return Err(field.error(message!(
                    "is empty; list something, or remove the key to send the rule always",
                    "是空的；请填写内容，或删除此键以始终发送该规则"
                )));
            }
        }
        Ok(())
    }
}
