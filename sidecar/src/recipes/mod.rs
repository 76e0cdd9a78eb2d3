//! Ready-made rules, fitted to a project. Their texts are in `texts/`. See docs/recipes.md.

mod branch;
mod languages;
mod migrations;
mod package_manager;
mod template;

use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::{self, Edit, Expect},
        header_list::quoted,
    },
    git::{Checkout, walk},
    message,
    message::Message,
    rules::sources::DiskView,
    secrets::TOKEN_PATTERNS,
};
use std::path::{Path, PathBuf};
use template::Draft;
pub use template::glob as literal_glob;

/// What lies in these folders is a sample or someone else's, and says nothing about the project.
const FOREIGN_FOLDERS: [&str; 8] =
    ["fixtures", "__fixtures__", "testdata", "test", "tests", "examples", "vendor", "third_party"];

pub struct Recipe {
    pub name: &'static str,
    pub summary: fn() -> Message,
    /// The first draft gets the recipe's name. An error says why the recipe does not fit.
    fit: fn(&Survey) -> Result<Vec<Draft>, Message>,
}

pub const RECIPES: [Recipe; 7] = [
    Recipe {
        name: "git-safety",
        summary: || {
            message!(
                "no discarded work, no forced push without a lease, no skipped hooks",
                "不丢弃工作成果，不做无租约的强制推送，不跳过钩子"
            )
        },
        fit: |survey| survey.checkout().map(|_| vec![Draft::new("", include_str!("texts/git-safety.md"), &[])]),
    },
    Recipe {
        name: "protected-branch",
        summary: || message!("no commit or push on the default branch", "不在默认分支上提交或推送"),
        fit: branch::fit,
    },
    Recipe {
        name: "package-manager",
        summary: || {
            message!(
                "only the package manager that the lock file shows, and no hand edit of that file",
                "只用锁文件对应的包管理器，不手工修改锁文件"
            )
        },
        fit: package_manager::fit,
    },
    Recipe {
        name: "migrations",
        summary: || message!("committed migrations stay as they are", "已提交的迁移保持不变"),
        fit: migrations::fit,
    },
    Recipe {
        name: "secrets",
        summary: || message!("no well-known kind of token or private key in a file", "文件中不写入常见的令牌或私钥"),
        fit: |_| {
            let tokens = TOKEN_PATTERNS.iter().map(|(kind, pattern)| format!("{} # {kind}", quoted(pattern)));
            Ok(vec![Draft::new("", include_str!("texts/secrets.md"), &[("token", tokens.collect())])])
        },
    },
    Recipe {
        name: "focused-tests",
        summary: || message!("no new test that makes the others be skipped", "不新增会让其他测试被跳过的聚焦测试"),
        fit: languages::fit_focused_tests,
    },
    Recipe {
        name: "debug-output",
        summary: || message!("no new debug print or breakpoint", "不新增调试输出或断点"),
        fit: languages::fit_debug_output,
    },
];

/// The project that a recipe is fitted to.
pub struct Survey<'a> {
    view: &'a DiskView<'a>,
    pub root: &'a Path,
    files: Result<Vec<String>, Message>,
}

impl<'a> Survey<'a> {
    pub fn of(view: &'a DiskView<'a>) -> Result<Self> {
        let root = view.boundary.project.as_deref().ok_or_else(|| {
            let problem = message!(
                "this is your home folder or above it; give a project with --cwd",
                "这里是主目录或其上级目录；请用 --cwd 指定项目"
            );
            Failure::new(ErrorCode::NoProject, problem)
        })?;
        Ok(Self { view, root, files: walk::project_files(view.locator, root).map_err(|error| error.message()) })
    }

    /// From the root, without the files that git ignores.
    fn files(&self) -> Result<impl Iterator<Item = &str>, Message> {
        Ok(self.files.as_ref().map_err(Message::clone)?.iter().map(String::as_str))
    }

    fn own_files(&self) -> Result<impl Iterator<Item = &str>, Message> {
        Ok(self.files()?.filter(|file| !file.split('/').any(|name| FOREIGN_FOLDERS.contains(&name))))
    }

    fn checkout(&self) -> Result<Checkout, Message> {
        Checkout::around(self.view.locator, self.root, self.view.home())
            .ok_or_else(|| message!("the project is not a git repository", "此项目不是 git 仓库"))
    }

    fn rule_file(&self, name: &str) -> PathBuf {
        self.root.join(".dsh").join("rules").join(format!("{name}.md"))
    }
}

impl Recipe {
    pub fn is_added(&self, survey: &Survey) -> bool {
        survey.rule_file(self.name).symlink_metadata().is_ok()
    }

    /// Why it does not fit the project, if it does not.
    pub fn misfit(&self, survey: &Survey) -> Option<Message> {
        (self.fit)(survey).err()
    }

    /// Its rule files for this project, each with its text.
    pub fn files(&self, survey: &Survey) -> Result<Vec<(PathBuf, String)>> {
        let name = self.name;
        let drafts = (self.fit)(survey).map_err(|why| {
            let problem = message!("{name} does not fit this project: {why}", "{name} 不适用于此项目：{why}");
            Failure::new(ErrorCode::NotFound, problem)
        })?;
        let further = drafts.iter().skip(1).map(|draft| survey.rule_file(&format!("{name}-{}", draft.topic)));
        let paths: Vec<PathBuf> = [survey.rule_file(name)].into_iter().chain(further).collect();
        Ok(paths.into_iter().zip(drafts.into_iter().map(|draft| draft.text)).collect())
    }

    /// Gives the files that it wrote. If one of them exists, none is written.
    pub fn add(&self, survey: &Survey) -> Result<Vec<PathBuf>> {
        let (paths, texts): (Vec<PathBuf>, Vec<String>) = self.files(survey)?.into_iter().unzip();
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            return Err(edit::already_exists(taken));
        }
        // A cloned project can make `.dsh` a link to any folder.
        let real = survey.view.locator.resolve(&paths[0]);
        if !real.starts_with(survey.root) {
            let real = real.display();
            let problem = message!(
                "a link leads .dsh/rules out of the project, so {real} is not written",
                ".dsh/rules 经链接指向项目之外，因此未写入 {real}"
            );
            return Err(Failure::new(ErrorCode::OutsideProject, problem));
        }
        for (path, text) in paths.iter().zip(texts) {
            Edit { expect: Expect::Absent, ..Edit::default() }.apply(path, |_| Ok(text))?;
        }
        Ok(paths)
    }
}
