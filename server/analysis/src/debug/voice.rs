//! What a skill's author says it is for, as requests that a user might type.

use itertools::Itertools;

use super::claims::{self, Actions, NO_PRODUCT, Place};
use crate::description::{TriggerKind, phrases};
use crate::install::SkillId;
use crate::library::Library;
use crate::skill::{Skill, Stems};
use crate::text::grammar::PREPOSITIONS;
use crate::text::{self, Language};

/// The most claims of one skill that are read.
const MOST: usize = 48;

/// Where in a skill a request was found, from the most to the least like a user's own words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Test,
    BodyExample,
    Trigger,
    BodySituation,
    Statement,
    /// What the skill does on the way, which a user may never ask for.
    Detail,
    Exclusion,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// A whole request.
    Said,
    /// A command, such as "split the bill".
    Action,
    /// A command with a later verb or object of a list.
    Variant,
    /// A thing, such as "packing lists".
    Topic,
}

/// The core of a request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Core {
    pub text: String,
    pub shape: Shape,
    pub source: Source,
}

/// The requests that a skill claims, in its description and its body.
pub(super) fn claimed(library: &Library, id: SkillId) -> Vec<Core> {
    let skill = library.skill(id);
    // These opened a sentence, so their capital may not be their own.
    let in_lower_case = |mut core: Core| {
        let mut words = core.text.split(' ');
        let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
        let is_plain = !first.chars().skip(1).any(char::is_uppercase)
            && !second.starts_with(char::is_uppercase);
        if core.shape == Shape::Topic && is_plain && !is_name(library, id, first) {
            core.text = first.to_lowercase() + &core.text[first.len()..];
        }
        core
    };
    let mut found = Vec::new();
    for example in &skill.body.requests {
        let cores = match example.quoted {
            true => spoken(skill, &example.text, true, Source::BodyExample),
            false => described(&example.text, Place::Situation, Source::BodySituation),
        };
        found.extend(cores.into_iter().map(in_lower_case));
    }
    for trigger in skill.parts.triggers.iter().take(MOST) {
        found.extend(match trigger.kind {
            TriggerKind::Quoted => spoken(skill, &trigger.text, true, Source::Trigger),
            TriggerKind::Listed => spoken(skill, &trigger.text, false, Source::Trigger),
            TriggerKind::Clause => described(&trigger.text, Place::Situation, Source::Trigger),
            TriggerKind::Command => Vec::new(),
        });
    }
    for (number, span) in skill.parts.statement.iter().take(4).enumerate() {
        let statement = &skill.listing[span.clone()];
        let Actions { main, variants } = Actions::of(statement, Place::Statement);
        let source =
            |is_job| if number == 0 && is_job { Source::Statement } else { Source::Detail };
        let (has_one_job, has_no_verb) = (main.len() <= 1, main.is_empty());
        let mut main = main.into_iter();
        found.extend(cores(main.next(), Shape::Action, source(true)));
        found.extend(cores(main, Shape::Action, Source::Detail));
        found.extend(cores(variants, Shape::Variant, source(has_one_job)));
        let opening = claims::opening_topic(statement).filter(|_| number == 0 && has_no_verb);
        found.extend(cores(opening, Shape::Topic, Source::Statement).map(in_lower_case));
        found.extend(cores(claims::listed_topics(statement), Shape::Topic, Source::Detail));
    }
    found.retain(|core| is_usable(skill, core));
    found
}

/// The requests that a skill's description turns away.
pub(super) fn excluded(skill: &Skill) -> Vec<Core> {
    let cores = skill.parts.exclusions.iter().take(MOST).filter_map(|phrase| {
        let follows_to = skill.listing[..phrase.span.start].to_lowercase().ends_with("to ");
        let is_doing = phrase.text.split(' ').next().is_some_and(|word| word.ends_with("ing"));
        let place = if follows_to || is_doing { Place::Situation } else { Place::List };
        described(&phrase.text, place, Source::Exclusion).into_iter().next()
    });
    cores.filter(|core| is_usable(skill, core)).collect()
}

fn is_usable(skill: &Skill, core: &Core) -> bool {
    // English frames would garble another language.
    let is_readable = skill.language == Language::English || core.shape == Shape::Said;
    is_readable && !claims::is_template(&core.text) && !phrases::is_generic(&core.text)
}

fn cores(
    texts: impl IntoIterator<Item = String>,
    shape: Shape,
    source: Source,
) -> impl Iterator<Item = Core> {
    texts.into_iter().map(move |text| Core { text, shape, source })
}

fn spoken(skill: &Skill, said: &str, is_quoted: bool, source: Source) -> Vec<Core> {
    let is_whole = match skill.language {
        Language::English => claims::is_whole_request(said, is_quoted),
        _ => text::word_count(said) > 2,
    };
    if is_whole {
        return cores([said.to_owned()], Shape::Said, source).collect();
    }
    // What a user is quoted as saying opens with a verb more often than a keyword does.
    let is_command = is_quoted
        && text::word_count(said) > 2
        && said
            .split(' ')
            .skip(1)
            .any(|word| PREPOSITIONS.contains(word) || word.starts_with(char::is_uppercase));
    described(said, if is_command { Place::Situation } else { Place::List }, source)
}

fn described(claim: &str, place: Place, source: Source) -> Vec<Core> {
    let Actions { main, variants } = Actions::of(claim, place);
    if main.is_empty() && variants.is_empty() {
        return cores(claims::topic(claim), Shape::Topic, source).collect();
    }
    cores(main, Shape::Action, source).chain(cores(variants, Shape::Variant, source)).collect()
}

/// The product or technology that a skill is named for, as its description writes it.
pub(super) fn subject(library: &Library, id: SkillId) -> Option<String> {
    let skill = library.skill(id);
    let name = skill.name.to_lowercase();
    let in_name = |word: &str| {
        let key = word.to_lowercase().replace('.', "");
        name.split(['-', '_', ' ', ':']).contains(&key.as_str()) && !NO_PRODUCT.contains(&*key)
    };
    let positive = skill.parts.positive_text(&skill.listing);
    let words = positive.split_whitespace().collect_vec();
    let at =
        words.iter().position(|word| in_name(bare(word)) && is_name(library, id, bare(word)))?;
    let (first, next) = (words[at], words.get(at + 1).map_or("", |word| bare(word)));
    let goes_on =
        bare(first) == first && next.starts_with(char::is_uppercase) && is_name(library, id, next);
    // "Smith guidelines" are no product, and a title of three words is the skill's own coinage.
    let is_title = goes_on
        && bare(words[at + 1]) == words[at + 1]
        && words
            .get(at + 2)
            .is_some_and(|word| word.starts_with(char::is_uppercase) && in_name(bare(word)));
    let is_persons = ["guidelines", "principles", "method"].contains(&next);
    let subject = if goes_on { format!("{} {next}", bare(first)) } else { bare(first).to_owned() };
    (!is_title && !is_persons).then_some(subject)
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

/// Whether the descriptions around a skill give `word` its capital in mid-sentence, and hardly
/// ever write it without.
fn is_name(library: &Library, id: SkillId, word: &str) -> bool {
    const NEARBY: usize = 200;
    let lower = word.to_lowercase();
    if lower == word || text::is_everyday(&text::stem(&lower, Language::English)) {
        return false;
    }
    let (mut as_name, mut as_word) = (usize::from(word.chars().skip(1).any(char::is_uppercase)), 0);
    for other in id.saturating_sub(NEARBY)..library.len().min(id + NEARBY) {
        for (before, found) in library.skill(other).listing.split_whitespace().tuple_windows() {
            let is_inside = before.ends_with(char::is_alphabetic);
            as_name += usize::from(is_inside && bare(found) == word);
            as_word += usize::from(is_inside && bare(found) == lower);
        }
    }
    as_name > as_word * 2
}

impl Core {
    pub fn stems(&self) -> Stems {
        Stems::of(&self.text, Language::English)
    }

    /// Whether it has a name in it, which says what it is about.
    pub fn has_name(&self) -> bool {
        let is_name = |word: &str| {
            word.contains(char::is_uppercase)
                && word != "I"
                && !NO_PRODUCT.contains(&*word.to_lowercase().trim_end_matches('s'))
        };
        self.text.split(' ').skip(usize::from(self.shape != Shape::Topic)).any(is_name)
    }

    /// The whole request. `turn` varies its frame, and `subject` is named if nothing else is.
    pub fn request(&self, turn: usize, subject: Option<&str>) -> String {
        let lacking = subject.filter(|subject| {
            let first = subject.split(' ').next().unwrap_or(subject).to_lowercase();
            self.source > Source::BodyExample
                && !self.has_name()
                && !self.text.to_lowercase().contains(&first)
        });
        let words = text::word_count(&self.text);
        let has_room = self.shape != Shape::Said
            && words <= 6
            && !self.text.split(' ').any(|word| PREPOSITIONS.contains(word));
        let (context, core) = match lacking {
            Some(subject) if has_room => (String::new(), format!("{} in {subject}", self.text)),
            Some(subject) if turn % 2 == 0 => {
                (format!("I'm working with {subject}. "), self.text.clone())
            }
            Some(subject) => (format!("We use {subject}. "), self.text.clone()),
            None => (String::new(), self.text.clone()),
        };
        let frames: &[&str] = match self.shape {
            Shape::Said if claims::is_question(&core) && !core.contains(['?', '.']) => &["{}?"],
            Shape::Said => &["{}"],
            Shape::Topic => {
                &["I need help with {}", "Can you help me with {}?", "I have a question about {}"]
            }
            _ if words > 5 => &["Help me {}", "I need to {}", "{}", "Can you {}?", "I want to {}"],
            _ => &[
                "Help me {}",
                "I need to {}",
                "Can you help me {}?",
                "Can you {}?",
                "I want to {}",
            ],
        };
        context + &capitalised(&frames[turn % frames.len()].replace("{}", &core))
    }
}

fn capitalised(sentence: &str) -> String {
    let first = sentence.split(' ').next().unwrap_or(sentence);
    let mut characters = sentence.chars();
    match characters.next() {
        Some(letter) if !first.contains(|c: char| c.is_uppercase() || "./_".contains(c)) => {
            letter.to_uppercase().chain(characters).collect()
        }
        _ => sentence.to_owned(),
    }
}
