mod agreement;
mod calls;
mod changes;
pub mod chat;
mod lifting;
mod permissions;
mod sizes;
mod turn_end;
