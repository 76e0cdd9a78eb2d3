//! Guards as people really type and save them. Each one either holds, or makes matching calls ask and `check` fail.

use crate::support::{Scratch, Sidecar, saved_variants};
use Outcome::*;
use serde_json::{Value, json};

const RULE: &str = ".claude/rules/log.md";
const FORBIDDEN: &str = "console.log(1); // push --force";
const HARMLESS: &str = "logger.info(1);";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Outcome {
    /// The forbidden line is refused in the rule's files, and nothing else is.
    Holds,
    /// The guard is broken, and `check` fails with this line and these words.
    Asks(u64, &'static str),
    NoGuard,
}

/// The keys below `paths: src/**` in a sound header, so the first of them is on line 3.
const KEYS: &[(&str, Outcome)] = &[
    (r"forbid: console\.log", Holds),
    (r"forbid:'console\.log'", Holds),
    (r#""forbid" : "console\.log""#, Holds),
    ("FORBID:\t['console\\.log',]   # no logs", Holds),
    (r" forbid: 'console\.log'", Holds),
    (r"forbid：['console\.log']", Holds),
    ("forbid：\n\u{3000}- 'console\\.log'", Holds),
    ("forbid:\u{a0}'console\\.log'", Holds),
    ("forbid:\n  -\u{a0}'console\\.log'", Holds),
    (r"forbid: “console\.log”", Holds),
    (r"forbid: [‘debugger’, ‘console\.log’]", Holds),
    ("forbid:\n  - “a, b”\n  - “console\\.log”", Holds),
    (r"forbid: `console\.log`", Holds),
    (r"forbid: `debugger`, `console\.log`", Holds),
    (r"forbid: 'debugger', 'console\.log'", Holds),
    (r#"forbid: "debugger","console\\.log" # both"#, Holds),
    (r"forbid: ['debugger'，'console\.log']", Holds),
    (r"forbid: 'debugger'、'console\.log'", Holds),
    (r"forbid: /CONSOLE\.log/i", Holds),
    (r"forbid: /console\.log/g", Holds),
    // Quoted, these are paths. As JavaScript's literals they would refuse the harmless line.
    (r#"forbid: ['/info/i', "/logger/g", console]"#, Holds),
    (r"forbid: /^console/", Holds),
    ("forbid:\n  -'debugger'\n  -'console\\.log'", Holds),
    ("forbid:\n\t- debugger\n\t- console\\.log", Holds),
    ("forbid: |\n  debugger\n  console\\.log", Holds),
    ("forbid:\n  --force", Holds),
    ("forbid: ['[“”]', '/tmp/', 'console']", Holds),
    ("description: >\n  forbid: nothing\nforbid: console", Holds),
    ("forbid: console\nrefuses:\n  - 'readonly: console'", Holds),
    (r"forbid: /console\.log/", Asks(3, "single quotes")),
    (r"forbid: 'debugger' 'console\.log'", Asks(3, "single quotes")),
    (r#"forbid: “console\.log""#, Asks(3, "single quotes")),
    (r"forbid: 【'console\.log'】", Asks(3, "single quotes")),
    (r"forbid: r'console\.log'", Asks(3, "single quotes")),
    ("forbid: true", Asks(3, "single quotes")),
    ("forbid: #fff", Asks(3, "comment")),
    ("forbid:\n  -console\\.log", Asks(4, "single quotes")),
    ("forbid:\n  debugger\n  console\\.log", Asks(4, "single quotes")),
    ("forbid:\n  – console\\.log", Asks(4, "single quotes")),
    ("forbid:\n  - pattern: console\n    message: No logs", Asks(4, "single quotes")),
    ("forbid: console.log(", Asks(3, "console.log(")),
    ("forbid: ['console'", Asks(3, "not closed")),
    ("forbid = ['console']", Asks(3, "is not `key: value`")),
    ("forbid 'console'", Asks(3, "is not `key: value`")),
    ("forbid: debugger\nforbid: console", Asks(4, "twice")),
    ("forbidden: console", Asks(3, "did you mean `forbid`")),
    ("forbids: [console]", Asks(3, "did you mean `forbid`")),
    ("frobid: console", Asks(3, "did you mean `forbid`")),
    ("forbidden_patterns:\n  - console", Asks(3, "did you mean `forbid`")),
    ("readOny: true", Asks(3, "did you mean `readOnly`")),
    ("readonly_paths: [src]", Asks(3, "did you mean `readOnly`")),
    ("read only: true", Asks(3, "is not `key: value`")),
    ("when:\n  forbid: console", Asks(4, "below `when`")),
    ("guards:\n  - forbid: console", Asks(4, "below `guards`")),
    ("guard: { action: block, forbid: console }", Asks(3, "below `guard`")),
    ("description: Rules for\n  read only: mode", NoGuard),
    ("description: Rules for\n  read only: true", Asks(4, "below `description`")),
    ("verified: true\nreadme: a.md\ntags:\n  - forbidden", NoGuard),
];

/// Whole files.
const FILES: &[(&str, Outcome)] = &[
    ("---\npaths: “src/**”\nforbid: console\n---\nText.", Holds),
    ("---\npaths： [‘lib/**’，‘src/**’]\nforbid: console\n---\nText.", Holds),
    ("---\npaths: `src/**`\nforbid: console\n---\nText.", Holds),
    ("---\npaths:\n  -'src/**'\nforbid: console\n---\nText.", Holds),
    ("---\npaths:\n  -src/**\nforbid: console\n---\nText.", Holds),
    ("\n\n--- \npaths: src/**\nforbid: console\n---", Holds),
    ("# No logs\n\n---\npaths: src/**\nforbid: console\n---\nText.", Holds),
    ("No logs, please.\n---\npaths:\n  - src/**\nforbid: console\n---\nText.", Holds),
    ("----\npaths: src/**\nforbid: console\n----\nText.", Holds),
    ("—\npaths: src/**\nforbid: console\n—\nText.", Holds),
    ("\u{200b}---\npaths: src/**\nforbid: console\n---\nText.", Holds),
    ("---\n---\npaths: src/**\nforbid: console\n---\nText.", Holds),
    ("paths: src/**\nforbid: console\n---\nText.", Asks(2, "outside the header")),
    ("```yaml\npaths: src/**\nforbid: console\n```\nText.", Holds),
    ("---\npaths: src/**\nforbid: console\n\nText.", Asks(1, "no `---` closes it")),
    ("---\npaths: src/**\nforbid: console\n----\nText.", Asks(1, "no `---` closes it")),
    ("+++\nforbid = ['console']\n+++\nText.", Asks(2, "is not `key: value`")),
    ("---\npaths: src/**\n---\nforbid: console\n\nText.", Asks(4, "outside the header")),
    ("---\ndescription: Logs\n---\n---\nforbid: console\n---\nText.", Asks(5, "outside the header")),
    ("---\npaths:\n  - src/**\n  forbid: console\n---\nText.", Asks(4, "below `paths`")),
    ("---\npaths: src/**\n---\nVerify: run the tests.\nForbidden: 'console'\n\n---\nMore.", NoGuard),
    ("# No logs\n\n---\n\npaths: src/**\nforbid: console\n\n---\nText.", Holds),
    ("# Style\n\nforbid: ['console']\n", Asks(3, "outside the header")),
    ("# Style\n\nforbid:\n  - console\n", Asks(3, "outside the header")),
    ("# Style\n\nrequires: ['tests/**']\n", Asks(3, "outside the header")),
    ("# Guards\n\nWrite one so:\n\n```markdown\n---\nforbid: console\n---\n```\n", NoGuard),
    ("Write one so:\n\n    ---\n    forbid: console\n    ---\n", NoGuard),
];

/// In GBK and Windows-1252.
const BYTES: &[(&[u8], Outcome)] = &[
    (b"---\r\npaths: src/**\r\nforbid: console\r\n---\r\n\xb2\xbb\xd2\xaa\r\n", Holds),
    (b"---\npaths: src/**\nforbid: console\n---\nDon\x92t log.\n", Holds),
    (b"---\ndescription: \xb2\xbb\xd2\xaa\npaths: src/**\nforbid: console # \xb2\xbb\n---\nText.\n", Holds),
    (b"---\npaths: src/**\nforbid: \x93console\x94\n---\nText.\n", Asks(3, "UTF-8")),
    (b"---\npaths: \x93src/**\x94\nforbid: console\n---\nText.\n", Asks(2, "UTF-8")),
    (b"---\npaths: src/**\nforbid\xa3\xbaconsole\n---\nText.\n", Asks(1, "UTF-8")),
];

struct Project {
    disk: Scratch,
    sidecar: Sidecar,
}

impl Project {
    fn new() -> Self {
        let disk = Scratch::new();
        disk.write("project/src/a.js", "");
        disk.run(&["project", "use"]).expect(0, &[]);
        Self { sidecar: disk.serve(), disk }
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        self.disk.write(format!("project/{path}"), content);
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        (params["config"], params["session"]) = (json!({}), json!({ "cwd": self.disk.path("project") }));
        self.sidecar.call(method, params)
    }

    fn guards(&mut self) -> Vec<Value> {
        crate::rulebook::guards_in_force(&mut self.sidecar, json!({ "session": { "cwd": self.disk.path("project") } }))
    }

    fn refuses(&mut self, path: &str, text: &str) -> bool {
        let call = json!({ "id": "1", "name": "write", "input": { "file_path": path, "content": text } });
        let guards = json!({ "session": { "cwd": self.disk.path("project") } });
        self.sidecar.call("gate/before", json!({ "call": call, "guards": guards }))["ruling"]["kind"] == "refuse"
    }

    #[track_caller]
    fn expect(&mut self, outcome: Outcome, case: &str) {
        let guards = self.guards();
        let refusals = [("src/a.js", FORBIDDEN), ("src/a.js", HARMLESS), ("docs/a.js", FORBIDDEN)];
        let refusals = refusals.map(|(path, text)| self.refuses(path, text));
        assert_eq!(refusals, [outcome == Holds, false, false], "{case}: {guards:?}");
        let is_broken: Vec<bool> = guards.iter().map(|guard| guard["problems"] != json!([])).collect();
        assert_eq!(is_broken, Vec::from_iter((outcome != NoGuard).then_some(outcome != Holds)), "{case}: {guards:?}");
        if let Asks(line, words) = outcome {
            let report = self.disk.run(&["check", "--format", "json"]).json();
            let is_it = |found: &Value| {
                found["severity"] == "error"
                    && found["line"] == line
                    && found["message"].as_str().unwrap().contains(words)
            };
            assert!(report["findings"].as_array().unwrap().iter().any(is_it), "{case}: {report:#}");
        }
    }
}

#[test]
fn a_guard_holds_or_is_known_to_be_broken_however_it_was_typed() {
    let mut project = Project::new();
    let with_keys = KEYS.iter().map(|(keys, outcome)| (format!("---\npaths: src/**\n{keys}\n---\nText.\n"), *outcome));
    for (text, outcome) in with_keys.chain(FILES.iter().map(|&(text, outcome)| (text.to_owned(), outcome))) {
        project.write(RULE, &text);
        project.expect(outcome, &text);
        if !matches!(outcome, Asks(..)) {
            project.disk.run(&["check"]).expect(0, &[]);
        }
    }
}

#[test]
fn a_guard_holds_or_is_known_to_be_broken_however_it_was_saved() {
    let mut project = Project::new();
    let sound = "---\npaths: src/**\nforbid: console\n---\nText.\n";
    let mut cases: Vec<_> = BYTES.iter().map(|&(bytes, outcome)| (bytes.to_vec(), outcome)).collect();
    cases.extend(saved_variants(sound).into_iter().map(|(_, bytes)| (bytes, Holds)));
    cases.push((sound.encode_utf16().flat_map(u16::to_le_bytes).collect(), Asks(2, "UTF-8")));
    cases.push((format!("{sound}{}", "Long.\n".repeat(800_000)).into(), Holds));
    for (bytes, outcome) in cases {
        project.write(RULE, &bytes);
        project.expect(outcome, &String::from_utf8_lossy(&bytes[..bytes.len().min(200)]));
    }
}

#[test]
fn prose_is_neither_a_guard_nor_a_broken_one() {
    for path in ["AGENTS.md", RULE] {
        let mut project = Project::new();
        for text in [
            "# Style\n\nforbidden: default exports\n",
            "# Style\n\nforbid default exports: always\n",
            "# Style\n\nforbidden:\n- default exports\n- any\n",
            "# Guide\n\n---\n\nforbidden: force pushes to main\n\nMore.\n",
            "Run tests.\n\nverify: the build passes before you push\n\n---\n\nMore.\n",
            "## Before merge\n\nverify: `npm test` passes\n\n---\n",
            "# Checklist\n\n---\n\nverify: the build passes\n\n---\n",
            "Checklist\n===\nverify: the build passes\n---\n",
            "verify: [the guide](AGENTS.md)\n---\n",
            "---\ndescription: Types\n---\nreadonly: prefer it on all fields\n\n---\nMore.\n",
            "# Title\n---\ndescription: Rules for\n  read only: mode\n---\n",
            "# Setup\n\nrequires: node 20 and CI/CD\nexcept: on Windows\n\n---\n",
            "# Setup\n\nrequires: ['node']\nexcept: ['tests']\n",
            "# Setup\n\n---\nrequires: [node]\nexcept: [tests]\n---\nText.\n",
        ] {
            project.write(path, text);
            project.expect(NoGuard, text);
        }
    }
}

#[test]
fn a_guard_holds_in_a_file_whose_text_is_no_rule() {
    for path in ["AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md", ".cursor/rules/log.md"] {
        let mut project = Project::new();
        project.write(path, "---\npaths: src/**\nforbid: console\n---\nText.\n");
        project.expect(Holds, path);
        project.disk.run(&["check"]).expect(0, &[]);
        project.write(path, "---\npaths: src/**\nforbids: console\n---\nText.\n");
        project.expect(Asks(3, "did you mean `forbid`"), path);
        project.write(path, "---\ntitle: Guide\n---\nText.\n");
        project.expect(NoGuard, path);
    }
}

#[test]
fn the_guard_of_an_instruction_file_is_offered_and_its_script_is_trusted_like_a_rules() {
    let mut project = Project::new();
    std::fs::remove_file(project.disk.path("home/.dsh/projects.json")).unwrap();
    project.write("AGENTS.md", "---\nverify: sh check.sh\n---\nText.\n");
    project.disk.link("project/CLAUDE.md", "project/AGENTS.md");
    project.write("check.sh", "true\n");
    assert!(project.guards().is_empty());
    assert!(project.disk.run(&["project", "--json"]).json()["offer"].as_str().unwrap().starts_with("1 rule"));

    project.disk.run(&["project", "trust"]).expect(0, &[]);
    let mut needs_trust = |script| {
        project.write("check.sh", script);
        project.guards().iter().map(|guard| guard["needsTrust"] == true).collect::<Vec<_>>()
    };
    assert_eq!([needs_trust("true\n"), needs_trust("echo changed\n")], [[false], [true]]);
}

#[test]
fn a_link_that_git_checked_out_as_a_file_is_followed_inside_the_project() {
    let rule = "---\npaths: src/**\nforbid: console\n---\nText.\n";
    for (link, target) in [
        (RULE, "../../team/rules/log.md"),
        (".claude/rules/shared", "../../team/rules"),
        (".claude/rules", "../team/rules"),
        (".claude", "team"),
    ] {
        let mut project = Project::new();
        project.write("team/rules/log.md", rule);
        project.write("team/rules/again", "../rules");
        project.write(link, target);
        project.expect(Holds, link);
    }
    let mut project = Project::new();
    project.disk.write("outside.md", rule);
    project.write(RULE, "../../../outside.md");
    project.expect(NoGuard, "outside");
    project.disk.run(&["check"]).expect(1, &["outside the project"]);
}

#[test]
fn guards_hold_and_no_text_is_sent_while_the_choices_cannot_be_read() {
    for damaged in ["", "\n", "{"] {
        let mut project = Project::new();
        project.write(RULE, "---\npaths: src/**\nforbid: console\n---\nText.\n");
        project.write(".dsh/rules/always.md", "ALWAYS\n");
        project.disk.write("home/.dsh/projects.json", damaged);
        project.expect(Holds, damaged);
        project.disk.run(&["project"]).expect(1, &["projects.json is"]);
        assert!(!project.ask("inject/step", json!({ "turn": 1, "startsTurn": true })).to_string().contains("ALWAYS"));
    }
}

#[test]
fn project_rules_loads_every_rule_folder_and_the_shared_one_takes_cursors_rules() {
    let disk = Scratch::new();
    let folders = [".cline", ".devin", ".trae", ".qoder", ".codebuddy", ".qwen", ".roo", ".augment", ".agent"];
    for folder in folders {
        disk.write(format!("project/{folder}/rules/a.md"), format!("From {folder}!"));
    }
    disk.write("project/.agents/rules/a.mdc", "---\ndescription: Style\nalwaysApply: true\n---\nFrom .agents!");
    disk.write("project/.agents/rules/README.md", "About these rules.");
    disk.write("home/.claude/rules/a.md", "Personal.");
    let session = json!({ "cwd": disk.path("project") });
    let params = json!({ "config": { "projectRules": true }, "session": session, "turn": 1, "startsTurn": true });
    let sent = disk.serve().call("inject/step", params).to_string();
    for folder in folders.iter().chain(&[".agents"]) {
        assert!(sent.contains(&format!("From {folder}!")), "{folder}: {sent}");
    }
    assert!(!sent.contains("About these") && !sent.contains("Personal."), "{sent}");
}
