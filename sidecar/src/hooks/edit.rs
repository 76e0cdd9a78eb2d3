//! Changes to the user's hooks.json. Each starts from the file as it is now, so changes to other hooks are never lost.

use super::{
    draft::{Field, HookDraft},
    event::HookEvent,
    file::{self, Format, HookFile},
    hook::Hook,
    sources,
};
use crate::{
    failure::{ErrorCode, Failure, Result},
    files::{
        edit::Edit,
        json::{self, CstArray, CstObject, Object},
    },
    message,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Deserialize, JsonSchema)]
pub struct HookSaveParams {
    /// The hook to replace, whose other keys stay; absent for a new one.
    id: Option<String>,
    hook: HookDraft,
}

#[derive(Deserialize, JsonSchema)]
pub struct HookDeleteParams {
    id: String,
}

#[derive(Deserialize, JsonSchema)]
pub struct HookSwitchParams {
    /// Absent for all hooks.
    id: Option<String>,
    enabled: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct HookEditResult {}

pub fn save(HookSaveParams { id, hook: draft }: HookSaveParams) -> Result<HookEditResult> {
    change(|root, file| {
        draft.check()?;
        match &id {
            Some(id) => LocatedHook::find(root, file, id)?.update(root, &draft),
            None if file.hooks.len() >= file::MAX_HOOKS => Err(file.too_many()),
            None => {
                let hooks = add_group(root, draft.event, draft.group())?;
                hooks.append(json::input(&Value::Object(draft.to_object())));
                Ok(())
            }
        }
    })
}

pub fn delete(HookDeleteParams { id }: HookDeleteParams) -> Result<HookEditResult> {
    change(|root, file| {
        let located = LocatedHook::find(root, file, &id)?;
        located.fields.clone().remove();
        located.remove_emptied_lists();
        Ok(())
    })
}

pub fn switch(HookSwitchParams { id, enabled }: HookSwitchParams) -> Result<HookEditResult> {
    change(|root, file| {
        match &id {
            Some(id) => {
                let field = Field { key: "enabled", value: json!(enabled), is_default: enabled };
                write(&LocatedHook::find(root, file, id)?.fields, &field);
            }
            None => write(root, &Field { key: "disableAllHooks", value: json!(!enabled), is_default: enabled }),
        }
        Ok(())
    })
}

fn change(work: impl FnOnce(&CstObject, &HookFile) -> Result<()>) -> Result<HookEditResult> {
    let path = sources::personal_path();
    json::edit(&path, Edit { cap: file::MAX_FILE_BYTES, ..Edit::default() }, |root, content| {
        work(root, &HookFile::read(&path, content, Format::HooksJson)?)
    })?;
    Ok(HookEditResult {})
}

fn write(object: &CstObject, Field { key, value, is_default }: &Field) {
    if *is_default { json::reset(object, key, value) } else { json::set(object, key, value) }
}

fn set_matcher(group: &CstObject, matcher: &str) {
    if matcher.is_empty() {
        json::reset(group, "matcher", &json!(""))
    } else if group.get("matcher").is_some() {
        json::set(group, "matcher", &json!(matcher))
    } else {
        // A new key goes to the top, where a reader looks for it.
        group.insert(0, "matcher", json::input(&json!(matcher)));
    }
}

/// The event's key as the file spells it.
fn key_of(events: &CstObject, event: HookEvent) -> Option<String> {
    let mut keys = events.properties().into_iter().filter_map(|property| property.decoded_name());
    keys.find(|key| HookEvent::named(key) == Some(event))
}

fn groups_of(root: &CstObject, event: HookEvent) -> Result<CstArray> {
    let events = json::object_at(root, "hooks")?;
    let groups = json::array_at(&events, &key_of(&events, event).unwrap_or_else(|| event.to_string()))?;
    groups.ensure_multiline();
    Ok(groups)
}

/// Adds a group with these keys after the event's others, and gives its empty list of hooks.
fn add_group(root: &CstObject, event: HookEvent, mut keys: Object) -> Result<CstArray> {
    keys.insert("hooks".into(), json!([]));
    let group = groups_of(root, event)?.append(json::input(&Value::Object(keys)));
    let hooks = json::array_at(&group.as_object().expect("an object was added"), "hooks")?;
    hooks.ensure_multiline();
    Ok(hooks)
}

/// A hook in the syntax tree, and what surrounds it.
struct LocatedHook<'a> {
    hook: &'a Hook,
    events: CstObject,
    groups: CstArray,
    group: CstObject,
    siblings: CstArray,
    fields: CstObject,
}

impl<'a> LocatedHook<'a> {
    fn find(root: &CstObject, file: &'a HookFile, id: &str) -> Result<Self> {
        let find = || {
            let hook = file.hooks.iter().find(|hook| hook.id == id)?;
            let (group_index, index) = hook.parsed.place;
            let events = root.object_value("hooks")?;
            let groups = events.array_value(&hook.event_key)?;
            let group = groups.elements().get(group_index)?.as_object()?;
            let siblings = group.array_value("hooks")?;
            let fields = siblings.elements().get(index)?.as_object()?;
            Some(Self { hook, events, groups, group, siblings, fields })
        };
        find().ok_or_else(|| {
            let path = &file.path;
            let gone = message!(
                "this hook was changed or deleted in {path} after it was opened",
                "这个钩子在打开之后已在 {path} 中被修改或删除"
            );
            Failure::new(ErrorCode::Conflict, gone)
        })
    }

    fn update(self, root: &CstObject, draft: &HookDraft) -> Result<()> {
        for field in draft.fields().iter().filter(|field| !self.already_has(field)) {
            write(&self.fields, field);
        }
        let is_alone = self.siblings.elements().len() == 1;
        let keeps_event = self.hook.event == Some(draft.event);
        // An event with nothing to match ignores a matcher, which is no reason to delete it.
        let keeps_matcher =
            self.hook.matcher == draft.matcher() || (keeps_event && self.hook.matcher == draft.matcher.trim());
        if !keeps_matcher && is_alone {
            set_matcher(&self.group, draft.matcher());
        }
        if keeps_event {
            if !keeps_matcher && !is_alone {
                json::isolate(&self.group, "hooks", self.hook.parsed.place.1, |own| set_matcher(own, draft.matcher()));
            }
            return Ok(());
        }

        if !is_alone {
            let mut keys = draft.group();
            keys.extend(self.hook.keys.group.clone());
            add_group(root, draft.event, keys)?.append(json::take(&self.siblings, self.fields.clone().into()));
        } else if self.groups.elements().len() == 1 && key_of(&self.events, draft.event).is_none() {
            json::rename(&self.events, &self.hook.event_key, &draft.event.to_string());
        } else {
            groups_of(root, draft.event)?.append(json::take(&self.groups, self.group.clone().into()));
            self.remove_emptied_lists();
        }
        Ok(())
    }

    /// A value that the editor only spells otherwise, such as `"timeout": "30"`, was not edited.
    fn already_has(&self, Field { key, value, .. }: &Field) -> bool {
        match *key {
            "command" => self.hook.command.as_deref() == value.as_str(),
            "timeout" => self.hook.timeout == value.as_f64(),
            "if" => *value == self.hook.condition,
            _ => *value == json!(self.hook.on_failure),
        }
    }

    /// A group or an event that holds a comment, such as a commented-out hook, stays.
    fn remove_emptied_lists(&self) {
        if self.siblings.elements().is_empty() && !json::has_comments(&self.group.clone().into()) {
            self.group.clone().remove();
        }
        if self.groups.elements().is_empty() && !json::has_comments(&self.groups.clone().into()) {
            json::reset(&self.events, &self.hook.event_key, &json!([]));
        }
    }
}
