//! How each tool reads its rule files. A dialect is one row here; `project::table` says where its files are.

use super::Activation::{self, Always, Described, Manual, Scoped};
use crate::pattern::glob::BareGlob;

pub use crate::project::Tool as Dialect;

pub struct RuleFormat {
    /// The tool passes over other files in its folder. Empty: every Markdown or text file is a rule.
    pub endings: &'static [&'static str],
    /// Subfolders in which the tool keeps things other than rules.
    pub other_folders: &'static [&'static str],
    /// A `README.md` is about the folder. The other tools send it like any rule.
    pub skips_readme: bool,
    pub glob_keys: &'static [&'static str],
    pub bare_glob: BareGlob,
    /// The key that states when the rule applies, and its words.
    pub activation_key: Option<(&'static str, &'static [(&'static str, Activation)])>,
    pub reads_always_apply: bool,
    /// When a rule applies whose header has no trigger and does not say.
    pub default: DefaultActivation,
    /// A glob for every file, such as `**`, makes the rule always-on.
    pub catch_all_is_always: bool,
    /// `paths: []` switches the rule off.
    pub empty_globs_switch_off: bool,
    /// The tool's own name for `contains`.
    pub contains_key: Option<&'static str>,
    /// Keys whose value changes what the file is.
    pub markers: &'static [(&'static str, &'static str, Marker)],
    /// It also takes `keywords`, `models`, `presets`, `under`, `audience`, `mode` and `when`.
    pub has_own_keys: bool,
    /// Keys that the tool knows and that mean nothing here.
    pub ignored_keys: &'static [&'static str],
    pub links: Links,
    pub hides_comments: bool,
    /// Besides `@`, what a prompt may put before the rule's name.
    pub mention_sign: Option<char>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DefaultActivation {
    Always,
    /// Listed in the index if it has a description, else always.
    DescribedOrAlways,
    /// Listed in the index if it has a description, else only by its name.
    DescribedOrManual,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marker {
    SlashCommand,
    SwitchedOff,
    ForCommitMessages,
}

/// How a rule's text refers to other files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Links {
    None,
    /// `@path`, from the rule's own folder, sends that file too.
    Imports,
    /// `[text](mdc:path)`, from the project, points the model to a file.
    Mdc,
    /// `#[[file:path]]`, from the project, sends that file too.
    FileTags,
}

/// A Markdown file that is always on unless it has `paths`.
const PLAIN: RuleFormat = RuleFormat {
    endings: &[],
    other_folders: &[],
    skips_readme: false,
    glob_keys: &["paths"],
    // Where a tool's behaviour is unknown, it is better to send a rule than to miss it.
    bare_glob: BareGlob::AnyDepth,
    activation_key: None,
    reads_always_apply: false,
    default: DefaultActivation::Always,
    catch_all_is_always: false,
    empty_globs_switch_off: false,
    contains_key: None,
    markers: &[],
    has_own_keys: false,
    ignored_keys: &[],
    links: Links::None,
    hides_comments: false,
    mention_sign: None,
};

const CURSOR: RuleFormat = RuleFormat {
    endings: &[".mdc"],
    glob_keys: &["globs"],
    reads_always_apply: true,
    default: DefaultActivation::DescribedOrManual,
    links: Links::Mdc,
    ..PLAIN
};

const WINDSURF: RuleFormat = RuleFormat {
    glob_keys: &["globs"],
    activation_key: Some((
        "trigger",
        &[("always_on", Always), ("glob", Scoped), ("model_decision", Described), ("manual", Manual)],
    )),
    default: DefaultActivation::DescribedOrAlways,
    ..PLAIN
};

impl Dialect {
    pub fn tool_name(self) -> String {
        match self {
            Self::Dsh => "dsh".into(),
            Self::Claude => "Claude Code".into(),
            Self::Agents => ".agents".into(),
            other => format!("{other:?}"),
        }
    }

    pub fn format(self) -> &'static RuleFormat {
        match self {
            Self::Dsh => &RuleFormat {
                glob_keys: &["files", "paths"],
                reads_always_apply: true,
                default: DefaultActivation::DescribedOrAlways,
                has_own_keys: true,
                ..PLAIN
            },
            Self::Claude => &RuleFormat {
                endings: &[".md"],
                bare_glob: BareGlob::AnyFolder,
                links: Links::Imports,
                hides_comments: true,
                ..PLAIN
            },
            Self::Cursor => &CURSOR,
            Self::Copilot => &RuleFormat {
                endings: &[".instructions.md"],
                glob_keys: &["applyTo"],
                bare_glob: BareGlob::AnyDepthWithSlashes,
                default: DefaultActivation::DescribedOrManual,
                catch_all_is_always: true,
                ignored_keys: &["excludeAgent"],
                ..PLAIN
            },
            Self::Cline => &RuleFormat {
                other_folders: &["workflows", "hooks", "skills"],
                bare_glob: BareGlob::TopOnly,
                empty_globs_switch_off: true,
                ..PLAIN
            },
            Self::Continue => &RuleFormat {
                glob_keys: &["globs"],
                bare_glob: BareGlob::TopOnly,
                reads_always_apply: true,
                contains_key: Some("regex"),
                markers: &[("invokable", "true", Marker::SlashCommand)],
                ignored_keys: &["schema"],
                ..PLAIN
            },
            Self::Windsurf | Self::Devin => &WINDSURF,
            // Several tools share this folder, so it holds Cursor's rules as well as Windsurf's.
            Self::Agents => &RuleFormat { reads_always_apply: true, skips_readme: true, ..WINDSURF },
            Self::Kiro => &RuleFormat {
                glob_keys: &["fileMatchPattern"],
                activation_key: Some((
                    "inclusion",
                    &[("always", Always), ("fileMatch", Scoped), ("auto", Described), ("manual", Manual)],
                )),
                links: Links::FileTags,
                mention_sign: Some('#'),
                ..PLAIN
            },
            Self::Qoder => &RuleFormat { glob_keys: &["glob", "globs", "paths"], reads_always_apply: true, ..WINDSURF },
            Self::Trae => &RuleFormat {
                endings: &[".md"],
                // Its first rule files had no header, and were always on.
                default: DefaultActivation::DescribedOrAlways,
                markers: &[("scene", "git_message", Marker::ForCommitMessages)],
                mention_sign: Some('#'),
                ..CURSOR
            },
            Self::CodeBuddy => &RuleFormat {
                reads_always_apply: true,
                markers: &[("enabled", "false", Marker::SwitchedOff)],
                ignored_keys: &["updatedAt", "provider"],
                ..PLAIN
            },
            Self::Augment => &RuleFormat {
                activation_key: Some((
                    "type",
                    &[("always_apply", Always), ("agent_requested", Described), ("manual", Manual)],
                )),
                ..PLAIN
            },
            Self::Qwen => &RuleFormat { endings: &[".md"], ..PLAIN },
            _ => &PLAIN,
        }
    }
}
