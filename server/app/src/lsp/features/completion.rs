//! Completion of frontmatter fields, their values, and skill names in a hand-off.

use itertools::Itertools;
use skill_analysis::prose::clip;
use skill_analysis::{Context, FIELDS, Position, is_prose, known_field};
use tower_lsp::lsp_types::{CompletionItem, CompletionItemKind, Documentation, TextEdit};

use super::{Cursor, hover};
use crate::io::output::plain;
use crate::lsp::convert;

/// The words after which a description names another skill.
const HANDOFF_CUES: [&str; 4] = ["use", "see", "See", "prefer"];
/// These do so only before a name that is marked as one, with a backtick, `/` or `$`.
const WEAK_CUES: [&str; 3] = ["try", "invoke", "run"];

/// `is_invoked` is false when the editor asks only because a space was typed.
pub fn complete(cursor: &Cursor, is_invoked: bool) -> Option<Vec<CompletionItem>> {
    let skill = cursor.skill()?;
    let before = Position::of(&cursor.open.text, cursor.offset).before();
    let block = skill
        .frontmatter
        .block
        .as_ref()
        .filter(|block| block.start + "---".len() < cursor.offset)?;
    if cursor.offset > block.end || before.starts_with("---") {
        return None;
    }
    let lead = before.trim_end_matches(|character: char| {
        character.is_alphanumeric() || "-_".contains(character)
    });
    let word = &before[lead.len()..];
    let word_start = cursor.offset - word.len();
    // An editor also calls it invoked when a word is begun, so only the bare cursor counts.
    let wants_name = (is_invoked && word.is_empty()) || word.contains('-');
    let cx = cursor.context();
    let items = match lead
        .strip_suffix(' ')
        .and_then(|lead| lead.trim_end().strip_suffix(':'))
        .and_then(known_field)
    {
        _ if lead.is_empty() => fields(&cx, cursor.snapshot.abilities.markdown_in_completions),
        Some(field) if field.key == "name" => {
            if skill.frontmatter.text("name").is_some_and(|name| name.text == skill.folder) {
                return None;
            }
            vec![item(&skill.folder, CompletionItemKind::VALUE, "the folder's name")]
        }
        Some(field) => field
            .values()
            .iter()
            .map(|value| item(value, CompletionItemKind::ENUM_MEMBER, field.doc))
            .collect(),
        None if is_handoff(&cx, lead, word_start, wants_name) => skill_names(&cx),
        None => return None,
    };
    let typed = convert::text_range(&cursor.open.text, &(word_start..cursor.offset));
    let placed = items.into_iter().enumerate().map(|(place, item)| {
        let text = item.insert_text.clone().unwrap_or_else(|| item.label.clone());
        CompletionItem {
            text_edit: Some(TextEdit::new(typed, text).into()),
            sort_text: Some(format!("{place:05}")),
            ..item
        }
    });
    Some(placed.collect())
}

fn item(label: &str, kind: CompletionItemKind, detail: &str) -> CompletionItem {
    CompletionItem {
        label: plain(label),
        kind: Some(kind),
        detail: Some(plain(detail)),
        ..Default::default()
    }
}

/// The fields that the skill's hosts read, and that it doesn't have yet.
fn fields(cx: &Context<'_>, shows_markdown: bool) -> Vec<CompletionItem> {
    let read =
        FIELDS.iter().filter(|field| cx.hosts().is_empty() || field.read_by.intersects(cx.hosts()));
    let absent = read.filter(|field| cx.skill.frontmatter.field(field.key).is_none());
    let items = absent.map(|field| CompletionItem {
        label: field.key.into(),
        kind: Some(CompletionItemKind::FIELD),
        insert_text: Some(format!("{}: ", field.key)),
        documentation: Some(Documentation::MarkupContent(convert::markup(
            hover::field_page(field),
            shows_markdown,
        ))),
        ..Default::default()
    });
    items.collect()
}

/// Whether a skill's name comes after `lead`. A list that opens unasked takes the next Enter, so
/// prose that only happens to end in a cue must not count.
fn is_handoff(cx: &Context<'_>, lead: &str, word_start: usize, wants_name: bool) -> bool {
    let field = cx.skill.frontmatter.fields.iter().rfind(|field| field.key_span.end < word_start);
    if !field.is_some_and(|field| is_prose(&field.key)) {
        return false;
    }
    let unmarked = lead.trim_end_matches(['`', '/', '$']);
    let Some(words) = unmarked.strip_suffix(' ') else { return false };
    let before_cue = words.trim_end_matches(char::is_alphabetic);
    let cue = &words[before_cue.len()..];
    if unmarked != lead {
        return HANDOFF_CUES.contains(&cue) || WEAK_CUES.contains(&cue);
    }
    let opens_clause = before_cue.trim_end().ends_with(['(', ',', ';', '—']);
    HANDOFF_CUES.contains(&cue) && (opens_clause || wants_name)
}

/// The skills that can load beside this one, its rivals first.
fn skill_names(cx: &Context<'_>) -> Vec<CompletionItem> {
    let visibility = |id| cx.analysis.installs().visibility(id);
    let others = cx.analysis.ids().filter(|&id| {
        visibility(id).corpus == visibility(cx.id).corpus
            && visibility(id).group != visibility(cx.id).group
            && !cx.name_of(id).is_empty()
    });
    let ids =
        cx.rivals().iter().map(|(rival, _)| *rival).chain(others).unique_by(|&id| cx.name_of(id));
    ids.map(|id| {
        item(cx.name_of(id), CompletionItemKind::MODULE, &clip(&cx.analysis.skill(id).listing, 80))
    })
    .collect()
}
