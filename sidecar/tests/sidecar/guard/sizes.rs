//! Huge files and many violations cost little memory, and leave the chat's state small.

use super::chat::{Chat, SQL_RULE, has, text};

#[test]
fn rebuilding_a_huge_one_line_file_keeps_the_state_small() {
    let patterns: Vec<String> = (0..7).map(|number| format!("bad{number}")).collect();
    let rule = format!("---\nforbid: [{}]\n---\nNo.\n", patterns.join(", "));
    let mut chat = Chat::new(&[(".dsh/rules/a.md", &rule)]);
    for round in 0..2 {
        let piece = format!("{}({round}); {}", patterns.join("(x), "), "a + b; ".repeat(300));
        chat.scratch.write("bundle", piece.repeat((5 << 20) / piece.len()));
        assert!(chat.unseen("cp ../bundle bundle.js").len() < 10_000);
        assert!(text(&chat.context()["state"]).len() < 300_000);
    }
    assert_ne!(chat.refusal("echo bad3 > a"), "");
}

#[test]
fn half_a_million_violations_in_one_write_are_counted() {
    let mut chat = Chat::new(&[SQL_RULE]);
    let refusal = text(&chat.write("db/a.sql", &"DROP TABLE t;\n".repeat(500_000))["refusal"]);
    has(&refusal, "- db/a.sql:20: ");
    has(&refusal, "- and 499980 more");
    assert!(chat.sidecar.peak_mebibytes() < Some(200), "{:?}", chat.sidecar.peak_mebibytes());
}
