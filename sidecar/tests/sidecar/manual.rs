//! The tutorial's commands and the cookbook's guards, as the pages have them.

use crate::support::Scratch;
use dsh_sidecar::rules::{Dialect, read_guard};

/// Each fenced block, with the last line of text before it and its language.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let parts = Vec::from_iter(page.split("```"));
    let blocks = parts.chunks_exact(2).map(|pair| {
        let (language, code) = pair[1].split_once('\n').unwrap();
        (pair[0].trim_end().rsplit('\n').next().unwrap(), language, code)
    });
    blocks.collect()
}

#[cfg(unix)]
#[test]
fn the_tutorials_commands_print_what_it_shows() {
    use crate::{
        support::{GIT_SETTINGS, Ran},
        system,
    };
    const END: &str = "-- end of block --";
    let scratch = Scratch::new();
    scratch.write("home/.gitconfig", GIT_SETTINGS);
    let mut script = format!("dsh-sidecar() {{ {} \"$@\"; }}\n", system::sidecar_line());
    let mut shown = Vec::new();
    for (_, language, code) in blocks(include_str!("../../../docs/tutorial.md")) {
        if language == "sh" {
            script += &format!("{code}echo '{END}'\n");
            shown.push("");
        } else {
            *shown.last_mut().unwrap() = code;
        }
    }
    let mut bash = std::process::Command::new(system::bash());
    let ran =
        Ran::of(system::isolate(&mut bash, &scratch.path("home")).current_dir(&scratch.root).args(["-c", &script]));
    assert_eq!((ran.stderr.as_str(), ran.stdout.matches(END).count()), ("", shown.len()));
    for (printed, shown) in ran.stdout.split(END).zip(shown) {
        assert!(shown.lines().all(|line| printed.contains(line)), "{shown}is not in:{printed}");
    }
}

#[test]
fn each_guard_of_the_cookbook_refuses_its_mistake_and_lets_the_twin_through() {
    // For the rules about a file's text: a file that the globs are meant for.
    let files = [
        ("no-any", "web/a.tsx"),
        ("env-in-config", "src/a.ts"),
        ("layers", "src/ui/a.ts"),
        ("no-unwrap", "src/a.rs"),
        ("no-bare-except", "app/a.py"),
        ("utc", "a.py"),
        ("no-skipped-tests", "src/a.test.ts"),
        ("keep-lints", "a.js"),
        ("pinned-actions", ".github/workflows/ci.yml"),
    ];
    let mut rules = blocks(include_str!("../../../docs/cookbook.md"));
    rules.retain(|(_, language, _)| *language == "markdown");
    assert_eq!(rules.len(), 20);
    for (caption, _, text) in rules {
        let (scratch, name) = (Scratch::new(), caption.trim_matches('`').trim_end_matches(".md"));
        scratch.write(format!("project/.dsh/rules/{name}.md"), text);
        scratch.write("project/data/raw/2020.csv", "1\n");
        scratch.run(&["check"]).expect(0, &[]);
        let guard = read_guard(text, Dialect::Dsh).unwrap();
        assert!(!guard.refuses.is_empty() && !guard.allows.is_empty(), "{name}");
        // The examples of `requires` are no calls.
        for (examples, code) in [(guard.refuses, 1), (guard.allows, 0)].into_iter().filter(|_| name != "changeset") {
            let example = &examples[0].value;
            let call = match files.iter().find(|(rule, _)| *rule == name) {
                Some((_, file)) => vec![format!("--file={file}"), format!("--text={example}")],
                None => vec![format!("--command={example}")],
            };
            let arguments = Vec::from_iter(["rule", "try"].into_iter().chain(call.iter().map(String::as_str)));
            assert_eq!(scratch.run(&arguments).code, code, "{name}: {example}");
        }
    }
}
