use crate::{rpc::Table, rulebook};

pub fn register(table: &mut Table) {
    table.add_cancellable("rules/list", "Every rule with its trigger, guard, status and cost.", |params, cancel| {
        rulebook::list(&params, cancel, |_, _| {})
    });
    table.add("rules/open", "A rule's file, as a text and as fields.", rulebook::open);
    table.add("rules/preview", "What a draft would be saved as, and what is wrong with it.", rulebook::preview);
    table.add("rules/save", "Creates a rule, or changes the version that was opened.", rulebook::save);
    table.add("rules/delete", "Deletes a rule's files.", rulebook::delete);
    table.add("rules/recipes", "The ready-made rules, and whether each fits.", rulebook::recipes);
    table.add("rules/addRecipe", "Writes a ready-made rule into .dsh/rules.", rulebook::add_recipe);
    table.add("rules/try", "What the gate would make of a call.", rulebook::try_call);
    table.add_cancellable("rules/backtest", "What guards would have refused.", rulebook::backtest);
}
