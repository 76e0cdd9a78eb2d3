//! One line of a project's list: a file, or a part of one such as a server or a hook.

use super::{Kind, Origin, Program, Project, SetupFile, Trust};
use crate::{message, message::Message};
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "SetupStatus")]
pub enum Status {
    Active,
    Unused,
    Untrusted,
    Excluded,
    Unsupported,
    Broken,
}

/// Why an item does not load.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    Unused,
    SwitchedOff,
    /// Another file holds the same item, and is used in its place.
    Duplicate(PathBuf),
    /// By a setting or by the file itself.
    Excluded(Message),
    Untrusted,
    ChangedSinceTrusted,
    Unsupported(Message),
    Broken(Message),
}

impl Obstacle {
    pub fn status(&self) -> Status {
        match self {
            Self::Unused => Status::Unused,
            Self::SwitchedOff | Self::Duplicate(_) | Self::Excluded(_) => Status::Excluded,
            Self::Untrusted | Self::ChangedSinceTrusted => Status::Untrusted,
            Self::Unsupported(_) => Status::Unsupported,
            Self::Broken(_) => Status::Broken,
        }
    }

    pub fn reason(&self) -> Message {
        match self {
            Self::Unused => message!("not in use yet", "尚未启用"),
            Self::SwitchedOff => message!("switched off for this project", "已在此项目中关闭"),
            Self::Duplicate(winner) => {
                message!("{winner} is used in its place", "已改用 {winner}", winner = winner.display())
            }
            Self::Untrusted => message!(
                "runs a program that you have not trusted; review it with /project",
                "会运行你尚未信任的程序；请用 /project 查看"
            ),
            Self::ChangedSinceTrusted => message!(
                "changed since you trusted it; review the difference with /project",
                "在你信任之后有过改动；请用 /project 查看差异"
            ),
            Self::Excluded(reason) | Self::Unsupported(reason) | Self::Broken(reason) => reason.clone(),
        }
    }
}

/// What a feature found in a file. Each feature has a function `survey(&Project) -> Vec<Item>`.
#[derive(Debug, Clone)]
pub struct Item {
    pub id: String,
    pub kind: Kind,
    pub path: PathBuf,
    pub line: Option<usize>,
    /// What the user calls it: a command's, skill's or server's name, or a hook's event and matcher.
    pub name: Option<String>,
    pub origin: Origin,
    /// dsh, or a setting, loads it whatever the choices for this project are, so it has no switch here.
    pub is_fixed: bool,
    /// It is meant to keep the agent from doing something. If it is unsupported, each chat is told so once.
    pub is_restriction: bool,
    pub obstacle: Option<Obstacle>,
    /// Of an item that works: when it applies, or which part of it does not.
    pub note: Option<Message>,
    /// What it adds to every request once it loads.
    pub tokens: u64,
    /// What it adds each time that it is called or triggered.
    pub tokens_on_demand: u64,
    /// What it runs, if that needs the user's trust.
    pub programs: Vec<Program>,
}

impl Item {
    /// The whole file as one item.
    pub fn of(file: &SetupFile) -> Self {
        Self {
            id: file.id.clone(),
            kind: file.place.kind,
            path: file.path.clone(),
            line: None,
            name: None,
            origin: file.origin.clone(),
            is_fixed: file.place.loads == super::Loads::Always,
            is_restriction: file.place.kind == Kind::Permissions,
            obstacle: file.obstacle.clone(),
            note: None,
            tokens: 0,
            tokens_on_demand: 0,
            programs: Vec::new(),
        }
    }

    /// One of several items in a file. `part` names it in the stored choices, so it should survive edits elsewhere.
    pub fn part_of(project: &Project, file: &SetupFile, part: &str) -> Self {
        let mut item = Self::of(file);
        item.id = project.id_of(item.kind, &item.path, Some(part));
        item.name = Some(part.to_owned());
        if !item.is_fixed && item.obstacle.is_none() && project.is_switched_off(&item.id) {
            item.obstacle = Some(Obstacle::SwitchedOff);
        }
        item
    }

    /// Records what the feature found wrong. That replaces "unused", since saying yes would not make the item work.
    pub fn refuse(&mut self, obstacle: Obstacle) {
        if matches!(self.obstacle, None | Some(Obstacle::Unused | Obstacle::Untrusted)) {
            self.obstacle = Some(obstacle);
        }
    }

    /// Adds something that the item runs, and stops the item unless the user trusts that.
    pub fn runs(&mut self, program: Program) {
        if self.obstacle.is_none() {
            self.obstacle = match program.trust {
                Trust::NotNeeded | Trust::Given => None,
                Trust::NeverGiven => Some(Obstacle::Untrusted),
                Trust::Lost { .. } => Some(Obstacle::ChangedSinceTrusted),
            };
        }
        self.programs.push(program);
    }

    pub fn status(&self) -> Status {
        self.obstacle.as_ref().map_or(Status::Active, Obstacle::status)
    }
}
