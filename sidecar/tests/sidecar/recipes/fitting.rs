//! `rule add`: what each recipe makes of a project, and what the gate then refuses.

use super::verdict;
use crate::{commit_support::Project, support::Scratch, system};
use dsh_sidecar::{recipes::RECIPES, rules::guard_keys::GUARD_KEYS, secrets};
use serde_json::{Value, json};
use std::fs;

/// A project with one commit, and a recipe whose files pass `check`.
#[track_caller]
fn with_recipe(recipe: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    add(&project, recipe);
    project
}

#[track_caller]
fn add(project: &Project, recipe: &str) {
    project.scratch.run(&["rule", "add", recipe]).expect(0, &[&format!("{recipe}.md")]);
    project.scratch.run(&["check", "--strict"]).expect(0, &[]);
}

/// A call is a command, or `PATH <- TEXT`.
#[track_caller]
fn expect(project: &Project, refused: &[&str], allowed: &[&str]) {
    let is_wrong = |call: &str, expected: &str| match call.split_once(" <- ") {
        Some((path, text)) => verdict(&project.scratch, &["--file", path, "--text", text]) != expected,
        None => verdict(&project.scratch, &["--command", call]) != expected,
    };
    let missed = Vec::from_iter(refused.iter().filter(|call| is_wrong(call, "refuse")));
    let needless = Vec::from_iter(allowed.iter().filter(|call| is_wrong(call, "allow")));
    assert!(missed.is_empty() && needless.is_empty(), "missed: {missed:#?}\nneedless: {needless:#?}");
}

fn rule_text(project: &Project, name: &str) -> String {
    fs::read_to_string(project.root.join(format!(".dsh/rules/{name}.md"))).unwrap()
}

#[test]
fn every_recipe_is_yaml_with_the_schemas_keys_and_costs_no_tokens() {
    let files = ["a.ts", "b.py", "c.rs", "d.go", "E.java", "f_spec.rb", "uv.lock", "yarn.lock", "migrations/1.sql"];
    let mut project =
        Project::new(&[&files.map(|path| (path, "\n"))[..], &[("d_test.go", "// onsi/ginkgo\n")]].concat());
    RECIPES.iter().for_each(|recipe| project.scratch.run(&["rule", "add", recipe.name]).expect(0, &[]));
    let report = project.scratch.run(&["check", "--strict", "--format", "json"]).json();
    assert_eq!((&report["findings"], &report["alwaysOnTokens"]), (&json!([]), &json!(0)));

    let document = project.sidecar.call("rpc.discover", json!({}));
    let keys = &document["components"]["schemas"]["RuleHeader"]["properties"];
    assert!(GUARD_KEYS.iter().all(|key| keys[key.name].is_object()));
    assert_eq!(keys["readOnly"]["enum"], json!([true, false, "existing"]));
    let written = Vec::from_iter(fs::read_dir(project.root.join(".dsh/rules")).unwrap());
    assert_eq!(written.len(), 14);
    for file in written {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let header: Value = serde_saphyr::from_str(text.split("---\n").nth(1).unwrap()).expect(&text);
        assert!(header.as_object().unwrap().keys().all(|key| keys[key].is_object()) && !text.contains("{{"), "{text}");
    }
}

#[test]
fn a_recipe_says_what_it_needs_and_overwrites_nothing() {
    let project = Project::new(&[("README.md", "Text.\n")]);
    let run = |words: &[&str]| project.scratch.run(&[&["rule", "add"], words].concat());
    run(&["secrets"]).expect(0, &["dsh-sidecar project use"]);
    insta::assert_snapshot!("recipes", run(&[]).stdout);
    run(&["migrations"]).expect(2, &["migrations does not fit this project: it has no numbered file"]);
    run(&["git-safty"]).expect(2, &["git-safety"]);
    run(&["secrets", "--cwd", "../home"]).expect(2, &["home folder"]);

    project.write(".dsh/rules/protected-branch-push.md", "Mine.\n");
    project.write(".dsh/rules/secrets.md", "Mine.\n");
    let before = project.work_tree();
    run(&["secrets"]).expect(2, &["secrets.md", "exists"]);
    run(&["protected-branch"]).expect(2, &["protected-branch-push.md", "exists"]);
    assert!(project.work_tree() == before);

    project.scratch.run(&["project", "use"]).expect(0, &[]);
    project.write("src/a", "");
    run(&["git-safety", "--cwd", "src"]).expect(0, &["It holds"]);
    assert!(rule_text(&project, "git-safety").contains("forbidRun"));

    let linked = Scratch::new();
    linked.link("project/.dsh", "home/.dsh");
    linked.run(&["rule", "add", "secrets"]).expect(2, &["out of the project"]);
    assert!(!linked.path("home/.dsh/rules").exists());
    fs::remove_dir(linked.path("project/.git")).unwrap();
    linked.run(&["rule", "add", "git-safety"]).expect(2, &["not a git repository"]);
}

#[test]
fn git_safety_lets_a_conflict_be_resolved() {
    let allowed = [
        "git checkout --theirs -- a.js",
        "git restore --ours a.js",
        "git merge --abort",
        "git restore -h",
        r#"git checkout "$(git merge-base HEAD main)""#,
        r#"git restore --staged "$(git diff --cached --name-only)""#,
    ];
    let project = with_recipe("git-safety", &[("a.js", "a\n"), ("src/b.js", "b\n")]);
    for (arguments, text) in [("switch -qc other", "theirs\n"), ("switch -q -", "ours\n")] {
        project.git(arguments);
        project.write("a.js", text);
        project.git("commit -qam Change");
    }
    assert!(!project.try_git("merge other").status.success());
    expect(
        &project,
        &["git submodule update --force", "git reset --hard"],
        &[&allowed[..], &["git checkout --ours ."]].concat(),
    );
    project.write("src/b.js", "mine\n");
    expect(&project, &["git checkout --ours .", "git restore --theirs src/"], &allowed);
    let refusal = project.scratch.run(&["rule", "try", "--command", "git restore src"]);
    refusal.expect(1, &["would discard work", "`src/b.js`"]);
}

#[test]
fn protected_branch_follows_the_branch_through_a_script() {
    let project = with_recipe("protected-branch", &[("a", "A\n")]);
    expect(
        &project,
        &["git commit -am Fix", "git push", "git push origin", "git push origin \"$(git branch --show-current)\""],
        &[
            "git switch -c x && git commit -am Fix && git push -u origin x",
            "git checkout -b x && git commit -am Fix && git push",
            "git switch --create=x && git commit -am Fix",
            "git switch -c \"fix/$(date +%s)\" && git commit -am Fix",
            "git stash branch x && git commit -am Fix",
            "git rebase main x && git push --force-with-lease",
            "git commit -a --dry-run",
            "git merge --ff-only origin/main",
            "git merge --abort",
            "git push origin v1.0",
            "git push --tags",
            "git push origin HEAD:fix/main",
            "git stash push",
            "git log --grep commit",
            "git cat-file commit HEAD",
        ],
    );
    project.git("switch -qc work");
    expect(
        &project,
        &["git switch main && git commit -am Fix", "git push origin main", "git push origin +work:refs/heads/main"],
        &["git commit -am Fix", "git push", "git merge main", "git push origin main-menu", "git push origin main:copy"],
    );
}

#[test]
fn the_default_branch_is_found_and_its_name_stays_text() {
    let names = ["develop", "1.x", "it's", "!a,b", "{x}(a|b)+$", "【主】", "a\"#{{branch_word}}"];
    for name in names.into_iter().filter(|name| system::is_allowed_name(name)) {
        let (project, word) = (Project::new(&[("a", "A\n")]), shlex::try_quote(name).unwrap());
        project.git(&format!("update-ref refs/remotes/origin/{word} HEAD"));
        project.git(&format!("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/{word}"));
        add(&project, "protected-branch");
        expect(&project, &[&format!("git push origin HEAD:{word}")], &["git commit", "git push origin 1-x b"]);
        project.git(&format!("switch -qc {word}"));
        expect(&project, &["git commit"], &[]);
    }
    let project = Project::new(&[("a", "A\n")]);
    project.git("branch -m one");
    project.git("branch two");
    project.scratch.run(&["rule", "add", "protected-branch"]).expect(2, &["git remote set-head"]);
    project.git("branch -d two");
    add(&project, "protected-branch");
    expect(&project, &["git commit"], &[]);
}

#[test]
fn package_manager_refuses_only_a_rivals_installs() {
    let files = [("pnpm-lock.yaml", "a: 1\n"), ("api/uv.lock", "a\n"), ("tests/fixtures/yarn.lock", "a\n")];
    expect(
        &with_recipe("package-manager", &files),
        &[
            "npm install",
            "npm i -D zod",
            "cd web && npm ci",
            "yarn",
            "yarn add zod",
            "pip install rich",
            "python3 -m pip install rich",
            "poetry add rich",
            "pnpm-lock.yaml <- a: 2",
            "sed -i s/a/b/ api/uv.lock",
            "uv run sed -i s/a/b/ api/uv.lock",
            "uv run python gen.py > api/uv.lock",
            "pnpm exec yq . x >> pnpm-lock.yaml",
            "pnpm install && sed -i s/a/b/ pnpm-lock.yaml",
        ],
        &[
            "pnpm install",
            "pnpm add npm",
            "pnpm run ci",
            "npm view zod",
            "npm run update",
            "npm config rm proxy",
            "npx prettier --write .",
            "npx playwright install",
            "npm i -g pnpm",
            "yarn --version",
            "uv pip install rich",
            "uv add rich",
            "uv run pytest > log",
            "pip list",
            "git checkout --theirs pnpm-lock.yaml",
            "tests/fixtures/yarn.lock <- b",
        ],
    );
    let both = with_recipe("package-manager", &[("yarn.lock", "a\n"), ("docs/package-lock.json", "{}\n")]);
    expect(&both, &["pnpm install"], &["yarn add zod", "cd docs && npm ci", "pip install rich"]);
    expect(&with_recipe("package-manager", &[("Cargo.lock", "a\n")]), &["Cargo.lock <- b"], &["cargo add a", "npm i"]);
    let stale = Project::new(&[("yarn.lock", "a\n"), ("package-lock.json", "{}\n")]);
    stale.scratch.run(&["rule", "add", "package-manager"]).expect(2, &["both package-lock.json and yarn.lock"]);
}

#[test]
fn a_rival_may_install_outside_the_project_where_other_rules_still_hold() {
    let project = with_recipe("package-manager", &[("pnpm-lock.yaml", "a: 1\n"), ("uv.lock", "a\n")]);
    project.write(".dsh/rules/cluster.md", "---\nfiles: [k8s/**]\nforbidRun: kubectl delete\n---\nKeep it.\n");
    project.git("worktree add -q ../beside");
    project.scratch.link("link", "project");
    expect(
        &project,
        &[
            "cd ../x && kubectl delete pod a",
            "cd ../x && npm install --prefix ../project",
            "cd ../beside && npm install",
            "cd ../link && npm install",
            "(cd ../x && npm install); npm install",
            "cd $dir && npm install",
            "cd $(mktemp -d) && cd - && npm install",
            "cd $(mktemp -d) && cd $dir && npm install",
            "npm install --prefix web",
            "npm install ../x",
            "cd .. && project/.venv/bin/pip install rich",
        ],
        &[
            "cd ../x && npm install",
            "npm install --prefix ../x",
            "yarn --cwd=../x add zod",
            "d=$(mktemp -d); cd \"$d\" && mkdir app && cd app && yarn",
            "npm install --prefix \"$(mktemp -d)\" zod",
            "python3 -m pip install --target ../x rich",
            "../venv/bin/pip install rich",
        ],
    );
}

#[test]
fn migrations_are_locked_and_their_tools_own_files_are_not() {
    let mut locked = vec![
        "shop/migrations/0001_initial.py",
        "prisma/migrations/20240101_init/migration.sql",
        "db/migrate/20240101_create.rb",
        "src/db/migration/postgres/V1__init.sql",
        "drizzle/0000_init.sql",
        "alembic/versions/ae10_init.py",
        "Data/Migrations/20240101_Init.cs",
        "!it's [a], {b} (c) #d/migrations/1.sql",
        "数据/migrations/1.sql",
        "a*: \"b\"|/migrations/1.sql",
    ];
    locked.retain(|path| path.split('/').all(system::is_allowed_name));
    let free = [
        "shop/migrations/__init__.py",
        "prisma/migrations/migration_lock.toml",
        "drizzle/meta/_journal.json",
        "drizzle/meta/0000_snapshot.json",
        "alembic/env.py",
        "Data/Migrations/ShopModelSnapshot.cs",
        "tests/migrations/0001_sample.py",
        "docs/migration/2.0.md",
        "ab/1.sql",
    ];
    let project = with_recipe("migrations", &Vec::from_iter(locked.iter().chain(&free).map(|path| (*path, "a\n"))));
    project.write("shop/migrations/0002_draft.py", "a\n");
    for path in locked {
        expect(&project, &[&format!("{path} <- b")], &[]);
    }
    for path in free.iter().chain(&["shop/migrations/0002_draft.py", "shop/migrations/0003_new.py"]) {
        expect(&project, &[], &[&format!("{path} <- b")]);
    }
    expect(&project, &["rm -r db/migrate", "mv drizzle/0000_init.sql drizzle/0001_init.sql"], &[]);
}

#[test]
fn secrets_are_refused_and_the_rule_holds_none() {
    let project = with_recipe("secrets", &[("a", "A\n")]);
    let text = rule_text(&project, "secrets");
    assert!(secrets::TOKEN_PATTERNS.iter().all(|(_, pattern)| text.contains(pattern)));
    assert_eq!(secrets::redact(&text), text);
    let (token, begin) = (format!("ghp_{}", "a1B2".repeat(9)), format!("-----BEGIN {} KEY-----", "PRIVATE"));
    expect(
        &project,
        &[
            &format!("a.js <- const token = '{token}'"),
            &format!(".env.example <- TOKEN={token}"),
            &format!("echo {token} >> notes"),
            &format!("a.js <- login('{token}') // like ghp_{}", "x".repeat(36)),
            &format!("a.py <- put_your_token = '{token}'"),
            &format!("key.pem <- {begin}\n{}\n", "MIIE".repeat(16)),
            &format!(r#"a.json <- {{"key": "{begin}\n{}"}}"#, "MIIE".repeat(16)),
        ],
        &[
            &format!("copy.md <- {text}"),
            &format!("web/.env <- TOKEN={token}"),
            &format!("README.md <- TOKEN=ghp_{}", "x".repeat(36)),
            "README.md <- KEY=sk-proj-your-own-api-key-goes-here",
            &format!("a.js <- const isKey = text.startsWith('{begin}')"),
        ],
    );
}

#[test]
fn no_part_of_a_caught_key_is_quoted() {
    let project = with_recipe("secrets", &[("a", "A\n")]);
    let lines = ["MIIEvQ1BADANBgkqhkiG9w0BAQEFAASC", "Zk3Lq9XwT7vB2nRm8YcD4hJs6PfU1aGe"].map(|half| half.repeat(2));
    project.write("key.json", format!(r#"{{"k": "-----BEGIN {} KEY-----\n{}\n"}}"#, "PRIVATE", lines.join(r"\n")));
    let ran = project.scratch.run(&["check", "--all"]);
    ran.expect(1, &["key.json:1"]);
    assert!(lines.iter().all(|line| !ran.stdout.contains(&line[..12])), "{}", ran.stdout);
}

#[test]
fn focused_tests_are_told_from_other_fits() {
    let files = [("a.test.ts", "\n"), ("train.py", "\n"), ("a_spec.rb", "\n"), ("a_test.go", "// onsi/ginkgo\n")];
    expect(
        &with_recipe("focused-tests", &files),
        &[
            "a.test.ts <- test.only('adds', async () => {})",
            "b.spec.jsx <- describe.only(\n  'sums', () => {})",
            "b.js <- fit(\n  'adds', () => {})",
            "a_spec.rb <- it 'adds', focus: true do",
            "a_test.go <- package a\nfunc f() { FIt(\"adds\", func() {}) }",
        ],
        &[
            "a.test.ts <- test('it.only(x)', () => { model.fit('linear'); fit(\n  points) })",
            "a.ts <- function fit(points) {}\nclass Model { fit(data) {} }",
            "train.py <- fit('linear', data)",
        ],
    );
}

#[test]
fn debug_output_is_refused_by_language_and_not_in_programs() {
    let files = [
        ("src/a.ts", "console.log('old')\n"),
        ("src/b.ts", "\n"),
        ("src/c.ts", "\n"),
        ("src/[run].js", "#!/usr/bin/env node\n"),
        ("app/a.py", "\n"),
        ("app/train.py", "if __name__ == '__main__':\n    pass\n"),
        ("lib.rs", "\n"),
        ("store/a.go", "package store\n"),
        ("serve.go", "package main\n"),
        ("A.java", "\n"),
    ];
    let project = with_recipe("debug-output", &files);
    assert!(
        rule_text(&project, "debug-output").contains("console") && !rule_text(&project, "debug-output-go").is_empty()
    );
    expect(
        &project,
        &[
            "src/b.ts <- console.log(\n  user)",
            "src/new.tsx <- const a = () => { debugger; return <p /> }",
            "src/new.js <- function f() {\n  debugger\n}",
            "app/a.py <- print(user)",
            "lib.rs <- fn f() { let a = dbg!(1); }",
            "store/a.go <- package store\nfunc f() { fmt.Printf(\"%v\", user) }",
            "A.java <- class A { void f() { error.printStackTrace(); } }",
        ],
        &[
            "src/a.ts <- run()\nconsole.log('old')",
            "src/b.ts <- // console.log(a)\nconst hint = 'console.log(a)'\nsend(print(query), chrome.debugger)",
            "src/b.test.ts <- console.log(user)",
            "scripts/build.mjs <- console.log('Built')",
            "packages/a/src/cli.ts <- console.log('Usage')",
            "src/[run].js <- #!/usr/bin/env node\nconsole.log('Done')",
            "app/new.py <- def main():\n    print('Done')\n\nif __name__ == '__main__':\n    main()",
            "app/a.py <- console.log('rich')\nprint(\n    error,\n    file=sys.stderr,\n)",
            "app/train.py <- if __name__ == '__main__':\n    print(loss)",
            "serve.go <- package main\nfunc main() { fmt.Println(\"Ready\") }",
        ],
    );
}
