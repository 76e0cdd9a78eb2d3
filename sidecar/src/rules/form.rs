//! A rule file as the fields of an editor. Only a field that the user changes is written again.

use super::{
    Dialect,
    guard_keys::{EXEMPTING_KEYS, GUARD_KEYS, Notation},
    keys::{Fields, GLOB_KEYS},
};
use crate::files::{
    header::{self, Field, HeaderError},
    header_edit::{set_body, set_field},
    header_list::{quoted, replace_items},
};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

const FLAG: [&str; 2] = ["true", "false"];

#[derive(Serialize, JsonSchema)]
pub struct RuleForm {
    /// Those that the rule's dialect has, set or not.
    fields: Vec<RuleField>,
    body: String,
}

#[derive(Serialize, JsonSchema)]
pub struct RuleField {
    /// As the header spells it.
    key: &'static str,
    /// The same in every dialect: `files` for the key of the globs, and `activation` for one such as `trigger`.
    role: &'static str,
    syntax: Syntax,
    choices: Vec<&'static str>,
    /// A list has one item on each line.
    value: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "RuleFieldSyntax")]
enum Syntax {
    Sentence,
    Choice,
    /// Globs or words, which commas also divide.
    Names,
    Patterns,
    Texts,
    Script,
}

impl RuleForm {
    /// It fails for a header that is not understood well enough to change a part of it.
    pub fn read(text: &str, dialect: Dialect) -> Result<Self, HeaderError> {
        let document = header::parse(text)?;
        let all = Fields::new(&document, dialect.format())?;
        let mut fields = Vec::new();
        for mut field in blank_fields(&all) {
            let written = all.get(field.key);
            let values = written.map_or(Ok(Vec::new()), |written| field.syntax.values_in(written))?;
            // A key below `when:`, or an item of several lines, is left to the editor of the whole text.
            let is_nested = written.is_some() && document.get(field.key).is_none();
            if !is_nested && (field.syntax == Syntax::Script || values.iter().all(|value| !value.contains('\n'))) {
                field.value = values.join("\n");
                fields.push(field);
            }
        }
        Ok(Self { fields, body: document.body.to_owned() })
    }

    /// `text` with these values, which are by their keys, and with this body.
    pub fn apply(
        text: &str,
        dialect: Dialect,
        values: &BTreeMap<String, String>,
        body: Option<&str>,
    ) -> Result<String, HeaderError> {
        if values.is_empty() && body.is_none() {
            return Ok(text.to_owned());
        }
        let (form, mut text) = (Self::read(text, dialect)?, text.to_owned());
        if let Some(body) = body.filter(|body| *body != form.body) {
            let ending = if form.body.is_empty() && !body.ends_with('\n') { "\n" } else { "" };
            text = set_body(&text, &format!("{body}{ending}"))?;
        }
        for field in &form.fields {
            if let Some(typed) = values.get(field.key) {
                text = field.write(&text, dialect, typed)?;
            }
        }
        Ok(text)
    }
}

fn blank_fields(all: &Fields) -> Vec<RuleField> {
    let format = all.format;
    let plain = |key, syntax| RuleField { key, role: key, syntax, choices: Vec::new(), value: String::new() };
    let choice = |key, choices: &[&'static str]| RuleField { choices: choices.to_vec(), ..plain(key, Syntax::Choice) };
    let mut glob_keys = format.glob_keys.iter().copied().chain(GLOB_KEYS);
    let glob_key = glob_keys.find(|key| all.get(key).is_some()).unwrap_or(format.glob_keys[0]);

    let mut fields =
        vec![plain("description", Syntax::Sentence), RuleField { role: "files", ..plain(glob_key, Syntax::Names) }];
    fields.extend(format.activation_key.map(|(key, words)| RuleField {
        role: "activation",
        ..choice(key, &Vec::from_iter(words.iter().map(|(word, _)| *word)))
    }));
    fields.extend(format.reads_always_apply.then(|| choice("alwaysApply", &FLAG)));
    fields.extend(format.has_own_keys.then(|| plain("keywords", Syntax::Names)));
    fields.extend([
        plain("contains", Syntax::Texts),
        plain("commands", Syntax::Texts),
        plain("branches", Syntax::Names),
    ]);
    fields.push(choice("send", &["whenBroken"]));
    fields.extend(GUARD_KEYS.into_iter().chain(EXEMPTING_KEYS).map(|key| match key.notation {
        Notation::Regexes | Notation::Words | Notation::Code => plain(key.name, Syntax::Patterns),
        Notation::Globs => plain(key.name, Syntax::Names),
        Notation::Script => plain(key.name, Syntax::Script),
        Notation::FlagOr(words) => choice(key.name, &[&FLAG[..1], words].concat()),
    }));
    fields.push(choice("action", &["block", "ask", "warn"]));
    fields.extend([plain("refuses", Syntax::Texts), plain("allows", Syntax::Texts)]);
    fields
}

impl Syntax {
    fn values_in(self, field: &Field) -> Result<Vec<String>, HeaderError> {
        match self {
            Self::Sentence => Ok(vec![field.text()]),
            Self::Choice => Ok(vec![field.word()]),
            Self::Names => field.list(),
            Self::Patterns => field.patterns().into_iter().map(|pattern| Ok(pattern?.value)).collect(),
            Self::Texts => Ok(field.texts()?.into_iter().map(|text| text.value).collect()),
            Self::Script => Ok(vec![field.script()?]),
        }
    }

    /// Spaces around a pattern are a part of it.
    fn values_typed(self, typed: &str) -> Vec<String> {
        if self == Self::Script {
            return header::without_margin(typed.lines()).into_iter().map(str::to_owned).collect();
        }
        let lines = typed.lines().filter(|line| !line.trim().is_empty());
        let keeps_spaces = matches!(self, Self::Patterns | Self::Texts);
        lines.map(|line| if keeps_spaces { line } else { line.trim() }.to_owned()).collect()
    }
}

impl RuleField {
    fn write(&self, text: &str, dialect: Dialect, typed: &str) -> Result<String, HeaderError> {
        let (old, new) = (self.syntax.values_typed(&self.value), self.syntax.values_typed(typed));
        if old == new {
            return Ok(text.to_owned());
        }
        if new.is_empty() {
            return set_field(text, self.key, None);
        }
        let takes_commas = self.key == "applyTo" || (self.key == "globs" && dialect != Dialect::Continue);
        let value = match (self.syntax, &new[..]) {
            (Syntax::Choice, [word]) if self.choices.contains(&word.as_str()) => word.clone(),
            // A JSON string is also a YAML one.
            (Syntax::Sentence | Syntax::Choice, _) => serde_json::json!(new.join(" ")).to_string(),
            (Syntax::Script, [line]) => quoted(line),
            (Syntax::Script, _) => new
                .iter()
                .fold("|".to_owned(), |block, line| block + if line.is_empty() { "\n" } else { "\n  " } + line),
            _ => match self.with_items(text, &old, &new, takes_commas) {
                Some(changed) => return Ok(changed),
                // Cursor reads the rest of the line as it is, quotes included.
                None if takes_commas && dialect == Dialect::Cursor => new.join(","),
                None if takes_commas => quoted(&new.join(",")),
                None => format!("[{}]", Vec::from_iter(new.iter().map(|item| quoted(item))).join(", ")),
            },
        };
        set_field(text, self.key, Some(&value))
    }

    fn with_items(&self, text: &str, old: &[String], new: &[String], takes_commas: bool) -> Option<String> {
        let changed = replace_items(text, header::parse(text).ok()?.get(self.key)?, old, new, takes_commas)?;
        let read_back = self.syntax.values_in(header::parse(&changed).ok()?.get(self.key)?).ok()?;
        (read_back == new).then_some(changed)
    }
}
