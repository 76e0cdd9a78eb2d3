//! What `outputStyle`, `language` and `attribution` add to the system prompt.

use crate::{
    files::header::{self, Field},
    message,
    message::Message,
    project::{
        Item, Kind, Obstacle, Place, Project, SetupFile,
        settings::{ATTRIBUTION, LANGUAGE, OUTPUT_STYLE},
        table::Shape,
    },
    rules::escape,
};

const MAX_STYLE_BYTES: u64 = 64 << 10;
/// The styles that Claude Code has without a file, in our own words.
const BUILT_IN_STYLES: [(&str, &str); 3] = [
    ("default", ""),
    (
        "Explanatory",
        "Teach as you work. Before and after you change code, explain in a few sentences why you chose that way, and \
         what it shows about this codebase.",
    ),
    (
        "Learning",
        "The user wants to learn by doing. Explain your choices as you work. Where a few lines hold a real design \
         decision, leave them to the user: mark the place with TODO(human), say what is needed, and wait.",
    ),
];

/// Empty when no setting asks for anything. A subagent reports to its parent, and so gets no style.
pub fn section(project: &Project, is_subagent: bool) -> String {
    let style_name = project.setting_text(OUTPUT_STYLE).filter(|_| !is_subagent);
    let parts = [
        style_name.and_then(|name| style(project, name, |file| file.obstacle.is_none())),
        project.setting_text(LANGUAGE).map(language),
        attribution(project, "commit", "commit message"),
        attribution(project, "pr", "pull request description"),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().filter(|part| !part.is_empty()).collect();
    escape(&parts.join("\n\n")).trim_end().to_owned()
}

pub(super) fn language(name: &str) -> String {
    format!("Always answer the user in this language: {name}. Leave code and technical names as they are.")
}

/// An empty text asks for no attribution, and dsh adds none.
fn attribution(project: &Project, key: &str, subject: &str) -> Option<String> {
    let text = project.settings(ATTRIBUTION).find_map(|setting| setting.value[key].as_str())?.trim();
    (!text.is_empty()).then(|| format!("End each {subject} that you write with:\n{text}"))
}

pub fn is_style(place: &Place) -> bool {
    place.kind == Kind::Settings && place.shape != Shape::File
}

/// What the model is told. `None` if there is no such style.
pub(super) fn style(project: &Project, name: &str, is_wanted: impl Fn(&SetupFile) -> bool) -> Option<String> {
    let files = project.files_in(project.places(Kind::Settings, is_style));
    let of_files = files.iter().filter(|file| is_wanted(file)).filter_map(|file| read_style(project, file).ok());
    let built_in = BUILT_IN_STYLES.iter().map(|(name, text)| ((*name).to_owned(), (*text).to_owned()));
    let (name, text) = of_files.chain(built_in).find(|(own, _)| own.eq_ignore_ascii_case(name))?;
    Some(if text.is_empty() { text } else { format!("Answer in the user's output style \"{name}\":\n{text}") })
}

/// Its name and its text.
fn read_style(project: &Project, file: &SetupFile) -> Result<(String, String), Message> {
    let text = project.read(file, MAX_STYLE_BYTES).map_err(|failure| failure.message)?;
    let document = header::parse(&text.content).map_err(|error| Message::compose(|| error.to_string()))?;
    let name = document.get("name").map(Field::text).filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned());
    Ok((name, document.body.trim().to_owned()))
}

pub(super) fn style_item(project: &Project, file: &SetupFile) -> Item {
    let mut item = Item::of(file);
    match read_style(project, file) {
        Ok((name, _)) => {
            let is_chosen = project.setting_text(OUTPUT_STYLE).is_some_and(|chosen| chosen.eq_ignore_ascii_case(&name));
            if item.obstacle.is_none() && !is_chosen {
                item.refuse(Obstacle::Excluded(message!("`outputStyle` does not name it", "`outputStyle` 没有选用它")));
            }
            item.name = Some(name);
        }
        Err(problem) => item.refuse(Obstacle::Broken(problem)),
    }
    item
}
