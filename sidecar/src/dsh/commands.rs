//! The slash commands that exist without any file.

/// dsh's and this plugin's, in the web app's default preset. A running dsh is asked instead, since presets differ.
pub const BUILT_IN: [&str; 16] = [
    "commands",
    "compact",
    "env",
    "export",
    "feedback",
    "file",
    "goal",
    "hooks",
    "injected",
    "mcp",
    "model",
    "permission",
    "plan",
    "plan-commits",
    "project",
    "rule",
];
