//! Where each tool keeps each kind of agent setup. A new place is one row.

use Kind::*;
use Loads::*;
use Root::*;
use Tool::*;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "SetupKind")]
pub enum Kind {
    Rule,
    Instructions,
    Command,
    Skill,
    Agent,
    Hooks,
    Mcp,
    Permissions,
    Settings,
}

impl Kind {
    pub const ALL: [Self; 9] = [Rule, Instructions, Command, Skill, Agent, Hooks, Mcp, Permissions, Settings];

    /// As JSON spells it.
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// The tool whose format a file is written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "SetupTool")]
pub enum Tool {
    Dsh,
    Claude,
    Cursor,
    Copilot,
    Cline,
    Continue,
    Windsurf,
    Kiro,
    Gemini,
    Devin,
    Trae,
    Qoder,
    CodeBuddy,
    Qwen,
    Roo,
    Augment,
    /// The folder `.agents`, which several tools share.
    Agents,
    Codex,
    OpenCode,
}

/// What a row's path is relative to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Root {
    /// Each folder from the session's up to the project's root.
    Project,
    DshHome,
    Home,
    /// Each plugin folder that the user has added, or that the settings enable.
    Plugin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Loads {
    /// Without being asked for: dsh or this plugin has always read it.
    Always,
    /// Once the user has said yes. For a project's rule folders, the setting `projectRules` says so too.
    WhenUsed,
    /// Recognised, so that it can be listed as unsupported.
    Never,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    File,
    /// The files directly in the folder that have one of these endings.
    Folder(&'static [&'static str]),
    /// A folder's files, subfolders included. No endings means every file.
    Tree(&'static [&'static str]),
    /// `NAME/SKILL.md` and `NAME.md`.
    Skills,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Place {
    pub kind: Kind,
    pub tool: Tool,
    pub root: Root,
    pub path: &'static str,
    pub shape: Shape,
    pub loads: Loads,
}

impl Place {
    pub fn is_project_rule_folder(&self) -> bool {
        self.kind == Rule && self.root == Project
    }
}

const fn place(kind: Kind, tool: Tool, root: Root, path: &'static str, shape: Shape, loads: Loads) -> Place {
    Place { kind, tool, root, path, shape, loads }
}

const FILE: Shape = Shape::File;
const ANY_FILES: Shape = Shape::Tree(&[]);
const MARKDOWN: Shape = Shape::Folder(&[".md"]);
const MARKDOWN_TREE: Shape = Shape::Tree(&[".md"]);
const CURSOR_COMMANDS: Shape = Shape::Tree(&[".md", ".mdc"]);
const GEMINI_COMMANDS: Shape = Shape::Tree(&[".toml", ".md"]);
const SCRIPTS: Shape = Shape::Folder(&[".js", ".ts"]);
const SKILLS: Shape = Shape::Skills;

/// Within a kind, an earlier row wins: dsh's own folders, then the project's, the personal ones and the plugins'.
/// Which files of a rule folder are rules is for the tool's dialect to say.
#[rustfmt::skip]
pub const PLACES: &[Place] = &[
    place(Rule, Dsh,       Project, ".dsh/rules",           ANY_FILES, WhenUsed),
    place(Rule, Dsh,       DshHome, "rules",                ANY_FILES, WhenUsed),
    place(Rule, Claude,    Project, ".claude/rules",        ANY_FILES, WhenUsed),
    place(Rule, Cursor,    Project, ".cursor/rules",        ANY_FILES, WhenUsed),
    place(Rule, Copilot,   Project, ".github/instructions", ANY_FILES, WhenUsed),
    place(Rule, Cline,     Project, ".clinerules",          ANY_FILES, WhenUsed),
    place(Rule, Continue,  Project, ".continue/rules",      ANY_FILES, WhenUsed),
    place(Rule, Windsurf,  Project, ".windsurf/rules",      ANY_FILES, WhenUsed),
    place(Rule, Kiro,      Project, ".kiro/steering",       ANY_FILES, WhenUsed),
    place(Rule, Cline,     Project, ".cline/rules",         ANY_FILES, WhenUsed),
    place(Rule, Devin,     Project, ".devin/rules",         ANY_FILES, WhenUsed),
    place(Rule, Trae,      Project, ".trae/rules",          ANY_FILES, WhenUsed),
    place(Rule, Qoder,     Project, ".qoder/rules",         ANY_FILES, WhenUsed),
    place(Rule, CodeBuddy, Project, ".codebuddy/rules",     ANY_FILES, WhenUsed),
    place(Rule, Qwen,      Project, ".qwen/rules",          ANY_FILES, WhenUsed),
    place(Rule, Roo,       Project, ".roo/rules",           ANY_FILES, WhenUsed),
    place(Rule, Augment,   Project, ".augment/rules",       ANY_FILES, WhenUsed),
    place(Rule, Agents,    Project, ".agents/rules",        ANY_FILES, WhenUsed),
    place(Rule, Agents,    Project, ".agent/rules",         ANY_FILES, WhenUsed),
    place(Rule, Claude,    Home,    ".claude/rules",        ANY_FILES, WhenUsed),
    place(Rule, Cursor,    Home,    ".cursor/rules",        ANY_FILES, WhenUsed),

    place(Instructions, Dsh,      Project, "AGENTS.md",                       FILE, Always),
    place(Instructions, Dsh,      Project, "AGENTS.local.md",                 FILE, Always),
    place(Instructions, Claude,   Project, "CLAUDE.md",                       FILE, Always),
    place(Instructions, Claude,   Project, "CLAUDE.local.md",                 FILE, Always),
    place(Instructions, Dsh,      DshHome, "AGENTS.md",                       FILE, Always),
    place(Instructions, Dsh,      Project, ".dsh/injector.yml",               FILE, WhenUsed),
    place(Instructions, Claude,   Project, ".claude/CLAUDE.md",               FILE, WhenUsed),
    place(Instructions, Copilot,  Project, ".github/copilot-instructions.md", FILE, WhenUsed),
    place(Instructions, Cursor,   Project, ".cursorrules",                    FILE, WhenUsed),
    place(Instructions, Windsurf, Project, ".windsurfrules",                  FILE, WhenUsed),
    place(Instructions, Gemini,   Project, "GEMINI.md",                       FILE, WhenUsed),
    place(Instructions, Qwen,     Project, "QWEN.md",                         FILE, WhenUsed),
    place(Instructions, Roo,      Project, ".roorules",                       FILE, WhenUsed),
    place(Instructions, Augment,  Project, ".augment-guidelines",             FILE, WhenUsed),
    place(Instructions, Claude,   Home,    ".claude/CLAUDE.md",               FILE, WhenUsed),

    place(Command, Dsh,     Project, ".dsh/commands",         MARKDOWN_TREE,                  Always),
    place(Command, Dsh,     DshHome, "commands",              MARKDOWN_TREE,                  Always),
    place(Command, Claude,  Project, ".claude/commands",      MARKDOWN_TREE,                  WhenUsed),
    place(Command, Cursor,  Project, ".cursor/commands",      CURSOR_COMMANDS,                WhenUsed),
    place(Command, Copilot, Project, ".github/prompts",       Shape::Folder(&[".prompt.md"]), WhenUsed),
    place(Command, Cline,   Project, ".clinerules/workflows", MARKDOWN,                       WhenUsed),
    place(Command, Gemini,  Project, ".gemini/commands",      GEMINI_COMMANDS,                WhenUsed),
    place(Command, OpenCode, Project, ".opencode/commands",   MARKDOWN_TREE,                  WhenUsed),
    place(Command, OpenCode, Project, ".opencode/command",    MARKDOWN_TREE,                  WhenUsed),
    place(Command, Claude,  Home,    ".claude/commands",      MARKDOWN_TREE,                  WhenUsed),
    place(Command, Cursor,  Home,    ".cursor/commands",      CURSOR_COMMANDS,                WhenUsed),
    place(Command, Claude,  Plugin,  "commands",              MARKDOWN_TREE,                  WhenUsed),

    place(Skill, Dsh,     Project, ".dsh/skills",    SKILLS, Always),
    place(Skill, Agents,  Project, ".agents/skills", SKILLS, Always),
    place(Skill, Dsh,     DshHome, "skills",         SKILLS, Always),
    place(Skill, Agents,  Home,    ".agents/skills", SKILLS, Always),
    place(Skill, Claude,  Project, ".claude/skills", SKILLS, WhenUsed),
    place(Skill, Copilot, Project, ".github/skills", SKILLS, WhenUsed),
    place(Skill, Cursor,  Project, ".cursor/skills", SKILLS, WhenUsed),
    place(Skill, Gemini,  Project, ".gemini/skills", SKILLS, WhenUsed),
    place(Skill, Codex,   Project, ".codex/skills",  SKILLS, WhenUsed),
    place(Skill, OpenCode, Project, ".opencode/skills", SKILLS, WhenUsed),
    place(Skill, OpenCode, Project, ".opencode/skill",  SKILLS, WhenUsed),
    place(Skill, Claude,  Home,    ".claude/skills", SKILLS, WhenUsed),
    place(Skill, Cursor,  Home,    ".cursor/skills", SKILLS, WhenUsed),
    place(Skill, Claude,  Plugin,  "skills",         SKILLS, WhenUsed),

    place(Agent, Claude,  Project, ".claude/agents",    MARKDOWN_TREE, WhenUsed),
    place(Agent, Claude,  Home,    ".claude/agents",    MARKDOWN_TREE, WhenUsed),
    place(Agent, Claude,  Plugin,  "agents",            MARKDOWN_TREE, WhenUsed),
    place(Agent, Copilot, Project, ".github/agents",    MARKDOWN,      Never),
    place(Agent, Copilot, Project, ".github/chatmodes", MARKDOWN,      Never),
    place(Agent, Cursor,  Project, ".cursor/agents",    MARKDOWN,      Never),
    place(Agent, Gemini,  Project, ".gemini/agents",    MARKDOWN,      Never),
    place(Agent, Codex,   Project, ".codex/agents",     ANY_FILES,     Never),
    place(Agent, OpenCode, Project, ".opencode/agents", MARKDOWN_TREE, Never),
    place(Agent, OpenCode, Project, ".opencode/agent",  MARKDOWN_TREE, Never),

    place(Hooks, Dsh,      DshHome, "hooks.json",                  FILE,      Always),
    place(Hooks, Dsh,      Project, ".dsh/hooks.json",             FILE,      WhenUsed),
    place(Hooks, Claude,   Project, ".claude/settings.json",       FILE,      WhenUsed),
    place(Hooks, Claude,   Project, ".claude/settings.local.json", FILE,      WhenUsed),
    place(Hooks, Claude,   Home,    ".claude/settings.json",       FILE,      WhenUsed),
    place(Hooks, Claude,   Plugin,  "hooks/hooks.json",            FILE,      WhenUsed),
    place(Hooks, Codex,    Project, ".codex/hooks.json",           FILE,      WhenUsed),
    place(Hooks, Gemini,   Project, ".gemini/settings.json",       FILE,      WhenUsed),
    place(Hooks, Cursor,   Project, ".cursor/hooks.json",          FILE,      Never),
    place(Hooks, Cursor,   Home,    ".cursor/hooks.json",          FILE,      Never),
    place(Hooks, Windsurf, Project, ".windsurf/hooks.json",        FILE,      Never),
    place(Hooks, Copilot,  Project, ".github/hooks",               Shape::Folder(&[".json"]), Never),
    place(Hooks, Cline,    Project, ".clinerules/hooks",           ANY_FILES, Never),
    place(Hooks, Kiro,     Project, ".kiro/hooks",                 ANY_FILES, Never),
    place(Hooks, OpenCode, Project, ".opencode/plugins",           SCRIPTS,   Never),
    place(Hooks, OpenCode, Project, ".opencode/plugin",            SCRIPTS,   Never),

    place(Mcp, Dsh,     DshHome, "mcp.json",                FILE, Always),
    place(Mcp, Claude,  Project, ".mcp.json",               FILE, WhenUsed),
    place(Mcp, Cursor,  Project, ".cursor/mcp.json",        FILE, WhenUsed),
    place(Mcp, Copilot, Project, ".vscode/mcp.json",        FILE, WhenUsed),
    place(Mcp, Cursor,  Home,    ".cursor/mcp.json",        FILE, WhenUsed),
    place(Mcp, Claude,  Plugin,  ".mcp.json",               FILE, WhenUsed),
    place(Mcp, Roo,     Project, ".roo/mcp.json",           FILE, Never),
    place(Mcp, Kiro,    Project, ".kiro/settings/mcp.json", FILE, Never),
    place(Mcp, Codex,   Project, ".codex/config.toml",      FILE, Never),

    place(Permissions, Claude, Project, ".claude/settings.json",       FILE, WhenUsed),
    place(Permissions, Claude, Project, ".claude/settings.local.json", FILE, WhenUsed),
    place(Permissions, Claude, Home,    ".claude/settings.json",       FILE, WhenUsed),
    place(Permissions, Cursor, Project, ".cursorignore",               FILE, WhenUsed),
    place(Permissions, Gemini, Project, ".geminiignore",               FILE, WhenUsed),
    place(Permissions, Gemini, Project, ".gemini/policies",            Shape::Folder(&[".toml"]),  Never),
    place(Permissions, Codex,  Project, ".codex/rules",                Shape::Folder(&[".rules"]), Never),

    place(Settings, Claude,   Project, ".claude/settings.local.json", FILE,     WhenUsed),
    place(Settings, Claude,   Project, ".claude/settings.json",       FILE,     WhenUsed),
    place(Settings, Claude,   Home,    ".claude/settings.json",       FILE,     WhenUsed),
    place(Settings, Claude,   Project, ".claude/output-styles",       MARKDOWN, WhenUsed),
    place(Settings, Claude,   Home,    ".claude/output-styles",       MARKDOWN, WhenUsed),
    place(Settings, Cursor,   Project, ".cursor/cli.json",            FILE,     Never),
    place(Settings, Gemini,   Project, ".gemini/settings.json",       FILE,     Never),
    place(Settings, OpenCode, Project, "opencode.json",               FILE,     Never),
    place(Settings, OpenCode, Project, "opencode.jsonc",              FILE,     Never),
    place(Settings, OpenCode, Project, ".opencode/opencode.json",     FILE,     Never),
    place(Settings, OpenCode, Project, ".opencode/opencode.jsonc",    FILE,     Never),
];

pub fn places(kind: Kind) -> impl Iterator<Item = &'static Place> {
    PLACES.iter().filter(move |place| place.kind == kind)
}
