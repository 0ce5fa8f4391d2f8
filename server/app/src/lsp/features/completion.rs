//! Completion of frontmatter fields, their values, and skill names in a hand-off.

use itertools::Itertools;
use skill_analysis::prose::clip;
use skill_analysis::{Context, FIELDS, Position, is_prose, known_field};
use tower_lsp::lsp_types::{CompletionItem, CompletionItemKind, Documentation, TextEdit};

use super::{Cursor, hover};
use crate::io::output::plain;
use crate::lsp::convert;

/// The words after which a description names another skill.
const HANDOFF_CUES: [&str; 6] = ["use", "see", "prefer", "try", "invoke", "run"];

pub fn complete(cursor: &Cursor) -> Option<Vec<CompletionItem>> {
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
    let cx = cursor.context();
    let items = match lead
        .strip_suffix(' ')
        .and_then(|lead| lead.trim_end().strip_suffix(':'))
        .and_then(known_field)
    {
        _ if lead.is_empty() => fields(&cx, cursor.snapshot.abilities.markdown_in_completions),
        Some(field) if field.key == "name" => {
            vec![item(&skill.folder, CompletionItemKind::VALUE, "the folder's name")]
        }
        Some(field) => field
            .values()
            .iter()
            .map(|value| item(value, CompletionItemKind::ENUM_MEMBER, field.doc))
            .collect(),
        None if is_handoff(&cx, lead, cursor.offset - (before.len() - lead.len())) => {
            skill_names(&cx)
        }
        None => return None,
    };
    let typed = convert::text_range(
        &cursor.open.text,
        &(cursor.offset - (before.len() - lead.len())..cursor.offset),
    );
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

/// Whether `lead` ends in a cue inside a sentence of the listing. "Use" that opens a sentence is
/// nearly always "Use when".
fn is_handoff(cx: &Context<'_>, lead: &str, word_start: usize) -> bool {
    let field = cx.skill.frontmatter.fields.iter().rfind(|field| field.key_span.end < word_start);
    let cue = lead
        .trim_end_matches(['`', '/', '$'])
        .strip_suffix(' ')
        .and_then(|lead| lead.rsplit([' ', '(']).next());
    field.is_some_and(|field| is_prose(&field.key))
        && cue.is_some_and(|cue| HANDOFF_CUES.contains(&cue) || cue == "See")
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
