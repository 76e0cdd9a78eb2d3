//! Random changes in random splits.

use crate::{commit_support::Project, support::seeded};
use proptest::{collection::vec, prelude::*};
use serde_json::{Value, json};
use std::{collections::BTreeMap, fs};

const FILES: [&str; 5] = ["a", "b", "d/c", "d/e", "f f"];
const COMMITS: usize = 3;

#[derive(Debug, Clone)]
enum Step {
    /// At this line, so many lines out and so many in.
    Edit(usize, usize, usize),
    DropLastNewline,
    Delete,
    Rename,
    BecomeFolder,
    BecomeLink,
    BecomeBinary,
    MakeExecutable,
    Stage,
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        14 => (0..26usize, 0..3usize, 0..3usize).prop_map(|(at, out, put)| Step::Edit(at, out, put)),
        4 => Just(Step::Stage),
        1 => Just(Step::DropLastNewline),
        4 => prop::sample::select(vec![
            Step::Delete, Step::Rename, Step::BecomeFolder, Step::BecomeLink, Step::BecomeBinary, Step::MakeExecutable,
        ]),
    ]
}

fn take(project: &Project, name: &str, step: &Step, serial: usize) {
    let path = project.root.join(name);
    if matches!(step, Step::Stage) {
        project.try_git(&format!("add -A -- '{name}'"));
        return;
    }
    if fs::symlink_metadata(&path).is_ok_and(|metadata| !metadata.is_file()) {
        return;
    }
    let content = fs::read_to_string(&path).unwrap_or_default();
    let remove = || drop(fs::remove_file(&path));
    match step {
        Step::Edit(at, out, put) => {
            let mut lines: Vec<_> = content.split_inclusive('\n').map(str::to_owned).collect();
            let (start, end) = (*at.min(&lines.len()), (at + out).min(lines.len()));
            lines.splice(start..end, (0..*put).map(|line| format!("new {serial}.{line}\n")));
            project.write(name, lines.concat());
        }
        Step::DropLastNewline => project.write(name, content.trim_end()),
        Step::Delete => remove(),
        Step::Rename => drop(fs::rename(&path, project.root.join(format!("{name}-{serial}")))),
        Step::BecomeFolder => {
            remove();
            project.write(path.join("inner"), format!("inner {serial}\n"));
        }
        // Git for Windows keeps no links unless it is told to.
        Step::BecomeLink if cfg!(windows) => {}
        Step::BecomeLink => {
            remove();
            crate::system::symlink(format!("target-{serial}"), &path);
        }
        Step::BecomeBinary => project.write(name, format!("\0{serial}")),
        Step::MakeExecutable if path.exists() => project.make_executable(name),
        Step::MakeExecutable | Step::Stage => {}
    }
}

/// Publishes, and follows the sidecar's advice until the order holds. The last place is the excluded one.
fn publish(project: &mut Project, places: &mut BTreeMap<String, usize>) -> Option<u64> {
    loop {
        let ids = |place| places.iter().filter(|(_, at)| **at == place).map(|(id, _)| id).collect::<Vec<_>>();
        let used: Vec<_> = (0..COMMITS).filter(|place| !ids(*place).is_empty()).collect();
        let commits: Vec<_> =
            used.iter().map(|at| json!({ "message": format!("C{at}"), "changes": ids(*at) })).collect();
        let draft = json!({ "commits": commits, "excluded": [{ "changes": ids(COMMITS), "reason": "later" }] });
        let refusal = match project.try_tool("publish_plan", draft) {
            Ok(published) => return published["revision"].as_u64(),
            Err(error) => error["message"].as_str().unwrap().to_owned(),
        };
        if used.is_empty() || refusal.contains("would be empty") {
            return None;
        }
        assert!(refusal.contains(" builds on "), "{refusal}");
        for (part, needed) in refusal.lines().filter_map(|line| line.strip_prefix("- ")?.split_once(" builds on ")) {
            let [part, needed] = [part, needed].map(|label| label.split(' ').next().unwrap());
            places.insert(needed.into(), places[part].min(places[needed]));
        }
    }
}

fn part_ids(change: &Value) -> Vec<String> {
    let (id, parts) = (change["id"].as_str().unwrap(), change["parts"].as_u64().unwrap());
    if parts == 1 { vec![id.into()] } else { (1..=parts).map(|part| format!("{id}.{part}")).collect() }
}

/// The `+` lines of each marked hunk, by its id.
fn added_lines(diff: &str) -> BTreeMap<&str, Vec<&str>> {
    let hunks = diff.split("[hunk ").skip(1).map(|hunk| hunk.split_once("]\n").unwrap());
    let run = |body| str::lines(body).take_while(|line| line.starts_with(['+', '-', '\\']));
    hunks.map(|(id, body)| (id, run(body).filter_map(|line| line.strip_prefix('+')).collect())).collect()
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_split_leaves_the_files_alone_and_gives_the_planned_trees(
        steps in vec((0..FILES.len(), step()), 8..40),
        wishes in vec(0..=COMMITS, 16),
        commit_everything: bool,
    ) {
        let contents = FILES.map(|name| (0..24).map(|line| format!("{name} {line}\n")).collect::<String>());
        let mut project = Project::new(&FILES.into_iter().zip(contents.iter().map(String::as_str)).collect::<Vec<_>>());
        for (serial, (file, step)) in steps.iter().enumerate() {
            take(&project, FILES[*file], step, serial);
        }
        let (files_before, changes, diff) = (project.work_tree(), project.changes(), project.tool("diff", json!({})));
        let wishes = wishes.iter().map(|wish| if commit_everything { wish % COMMITS } else { *wish }).cycle();
        let mut places: BTreeMap<_, _> = changes.iter().flat_map(part_ids).zip(wishes).collect();
        let revision = publish(&mut project, &mut places);
        prop_assume!(revision.is_some());
        let report = project.run(revision.unwrap());
        prop_assert!(report.contains("is completed"), "{report}");
        prop_assert!(project.work_tree() == files_before);

        let key = dsh_sidecar::files::text::digest(&project.session);
        let stored = fs::read(project.scratch.path(format!("home/.dsh/commit-agent/plans/{key}/plan.json"))).unwrap();
        let stored: Value = serde_json::from_slice(&stored).unwrap();
        let planned = stored["revisions"][0]["plan"]["commits"].as_array().unwrap().last().unwrap();
        prop_assert_eq!(project.git("rev-parse HEAD^{tree}").trim().to_owned(), planned["tree"].as_str().unwrap());

        // git is the judge: nothing is left, or exactly the excluded staged parts are still staged.
        let is_excluded = |change: &&Value| part_ids(change).iter().any(|id| places[id] == COMMITS);
        let is_left = |staged: bool| changes.iter().filter(is_excluded).any(|change| change["staged"] == staged);
        prop_assert_eq!(!project.git("diff --cached --name-only").is_empty(), is_left(true));
        let unstaged = project.git("diff --name-only") + &project.git("ls-files --others");
        prop_assert_eq!(!unstaged.is_empty(), is_left(false));

        // Each new line is unique, so the history tells which commit brought it. An unstaged hunk is never undone.
        let history = project.git("log -p --text --no-renames --reverse --format=%x01%s");
        for (id, lines) in added_lines(&diff) {
            let is_unstaged = changes.iter().any(|change| change["id"] == id[..10] && change["staged"] == false);
            let is_unique = |line: &&str| line.starts_with("new ") && diff.matches(&format!("+{line}\n")).count() == 1;
            for line in lines.into_iter().filter(is_unique).filter(|_| is_unstaged) {
                let first = history.split('\u{1}').find(|commit| commit.contains(&format!("\n+{line}\n")));
                let expected = (places[id] < COMMITS).then(|| format!("C{}", places[id]));
                prop_assert_eq!(first.and_then(|commit| commit.lines().next()), expected.as_deref());
            }
        }
    }
}
