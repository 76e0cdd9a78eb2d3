use crate::{
    mcp::{edit, explain, paste, plan, redact, report},
    rpc::{Empty, Table},
};

/// The params and results of these methods hold secrets, and must never be logged or recorded.
pub fn register(table: &mut Table) {
    table.add("mcp/plan", "The servers of mcp.json, and what to connect to.", plan::plan);
    table.add("mcp/planWorkspace", "The same for the servers that run for one workspace alone.", plan::plan_workspace);
    table.add("mcp/save", "Adds or changes a server.", |params| edit::save(params).map(|()| Empty {}));
    table.add("mcp/paste", "Adds the servers in a piece of JSON.", paste::paste);
    table.add("mcp/remove", "Removes a server.", |params| edit::remove(params).map(|()| Empty {}));
    table.add("mcp/switch", "Switches a server, or some of its tools.", |params| {
        edit::switch(params).map(|()| Empty {})
    });
    table.add("mcp/secrets", "The secrets in the config of a server that dsh starts itself.", redact::list);
    table.add("mcp/redact", "Takes a server's secrets out of a result or an error.", redact::redact);
    table.add("mcp/explain", "Words a server's failure, with its remedy.", explain::explain);
    table.add("mcp/report", "Words the servers' states for /mcp and for notices.", report::report);
}
