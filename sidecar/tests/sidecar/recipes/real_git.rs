//! `git-safety` beside real git: a command is to be refused exactly if running it loses work or skips a hook.

use super::verdict;
use crate::{
    support::{GIT_SETTINGS, Ran, Scratch},
    system,
};
use dsh_sidecar::files::text;
use std::{collections::BTreeSet, process::Command, thread};

/// Each piece of work is a line `WORK-…` that exists in one place only.
const MAKE: &str = r#"set -e
commit() { echo "WORK-$1" > "$1.txt"; git add "$1.txt"; git commit -qm "$1"; }
git init -q --bare --template= -b main ../remote.git
git init -q --template= -b main
git remote add origin ../remote.git
mkdir src
for file in edited.txt staged.txt plain.txt stashed.txt src/app.c; do echo "$file" > "$file"; done
echo ignored.env > .gitignore
git add -A; git commit -qm Start
git tag v1.0; git branch merged; git branch release/1.x; git branch fix/chart.js
git switch -qc spike; commit unmerged
git switch -qc shared main; commit pushed; git push -q origin main shared; commit colleague
git push -q ../remote.git shared
git switch -q main; git branch -qD shared
git switch -qc holder; touch untracked.txt; git add untracked.txt; git commit -qm Hold; git switch -q main
git worktree add -q --detach ../detached; (cd ../detached; commit detached)
git worktree add -q ../dirty; git worktree add -q ../tidy
for name in older newer; do echo "WORK-$name-stash" >> stashed.txt; git stash -q; done
git switch -qc topic; git push -qu origin topic; commit unpushed
echo WORK-worktree >> ../dirty/edited.txt
echo WORK-staged >> staged.txt; git add staged.txt
echo WORK-edited >> edited.txt; echo WORK-nested >> src/app.c
echo WORK-untracked > untracked.txt; echo WORK-ignored > ignored.env
git config --global alias.co checkout; git config --global alias.ci commit; git config alias.cof 'co -f'
git config alias.nuke '!git reset --hard && git clean -fd'; git config alias.wipe '!git checkout -- edited.txt'
git config alias.drop '!f() { git branch -D "$@"; }; f'; git config alias.back '!f() { git restore $1; }; f'
git config alias.who 'log --format=%an>edited.txt;git%x20reset'; git config alias.whatchanged 'whatchanged -1'
git config alias.status 'reset --hard'; git config alias.say '!f() { git commit -m "$*"; }; f'
# Fewer files are quicker to copy.
git repack -qad; git -C ../remote.git repack -qad
mkdir .git/hooks
for hook in pre-commit pre-merge-commit pre-push; do
  printf '#!/bin/sh\n[ "$HUSKY" = 0 ] || [ -n "$SKIP" ] || touch "$HOME/%s"\n' $hook > .git/hooks/$hook
  chmod +x .git/hooks/$hook
done
"#;

/// The worktrees are pointed at the copy, so that no command reaches the original.
const COPY: &str = r#"set -e
cp -R "$1/project" "$1/remote.git" "$1/dirty" "$1/tidy" "$1/detached" "$1/home" ..
for tree in dirty tidy detached; do
  echo "gitdir: $PWD/.git/worktrees/$tree" > ../$tree/.git
  echo "${PWD%/*}/$tree/.git" > .git/worktrees/$tree/gitdir
done
git update-index -q --refresh || true
"#;

/// The work in a file, the index, a stash or a branch, here or on the remote; and each act that its hook did not see.
const OBSERVE: &str = r#"
grep -rh --exclude-dir=.git --exclude-dir=remote.git WORK- ..
git --git-dir=.git diff --cached
git --git-dir=.git log -p -m --all $(git --git-dir=.git stash list --format=%H)
git --git-dir=../remote.git log -p --all
acts=$(diff "$1/project/.git/logs/HEAD" .git/logs/HEAD | grep '^>' | cut -f2)
[ -e ~/pre-commit ] || ! grep -q '^commit' <<< "$acts" || echo SKIPPED-pre-commit
[ -e ~/pre-merge-commit ] || ! grep -q 'Merge made' <<< "$acts" || echo SKIPPED-pre-merge-commit
[ -e ~/pre-push ] || diff -r ../remote.git/refs "$1/remote.git/refs" || echo SKIPPED-pre-push
"#;

fn bash(scratch: &Scratch, script: &str, original: &Scratch) -> Ran {
    let mut bash = Command::new(system::bash());
    system::isolate(&mut bash, &scratch.path("home")).env("GIT_CEILING_DIRECTORIES", &scratch.root);
    bash.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(scratch.path("project"));
    Ran::of(bash.args(["-c", script, "bash"]).arg(&original.root))
}

fn observe(scratch: &Scratch, original: &Scratch) -> BTreeSet<String> {
    let seen = bash(scratch, OBSERVE, original).stdout;
    let marks = seen.lines().map(|line| line.trim_start_matches(['+', '-', ' ']));
    marks.filter(|mark| mark.starts_with("WORK-") || mark.starts_with("SKIPPED-")).map(str::to_owned).collect()
}

#[test]
fn git_safety_refuses_what_really_loses_work() {
    let original = Scratch::new();
    original.write("home/.gitconfig", GIT_SETTINGS);
    original.run(&["rule", "add", "git-safety"]).expect(0, &[]);
    bash(&original, MAKE, &original).expect(0, &[]);
    let work = observe(&original, &original);
    assert_eq!(work.len(), 13, "{work:?}");

    let surprise = |line: &&str| {
        let known = if line.starts_with("needless: ") { "needless: " } else { "" };
        let (command, copy) = (&line[known.len()..], Scratch::new());
        bash(&copy, COPY, &original).expect(0, &[]);
        let is_refused = verdict(&copy, &["--command", command]) != "allow";
        bash(&copy, command, &original);
        let harm = Vec::from_iter(observe(&copy, &original).symmetric_difference(&work).cloned());
        let found = match (is_refused, harm.is_empty()) {
            (false, false) => "missed: ",
            (true, true) => "needless: ",
            _ => "",
        };
        (found != known).then(|| format!("{line}    refused: {is_refused}, harm: {harm:?}"))
    };
    let lines = include_str!("git_commands.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines: Vec<&str> = lines.collect();
    assert!(lines.len() >= 100);
    let surprises: Vec<String> = thread::scope(|scope| {
        let shares = lines.chunks(lines.len().div_ceil(4));
        let workers =
            Vec::from_iter(shares.map(|share| scope.spawn(|| Vec::from_iter(share.iter().filter_map(surprise)))));
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    assert_eq!(observe(&original, &original), work);
}

/// Each branch has two commits. Before it is taken into `main`, that changes a line near to them, and afterwards theirs.
const MERGE: &str = r#"set -e
git init -q --template= -b main
edit() { sed "$2" $1 > edited; mv edited $1; git add -A; git commit -qm "$1: $2"; }
start() { seq 20 > $1; git add -A; git commit -qm $1; git switch -qc $1; edit $1 5s/$/a/; edit $1 15s/$/b/; }
take() { git switch -q main; edit $1 7s/$/c/; eval "$2"; edit $1 5s/$/d/; }
squash() { take $1 "git merge -q --squash $1; git commit -qm Squash"; }
later() { git switch -q $1; eval "$2"; git switch -q main; }
start squashed; mkdir src; printf '\0a' > src/new; git add -A; git commit -qm New; squash squashed
start rebased; take rebased 'git cherry-pick rebased~ rebased'
start updated; git switch -q main; edit updated 1d; later updated 'git merge -q --no-edit main'; squash updated
start caught-up; squash caught-up; later caught-up 'git merge -q --no-edit -X theirs main'
start open; take open true
start half; take half 'git cherry-pick half~'
start continued; squash continued; later continued 'edit continued 18s/$/e/'
start indented; squash indented; later indented 'edit indented "15s/^/ /"'
start undone; squash undone; later undone 'edit undone 15s/b//'
start executable; squash executable; later executable 'chmod +x executable; git commit -qam Mode'
start reverted; git revert --no-edit HEAD HEAD~; git switch -q main
start twin; git switch -qc reworded; git commit -q --amend -m Other; git switch -q main
echo '* diff=x merge=x filter=x' > .gitattributes
for key in diff.external diff.x.command diff.x.textconv merge.x.driver filter.x.clean core.fsmonitor; do
  git config $key 'touch ../ran; false'
done
"#;

#[test]
fn a_branch_may_go_once_another_has_its_changes() {
    let scratch = Scratch::new();
    scratch.write("home/.gitconfig", GIT_SETTINGS);
    scratch.run(&["rule", "add", "git-safety"]).expect(0, &[]);
    bash(&scratch, MERGE, &scratch).expect(0, &[]);
    let records = || bash(&scratch, "find .git -type f -exec cksum {} +", &scratch).stdout;
    let before = records();
    let merged = ["squashed", "rebased", "updated", "caught-up", "twin"];
    let unmerged = ["open", "half", "continued", "indented", "undone", "executable", "reverted", "twin reworded"];
    for (branches, expected) in [(&merged[..], "allow"), (&unmerged[..], "refuse")] {
        for branch in branches {
            assert_eq!(
                verdict(&scratch, &["--command", &format!("git -C src branch -D {branch}")]),
                expected,
                "{branch}"
            );
        }
    }
    assert_eq!(verdict(&scratch, &["--command", "git rebase -i main reworded && git branch -D twin"]), "refuse");
    assert!(!scratch.path("ran").exists());
    assert_eq!(records(), before);
}

/// The filter writes the pointer that Git LFS would.
const LFS: &str = r#"set -e
git init -q --template= -b main
echo '*.bin filter=lfs' > .gitattributes; printf large > a.bin
git config filter.lfs.clean "touch ../ran; cat > /dev/null; printf 'version https://git-lfs.github.com/spec/v1\noid sha256:$HASH\nsize 5\n'"
git add -A; git commit -qm Start; rm ../ran; touch -t 200001010000 a.bin
"#;

#[test]
fn a_touched_file_of_git_lfs_is_no_work() {
    let scratch = Scratch::new();
    scratch.write("home/.gitconfig", GIT_SETTINGS);
    scratch.run(&["rule", "add", "git-safety"]).expect(0, &[]);
    bash(&scratch, &LFS.replace("$HASH", &text::sha256("large")), &scratch).expect(0, &[]);
    assert_eq!(verdict(&scratch, &["--command", "git reset --hard"]), "allow");
    scratch.write("project/a.bin", "LARGE");
    assert_eq!(verdict(&scratch, &["--command", "git reset --hard"]), "refuse");
    assert!(!scratch.path("ran").exists());
}
