use super::chat::{Chat, bodies, entry};
use crate::support::seeded;
use proptest::{prelude::*, test_runner::TestRunner};
use serde_json::json;
use std::cell::RefCell;

#[test]
fn ordinary_markup_and_templates_arrive_unchanged() {
    let text = "${{ secrets.X }} {{变量}} {{}} {{model}} <div a=\"1\">&amp;</div> a < b";
    let mut chat = Chat::listing([entry("a.md", "system")]);
    chat.write("a.md", text);
    assert_eq!(bodies(&chat.system()), [text]);
}

#[test]
fn no_name_or_text_can_close_or_forge_a_frame() {
    let pieces =
        ["<", ">", "\"", "\n", " ", "pfi-", "PFI-", "file", "system", "<pfi-file path=\"", "\">\n", "中", "&lt;"];
    let name_piece = proptest::sample::select(Vec::from_iter(
        pieces.into_iter().filter(|piece| crate::system::is_allowed_name(piece)),
    ));
    let text_piece =
        prop_oneof![proptest::sample::select(pieces.to_vec()), Just("/"), Just("</pfi-file>\n"), Just("</pfi-system>")];
    let joined = |pieces: Vec<&str>| format!("x{}x", pieces.concat());
    let file = (
        prop::collection::vec(name_piece, 0..8).prop_map(joined),
        prop::collection::vec(text_piece, 0..30).prop_map(joined),
    );

    let chat = RefCell::new(Chat::listing([]));
    let tag = regex::Regex::new(r"(?i)<\s*/?\s*pfi-[a-z]*").unwrap();
    let outcome = TestRunner::new(seeded(200)).run(&file, |(name, text)| {
        let mut chat = chat.borrow_mut();
        chat.write(&name, &text);
        chat.config = json!({ "entries": [entry(&name, "system")] });
        let block = chat.system();
        let tags: Vec<_> = tag.find_iter(&block).map(|found| found.as_str()).collect();
        prop_assert_eq!(tags, ["<pfi-system", "<pfi-file", "</pfi-file", "</pfi-system"]);
        prop_assert_eq!(bodies(&block)[0].replace("&lt;", "<"), text.replace("&lt;", "<"));

        let mut situation = chat.situation(&[], &[]);
        situation["events"] = json!([{ "type": "systemBlock", "text": block }]);
        prop_assert_eq!(&chat.sidecar.call("inject/explain", situation)["isBlockOutdated"], false);
        Ok(())
    });
    outcome.unwrap();
}
