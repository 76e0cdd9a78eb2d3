//! The small parsers that rule files go through, each on its own.

use crate::support::seeded;
use dsh_sidecar::{
    files::{header, markdown, mentions},
    rules::{self, Dialect},
};
use proptest::prelude::*;

#[test]
fn a_header_is_split_into_lists() {
    let read = |text: &str| {
        let document = header::parse(text).map_err(|error| error.to_string())?;
        let field = |field: &header::Field| Ok(format!("{}={} ", field.key, field.list()?.join("|")));
        let fields: Result<String, header::HeaderError> = document.fields.iter().map(field).collect();
        fields.map(|fields| fields + document.body).map_err(|error| error.to_string())
    };
    for (text, expected) in [
        ("---\na: *.{ts,tsx}, b # note\n---\n\nbody", Ok("a=*.{ts,tsx}|b body")),
        ("---\n\"a\" : ['x, y', \"z\"]\n b: 1\n--- # end\nbody", Ok("a=x|y|z b=1 body")),
        ("---\na:\n- x\n\n  - 'y#z'\n---\n", Ok("a=x|y#z ")),
        ("---\nJust a line across.\n", Ok("---\nJust a line across.\n")),
        ("text\n---\na: 1\n---\n", Ok("text\n---\na: 1\n---\n")),
        ("---\na-b: 1\nA_B: 2\n---\n", Err("line 3 of the header: `A_B` is given twice")),
        ("\n---\na: 'x\n---\n", Err("line 3 of the header: `a` has a quote that is not closed")),
    ] {
        assert_eq!(read(text).as_deref().map_err(String::as_str), expected, "{text}");
    }
}

#[test]
fn a_fence_closes_only_with_its_own_mark() {
    let text = "a\n````md\n```\n~~~~\n````\n```span``` b\n  ~~~\nopen";
    let is_code: Vec<bool> = markdown::fenced_lines(text).map(|(_, is_code)| is_code).collect();
    assert_eq!(is_code, [false, true, true, true, true, false, true, true]);
}

#[test]
fn a_mention_ends_at_the_sentences_punctuation() {
    let text = "(@a.md), @b\\ c.md#Top! me@x.com `@code.md` 见@文档/说明.md。\n```\n@fenced.md\n```\n@a.md";
    assert_eq!(Vec::from_iter(mentions::with_fragments(text)), ["a.md", "b c.md#Top", "文档/说明.md", "a.md"]);
}

const PIECES: [&str; 24] = [
    "\nforbid: ",
    "\npaths: ",
    "\nverify: ",
    "\nreadOnly: true",
    "\nwhen:",
    "\n  - ",
    "\n",
    " ",
    "[",
    "]",
    "{",
    "}",
    "(",
    "'",
    "\"",
    "\\",
    ",",
    " #",
    "|",
    ">",
    "é",
    "中",
    "a",
    "*",
];

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn any_header_gives_a_rule_or_a_refusal(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..14)) {
        let text = format!("---\nforbid: {}\n---\nbody", pieces.concat());
        let header = rules::read(&text, Some(Dialect::Dsh));
        prop_assert_ne!(header.rule.is_some(), header.refusal.is_some());
        prop_assert!(header.warnings.iter().filter_map(|warning| warning.line).all(|line| line <= text.lines().count()));
    }
}
