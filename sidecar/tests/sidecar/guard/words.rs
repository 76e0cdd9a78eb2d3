//! `forbidRun`: commands by their words.

use super::chat::{Chat, has, text};
use dsh_sidecar::{
    guard::{Guard, GuardSource},
    shell::{self, ShellSyntax},
};

pub fn guard(header: &str) -> Guard {
    let source = GuardSource::new("/p/.dsh/rules/a.md".as_ref(), &format!("---\n{header}\n---\n"), "/p".as_ref());
    Guard::new(source, None).expect(header)
}

#[track_caller]
pub fn check(header: &str, refused: &[&str], allowed: &[&str]) {
    let guard = guard(header);
    assert!(guard.header.broken.is_empty(), "{:?}", guard.header.broken);
    for script in refused.iter().chain(allowed) {
        let commands = shell::parse(script, ShellSyntax::Posix, None, None).commands;
        let is_refused = commands.iter().any(|command| guard.judge_command(command).is_some());
        assert_eq!(is_refused, refused.contains(script), "{header}: {script}");
    }
}

#[test]
fn a_flag_is_found_anywhere_before_the_dashes() {
    check(
        "forbidRun: ['git push --force|-f', 'git push +*']",
        &[
            "git push -f",
            "git push origin main --force",
            "git push -uf origin x",
            "git push --force=yes",
            "git push origin +refs/heads/a:refs/heads/a",
            "sudo /usr/bin/git -C web -c a=b push -f",
            "bash -c 'cd x && git push -f'",
        ],
        &[
            "git push",
            "git push --force-with-lease",
            "git push --follow-tags",
            "git push -- -f",
            "git push -F",
            "git push -o -f",
            "git push -o +x",
            "git fetch -f",
            "echo git push -f",
        ],
    );
    check("forbidRun: rm -rf /*", &["rm -rf /a/b", "rm -fr /a", "rm /a -r -v -f"], &["rm -r /a", "rm -rf a"]);
    check("forbidRun: ['find -delete', 'find -d']", &["find . -delete"], &["find . -depth -ls", "find -name -delete"]);
    check("forbidRun: Remove-Item -Recurse", &["remove-item x -recurse"], &["Remove-Item x -Force"]);
}

#[test]
fn a_flags_value_is_neither_flag_nor_operand() {
    check(
        "forbidRun: ['git commit --no-verify|-n', 'git commit --amend', 'git commit wip']",
        &["git commit -nm x", "git commit -m x -n", "git commit -m x --amend", "git commit -m x wip"],
        &[
            "git commit -m --amend",
            "git commit -am -n",
            "git commit -mnew",
            "git commit -uno",
            "git commit --message wip",
            "git -C commit log -n 1",
        ],
    );
    check("forbidRun: git switch -C", &["git switch -C x"], &["git -C web switch x", "git switch -c x"]);
    check("forbidRun: git -c=core.hooksPath=*", &["git -c core.hooksPath=/x commit"], &["git -c a=b commit"]);
    check("forbidRun: pnpm add", &["pnpm --filter web add x"], &["pnpm --filter add test", "pnpm -F add test"]);
    check(
        "forbidRun: kubectl delete -n=prod|--namespace=prod",
        &["kubectl -n prod delete x", "kubectl delete x --namespace=prod", "kubectl delete -nprod x"],
        &["kubectl -n test delete prod"],
    );
}

#[test]
fn operands_come_in_order_and_gits_subcommand_is_the_first() {
    check("forbidRun: npm|yarn install|i|add", &["npm i", "npm -g install x", "yarn add x"], &["npm init", "pnpm i"]);
    check("forbidRun: docker volume rm", &["docker --debug volume rm x"], &["docker rm volume"]);
    check("forbidRun: ['git push', 'git add']", &["git --no-pager push"], &["git stash push", "git worktree add x"]);
    check("forbidRun: git checkout .|-f", &["git checkout -- .", "git checkout -f"], &["git checkout ./a"]);
    check("forbidRun: ./scripts/deploy.sh", &["scripts/deploy.sh now"], &["cat scripts/deploy.sh"]);
}

#[test]
fn only_a_bare_program_passes_behind_a_runner() {
    check(
        "forbidRun: [pytest, prisma db push]",
        &["pytest -x", "npx prisma@5 db push", "pnpm prisma db push"],
        &["uv run pytest", "npx prisma db pull"],
    );
}

#[test]
fn what_is_no_command_of_words_is_a_bad_guard() {
    for pattern in ["^git push", r"git\s+push", "curl | sh", "a && b", "git checkout -- .", "rm [a", "-f", "a b|"] {
        assert_eq!(guard(&format!("forbidRun: ['{pattern}']")).header.broken.len(), 1, "{pattern}");
    }
    has(&guard("forbidRuns: git push").header.broken[0].error.to_string(), "did you mean `forbidRun`");
}

#[test]
fn a_chat_holds_it_with_branches_and_actions() {
    let mut chat = Chat::new(&[
        (".dsh/rules/main.md", "---\nbranches: main\nforbidRun: git commit\n---\nUse a branch.\n"),
        (".dsh/rules/tags.md", "---\naction: ask\nforbidRun: git tag -d\n---\nKeep tags.\n"),
    ]);
    has(&chat.refusal("git commit -m x"), "the command `git commit -m x` matches the forbidden pattern `git commit`");
    assert_eq!(chat.refusal("git switch -c x && git commit -m x"), "");
    has(&text(&chat.bash("git tag v1 -d")["question"]), "tags: Keep tags.");
    assert_eq!(chat.question("git tag -m -d v1"), "");
}
