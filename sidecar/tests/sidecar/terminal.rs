//! Reports in terminals of two widths, and with colour.

use crate::{
    commit_support::Project,
    printed_reports::session_log,
    support::{Ran, Scratch},
};
use serde_json::json;

const LONG_CONFIG: &str = "services/payments/reconciliation-worker/experiments/每一轮都发送.yml";
const CHINESE: &str =
    "永远不要在迁移脚本中直接删除数据表，因为生产环境的reconciliation服务和PostgreSQL只读副本仍然依赖这些表。";

const REPORTS: [&[&str]; 7] = [
    &["project"],
    &["explain", "--touch", "db/a.sql"],
    &["doctor"],
    &["stats"],
    &["rule", "list"],
    &["replay", "log.jsonl", "--config", "rules.yml"],
    &["replay", "log.jsonl", "--config", LONG_CONFIG, "--config", "rules.yml"],
];

fn fill(disk: &Scratch) {
    let hook = json!({ "matcher": "Write", "hooks": [{ "type": "command", "command": "sh tools/lint.sh" }] });
    for (path, text) in [
        ("db/a.sql", "SELECT 1;\n"),
        ("tools/lint.sh", "npm run lint\n"),
        ("rules.yml", "projectRules: true\n"),
        (LONG_CONFIG, "projectRules: true\nentries: [{path: tools/lint.sh, mode: everyRound}]\n"),
        (".claude/rules/sql.md", "---\npaths: ['db/**']\nforbid: ['DROP TABLE', 'TRUNCATE']\n---\nKeep the data.\n"),
        (".claude/rules/数据库迁移.md", "---\npaths: ['db/**']\nreadOnly: existing\naction: ask\n---\n不要改。\n"),
        (".claude/rules/python.md", "---\npaths: ['**/*.py']\n---\nUse type hints.\n"),
        (
            "services/payments/reconciliation-worker/.claude/rules/money-is-never-a-floating-point-number.md",
            "---\npaths: ['src/**']\nforbid: ['f64']\n---\nUse decimals.\n",
        ),
        (".cursor/rules/open.mdc", "---\nglobs: '*.ts'\nUse types.\n"),
        (".claude/settings.json", &json!({ "hooks": { "PostToolUse": [hook] } }).to_string()),
    ] {
        disk.write(format!("project/{path}"), text);
    }
    disk.write("project/log.jsonl", session_log(disk));
    let log = include_str!("../../../tests/formats/session-guards-v1.jsonl");
    let root = disk.path("project").to_string_lossy().replace('\\', "/");
    disk.write("home/.dsh/sessions/a/b/session.v4.jsonl", log.replace("/tmp/sample/project", &root));
    disk.run(&["project", "use"]).expect(0, &[]);
}

fn run(disk: &Scratch, words: &[&str], variables: &[(&str, &str)]) -> String {
    let ran = Ran::of(disk.command().args(words).env("PATH", disk.path("home")).envs(variables.iter().copied()));
    assert!(ran.code < 2, "{ran:?}");
    ran.stdout
}

/// Where a line wraps and what a file costs depend on the scratch folder's path, so that has a fixed shape here.
#[cfg(target_os = "linux")]
#[test]
fn reports_fit_the_terminal() {
    let name = format!("dsh-{:07}", std::process::id());
    let disk = Scratch::in_folder(tempfile::Builder::new().prefix(&name).rand_bytes(0).tempdir_in("/tmp").unwrap());
    fill(&disk);
    let age = regex::Regex::new("last used .*").unwrap();
    for columns in [80, 120] {
        let mut outputs = Vec::new();
        for words in REPORTS.iter().flat_map(|words| [words.to_vec(), [words, &["--verbose"][..]].concat()]) {
            let output = run(&disk, &words, &[("COLUMNS", &columns.to_string())]);
            assert!(output.lines().all(|line| textwrap::core::display_width(line) <= columns), "{output}");
            let output = output.replace(&name, "dsh-0000000").replace(dsh_sidecar::VERSION, "VERSION");
            let output = age.replace_all(&output, "last used AGE");
            outputs.push(format!("$ {}\n{output}", words.join(" ")));
        }
        insta::assert_snapshot!(format!("at_{columns}_columns"), outputs.join("\n"));
    }
}

/// A rule in Chinese with a long name and a long glob, and a long line that breaks it.
fn with_long_texts() -> Scratch {
    let disk = Scratch::new();
    let rule = "never-drop-a-table-that-the-reconciliation-service-or-a-replica-in-production-still-reads";
    let glob = "{db,migrations,services/payments/reconciliation-worker/internal/persistence/migrations}/**";
    let header = format!("paths: ['{glob}']\nforbid: ['(?i)drop +(table|schema|database|materialized +view)']");
    disk.write(format!("project/.dsh/rules/{rule}.md"), format!("---\n{header}\n---\n{CHINESE}\n"));
    disk.write("project/db/a.sql", format!("\t/* {CHINESE} */ DROP TABLE orders; -- {CHINESE}\nDROP TABLE a;\n"));
    disk
}

#[test]
fn findings_and_refusals_fit_the_terminal() {
    let disk = with_long_texts();
    let commands: [&[&str]; 2] = [&["check", "db"], &["rule", "try", "--file", "db/b.sql", "--text", "DROP TABLE b;"]];
    for columns in ["80", "120"] {
        let outputs = commands.map(|words| run(&disk, words, &[("COLUMNS", columns)]));
        insta::assert_snapshot!(format!("findings_at_{columns}_columns"), outputs.join("\n"));
    }
}

#[test]
fn a_backtest_fits_the_terminal() {
    let project = Project::new(&[
        (".dsh/rules/push.md", "---\nforbidRun: git push\n---\nNever push.\n"),
        (".dsh/rules/sql.md", "---\nforbid: '(?i)drop +(table|schema|database)'\n---\nKeep the data.\n"),
    ]);
    project.write("services/payments/reconciliation-worker/db/002.sql", "DROP TABLE orders;\n");
    project.commit_all(CHINESE);
    let commit = &project.git("rev-parse HEAD")[..10];
    for columns in ["80", "120"] {
        let ran = Ran::of(project.scratch.command().args(["rule", "backtest"]).env("COLUMNS", columns));
        insta::assert_snapshot!(format!("backtest_at_{columns}_columns"), ran.stdout.replace(commit, "0000000000"));
    }
}

#[test]
fn no_line_is_too_wide_and_no_word_is_split() {
    let disk = with_long_texts();
    disk.write("project/log.jsonl", session_log(&disk));
    disk.write("project/a.yml", "{}");
    let many_configs = format!("replay log.jsonl{}", " --config a.yml".repeat(20));
    let reports = ["check db", "rule list -v", "rule add", "project -v"];
    let more = ["explain -v --touch db/a.sql", &many_configs, "--help", "check --help", "rule add --help"];
    for (line, columns) in reports.into_iter().chain(more).flat_map(|line| [(line, 60), (line, 80)]) {
        let output = run(&disk, &Vec::from_iter(line.split(' ')), &[("COLUMNS", &columns.to_string())]);
        let fits = |line: &str| textwrap::core::display_width(line) <= columns;
        assert!(output.lines().all(fits), "{output}");
        let joined = output.replace(char::is_whitespace, "");
        for word in ["reconciliation", "PostgreSQL", "production"] {
            assert_eq!(output.matches(word).count(), joined.matches(word).count(), "{output}");
        }
    }
}

#[test]
fn colour_is_for_terminals_and_changes_no_text() {
    let disk = Scratch::new();
    fill(&disk);
    let (width, forced) = (("COLUMNS", "80"), ("CLICOLOR_FORCE", "1"));
    for words in REPORTS {
        let (plain, coloured) = (run(&disk, words, &[width]), run(&disk, words, &[width, forced]));
        assert!(!plain.contains('\u{1b}') && coloured.contains('\u{1b}'), "{words:?}");
        assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
        assert_eq!(run(&disk, words, &[width, forced, ("NO_COLOR", "1")]), plain);
    }
    let params = json!({ "cwd": disk.path("project") }).to_string();
    let chat = |variables: &[_]| run(&disk, &["call", "project/command", &params], variables);
    assert_eq!(chat(&[width, forced]), chat(&[]));
}

#[cfg(unix)]
#[test]
fn control_characters_in_names_and_texts_stay_text() {
    let disk = Scratch::new();
    fill(&disk);
    disk.write("project/.claude/rules/a\u{1b}[2J\u{202e}.md", "---\nforbid: ['\u{1b}[2J']\n---\nA \u{1b}[2J.");
    disk.write("project/.claude/rules/b\u{1b}[2J.md", "---\nopen");
    disk.write("project/tools/lint.sh", "echo \u{1b}[2J\u{7}");
    let with_texts: [&[&str]; 2] =
        [&["explain", "--text"], &["replay", "log.jsonl", "--config", "rules.yml", "--text"]];
    for words in REPORTS.into_iter().chain(with_texts).filter(|words| words[0] != "stats") {
        let output = run(&disk, &[words, &["--verbose"]].concat(), &[("CLICOLOR_FORCE", "1")]);
        assert!(output.contains(r"\u{1b}[2J"), "{output}");
        assert!(!output.contains("\u{1b}[2J") && !output.contains(['\u{202e}', '\u{7}']), "{output}");
    }
}

#[test]
fn a_long_list_keeps_only_what_needs_attention_unless_it_is_verbose() {
    let disk = Scratch::new();
    fill(&disk);
    for index in 0..20 {
        disk.write(format!("project/.claude/rules/plain{index}.md"), format!("---\npaths: ['db/**']\n---\n{index}"));
    }
    for command in ["project", "explain"] {
        let brief = run(&disk, &[command], &[]);
        assert!(brief.contains("guard blocks: forbid") && brief.contains("open.mdc"), "{brief}");
        assert!(!brief.contains("plain7.md") && brief.contains("lists 21 more"), "{brief}");
        assert!(run(&disk, &[command, "--verbose"], &[]).contains("plain7.md"));
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_command_and_a_flag() {
    let disk = Scratch::new();
    let script = disk.write("completions.bash", disk.run(&["completions", "bash"]).stdout);
    let complete = r#". "$0"; COMP_WORDS=(dsh-sidecar "$@"); COMP_CWORD=$#
        $(complete -p dsh-sidecar | grep -o '_dsh[^ ]*') dsh-sidecar "${!#}" ""; echo "${COMPREPLY[@]}""#;
    for (typed, offered) in [(&["expl"][..], "explain\n"), (&["project", "trust", "--on"], "--only\n")] {
        let ran = Ran::of(std::process::Command::new("bash").args(["-c", complete]).arg(&script).args(typed));
        assert_eq!(ran.stdout, offered, "{ran:?}");
    }
}
