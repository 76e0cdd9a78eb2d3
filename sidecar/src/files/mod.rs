//! Users' files: finding, reading and editing them. Knows no feature.

pub mod boundary;
pub mod cache;
pub mod disk;
pub mod edit;
pub mod evidence;
pub mod header;
pub mod header_edit;
pub mod header_list;
pub mod in_use;
pub mod json;
pub mod locate;
pub mod markdown;
pub mod mentions;
pub mod patch;
pub mod paths;
pub mod spelling;
pub mod text;
