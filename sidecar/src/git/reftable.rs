//! `HEAD` in git's reftable format (`Documentation/technical/reftable.txt` in git's source).

use crate::files::{disk::Excerpt, locate::Locator, text};
use std::path::Path;

const TABLE_NAMES: Excerpt = Excerpt { name: "tables", max_bytes: 64 << 10, take: text::decode_lossy };
/// Names are sorted, and only a few such as `AUTO_MERGE` come before `HEAD`.
const HEAD: Excerpt = Excerpt { name: "HEAD", max_bytes: 16 << 10, take: |table| head_in(table).unwrap_or_default() };

/// As the file `HEAD` would spell a branch: `ref: refs/heads/main`. The newest table that has `HEAD` decides.
pub(super) fn head(locator: &Locator, folder: &Path) -> Option<String> {
    for name in locator.excerpt(&folder.join("tables.list"), &TABLE_NAMES).ok()?.content.lines().rev() {
        let head = locator.excerpt(&folder.join(name), &HEAD).ok()?;
        if !head.content.is_empty() {
            return Some(head.content.clone());
        }
    }
    None
}

fn head_in(table: &[u8]) -> Option<String> {
    const SYMBOLIC: usize = 3;
    let (header_bytes, id_bytes) = match table.strip_prefix(b"REFT")?.first()? {
        1 => (24, 20),
        2 if table.get(24..28)? == b"s256" => (28, 32),
        2 => (28, 20),
        _ => return None,
    };
    let &[b'r', high, middle, low] = table.get(header_bytes..header_bytes + 4)? else { return None };
    // The first block's length includes the header. It ends with an offset for each restart point, and their count.
    let block_end = u32::from_be_bytes([0, high, middle, low]) as usize;
    let records_end = match table.get(block_end.checked_sub(2)?..block_end) {
        Some(&[high, low]) => block_end.checked_sub(2 + 3 * usize::from(u16::from_be_bytes([high, low])))?,
        _ => table.len(),
    };
    let (mut rest, mut name) = (table.get(header_bytes + 4..records_end)?, Vec::new());
    while name.as_slice() < b"HEAD".as_slice() {
        name.truncate(varint(&mut rest)?);
        let length_and_kind = varint(&mut rest)?;
        name.extend(rest.split_off(..length_and_kind >> 3)?);
        let _update_index = varint(&mut rest)?;
        // Each other kind is the number of object ids that follow.
        let kind = length_and_kind & 7;
        let value_bytes = if kind == SYMBOLIC { varint(&mut rest)? } else { kind * id_bytes };
        let value = rest.split_off(..value_bytes)?;
        if name == b"HEAD" {
            return Some(if kind == SYMBOLIC {
                format!("ref: {}", text::decode_lossy(value))
            } else {
                "detached".into()
            });
        }
    }
    None
}

fn varint(rest: &mut &[u8]) -> Option<usize> {
    let mut value = 0usize;
    loop {
        let byte = *rest.split_off_first()?;
        value = value.checked_add(usize::from(byte & 0x7f))?;
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(128)?;
    }
}
