//! What a skill's author says it is for, as requests that a user might type.

use itertools::Itertools;

use super::claims::{self, Place};
use crate::description::{TriggerKind, phrases};
use crate::install::SkillId;
use crate::library::Library;
use crate::skill::{Skill, Stems};
use crate::text::{self, Language};

/// The most words in the action of a request.
const LONGEST: usize = 14;

/// The most claims of one skill that are read.
const MOST: usize = 48;

/// Where in a skill a request was found, from the most to the least like a user's own words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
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
pub(super) fn claimed(skill: &Skill) -> Vec<Core> {
    let mut found = Vec::new();
    for example in &skill.body.requests {
        found.extend(match example.quoted {
            true => spoken(skill, &example.text, Source::BodyExample),
            false => described(&example.text, Place::Situation, Source::BodySituation),
        });
    }
    for trigger in skill.parts.triggers.iter().take(MOST) {
        found.extend(match trigger.kind {
            TriggerKind::Quoted | TriggerKind::Listed => {
                spoken(skill, &trigger.text, Source::Trigger)
            }
            TriggerKind::Clause => described(&trigger.text, Place::Situation, Source::Trigger),
            TriggerKind::Command => Vec::new(),
        });
    }
    for (number, span) in skill.parts.statement.iter().take(4).enumerate() {
        let statement = &skill.listing[span.clone()];
        let actions = claims::actions(statement, Place::Statement, LONGEST).into_iter();
        found.extend(actions.enumerate().map(|(at, text)| {
            let source = if number + at == 0 { Source::Statement } else { Source::Detail };
            Core { text, shape: Shape::Action, source }
        }));
        let topics = claims::listed_topics(statement).into_iter();
        found.extend(topics.map(|text| Core { text, shape: Shape::Topic, source: Source::Detail }));
    }
    found.retain(|core| is_usable(skill, core));
    found
}

/// The requests that a skill's description turns away.
pub(super) fn excluded(skill: &Skill) -> Vec<Core> {
    let phrases = skill.parts.exclusions.iter().take(MOST);
    let cores = phrases.filter_map(|phrase| {
        described(&phrase.text, Place::Situation, Source::Exclusion).into_iter().next()
    });
    cores.filter(|core| is_usable(skill, core)).collect()
}

fn is_usable(skill: &Skill, core: &Core) -> bool {
    // English frames would garble another language.
    let is_readable = skill.language == Language::English || core.shape == Shape::Said;
    is_readable && !claims::is_template(&core.text) && !phrases::is_generic(&core.text)
}

fn spoken(skill: &Skill, said: &str, source: Source) -> Vec<Core> {
    let is_whole = match skill.language {
        Language::English => claims::is_whole_request(said),
        _ => text::word_count(said) > 2,
    };
    if is_whole {
        return vec![Core { text: said.to_owned(), shape: Shape::Said, source }];
    }
    described(said, Place::List, source)
}

fn described(claim: &str, place: Place, source: Source) -> Vec<Core> {
    let actions = claims::actions(claim, place, LONGEST);
    if actions.is_empty() {
        return Vec::from_iter(claims::topic(claim).map(|text| Core {
            text,
            shape: Shape::Topic,
            source,
        }));
    }
    actions.into_iter().map(|text| Core { text, shape: Shape::Action, source }).collect()
}

/// The product or technology that a skill is named for, as its description writes it.
pub(super) fn subject(library: &Library, id: SkillId) -> Option<String> {
    let skill = library.skill(id);
    let name = skill.name.to_lowercase();
    let in_name = |word: &str| {
        let key = word.to_lowercase().replace('.', "");
        name.split(['-', '_', ' ', ':']).contains(&key.as_str())
    };
    let positive = skill.parts.positive_text(&skill.listing);
    let words = positive.split_whitespace().collect_vec();
    let at =
        words.iter().position(|word| in_name(bare(word)) && is_name(library, id, bare(word)))?;
    let follows = |(before, word): &(&&str, &&str)| {
        bare(before) == **before
            && word.starts_with(char::is_uppercase)
            && is_name(library, id, bare(word))
    };
    let more = words[at..].iter().tuple_windows().take_while(follows).take(1).count();
    Some(words[at..=at + more].iter().map(|word| bare(word)).join(" "))
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

/// Whether the descriptions around a skill give `word` its capital in mid-sentence, and hardly
/// ever write it without.
fn is_name(library: &Library, id: SkillId, word: &str) -> bool {
    const SAMPLE: usize = 400;
    if !word.contains(char::is_uppercase)
        || text::is_everyday(&text::stem(&word.to_lowercase(), Language::English))
    {
        return false;
    }
    let (lower, mut as_name, mut as_word) = (word.to_lowercase(), 0, 0);
    for other in id.saturating_sub(SAMPLE / 2)..library.len().min(id + SAMPLE / 2) {
        for (before, found) in library.skill(other).listing.split_whitespace().tuple_windows() {
            as_name += usize::from(bare(found) == word && before.ends_with(char::is_lowercase));
            as_word += usize::from(bare(found) == lower && before.ends_with(char::is_lowercase));
        }
    }
    as_name > as_word * 2
}

impl Core {
    pub fn stems(&self) -> Stems {
        Stems::of(&self.text, Language::English)
    }

    /// The whole request. `turn` varies its frame, and `subject` is named if the core doesn't.
    pub fn request(&self, turn: usize, subject: Option<&str>) -> String {
        let lacking = subject.filter(|subject| {
            let first = subject.split(' ').next().unwrap_or(subject).to_lowercase();
            !self.text.to_lowercase().contains(&first)
        });
        let is_short = self.shape != Shape::Said
            && text::word_count(&self.text) <= 5
            && !self.text.split(' ').any(|word| text::grammar::PREPOSITIONS.contains(word));
        let (context, core) = match lacking {
            Some(subject) if is_short => (String::new(), format!("{} in {subject}", self.text)),
            Some(subject) => (format!("I'm working with {subject}. "), self.text.clone()),
            None => (String::new(), self.text.clone()),
        };
        let frames: &[&str] = match self.shape {
            Shape::Said if claims::is_question(&core) && !core.contains(['?', '.']) => &["{}?"],
            Shape::Said => &["{}"],
            Shape::Action => &["Help me {}", "I need to {}", "Can you {}?", "{}", "I want to {}"],
            Shape::Topic => &["I need help with {}", "Can you help me with {}?"],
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
