use crate::{gate, rpc::Table};

/// The gate's other methods are recorded, and so are registered with the injector's.
pub fn register(table: &mut Table) {
    table.add("gate/limit", "Whether an agent, skill or command at work refuses a call.", gate::limit);
    table.add("gate/decide", "The ruling on a call whose hooks have run.", gate::decide);
    table.add("gate/release", "Gives back the leave that a call took and did not use.", gate::release);
    table.add("gate/filter", "A search's result without the files that may not be read.", gate::filter);
    table.add("gate/command", "Carries out /rule, and gives its text.", gate::command);
}
