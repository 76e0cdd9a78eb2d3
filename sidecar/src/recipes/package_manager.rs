//! `package-manager`. A manager is a rival where the project has a lock file of its ecosystem, and none of its own.

use super::{
    Survey,
    template::{self, Draft},
};
use crate::{message, message::Message};

#[derive(Clone, Copy, PartialEq)]
enum Ecosystem {
    JavaScript,
    Python,
    /// It has one manager.
    Other,
}

struct Manager {
    program: &'static str,
    ecosystem: Ecosystem,
    lock_files: &'static [&'static str],
    /// The subcommands that install or change dependencies. The first is used in examples.
    changing: &'static str,
}

const fn manager(
    program: &'static str,
    ecosystem: Ecosystem,
    lock_files: &'static [&'static str],
    changing: &'static str,
) -> Manager {
    Manager { program, ecosystem, lock_files, changing }
}

#[rustfmt::skip]
const MANAGERS: &[Manager] = {
    use Ecosystem::*;
    &[
        manager("npm", JavaScript, &["package-lock.json", "npm-shrinkwrap.json"],
            "install|i|ci|add|uninstall|remove|rm|update|up|dedupe"),
        manager("pnpm", JavaScript, &["pnpm-lock.yaml"], "add|install|i|uninstall|remove|rm|update|up|dedupe"),
        manager("yarn", JavaScript, &["yarn.lock"], "add|install|remove|upgrade|up|dedupe"),
        manager("bun", JavaScript, &["bun.lock", "bun.lockb"], "add|install|i|remove|rm|update"),
        manager("uv", Python, &["uv.lock"], "add|remove|sync|lock"),
        manager("poetry", Python, &["poetry.lock"], "add|remove|install|update|sync|lock"),
        manager("pdm", Python, &["pdm.lock"], "add|remove|install|update|sync|lock"),
        manager("pipenv", Python, &["Pipfile.lock"], "install|uninstall|update|sync|lock"),
        manager("pip", Python, &[], "install|uninstall"),
        manager("pip3", Python, &[], "install|uninstall"),
        manager("cargo", Other, &["Cargo.lock"], "add"),
        manager("go", Other, &["go.sum"], "get"),
        manager("bundle", Other, &["Gemfile.lock"], "add"),
        manager("composer", Other, &["composer.lock"], "require"),
    ]
};

/// For each ecosystem, the commands of a rival that leave the project's dependencies alone, and an example of one.
const EXCEPTIONS: [(Ecosystem, &str, &str); 5] = [
    (
        Ecosystem::JavaScript,
        r"^(npm|pnpm|yarn|bun)( -\S+| (-w|--workspace|--prefix|--filter|-C) \S+)* (run|test|exec|x|dlx|view|info|search|why|help|global|config|cache|dist-tag) ",
        "npm view react",
    ),
    (Ecosystem::JavaScript, r"^(npm|pnpm|bun)( \S+)* (-g|--global)( |$)", "npm install -g pnpm"),
    (Ecosystem::Python, r"^(uv|poetry|pdm|pipenv) (run|tool|self|help) ", "uv tool run ruff"),
    (Ecosystem::Python, r"^pip3? install( -\S+)* (uv|poetry|pdm|pipenv|pipx|pip)([=<>~]\S*)?$", "pip install uv"),
    (Ecosystem::Python, r"^pip3? install( \S+)* --user( |$)", "pip install --user pre-commit"),
];

pub fn fit(survey: &Survey) -> Result<Vec<Draft>, Message> {
    let of_file = |file| {
        let (folder, name) = str::rsplit_once(file, '/').unwrap_or(("", file));
        MANAGERS.iter().find(|manager| manager.lock_files.contains(&name)).map(|manager| (file, folder, manager))
    };
    let locks: Vec<(&str, &str, &Manager)> = survey.own_files()?.filter_map(of_file).collect();
    if locks.is_empty() {
        return Err(message!(
            "it has no lock file, such as package-lock.json or uv.lock, that git does not ignore",
            "没有找到未被 git 忽略的锁文件，如 package-lock.json 或 uv.lock"
        ));
    }
    let compete = |one: &Manager, other: &Manager| {
        one.ecosystem == other.ecosystem && one.ecosystem != Ecosystem::Other && one.program != other.program
    };
    for (file, folder, manager) in &locks {
        if let Some((other, ..)) = locks.iter().find(|(_, beside, other)| beside == folder && compete(manager, other)) {
            return Err(message!(
                "it has both {file} and {other}; delete the one that is out of date",
                "同时存在 {file} 和 {other}；请删除过时的那个"
            ));
        }
    }

    let (own, others): (Vec<&Manager>, Vec<&Manager>) =
        MANAGERS.iter().partition(|manager| locks.iter().any(|(.., found)| found.program == manager.program));
    let rivals: Vec<&Manager> = others.into_iter().filter(|other| own.iter().any(|one| compete(one, other))).collect();
    let exceptions = EXCEPTIONS.iter().filter(|(ecosystem, ..)| rivals.iter().any(|one| one.ecosystem == *ecosystem));
    let example =
        |one: &&Manager| format!("{} {} a-package", one.program, one.changing.split('|').next().unwrap_or(""));
    let programs: Vec<String> = own.iter().map(|one| one.program.to_owned()).collect();
    // Without a subcommand, yarn installs.
    let bare_yarn =
        rivals.iter().filter(|one| one.program == "yarn").map(|_| "^yarn( --frozen-lockfile| --immutable)?$");
    let fills = [
        ("lock_file", locks.iter().map(|(file, ..)| template::glob(file)).collect()),
        ("managers", vec![programs.join(" and ")]),
        ("manager", programs),
        ("rival_run", rivals.iter().map(|one| format!("{} {}", one.program, one.changing)).collect()),
        ("rival_command", bare_yarn.map(str::to_owned).collect()),
        ("exception", exceptions.clone().map(|(_, pattern, _)| (*pattern).to_owned()).collect()),
        ("if_rivals", Vec::from_iter(rivals.first().map(|_| "true".to_owned()))),
        ("refused", rivals.iter().map(example).collect()),
        ("allowed", own.iter().map(example).chain(exceptions.map(|(.., example)| (*example).to_owned())).collect()),
    ];
    Ok(vec![Draft::new("", include_str!("texts/package-manager.md"), &fills)])
}
