//! Changes to a description's wording. Text in, text out.
//!
//! New clauses take the canonical form. A clause that is already there is extended in its
//! author's own style.

use itertools::Itertools;

use super::{Parts, Trigger, TriggerKind};
use crate::base::span::{Edit, Span};
use crate::base::text::grammar::{Form, verb};
use crate::base::text::markers::{CONJUNCTION, EXCLUSION};
use crate::base::text::tokens::{Kind, Token, span_of, tokens, trim_marks};
use crate::base::text::{is_cjk, normalise, one_line, sentences, word_count};

/// A phrase of more words is hard to tell from its neighbours without quotation marks.
const LONGEST_BARE: usize = 6;

/// Adds the phrases that are not triggers yet.
pub fn add_triggers(text: &str, phrases: &[String]) -> String {
    let parts = Parts::parse(text);
    let known: Vec<String> =
        parts.triggers.iter().map(|trigger| normalise(&trigger.text)).collect();
    let new: Vec<String> = phrases
        .iter()
        .map(|phrase| one_line(phrase.trim_end_matches('.')))
        .filter(|phrase| !normalise(phrase).is_empty() && !known.contains(&normalise(phrase)))
        .unique_by(|phrase| normalise(phrase))
        .collect();
    if new.is_empty() {
        return text.to_owned();
    }
    let extension = parts.occasions.iter().rev().find_map(|clause| {
        let tokens = tokens(text, clause.clone());
        extend_quotations(text, &tokens, &new).or_else(|| extend_list(&tokens, &new))
    });
    if let Some(edit) = extension {
        return edit.apply(text);
    }
    let are_bare = new.iter().all(|phrase| list_item(phrase) == *phrase);
    let list = if are_bare {
        new.join(", ")
    } else {
        new.iter().map(|phrase| quoted(text, &phrase.replace('"', "'"))).join(", ")
    };
    add_occasion(text, &format!("Use when user says: {list}."))
}

/// Adds a sentence on when to use the skill, after its other claims.
pub fn add_occasion(text: &str, sentence: &str) -> String {
    let parts = Parts::parse(text);
    let last_claim = parts.statement.iter().chain(&parts.occasions).map(|span| span.end).max();
    let next =
        sentences(text).into_iter().find(|span| span.start >= last_claim.unwrap_or(text.len()));
    insert_sentence(text, next.map(|span| span.start), sentence)
}

/// `phrase` in the quotation marks that `text` uses.
pub fn quoted(text: &str, phrase: &str) -> String {
    let mut quotations = tokens_of(text).into_iter().filter(|token| token.kind == Kind::Quote);
    let is_single = quotations.next().is_some_and(|first| text[first.span].starts_with('\''));
    if is_single && !phrase.contains('\'') {
        format!("'{phrase}'")
    } else {
        format!("\"{phrase}\"")
    }
}

/// Adds `phrase` to what the skill is not for, and names the skill that is.
pub fn add_exclusion(text: &str, phrase: &str, hand_to: Option<&str>) -> String {
    let parts = Parts::parse(text);
    let phrase = one_line(phrase.trim_end_matches('.'));
    let pointer = hand_to.map(|name| format!(" (use {name})")).unwrap_or_default();
    let key = normalise(&phrase);
    if key.is_empty() {
        return text.to_owned();
    }
    if let Some(known) = parts.exclusions.iter().find(|known| normalise(&known.text) == key) {
        let is_named = parts.handoffs.iter().any(|handoff| Some(&*handoff.target) == hand_to);
        let after = &text[known.span.end..];
        let has_room = after.is_empty() || after.starts_with([',', '.', ';']);
        let pointer = if is_named || !has_room { "" } else { &pointer };
        return Edit::insert(known.span.end, pointer).apply(text);
    }
    let item = phrase + &pointer;
    let opens_sentence = |clause: &Span| text[clause.clone()].starts_with(char::is_uppercase);
    let extension = parts.negative.iter().rev().find_map(|clause| {
        let in_clause = |span: &Span| clause.contains(&span.start);
        let tokens = tokens(text, clause.clone());
        let marker = &tokens[..EXCLUSION.opening(&tokens)?];
        if !opens_sentence(clause) {
            return None;
        }
        let list = trim_marks(&tokens[marker.len()..]);
        let mut outside = list.iter().filter(|token| token.depth == 0);
        let is_plain = !outside.any(|token| {
            token.is_any(&[";", "—", "•", ":", "unless", "when", "if"])
                || parts
                    .handoffs
                    .iter()
                    .any(|h| in_clause(&h.span) && token.span.contains(&h.span.start))
        });
        let joint = match marker {
            [.., word, colon] if word.is("for") && colon.is(":") => ", ",
            [.., word] if word.is("for") => ", or for ",
            _ => return None,
        };
        let end = span_of(list)?.end;
        if !is_plain || ends_inside_quotation(text, list) {
            return None;
        }
        Some(Edit::insert(end, format!("{joint}{item}")))
    });
    match extension {
        Some(edit) => edit.apply(text),
        None => {
            let before = parts.first_response_line.map(|line| line.start);
            insert_sentence(text, before, &format!("Do NOT activate for: {item}."))
        }
    }
}

/// Takes a trigger out of its list. `None` if what is left would not read well.
pub fn remove_trigger(text: &str, trigger: &Span) -> Option<String> {
    let parts = Parts::parse(text);
    let clause = parts.occasions.iter().find(|clause| clause.contains(&trigger.start))?;
    let tokens = tokens(text, clause.clone());
    let at = parts.triggers.iter().position(|known| known.span == *trigger)?;
    let item =
        |offset: isize| written(&tokens, parts.triggers.get(at.checked_add_signed(offset)?)?);
    // What joins two items of one list: a comma, or (true) a conjunction.
    let joint = |left: isize| {
        let between = text.get(item(left)?.end..item(left + 1)?.start)?;
        let words = tokens_of(between);
        let rest = trim_marks(&words);
        let is_joint = CONJUNCTION.strip(rest).is_empty() && !between.contains(['—', ':']);
        is_joint.then_some(!rest.is_empty())
    };
    // The text between two items, without the comma that only a list of three or more takes.
    let conjunction = |left: isize, is_pair: bool| {
        let between = &text[item(left)?.end..item(left + 1)?.start];
        Some(if is_pair { between.trim_start_matches(',') } else { between })
    };
    let this = item(0)?;
    let is_verbatim = text[clause.start..this.start].contains(':');
    if parts.triggers[at].kind != TriggerKind::Quoted && !is_verbatim {
        if let Some(predicate) = first_predicate(&tokens, &this) {
            return Some(Edit::delete(predicate).apply(text));
        }
        // An unquoted item may share words with its neighbour, unless the two are built alike.
        let neighbour = if joint(0).is_some() { item(1) } else { joint(-1).and_then(|_| item(-1)) };
        if neighbour.is_some_and(|other| !are_parallel(&text[this.clone()], &text[other])) {
            return None;
        }
    }
    let edit = match (joint(-1), joint(0)) {
        (Some(false), Some(true)) => {
            Edit::replace(item(-1)?.end..item(1)?.start, conjunction(0, joint(-2).is_none())?)
        }
        (None, Some(false)) if joint(1) == Some(true) => {
            let pair = format!("{}{}", &text[item(1)?], conjunction(1, true)?);
            Edit::replace(this.start..item(2)?.start, pair)
        }
        (_, Some(_)) => Edit::delete(this.start..item(1)?.start),
        (Some(has_conjunction), None) => {
            // The item before becomes the last: it takes over the conjunction and the stop.
            let last = with_ending_of(&text[item(-1)?], &text[this.clone()]);
            if has_conjunction && joint(-2) == Some(false) {
                let joint = conjunction(-1, joint(-3).is_none())?;
                Edit::replace(item(-2)?.end..this.end, format!("{joint}{last}"))
            } else {
                Edit::replace(item(-1)?.start..this.end, last)
            }
        }
        (None, None) => {
            let is_alone = item(-1).is_none() && item(1).is_none();
            let says_no_more = !text[this.end..clause.end].contains(char::is_alphanumeric);
            let start = text[..clause.start].trim_end().len();
            let can_go = is_alone && says_no_more && start > 0 && sentences(text).contains(clause);
            can_go.then(|| Edit::delete(start..clause.end))?
        }
    };
    Some(edit.apply(text))
}

/// Adds a First response line that names the skill, in place of any that is there.
pub fn add_first_response(text: &str, skill_name: &str) -> String {
    let line = format!("First response: \"Using the {skill_name} skill.\"");
    match Parts::parse(text).first_response_line {
        Some(old) => Edit::replace(old, line).apply(text),
        None => insert_sentence(text, None, &line),
    }
}

fn tokens_of(text: &str) -> Vec<Token<'_>> {
    tokens(text, 0..text.len())
}

/// In "asks for A, or wants B", the words to delete with the item A.
fn first_predicate(tokens: &[Token], item: &Span) -> Option<Span> {
    let is_lead = |token: &&Token| token.is_any(&["asks", "wants", "needs", "mentions"]);
    let before = tokens.iter().take_while(|token| token.span.start < item.start).collect_vec();
    let lead = before.into_iter().rev().take(2).find(is_lead)?;
    let mut after = tokens.iter().skip_while(|token| token.span.start < item.end);
    let next = after.find(|token| !token.is_any(&[",", "or"])).filter(is_lead)?;
    Some(lead.span.start..next.span.start)
}

/// Whether two items of a list open with the same form of verb or with none, and neither is a
/// lone verb that borrows the other's object.
fn are_parallel(a: &str, b: &str) -> bool {
    let form = |item: &str| Some(verb(normalise(item).split(' ').next()?)?.1);
    let is_lone_verb = |item: &str| !item.contains(' ') && form(item).is_some();
    let is_noun_like = |item: &str| form(item).is_none_or(|it| it == Form::Base);
    let are_alike = form(a) == form(b) || (is_noun_like(a) && is_noun_like(b));
    are_alike && is_lone_verb(a) == is_lone_verb(b)
}

/// A trigger's span with its quotation marks.
fn written(tokens: &[Token], trigger: &Trigger) -> Option<Span> {
    let first = tokens.iter().find(|token| token.span.contains(&trigger.span.start))?;
    let is_whole = trigger.kind != TriggerKind::Clause && trigger.span.end <= first.span.end;
    Some(if is_whole { first.span.clone() } else { trigger.span.clone() })
}

/// `item`, with the comma tucked inside its closing quotation mark changed for what `model` has.
fn with_ending_of(item: &str, model: &str) -> String {
    let Some((body, mark)) =
        item.strip_suffix(['"', '\'', '”', '’']).map(|body| item.split_at(body.len()))
    else {
        return item.to_owned();
    };
    let tucked = model.strip_suffix(mark).and_then(|rest| rest.chars().last());
    let ending: String = tucked.filter(|c| ",.".contains(*c)).into_iter().collect();
    format!("{}{ending}{mark}", body.trim_end_matches(','))
}

fn ends_inside_quotation(text: &str, tokens: &[Token]) -> bool {
    tokens
        .last()
        .is_some_and(|last| last.kind == Kind::Quote && text[last.inner.clone()].ends_with('.'))
}

/// Adds to a clause's last run of quotations, with the same marks and commas.
fn extend_quotations(text: &str, tokens: &[Token], new: &[String]) -> Option<Edit> {
    let at = tokens.iter().rposition(|token| token.kind == Kind::Quote)?;
    let last = &tokens[at];
    let open = &text[last.span.start..last.inner.start];
    let close = &text[last.inner.end..last.span.end];
    let quoted = |tucked: &'static str| {
        new.iter().map(move |phrase| format!("{open}{}{tucked}{close}", phrase.replace('"', "'")))
    };
    let joints =
        tokens[..at].iter().rev().take_while(|t| t.is_any(&[",", "or", "and", "ou"])).count();
    let previous = tokens[..at - joints].last();
    let mut lead = tokens[..at].iter().rev().filter(|token| token.kind == Kind::Word).take(5);
    if lead.any(|token| token.is_any(&["don't", "doesn't", "not", "never", "without"])) {
        return None;
    }
    let Some(previous) = previous.filter(|token| token.kind == Kind::Quote) else {
        let is_said = previous
            .is_some_and(|token| token.is_any(&["says", "asks", "asked", ":", "with", "on"]));
        let ends =
            trim_marks(&tokens[at..]).len() == 1 && !ends_inside_quotation(text, &tokens[..=at]);
        let mut phrases: Vec<String> = quoted("").collect();
        let final_phrase = phrases.pop()?;
        let more: String = phrases.iter().map(|phrase| format!(", {phrase}")).collect();
        return (is_said && ends)
            .then(|| Edit::insert(last.span.end, format!("{more} or {final_phrase}")));
    };
    let between = &text[previous.span.end..last.span.start];
    let (after, comma, tucked) = if text[previous.inner.clone()].ends_with(',') {
        (previous, " ", ",")
    } else if between.contains(char::is_alphabetic) || ends_inside_quotation(text, &tokens[..=at]) {
        (previous, ", ", "")
    } else {
        (last, if between.contains(',') { ", " } else { between }, "")
    };
    Some(Edit::insert(after.span.end, quoted(tucked).map(|p| format!("{comma}{p}")).join("")))
}

/// Adds to the end of an unquoted list after "says:", "Triggers:" or the like.
fn extend_list(tokens: &[Token], new: &[String]) -> Option<Edit> {
    let colon = tokens.iter().position(|token| token.is(":"))?;
    let label = tokens[..colon].last()?;
    let list = trim_marks(&tokens[colon..]);
    let is_plain = !list.iter().any(|token| token.is_any(&["—", "•", ";", ":"]));
    let takes_phrases =
        label.is_any(&["says", "triggers", "phrases", "keywords", "terms", "on", "for"]);
    if !is_plain || !takes_phrases {
        return None;
    }
    let end = span_of(list)?.end;
    // Among keywords or topics, a user's words need quotation marks.
    let item = |phrase: &String| {
        if label.is("says") {
            format!(", {}", list_item(phrase))
        } else {
            format!(", \"{phrase}\"")
        }
    };
    Some(Edit::insert(end, new.iter().map(item).join("")))
}

/// A phrase as an item of an unquoted list: quoted, if it would not be read back whole.
fn list_item(phrase: &str) -> String {
    let trial = Parts::parse(&format!("Use when user says: first, {phrase}, last."));
    if trial.triggers.iter().map(|trigger| &*trigger.text).eq(["first", phrase, "last"])
        && !phrase.ends_with(['?', '!'])
        && word_count(phrase) <= LONGEST_BARE
    {
        phrase.to_owned()
    } else {
        format!("\"{}\"", phrase.replace('"', "'"))
    }
}

/// Puts `sentence` before the sentence that starts at `before`, or at the end.
fn insert_sentence(text: &str, before: Option<usize>, sentence: &str) -> String {
    let head = text[..before.unwrap_or(text.len())].trim_end();
    let tail = &text[head.len()..];
    if head.is_empty() {
        let gap = if before.is_some() { " " } else { "" };
        return format!("{sentence}{gap}{}", text.trim_start());
    }
    let last_line = head.rsplit('\n').next().unwrap_or(head).trim_start();
    let in_list = head.contains('\n') && last_line.starts_with(['-', '*', '•']);
    let joint = match head.trim_end_matches(['"', '\'', '”', '’']) {
        _ if in_list => "\n",
        end if end.ends_with(['.', '!', '?']) => " ",
        end if end.ends_with(['。', '！', '？']) => "",
        end if end.ends_with(is_cjk) => "。",
        _ => ". ",
    };
    let gap = if before.is_some() && !tail.starts_with(char::is_whitespace) { " " } else { "" };
    format!("{head}{joint}{sentence}{gap}{tail}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triggers_are_added_in_the_authors_style() {
        let new = ["sow seeds".to_owned(), "Dig beds".to_owned()];
        for (before, after) in [
            ("Plans beds", "Plans beds. Use when user says: sow seeds, Dig beds."),
            (
                "Plans. Not for lawns.",
                "Plans. Use when user says: sow seeds, Dig beds. Not for lawns.",
            ),
            ("Use when user says: dig beds.", "Use when user says: dig beds, sow seeds."),
            ("Use when asked \"dig beds\".", "Use when asked \"dig beds\" or \"sow seeds\"."),
            (
                "Triggers on 'dig beds,' or 'weed.'",
                "Triggers on 'dig beds,' 'sow seeds,' or 'weed.'",
            ),
            ("规划菜地。", "规划菜地。Use when user says: sow seeds, Dig beds."),
        ] {
            assert_eq!(add_triggers(before, &new), after);
            assert_eq!(add_triggers(after, &new), after);
        }
    }

    #[test]
    fn a_phrase_that_would_break_the_list_is_quoted() {
        assert_eq!(
            add_triggers("Plans beds.", &["dig, then sow".to_owned()]),
            "Plans beds. Use when user says: \"dig, then sow\"."
        );
    }

    #[test]
    fn exclusions_are_added_once() {
        for (before, after) in [
            ("Plans beds.", "Plans beds. Do NOT activate for: mowing (use lawn-care)."),
            ("Do NOT activate for: ponds.", "Do NOT activate for: ponds, mowing (use lawn-care)."),
            ("Not for ponds.", "Not for ponds, or for mowing (use lawn-care)."),
            ("Not for mowing.", "Not for mowing (use lawn-care)."),
            (
                "Not for ponds; use pond-care. First response: \"Hi.\"",
                "Not for ponds; use pond-care. Do NOT activate for: mowing (use lawn-care). First response: \"Hi.\"",
            ),
        ] {
            assert_eq!(add_exclusion(before, "mowing", Some("lawn-care")), after);
            assert_eq!(add_exclusion(after, "mowing", Some("lawn-care")), after);
        }
    }

    fn without(text: &str, phrase: &str) -> Option<String> {
        let start = text.find(phrase).unwrap();
        remove_trigger(text, &(start..start + phrase.len()))
    }

    #[test]
    fn a_list_still_reads_well_without_any_one_trigger() {
        let text = "Triggers on \"dig\", \"sow\", or \"weed\".";
        assert_eq!(without(text, "dig").unwrap(), "Triggers on \"sow\" or \"weed\".");
        assert_eq!(without(text, "sow").unwrap(), "Triggers on \"dig\" or \"weed\".");
        assert_eq!(without(text, "weed").unwrap(), "Triggers on \"dig\" or \"sow\".");
        assert_eq!(without("Triggers on 'dig,' 'sow.'", "sow").unwrap(), "Triggers on 'dig.'");
        assert_eq!(
            without("Plans. Use when user says: dig. Done.", "dig").unwrap(),
            "Plans. Done."
        );
        assert_eq!(without("Use when digging.", "digging"), None);
        assert_eq!(
            without("Use when someone asks to dig beds, or wants their soil tested.", "dig beds")
                .unwrap(),
            "Use when someone wants their soil tested."
        );
    }

    #[test]
    fn a_first_response_line_replaces_the_old_one() {
        assert_eq!(
            add_first_response("Plans beds. First response: \"On it.\"", "beds"),
            "Plans beds. First response: \"Using the beds skill.\""
        );
    }
}
