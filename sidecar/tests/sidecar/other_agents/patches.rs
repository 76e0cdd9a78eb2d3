use super::*;
use dsh_sidecar::files::patch::{self as format, PatchStep};

#[test]
fn a_patch_is_judged_by_all_that_it_leaves_as_a_tool_and_in_a_shell() {
    let project = guarded();
    project.write("db/d/x.sql", "");
    for (body, expected) in [
        ("*** Add File: a.txt\n+a\n*** Add File: db/b.sql\n+b\n+DROP TABLE t;", "deny db/b.sql:2:"),
        ("*** Add File: notes/a.md\n+Never run git push --force, or DROP TABLE.", ""),
        ("*** Delete File: vendor/lib.js", "deny vendored"),
        ("*** Delete File: .dsh/rules/sql.md", "deny changes a guard"),
        ("*** Delete File: db/old.sql", ""),
        ("*** Update File: vendor/lib.js\n*** Move to: lib.js\n@@\n lib", "deny vendored"),
        ("*** Update File: notes/plan.txt\n*** Move to: db/plan.sql\n@@\n+b", "deny db/plan.sql:1:"),
        ("*** Update File: notes/plan.txt\n*** Move to: db/plan.sql\n@@\n-DROP TABLE later;\n+b", ""),
        ("*** Update File: db/old.sql\n*** Move to: db/older.sql\n@@\n-SELECT 1;\n+SELECT 2;", ""),
        ("*** Update File: db/old.sql\n@@\n-DROP TABLE old;\n*** Add File: db/b.sql\n+DROP TABLE old;", ""),
        ("*** Add File: db/b.sql\n+DROP TABLE old;", "deny db/b.sql:1:"),
        ("*** Update File: db/../db/a.sql\n@@\n-nowhere\n+DROP TABLE t;", "deny Never drop"),
        ("*** Add File: db/[id]/x.sql\n+DROP TABLE t;", "deny db/[id]/x.sql:1:"),
    ] {
        let by_tool = answer_to(&project.scratch, "codex", ("apply_patch", json!({ "command": patch(body) })));
        expect(&by_tool, expected, body);
        let script = format!("cd notes; cd .. && apply_patch <<'E'\n{}E", patch(body));
        assert_eq!(answer(&project.scratch, "codex", Step::Shell(&script)), by_tool, "{body}");
    }
}

#[test]
fn an_update_lands_where_codex_puts_it() {
    for (text, chunks, expected) in [
        ("a\nb\na\n", "-a\n+x", "x\nb\na\n"),
        ("a\nb\na\n", "@@ b\n-a\n+x", "a\nb\nx\n"),
        ("a\nb\na\n", "@@\n-a\n+x\n*** End of File", "a\nb\nx\n"),
        ("a\nb\na", "@@\n-a\n+x\n@@\n-a\n+y", "x\nb\ny\n"),
        ("a\nb\n", "@@\n+z\n@@\n-a\n+x", "x\nb\nz\n"),
        ("  a\na\n", "@@\n-a\n+x", "  a\nx\n"),
        ("  “a”  \n", "@@\n-\"a\"\n+x", "x\n"),
        ("a\n\nb\n", "@@\n a\n\n-b\n+x\n", "a\n\nx\n"),
        ("*** End Patch\na\n", "@@\n *** End Patch\n-a", "*** End Patch\n"),
    ] {
        let wrapped = format!("<<'EOF'\n{}EOF", patch(&format!("*** Update File: f\n{chunks}"))).replace('\n', "\r\n");
        let steps = format::parse(&wrapped, |path| Some(path.into())).unwrap();
        let [(_, PatchStep::Update(parsed))] = &steps[..] else { panic!("{steps:?}") };
        let edited = format::apply(text, parsed);
        assert_eq!((edited.text.as_str(), edited.is_guess), (expected, false), "{chunks}");
    }
}
