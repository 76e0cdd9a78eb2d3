//! The one tool: what the model is told about it, and what a call does.

use super::{
    framed, proof,
    proposal::{Proposal, invalid},
    prose::{Prose, with_view},
    session::DraftSession,
    store::{DraftState, Record, RuleDraft, Store},
};
use crate::{
    call::{
        confined::{ToolDeclaration, parse_arguments},
        tools::PROPOSE_RULE,
    },
    failure::{Failure, Result},
    files::text,
    process::Cancel,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_DRAFTS: usize = 100;
const MAX_NAME_BYTES: usize = 60;

#[derive(Deserialize, JsonSchema)]
pub struct DraftProposeParams {
    #[serde(flatten)]
    target: DraftSession,
    /// As the model sent them.
    arguments: Value,
}

#[derive(Serialize, JsonSchema)]
pub struct DraftProposeResult {
    /// For the model.
    text: String,
}

pub fn declaration() -> ToolDeclaration {
    ToolDeclaration::of::<Proposal>(
        PROPOSE_RULE,
        "Proposes a guard for one rule, and writes nothing. The guard is loaded, and tried on its examples, on the \
         mistake, on the project's files, on its last commits and on past tool calls. The answer has that evidence, \
         or says what to mend. The user gets a card only for a guard that passes.",
    )
}

pub fn propose(
    DraftProposeParams { target, arguments }: DraftProposeParams,
    cancel: &Cancel,
) -> Result<DraftProposeResult> {
    let (proposal, store): (Proposal, _) = (parse_arguments(arguments)?, Store::of(&target.session));
    let name = text::slug(&proposal.name).to_lowercase();
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        return Err(invalid(format!("`name` needs 1 to {MAX_NAME_BYTES} ASCII letters, digits and hyphens.")));
    }
    if proposal.withdraw {
        store.change(|record| {
            let at = replaceable(record, &name)?.ok_or_else(|| invalid(format!("There is no proposal {name}.")))?;
            record.drafts.remove(at);
            Ok(())
        })?;
        return Ok(DraftProposeResult { text: format!("{name} is withdrawn.") });
    }

    let record = store.load()?;
    let drafts = with_view(&record.cwd, &target.config, |view, root| {
        let prose = Prose::of(view, root)?;
        let mut drafts = proposal.drafts(name.clone(), &prose, &record)?;
        // Of a recipe's rules, one is enough to catch the mistake. What `verify` catches cannot be known.
        let mut is_caught = proposal.verify.as_ref().is_some_and(|command| !command.is_empty());
        for draft in &mut drafts {
            replaceable(&record, &draft.name)?;
            let catches = proof::prove(&prose, &record, draft, cancel)?;
            is_caught |= catches;
            draft.mistake = draft.mistake.filter(|_| catches);
        }
        match proposal.mistake.filter(|number| *number > 0 && !record.calls.is_empty() && !is_caught) {
            Some(number) => Err(invalid(format!(
                "The guard lets call {number} through, which is the mistake. Check its patterns and its `files`. \
                 If the call does not show what it changed, as with a program's writes or the text of a secret file, the \
                 guard may be right: then give 0 as `mistake`."
            ))),
            None => Ok(drafts),
        }
    });
    let drafts =
        drafts.map_err(|failure| Failure::new(failure.code, format!("Not proposed. {}", failure.message.english())))?;
    let text = drafts.iter().map(answer_about).collect::<Vec<_>>().join("\n");
    store.change(|record| {
        for draft in drafts {
            match replaceable(record, &draft.name)? {
                Some(at) => record.drafts[at] = draft,
                None if record.drafts.len() < MAX_DRAFTS => record.drafts.push(draft),
                None => return Err(invalid(format!("A session holds at most {MAX_DRAFTS} proposals."))),
            }
        }
        Ok(())
    })?;
    Ok(DraftProposeResult { text })
}

/// The index of the earlier proposal with this name. What the user has decided or edited is not the model's to change.
fn replaceable(record: &Record, name: &str) -> Result<Option<usize>> {
    let Some(at) = record.drafts.iter().position(|draft| draft.name == name) else { return Ok(None) };
    let done = match &record.drafts[at] {
        RuleDraft { state: DraftState::Approved, .. } => "approved",
        RuleDraft { state: DraftState::Declined, .. } => "declined",
        RuleDraft { is_edited: true, .. } => "edited",
        _ => return Ok(Some(at)),
    };
    Err(invalid(format!("The user has {done} {name}, so it stays. If they ask for another, give that a new name.")))
}

fn answer_about(draft: &RuleDraft) -> String {
    let lines = draft.evidence.iter().flat_map(|evidence| {
        let examples = evidence.examples.iter().map(|example| format!("  {}\n", example.en));
        [format!("- {}\n", evidence.text.en)].into_iter().chain(examples)
    });
    let place = if draft.destination.version.is_some() { "the header of this rule" } else { "a new file" };
    let advice = match draft.evidence.iter().any(|evidence| evidence.is_warning) {
        true => {
            "If this shows a guard that stops correct work or misses its files, propose it again under the same name.\n"
        }
        false => "",
    };
    format!(
        "Proposed {}. If the user approves its card, it goes into {place}:\n{}{}{advice}",
        draft.name,
        framed("rule", &[("path", draft.destination.path.clone())], &draft.destination.added),
        framed("evidence", &[], &lines.collect::<String>())
    )
}
