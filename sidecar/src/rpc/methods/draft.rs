use crate::{
    draft::{cards, session, tool},
    rpc::Table,
};

pub fn register(table: &mut Table) {
    table.add("draft/prepare", "Checks that a drafting session can start, and words it.", session::prepare);
    table.add("draft/describe", "A drafting session's tools and instructions.", session::describe);
    table.add_cancellable(
        "draft/propose",
        "Proves a rule that the model proposes, and keeps it for the user.",
        tool::propose,
    );
    table.add("draft/list", "The cards of a drafting session.", cards::list);
    table.add(
        "draft/decide",
        "Applies the user's decision about a card. Only an approval writes a rule.",
        cards::decide,
    );
}
