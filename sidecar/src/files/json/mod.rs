//! A user's JSON or JSONC file that holds one object. An edit keeps its comments, order and unknown fields.

mod change;
pub mod splice;
mod split;

pub use change::{array_at, has_comments, input, object_at, remove, rename, reset, set, take};
pub use split::isolate;

use super::edit::{self, Edit};
use crate::{
    failure::{ErrorCode, Failure, Result},
    message,
    message::Message,
};
pub use jsonc_parser::cst::{CstArray, CstNode, CstObject};
use jsonc_parser::{
    ParseOptions, ast,
    common::Ranged,
    cst::CstRootNode,
    errors::{ParseError, ParseErrorKind},
};
use serde_json::{Map, Value};
use std::{collections::HashSet, fmt::Display, path::Path};

pub type Object = Map<String, Value>;

#[derive(Debug)]
pub struct Loaded {
    pub object: Object,
    /// Hand it back as [`edit::Expect::Version`] to save.
    pub version: String,
}

/// Comments and trailing commas. Anything looser would hide mistakes that other readers of the file refuse.
const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// `None` when there is no such file.
pub fn load(path: &Path) -> Result<Option<Loaded>> {
    let Some(edit::Loaded { text, version }) = edit::load(path, Edit::default().cap)? else { return Ok(None) };
    Ok(Some(Loaded { object: parse(&text, path.display())?, version }))
}

/// A text without a value is an empty object. The error has the code `malformed`, and names `origin` and the line.
pub fn parse(text: &str, origin: impl Display) -> Result<Object> {
    let malformed =
        |problem: Message| Failure::new(ErrorCode::Malformed, message!("{origin}: {problem}", "{origin}：{problem}"));
    let line_at = |offset: usize| text[..offset].matches('\n').count() + 1;
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &JSONC);
    let Some(value) = parsed.map_err(|error| malformed(explain(&error)))?.value else { return Ok(Object::new()) };
    // Readers disagree on which of the two counts, and the other would be lost without a word.
    if let Some(repeat) = repeated_key(&value) {
        let (key, line) = (repeat.name.as_str(), line_at(repeat.start()));
        return Err(malformed(message!(
            "\"{key}\" is given a second time on line {line}; merge the two",
            "\"{key}\" 在第 {line} 行再次出现；请合并这两处"
        )));
    }
    let start = value.start();
    match Value::from(value) {
        Value::Object(object) => Ok(object),
        _ => Err(malformed(message!(
            "expected an object in braces on line {line}",
            "第 {line} 行应当是花括号括起的对象",
            line = line_at(start)
        ))),
    }
}

fn explain(error: &ParseError) -> Message {
    use ParseErrorKind as Kind;
    let mistake = match error.kind() {
        Kind::ExpectedComma => message!("a comma is missing", "缺少逗号"),
        Kind::ExpectedColonAfterObjectKey => message!("a colon is missing after a key", "键的后面缺少冒号"),
        Kind::ExpectedObjectValue => message!("a key has no value", "有一个键没有值"),
        Kind::ExpectedStringObjectProperty | Kind::SingleQuotedStringsNotAllowed | Kind::UnexpectedWord => {
            message!("a key or a text needs double quotes", "键或文本需要用双引号括起")
        }
        Kind::String(_) => message!(
            "a text is not closed, or has a backslash that should be doubled",
            "有一段文本没有闭合，或其中的反斜杠需要写两次"
        ),
        Kind::UnterminatedArray => message!("a [ is not closed", "有一个 [ 没有闭合"),
        Kind::UnterminatedObject => message!("a {{ is not closed", "有一个 {{ 没有闭合"),
        Kind::UnterminatedCommentBlock => message!("a comment is not closed", "有一段注释没有闭合"),
        Kind::UnexpectedCloseBrace => message!("a }} is out of place", "有一个 }} 的位置不对"),
        Kind::UnexpectedCloseBracket => message!("a ] is out of place", "有一个 ] 的位置不对"),
        Kind::UnexpectedComma => message!("a comma is out of place", "有一个逗号的位置不对"),
        Kind::MultipleRootJsonValues => message!("more text follows the closing brace", "结尾的花括号之后还有内容"),
        Kind::NestingDepthExceeded => message!("brackets are nested too deeply", "括号嵌套过深"),
        _ => {
            message!("expected a text in double quotes, or another JSON value,", "应当是双引号括起的文本或其他 JSON 值")
        }
    };
    message!(
        "{mistake} on line {line}, column {column}",
        "第 {line} 行第 {column} 列：{mistake}",
        line = error.line_display(),
        column = error.column_display()
    )
}

fn repeated_key<'a>(value: &'a ast::Value<'a>) -> Option<&'a ast::ObjectProp<'a>> {
    match value {
        ast::Value::Array(array) => array.elements.iter().find_map(repeated_key),
        ast::Value::Object(object) => {
            let mut seen = HashSet::new();
            object.properties.iter().find_map(|property| {
                if seen.insert(property.name.as_str()) { repeated_key(&property.value) } else { Some(property) }
            })
        }
        _ => None,
    }
}

/// Lets `change` work on the file's syntax tree, beside its present content, and returns the new version.
///
/// An absent file starts as an empty object. A malformed one is refused.
pub fn edit(path: &Path, how: Edit, change: impl FnOnce(&CstObject, &Object) -> Result<()>) -> Result<String> {
    how.apply(path, |text| {
        let text = text.unwrap_or("{}\n");
        let content = parse(text, path.display())?;
        let root =
            CstRootNode::parse(text, &JSONC).map_err(|error| Failure::new(ErrorCode::Malformed, explain(&error)))?;
        change(&root.object_value_or_set(), &content)?;
        let changed = root.to_string();
        parse(
            &changed,
            message!(
                "{path} was left as it is, because the edit would break it",
                "{path} 保持原样，因为这次修改会破坏它",
                path = path.display()
            ),
        )?;
        Ok(changed)
    })
}
