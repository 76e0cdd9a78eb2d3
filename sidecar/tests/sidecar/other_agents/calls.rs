use super::{Step::*, *};
use std::fs;

/// What a question comes to in this agent.
fn asks(agent: &str, part: &str) -> String {
    format!("{} {part}", if matches!(agent, "claude" | "copilot") { "ask" } else { "deny" })
}

#[test]
fn each_agent_is_refused_the_mistake_and_runs_its_twin_without_use_or_state() {
    let project = guarded();
    let (scratch, before) = (&project.scratch, project.work_tree());
    for agent in AGENTS {
        for (step, expected) in [
            (Write("db/b.sql", "DROP TABLE t;\n"), "deny sql: Never drop a table.\n- db/b.sql:1:"),
            (Write("db/b.sql", "DROP INDEX i;\n"), ""),
            (Edit("db/a.sql", "COMMIT;", "DROP TABLE t;"), "deny db/a.sql:3:"),
            (Edit("db/old.sql", "SELECT 1;", "SELECT 2;"), ""),
            (Edit("vendor/lib.js", "lib", "mine"), "deny Leave vendored code alone."),
            (Shell("cd db && git push origin --force"), "deny Never force a push."),
            (Shell("git push origin"), ""),
            (Shell("deploy"), &asks(agent, "Ask before a deploy.")),
            (Edit(".dsh/rules/sql.md", "forbid: DROP TABLE", "forbid: []"), &asks(agent, "weakened")),
            (Edit(".dsh/rules/sql.md", "Never drop a table.", "Rename it."), ""),
            (Write("db/b.sql", "-- dsh-allow sql: unused\nDROP TABLE t;\n"), &asks(agent, "approval")),
        ] {
            expect(&answer(scratch, agent, step), expected, (agent, step));
        }
    }
    assert!(project.work_tree() == before);
    assert_eq!(fs::read_dir(scratch.path("home/.dsh")).unwrap().count(), 0);
}

#[test]
fn each_answer_has_the_keys_that_its_agent_obeys_and_the_words_of_dsh() {
    let project = guarded();
    let scratch = &project.scratch;
    let reason = &scratch.run(&["rule", "try", "--json", "--command", "git push --force"]).json()["reason"];
    let keys = |answer: &Value| Vec::from_iter(answer.as_object().unwrap().keys().cloned()).join(" ");
    for agent in AGENTS {
        let name = if agent == "gemini" { "BeforeTool" } else { "PreToolUse" };
        let specific =
            json!({ "hookEventName": name, "permissionDecision": "deny", "permissionDecisionReason": reason });
        let mut refusal = json!({ "decision": "block", "reason": reason, "hookSpecificOutput": specific });
        if agent == "copilot" {
            (refusal["permissionDecision"], refusal["permissionDecisionReason"]) = (json!("deny"), reason.clone());
        }
        assert_eq!(answer(scratch, agent, Shell("git push --force")), refusal);

        let warning = answer(scratch, agent, Shell("sleep 1"));
        let expected = match agent {
            "gemini" => "systemMessage",
            "copilot" => "type message additionalContext hookSpecificOutput",
            _ => "systemMessage hookSpecificOutput",
        };
        assert_eq!(keys(&warning), expected);
        assert!(
            warning[if agent == "copilot" { "message" } else { "systemMessage" }]
                .as_str()
                .unwrap()
                .contains("Wait on state.")
        );
        let context = warning["hookSpecificOutput"]["additionalContext"].as_str();
        assert_eq!(context.is_some_and(|text| text.contains("only a warning:\nsleep: Wait")), agent != "gemini");
        assert!(warning["hookSpecificOutput"]["permissionDecision"].is_null());
    }
    assert_eq!(keys(&answer(scratch, "claude", Shell("deploy"))), "hookSpecificOutput");
    expect(&answer(scratch, "codex", Shell("deploy")), "deny cannot be asked from a hook of Codex", "ask");
}

#[test]
fn the_other_tools_and_the_looser_edits_are_judged_too() {
    let project = guarded();
    project.write("db/n.ipynb", r#"{ "cells": [{ "source": ["DROP TABLE old;\n", "x"] }] }"#);
    project.write("db/quotes.sql", "SELECT ‘a’;\n");
    let edit = |path: &str, old: &str, new: &str| json!({ "file_path": path, "old_string": old, "new_string": new });
    let cell = |source: &str| json!({ "notebook_path": "db/n.ipynb", "new_source": source });
    let drop = "deny Never drop a table.";
    for (agent, tool, input, expected) in [
        ("gemini", "replace", edit("db/a.sql", "BEGIN;\nSELECT 'one' ;", "BEGIN;\nDROP TABLE t;"), "deny db/a.sql:2:"),
        ("gemini", "replace", edit("db/old.sql", "DROP  TABLE old;\n SELECT 1;", "DROP TABLE old;"), ""),
        ("gemini", "replace", edit("db/a.sql", "SELECT 'won';", "DROP TABLE t;"), drop),
        ("gemini", "replace", edit("db/old.sql", "DROP TABLE old;\nSELEKT 1;", "DROP TABLE old;\nSELECT 2;"), ""),
        ("gemini", "replace", edit("vendor/lib.js", "lip", ""), "deny vendored"),
        ("gemini", "replace", edit(".dsh/rules/sql.md", "forbit: DROP TABLE", ""), "deny changes a guard"),
        ("gemini", "replace", edit("db/new.sql", "", "DROP TABLE t;"), drop),
        ("gemini", "replace", edit("@db/a.sql", "COMMIT", "DROP TABLE t"), drop),
        ("gemini", "replace", edit("a.sql", "COMMIT", "DROP TABLE t"), "deny give its whole path"),
        ("gemini", "run_shell_command", json!({ "command": "rm lib.js", "dir_path": "vendor" }), "deny vendored"),
        ("claude", "Edit", edit("db/quotes.sql", "SELECT 'a'", "DROP TABLE t"), "deny db/quotes.sql:1:"),
        ("claude", "NotebookEdit", cell("DROP TABLE new;"), drop),
        ("claude", "NotebookEdit", cell("DROP TABLE old;\ny"), ""),
        ("claude", "PowerShell", json!({ "command": "Remove-Item vendor/lib.js" }), "deny vendored"),
        ("claude", "Monitor", json!({ "command": "git push --force" }), "deny force"),
        ("claude", "Monitor", json!({ "ws": {} }), ""),
        ("copilot", "Edit", json!(patch("*** Add File: db/b.sql\n+DROP TABLE t;")), drop),
        ("copilot", "Edit", json!({ "command": "insert", "path": "db/a.sql", "new_str": "DROP TABLE t;" }), drop),
        ("copilot", "Edit", json!({ "path": "db/a.sql", "old_str": "BEGIN;" }), ""),
    ] {
        expect(&answer_to(&project.scratch, agent, (tool, input.clone())), expected, (agent, tool, input));
    }
    let arguments = json!({ "path": "db/b.sql", "file_text": "DROP TABLE t;" });
    for arguments in [json!(arguments.to_string()), arguments] {
        let event = json!({ "cwd": project.root, "toolName": "create", "toolArgs": arguments });
        assert_eq!(pipe(project.scratch.command().args(["hook", "copilot"]), event)["permissionDecision"], "deny");
    }
}

#[test]
fn unreadable_input_is_refused_with_the_cause_unless_the_tool_is_unknown_or_only_reads() {
    let project = guarded();
    let scratch = &project.scratch;
    for (agent, tool, input, expected) in [
        ("claude", "Write", json!({ "path": "a" }), "deny Write has no text `file_path`"),
        ("claude", "Bash", json!("ls"), "deny Bash has no text `command`"),
        ("gemini", "write_file", json!({ "file_path": "a" }), "deny no text `content`"),
        ("codex", "apply_patch", json!({ "command": "--- a\n+++ b" }), "deny no `*** Begin Patch`"),
        ("codex", "apply_patch", json!({ "command": patch("*** Add File: a\nb") }), "deny line 3 of the patch"),
        ("copilot", "Read", json!(null), ""),
        ("codex", "mcp__db__query", json!({ "command": "git push --force" }), ""),
    ] {
        expect(&answer_to(scratch, agent, (tool, input)), expected, (agent, tool));
    }
    let after_call = json!({ "hook_event_name": "PostToolUse", "tool_name": "Bash" }).to_string();
    for (input, expected) in [("", "deny not JSON"), ("[]", "deny no `tool_name`"), (&after_call, "")] {
        expect(&pipe(scratch.command().args(["hook", "gemini"]), input), expected, input);
    }
    for words in ["hook", "hook cursor", "hook claude install", "hook install cursor"] {
        scratch.run(&Vec::from_iter(words.split(' '))).expect(2, &[]);
    }
    project.write(".dsh/rules/bad.md", "---\nforbidCommands: '(a'\n---\nText.\n");
    expect(&answer(scratch, "claude", Shell("ls")), "ask bad.md cannot be evaluated", "a broken guard");
    expect(&answer(scratch, "codex", Write("a.txt", "a")), "", "it is about commands alone");
}

#[test]
fn a_commit_needs_its_companion_and_nothing_of_the_projects_runs() {
    let rule = "---\npaths: [schema.sql]\nrequires: ['migrations/**']\nverify: touch verified\n---\nAdd a migration.\n";
    let project = Project::new(&[(".dsh/rules/schema.md", rule), ("schema.sql", "a\n"), ("README", "a\n")]);
    let scratch = &project.scratch;
    scratch.run(&["project", "trust"]).expect(0, &[]);
    project.write("schema.sql", "b\n");
    project.write("README", "b\n");
    expect(&answer(scratch, "codex", Shell("git commit -am x")), "deny Add a migration.", "with the schema");
    expect(&answer(scratch, "codex", Shell("git commit -m x README")), "", "without it");
    project.write("migrations/1.sql", "b\n");
    expect(&answer(scratch, "codex", Shell("echo c > schema.sql; git add -A; git commit -m x")), "", "with both");
    assert!(!project.root.join("verified").exists());
}

#[test]
fn the_projects_settings_and_lists_hold_wherever_the_call_runs_and_whatever_the_user_chose() {
    let project = guarded();
    let scratch = &project.scratch;
    project.write(".claude/settings.json", r#"{ "permissions": { "deny": ["Read(./.env)"] } }"#);
    project.write(".dsh/injector.yml", "exclude: ['**/vendor.md']\n");
    project.write("web/.dsh/rules/npm.md", "---\nforbidRun: npm\n---\nUse pnpm.\n");
    project.write(".cursorignore", "notes/\n");
    scratch.write("home/.dsh/projects.json", "{ damaged");
    scratch.run(&["hook", "install"]).expect(0, &[]);
    expect(&answer_to(scratch, "gemini", ("read_file", json!({ "file_path": ".env" }))), "deny Read(./.env)", "read");
    expect(&answer(scratch, "claude", Shell("cat .env")), "", "Claude Code applies its own lists");
    expect(&answer(scratch, "codex", Shell("cat notes/plan.txt")), "", "an ignore file is its own tool's");
    expect(&answer(scratch, "codex", Shell("rm -r vendor")), "", "an excluded rule");
    for (folder, command, expected) in [
        ("project/web", "npm i", "deny Use pnpm."),
        ("project", "npm i", ""),
        ("home", "git push --force", "deny force"),
    ] {
        let mut event = event(scratch, "codex", spell(scratch, "codex", Shell(command)));
        event["cwd"] = json!(scratch.path(folder));
        expect(&pipe(scratch.command().args(["hook", "codex"]), event), expected, folder);
    }
    let mut event = event(scratch, "claude", spell(scratch, "claude", Shell("git push --force")));
    event["cwd"] = json!(scratch.write("project/module/.git", "gitdir: ../.git/modules/module\n").parent());
    let mut command = scratch.command();
    command.current_dir(scratch.path("project/module")).env("CLAUDE_PROJECT_DIR", &project.root);
    expect(&pipe(command.args(["hook", "claude"]), event), "deny force", "in a submodule");
}

#[test]
fn lifting_the_hook_asks_and_an_ordinary_edit_of_its_file_runs() {
    let project = guarded();
    let scratch = &project.scratch;
    let settings = ".claude/settings.json";
    project.write(settings, "{\n  \"model\": \"opus\"\n}\n");
    let switch_off = Write(".claude/settings.local.json", r#"{ "disableAllHooks": true }"#);
    expect(&answer(scratch, "claude", switch_off), "", "before it is installed");
    scratch.run(&["hook", "install"]).expect(0, &[]);
    let (model, events) = ("  \"model\": \"opus\",", "    \"PreToolUse\": [");
    for (step, expected) in [
        (Edit(settings, model, "  \"model\": \"sonnet\","), ""),
        (Edit(settings, events, "\"PreToolUse\": [{ \"hooks\": [{ \"command\": \"lint\" }] },"), ""),
        (Edit(settings, events, "\"PostToolUse\": ["), "ask hook in .claude/settings.json"),
        (Edit(settings, "\"hooks\": [", "\"matcher\": \"Read\", \"hooks\": ["), "ask in Claude Code"),
        (Edit(settings, model, "\"disableAllHooks\": true,"), "ask switch off"),
        (Edit(settings, model, "broken"), "ask may remove"),
        (switch_off, "ask switch off"),
        (Write(".claude/settings.local.json", "{}"), ""),
        (Write(".codex/hooks.json", "{}"), "ask in Codex"),
        (Write(".codex/config.toml", "[features]\nhooks = false\n"), "ask switch off"),
        (Write(".codex/config.toml", "model = 'a'\n"), ""),
        (Edit(".gemini/settings.json", "{", r#"{ "hooksConfig": { "disabled": ["dsh-sidecar"] },"#), "ask Gemini"),
        (Shell("rm -r .github"), "ask in Copilot CLI"),
        (Shell("mv .gemini/settings.json /tmp/a"), "ask in Gemini CLI"),
        (Shell("cp .gemini/settings.json saved.json; touch .github/CODEOWNERS"), ""),
        (Shell("npx dsh-sidecar hook remove codex"), "ask removes the hook"),
        (Shell("dsh-sidecar hook install; echo dsh-sidecar hook remove"), ""),
        (Write(".dsh/injector.yml", "exclude: ['**/sql.md']\n"), "ask may unload a rule"),
        (Write(".dsh/injector.yml", "holdWrites: false\n"), ""),
    ] {
        expect(&answer(scratch, "claude", step), expected, step);
    }
    expect(&answer(scratch, "codex", Write(settings, "{}")), "deny may remove", "by patch");
}

#[test]
fn a_sweep_or_a_restore_from_another_commit_asks_where_it_names_what_is_protected() {
    let project = Project::new(&[
        (".dsh/rules/applied.md", "---\nfiles: ['mig/**']\nreadOnly: existing\n---\nAdd a migration.\n"),
        (".dsh/rules/built.md", "---\nfiles: ['dist/**']\nreadOnly: true\nchangedBy: make\n---\nRun make.\n"),
        ("mig/1.sql", "a\n"),
        ("dist/a.js", "a\n"),
        ("src/a.js", "a\n"),
    ]);
    project.scratch.run(&["hook", "install"]).expect(0, &[]);
    project.write("mig/2.draft", "b\n");
    let locked = "ask mig/1.sql: the file is read-only (rule .dsh/rules/applied.md)";
    for (command, expected) in [
        ("find mig -name '*.sql' -delete", locked),
        ("find . -name '*.sql' | xargs rm", locked),
        ("rsync -a --delete src/ mig", locked),
        ("git checkout HEAD~1 -- mig/1.sql", locked),
        ("git restore --source=HEAD~1 mig", locked),
        ("cd src && git restore -s main ../mig/*.sql", locked),
        ("git checkout origin/main mig", locked),
        ("git restore -sHEAD~1 mig", locked),
        ("git checkout 'HEAD@{1}' -- mig \"$other\"", locked),
        ("git checkout \"$(git merge-base HEAD v1)\" -- '*.sql'", locked),
        ("cd src && git checkout v1 -- :/mig", locked),
        ("git checkout v1 -- ':!src'", locked),
        ("git checkout v1 -- ':(glob)**/mig/*.sql'", locked),
        ("git reset v1 -- mig && git checkout -- mig", locked),
        ("git read-tree -u --reset v1", locked),
        ("git restore --source v1 '*.json'", "ask hook in .claude/settings.json"),
        ("find dist -type f -delete", "ask dist/a.js"),
        ("find .dsh -name '*.md' -delete", "ask applied.md: it holds a guard"),
        ("git checkout HEAD~1 -- .dsh", "ask applied.md: it holds a guard"),
        ("git checkout HEAD~1 -- .claude/settings.json", "ask hook in .claude/settings.json"),
        ("find .codex -delete", "ask hook in .codex/hooks.json"),
        ("find . -name '*.pyc' -delete", ""),
        ("find mig -name '*.draft' -delete", ""),
        ("find dist -type f -delete && make", ""),
        ("git checkout HEAD~1 -- src", ""),
        ("git restore mig/1.sql .claude/settings.json", ""),
        ("cd src && git restore ../mig/1.sql", ""),
        ("git checkout HEAD -- mig .dsh", ""),
        ("git checkout @ -- mig", ""),
        ("git checkout src mig", ""),
        ("git checkout v1 -- '*.css' '*.sql' ':!mig'", ""),
        ("git reset v1 -- mig", ""),
        ("git clean -fd", ""),
        ("git checkout other", ""),
    ] {
        expect(&answer(&project.scratch, "claude", Shell(command)), expected, command);
    }
}

#[test]
fn a_rule_that_says_more_than_its_first_sentence_follows_the_refusal() {
    let rule = |keys: &str, rest: &str| format!("---\n{keys}\n---\nStyle guide.\n\n{rest}\n");
    let project = Project::new(&[
        (".claude/rules/style.md", &rule("forbidRun: npm", "Install with pnpm.")),
        (".claude/rules/long.md", &rule("forbidRun: yarn\naction: ask", &"Word. ".repeat(5_000))),
        (".claude/rules/soft.md", &rule("forbidRun: sleep\naction: warn", "Wait on state.")),
        (".dsh/rules/sql.md", SQL_RULE),
        (".claude/settings.json", r#"{ "permissions": { "deny": ["Bash(curl *)"] } }"#),
    ]);
    let scratch = &project.scratch;
    let whole = "The rule .claude/rules/style.md says:\nStyle guide.\n\nInstall with pnpm.";
    expect(&answer(scratch, "codex", Shell("npm i")), &format!("deny {whole}"), "refused");
    scratch.run(&["rule", "try", "--command", "npm i"]).expect(1, &["Install with pnpm."]);
    let asked = answer(scratch, "claude", Shell("yarn"));
    expect(&asked, "ask read the rest in that file", "asked");
    assert!(asked.to_string().len() < 3_000);
    assert!(answer(scratch, "claude", Shell("sleep 1"))["hookSpecificOutput"].to_string().contains("Wait on state."));
    for step in [Write("db/b.sql", "DROP TABLE t;"), Shell("curl x")] {
        let refusal = answer(scratch, "codex", step).to_string();
        assert!(refusal.contains("Refused") && !refusal.contains(" says:"), "{refusal}");
    }
}

#[test]
fn copilots_call_is_judged_once_whichever_files_have_the_hook() {
    let project = guarded();
    let scratch = &project.scratch;
    let call = event(scratch, "copilot", spell(scratch, "copilot", Write("db/b.sql", "DROP TABLE t;")));
    let by = |hook: &str| pipe(scratch.command().args(["hook", hook]), &call);
    scratch.run(&["hook", "install", "claude"]).expect(0, &[]);
    expect(&by("claude"), "deny Never drop", "by Claude Code's hook alone");
    scratch.run(&["hook", "install", "copilot"]).expect(0, &[]);
    expect(&by("claude"), "", "left to its own hook");
    expect(&by("copilot"), "deny Never drop", "by its own hook");
    expect(&answer(scratch, "claude", Write("db/b.sql", "DROP TABLE t;")), "deny Never drop", "Claude Code's own");
}
