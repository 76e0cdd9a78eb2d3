//! Patterns as people type them. Nearly any text is a valid regular expression, so a slip in the quoting would leave one
//! that never matches.

use super::{Field, HeaderError, OnLine, strip_comment, texts::unquoted};
use crate::message;
use regex::Regex;
use std::sync::LazyLock;

/// Outside quotes, these are more likely a slip than the pattern that they spell.
static DOUBTFUL: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r#"^['"]"#,
        r"^[“”‘’`「『【［].*[\p{L}\p{N}]",
        r#"^r['"].*['"]$"#,
        r"^/(?:[^/\\]|\\.)+/$",
        r"^(?:[–—•－]|[0-9]+\.\s)",
        r"^(?:pattern|regex|match|command)s?:\s",
        r"^(?:true|false)$",
        r"\n",
    ];
    Regex::new(&forms.join("|")).expect("a valid pattern")
});

/// `/…/i`, `/^…/` and `/…$/`, without quotes. In quotes, `'/api/i'` is the start of a path.
static JS_LITERAL: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^/((?:[^/\\]|\\.)+)/((?:g?im?u?|i?gm?u?)?)$").expect("a valid pattern"));

impl Field<'_> {
    /// Like `texts`, with an error in place of each text that is unlikely to mean what it spells.
    pub fn patterns(&self) -> Vec<Result<OnLine<String>, HeaderError>> {
        if self.is_block_scalar() {
            return self.texts().map_or_else(|error| vec![Err(error)], |texts| texts.into_iter().map(Ok).collect());
        }
        let items = match self.written_items() {
            Ok(items) => items,
            Err(error) => return vec![Err(error)],
        };
        let patterns = items.into_iter().map(|item| Ok(OnLine { value: self.pattern(&item)?, line: item.line }));
        patterns.filter(|pattern| !pattern.as_ref().is_ok_and(|pattern| pattern.value.is_empty())).collect()
    }

    fn pattern(&self, item: &OnLine<String>) -> Result<String, HeaderError> {
        if let Some(text) = unquoted(&item.value) {
            return Ok(text);
        }
        let plain = if item.value.contains('\n') { &item.value } else { strip_comment(&item.value) };
        let lacks_space = self.block.iter().any(|&(line, text)| {
            line == item.line && text.trim() == item.value && plain.starts_with('-') && !plain.starts_with("--")
        });
        match from_js_literal(plain) {
            Some(pattern) => Ok(pattern),
            None if lacks_space || DOUBTFUL.is_match(plain) => {
                let plain = plain.replace('\n', " ");
                let problem = message!(
                    "has {plain}, which can be read in more than one way; put each pattern in straight single quotes, as in ['a', 'b']",
                    "中的 {plain} 有多种理解；请把每个模式放在半角单引号中，如 ['a', 'b']"
                );
                Err(HeaderError { line: item.line, ..self.error(problem) })
            }
            None => Ok(plain.to_owned()),
        }
    }
}

fn from_js_literal(text: &str) -> Option<String> {
    let (_, [pattern, flags]) = JS_LITERAL.captures(text)?.extract();
    let is_anchored = pattern.starts_with('^') || (pattern.ends_with('$') && !pattern.ends_with(r"\$"));
    let ignoring_case = if flags.contains('i') { "(?i)" } else { "" };
    (is_anchored || !flags.is_empty()).then(|| format!("{ignoring_case}{pattern}"))
}
