//! Other tools' syntax in command files: arguments, shell inserts and mentioned files.

use crate::{commands::Rig, support::saved_variants};
use serde_json::{Value, json};
use std::process::Command;

pub fn claude(template: &str) -> String {
    format!("---\ndialect: claude\narguments: [issue, issue-kind]\n---\n{template}")
}

fn text_and_note(prompt: Value) -> Value {
    json!({ "text": prompt["text"], "note": prompt["note"] })
}

impl Rig {
    /// Does the shim's part, with a plain bash in place of the sandbox.
    pub fn type_line(&mut self, line: &str) -> Result<Value, String> {
        let found = self.call("match", json!({ "text": line }))?;
        assert_eq!(found["kind"], "file", "{line}: {found}");
        let mut params = found["item"].clone();
        (params["input"], params["session"]) = (found["input"].clone(), json!({ "id": "s1" }));
        let mut outputs = Vec::new();
        loop {
            params["outputs"] = json!(outputs);
            let answer = self.call("expand", params.clone())?;
            let Some(run) = answer.get("run") else { return Ok(answer) };
            // On Windows the command is for PowerShell, which spells a variable in its own way.
            let script = run["command"].as_str().unwrap().replace(if cfg!(windows) { "${env:" } else { "${" }, "${");
            let env = run["env"].as_object().unwrap().iter().map(|(name, value)| (name, value.as_str().unwrap()));
            let mut bash = Command::new(crate::system::bash());
            bash.args(["-c", &script]).envs(env).current_dir(self.scratch.path("project"));
            let ran = crate::support::Ran::of(&mut bash);
            outputs.push(
                json!({ "command": run["command"], "exitCode": ran.code, "stdout": ran.stdout, "stderr": ran.stderr }),
            );
        }
    }

    fn as_claude(&mut self, template: &str, input: &str) -> Result<Value, String> {
        self.personal("x.md", claude(template));
        self.type_line(&format!("/x {input}")).map(text_and_note)
    }
}

#[test]
fn claudes_placeholders_are_filled_in() {
    let mut rig = Rig::new();
    let project = rig.scratch.path("project").display().to_string();
    for (template, input, expected) in [
        (r"from $0 to $1; grep 'x\$'", "a b", r"from a to b; grep 'x\$'"),
        ("from $1 to $2", "a b", "from a to b"),
        ("$1 $2\n```sh\ndirname $0\n```", "a b", "a b\n```sh\ndirname $0\n```"),
        ("$1 costs $0.50", "a", "a costs $0.50"),
        (r"\$1 \$ARGUMENTS \$issue \$HOME $ARGUMENTS[0]", "a", r"$1 $ARGUMENTS $issue \$HOME a"),
        ("$issue|$issue-kind|$issues|$2", "7", "7||$issues|$2"),
        ("```\ngh view $1 | awk -F',' '{print $1}'\n```", "7", "```\ngh view 7 | awk -F',' '{print $1}'\n```"),
        ("Plain.", "a  b", "Plain.\n\nARGUMENTS: a  b"),
        (
            "${CLAUDE_PROJECT_DIR} ${CLAUDE_SESSION_ID} ${CLAUDE_EFFORT}",
            "",
            &format!("{project} s1 ${{CLAUDE_EFFORT}}"),
        ),
        ("Wow!`no` and `!`", "", "Wow!`no` and `!`"),
    ] {
        assert_eq!(rig.as_claude(template, input), Ok(json!({ "text": expected, "note": null })), "{template}");
    }
}

#[test]
fn the_stored_sample_reads_the_same_however_it_is_saved() {
    let mut rig = Rig::new();
    let sample = include_str!("../../../tests/formats/command-claude-v1.md");
    let typed =
        ("typed", sample.replace("dialect: claude", "Dialect: 'Claude' # ours").replace('\n', " \n").into_bytes());
    for (variant, bytes) in saved_variants(sample).into_iter().chain([typed]) {
        rig.personal("x.md", bytes);
        assert_eq!(
            rig.type_line("/x a b").map(text_and_note),
            Ok(json!({ "text": "Compare a with b: a..b\n\n谢谢", "note": null })),
            "{variant}"
        );
    }
}

#[test]
fn limits_are_named_before_anything_runs() {
    let mut rig = Rig::new();
    let mentions: String = (0..501).map(|number| format!(" @{number}")).collect();
    for (template, input, limit) in [
        (mentions, "a".into(), "500 @ mentions"),
        (format!("!`echo {}`", "$ARGUMENTS ".repeat(5000)), "a ".repeat(100), "100000 bytes"),
        ("!`echo \"$ARGUMENTS\"`".into(), "a".repeat(100_001), "100000 bytes"),
        ("!`echo $ARGUMENTS`".into(), "a ".repeat(101), "100 arguments"),
    ] {
        assert!(rig.as_claude(&format!("!`touch ran` {template}"), &input).unwrap_err().contains(limit), "{limit}");
    }
    assert!(!rig.scratch.path("project/ran").exists());
}

#[test]
fn prices_and_a_fenced_diff_survive_in_any_command() {
    let mut rig = Rig::new();
    let kept = "Budget $2.50 or $1,000.\n```diff\n-a  \n \n+b\t\n```\n";
    for file in [format!("{kept}$1 $2"), claude(&format!("{kept}$1 $2"))] {
        rig.personal("x.md", file);
        assert_eq!(rig.send("x", "a b").unwrap()["text"], format!("{kept}a b"));
    }
}

#[test]
fn an_insert_is_replaced_by_its_output() {
    let mut rig = Rig::new();
    for (template, input, expected) in [
        ("A: !`echo one` B: !`echo two >&2`", "", "A: one B: two"),
        ("```\n!`echo in`\n```\n```!\necho 1\n# don't\necho $1\n```\nEnd", "2", "```\nin\n```\n1\n2\nEnd"),
        ("!`printf '[%s]' $ARGUMENTS`", "a 'b c' *", "[a][b c][*]"),
        ("!`printf '[%s]' x $ARGUMENTS $0`", "", "[x]"),
        #[cfg(unix)]
        ("!`printf '[%s]' \"<$ARGUMENTS>\" '<$1>' \"$(echo $2)\"`", "a 'b  c'", "[<a 'b  c'>][<a>][b  c]"),
        #[cfg(unix)]
        ("!`echo a b | awk '{print $2}'` $1 $2", "x y", "b x y"),
        #[cfg(unix)]
        ("!`basename ${CLAUDE_PROJECT_DIR}; basename $CLAUDE_PROJECT_DIR`", "", "project\nproject"),
        ("!`echo $(($1 + 1))`", "2", "3"),
        // An argument is not read for inserts or placeholders, and an output for nothing.
        ("$ARGUMENTS", "!`echo ran` $0", "!`echo ran` $0"),
        ("!`printf '\\044ARGUMENTS !\\140x\\140 \\100src/a.txt'` $1", "a", "$ARGUMENTS !`x` @src/a.txt a"),
    ] {
        assert_eq!(rig.as_claude(template, input), Ok(json!({ "text": expected, "note": null })), "{template}");
    }
}

#[test]
fn a_failed_insert_cancels_the_send_and_the_inserts_after_it() {
    let mut rig = Rig::new();
    let refusal = rig.as_claude("!`echo 1 >>log` !`echo broke >&2; exit 3` !`echo 2 >>log`", "").unwrap_err();
    assert_eq!(refusal, r#"blocked: "/x was not sent: `echo broke >&2; exit 3` failed with exit code 3.\nbroke""#);
    assert_eq!(std::fs::read_to_string(rig.scratch.path("project/log")).unwrap(), "1\n");
    assert!(rig.as_claude(&"!`touch ran` ".repeat(65), "").unwrap_err().starts_with("too-many"));

    rig.personal("x.md", claude("!`slow`"));
    let mut after =
        |output: Value| rig.call("expand", json!({ "scope": "personal", "name": "x", "outputs": [output] }));
    assert!(after(json!({ "command": "slow", "timedOut": true })).unwrap_err().contains("more than 60 s"));
    assert!(after(json!({ "command": "edited", "exitCode": 0 })).unwrap_err().starts_with("conflict"));
    let cut = after(json!({ "command": "slow", "exitCode": 0, "stdout": "end", "truncated": true })).unwrap();
    assert_eq!(cut["text"], "[The start of this output was left out.]\nend");
    assert!(cut["note"].as_str().unwrap().contains("last 64000 bytes"));
}

#[test]
fn an_insert_that_reads_text_as_code_takes_only_plain_arguments() {
    let mut rig = Rig::new();
    for script in
        ["eval echo $1", "bash -lc \"echo $1\"", "echo $1 | sh", "echo $(($1))", "[[ $1 -gt 0 ]]", "cat <<E\n$1\nE"]
    {
        let refusal = rig.as_claude(&format!("!`{script}`"), "'a[$(touch ran)]'").unwrap_err();
        assert!(refusal.starts_with("bad-arguments"), "{script}: {refusal}");
    }
    assert!(!rig.scratch.path("project/ran").exists());
}

// On Windows dsh runs an insert with PowerShell, for which `windows.rs` has a test.
#[cfg(unix)]
proptest::proptest! {
    #![proptest_config(crate::support::seeded(2))]
    #[test]
    fn an_argument_never_becomes_shell_syntax(inputs in proptest::collection::vec(r#"([;&|<>()$`'"\\*!# \n]|touch ran|\$\(touch ran\)){1,8}"#, 25)) {
        let mut rig = Rig::new();
        for input in inputs {
            let template = "!`printf %s \"<$ARGUMENTS>\" '<$ARGUMENTS>' \"$(cat <<<\"<$ARGUMENTS>\")\"; : $ARGUMENTS $1`";
            let text = rig.as_claude(template, &input).unwrap()["text"].take();
            proptest::prop_assert_eq!(text, format!("<{}>", input.trim()).repeat(3));
            proptest::prop_assert!(!rig.scratch.path("project/ran").exists());
        }
    }
}

#[test]
fn a_mentioned_file_is_inlined_once_and_cannot_leave_its_fence() {
    let mut rig = Rig::new();
    rig.scratch.write("project/docs/a.md", "A ```` $1 !`touch ran` @src/a.txt\n");
    rig.scratch.write("project/src/b c.rs", "B");
    let prompt =
        rig.as_claude("See @docs/a.md, @./../docs/a.md and @$1. Ask @bob about `@x.md` and @gone.md", "'b c.rs'");
    insta::assert_snapshot!(prompt.as_ref().unwrap()["text"].as_str().unwrap(), @r"
    See @docs/a.md, @./../docs/a.md and @b c.rs. Ask @bob about `@x.md` and @gone.md

    Contents of docs/a.md:
    `````
    A ```` $1 !`touch ran` @src/a.txt
    `````

    Contents of b c.rs:
    ```
    B
    ```
    ");
    assert_eq!(prompt.unwrap()["note"], "Note: @gone.md was not inlined (gone.md: not found).");
}

#[test]
fn a_mention_may_be_typed_and_may_name_a_folder_or_lines() {
    let mut rig = Rig::new();
    rig.scratch.write("project/docs/a.md", "1\n2\n3\n4\n");
    rig.scratch.write("project/docs/old/b.md", "B");
    let prompt = rig.as_claude("@docs/ @docs/a.md#L2-3 @docs/a.md#L4 @docs/a.md#L9: $ARGUMENTS", "and @docs/old/b.md");
    let text = prompt.as_ref().unwrap()["text"].as_str().unwrap().replace("\n```", "");
    let sections: Vec<_> = text.split("\n\nContents of ").skip(1).collect();
    assert_eq!(sections, ["docs/:\nold/\na.md", "docs/a.md#L2-3:\n2\n3", "docs/a.md#L4:\n4", "docs/old/b.md:\nB"]);
    assert_eq!(prompt.unwrap()["note"], "Note: @docs/a.md#L9 was not inlined (it has no such lines).");
}

#[test]
fn an_insert_that_finds_nothing_is_sent() {
    let mut rig = Rig::new();
    for (insert, is_sent) in [
        ("grep x src/a.txt", true),
        ("cat src/a.txt | grep x", true),
        ("test -f gone", true),
        ("grep x gone", false),
        ("grep x src/a.txt && echo found", false),
        ("false", false),
    ] {
        assert_eq!(rig.as_claude(&format!("Found: !`{insert}`"), "").is_ok(), is_sent, "{insert}");
    }
}

#[test]
fn a_mention_stays_inside_the_project_and_never_sends_a_secret() {
    let mut rig = Rig::new();
    let outside = rig.scratch.write("home/notes.md", "PRIVATE");
    for secret in ["project/.env", "project/.git/config", "home/.ssh/config"] {
        rig.scratch.write(secret, "PRIVATE");
    }
    let key = format!("-----BEGIN {0}-----\n{1}\n-----END {0}-----\n", "PRIVATE KEY", "PRIVATE0".repeat(8));
    rig.scratch.write("project/key.txt", key);
    rig.scratch.link("project/link.md", &outside);
    let never = ["../../home/notes.md", "link.md", ".env", ".git/config", "key.txt", "~/.ssh/config"];
    let mut check = |folder: &str, path: &str, is_sent: bool| {
        rig.scratch.write(format!("{folder}/.dsh/commands/x.md"), claude(&format!("@{path} @$ARGUMENTS")));
        let prompt = rig.type_line(&format!("/x {path}")).unwrap();
        assert_eq!(prompt["text"].as_str().unwrap().contains("PRIVATE"), is_sent, "{folder} {path}");
        assert_eq!(prompt["note"].is_null(), is_sent, "{folder} {path}");
    };
    never.iter().for_each(|path| check("home", path, false));
    check("home", "~/notes.md", true);
    never.iter().chain(&["~/notes.md", outside.to_str().unwrap()]).for_each(|path| check("project", path, false));
}

#[test]
fn claudes_syntax_is_offered_and_maps_a_files_name() {
    let mut rig = Rig::new();
    let files = ["01.plan.md", "git/Commit.md", "plain.md", "status.md", "zero.md"];
    for (file, text) in files.into_iter().zip(["A", "B", "Ask @bob for $1", "!`git status`", "Fix $0"]) {
        rig.personal(file, text);
    }
    let folder = rig.list()["folders"][1].take();
    let offered: Vec<_> =
        folder["commands"].as_array().unwrap().iter().map(|entry| &entry["looksLikeClaude"]).collect();
    assert_eq!((json!(offered), &folder["unread"]), (json!([true, false, true, true]), &json!(["git/Commit.md"])));
    for file in files {
        rig.call("switch", json!({ "scope": "personal", "file": file, "claudeSyntax": true })).unwrap();
    }
    assert_eq!(rig.menu_names(), ["cmd-01-plan", "git-commit", "plain", "status", "zero"]);
    assert_eq!(rig.type_line("/git:commit").unwrap()["text"], "B");

    let mut params = rig.call("open", json!({ "scope": "personal", "file": "git/Commit.md" })).unwrap();
    (params["scope"], params["draft"]["name"]) = (json!("personal"), json!("push"));
    assert!(rig.call("save", params.clone()).unwrap_err().contains("starts with git-"));
    params["draft"]["name"] = json!("git-push");
    rig.call("save", params).unwrap();
    assert_eq!(rig.type_line("/git-push").unwrap()["text"], "B");
}

#[test]
fn a_prompt_runs_no_command_but_a_file_or_a_report() {
    let mut rig = Rig::new();
    rig.personal("x.md", "X");
    rig.place["taken"] = json!(["project", "env", "permission"]);
    for (text, kind) in [
        (" /x\nmore", "file"),
        ("/project", "report"),
        ("/project trust", "refused"),
        ("/Project\nadd-plugin .", "refused"),
        ("/env default", "text"),
        ("/permission danger-full-access", "text"),
        ("/x/y is a path", "text"),
        ("run /x", "text"),
        ("/", "text"),
    ] {
        assert_eq!(rig.call("match", json!({ "text": text })).unwrap()["kind"], kind, "{text}");
    }
}
