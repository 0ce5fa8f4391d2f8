//! What a skill's author says it is for, as requests that a user might type.

use super::claims::{self, Actions, NO_PRODUCT, Place};
use super::subject::is_name;
use crate::base::span::Span;
use crate::base::text::grammar::{DETERMINERS, Form, PREPOSITIONS, is_plural, verb};
use crate::base::text::{self, Language};
use crate::library::SkillId;
use crate::predict::Analysis;
use crate::syntax::description::{TriggerKind, phrases};
use crate::syntax::skill::{Skill, Stems};

/// The most claims of one skill that are read.
const MOST: usize = 48;

/// Where in a skill a request was found, from the most to the least like a user's own words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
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
pub(crate) enum Shape {
    /// A whole request.
    Said,
    /// A command, such as "split the bill".
    Action,
    /// A command with a later verb or object of a list.
    Variant,
    /// How things stand, such as "my tap keeps dripping".
    Remark,
    /// A thing, such as "packing lists".
    Topic,
}

/// The core of a request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Core {
    pub text: String,
    pub shape: Shape,
    pub source: Source,
}

/// The requests that a skill claims, in its description and its body.
pub(crate) fn claimed(analysis: &Analysis, id: SkillId) -> Vec<Core> {
    let skill = analysis.skill(id);
    // These opened a sentence, so their capital may not be their own.
    let in_lower_case = |mut core: Core| {
        let mut words = core.text.split(' ');
        let (first, second) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
        let is_plain = !first.chars().skip(1).any(char::is_uppercase)
            && !second.starts_with(char::is_uppercase);
        if core.shape == Shape::Topic && is_plain && !is_name(analysis, id, first) {
            core.text = first.to_lowercase() + &core.text[first.len()..];
        }
        core
    };
    let mut found = Vec::new();
    for example in &skill.body.examples {
        let cores = match example.quoted {
            true => spoken(skill, &example.text, true, Source::BodyExample),
            false => described(&example.text, Place::Situation, Source::BodySituation),
        };
        found.extend(cores.into_iter().map(in_lower_case));
    }
    let trails_off =
        |span: &Span| ["...", "…"].iter().any(|dots| skill.listing[span.end..].starts_with(dots));
    for trigger in
        skill.parts.triggers.iter().take(MOST).filter(|trigger| !trails_off(&trigger.span))
    {
        found.extend(match trigger.kind {
            TriggerKind::Quoted => spoken(skill, &trigger.text, true, Source::Trigger),
            TriggerKind::Listed => spoken(skill, &trigger.text, false, Source::Trigger),
            TriggerKind::Clause => {
                described(&trigger.text, place_of(skill, &trigger.span), Source::Trigger)
            }
            TriggerKind::Command => Vec::new(),
        });
    }
    // A run of verbs shares one object, which only the whole clause shows.
    for span in skill.parts.occasions.iter().take(2) {
        let Actions { main, variants } = Actions::of(&skill.listing[span.clone()], Place::List);
        found.extend(cores(
            main.into_iter().take(1).chain(variants.into_iter().take(4)),
            Shape::Variant,
            Source::Trigger,
        ));
    }
    for (number, span) in skill.parts.statement.iter().take(4).enumerate() {
        let statement = &skill.listing[span.clone()];
        // A label such as "NOTE:" is no verb.
        let is_label = statement.chars().take(3).all(char::is_uppercase);
        let Actions { main, variants } =
            if is_label { Actions::default() } else { Actions::of(statement, Place::Statement) };
        let source =
            |is_job| if number == 0 && is_job { Source::Statement } else { Source::Detail };
        let (has_one_job, has_no_verb) = (main.len() <= 1, main.is_empty());
        let mut main = main.into_iter();
        found.extend(cores(main.next(), Shape::Action, source(true)));
        found.extend(cores(main, Shape::Action, Source::Detail));
        found.extend(cores(variants, Shape::Variant, source(has_one_job)));
        let opening = claims::opening_topic(statement).filter(|_| number == 0 && has_no_verb);
        found.extend(cores(opening, Shape::Topic, Source::Statement).map(in_lower_case));
    }
    found.retain(|core| is_usable(skill, core));
    found
}

/// The requests that a skill's description turns away.
pub(crate) fn excluded(skill: &Skill) -> Vec<Core> {
    let cores = skill.parts.exclusions.iter().take(MOST).filter_map(|phrase| {
        described(&phrase.text, place_of(skill, &phrase.span), Source::Exclusion).into_iter().next()
    });
    cores.filter(|core| core.shape != Shape::Remark && is_usable(skill, core)).collect()
}

/// A bare "design" or "test" is sure to be a verb only after "to", or in a list of verbs there.
fn place_of(skill: &Skill, span: &Span) -> Place {
    let parts = &skill.parts;
    let mut clauses = parts.occasions.iter().chain(&parts.negative);
    let clause = clauses.find(|clause| clause.contains(&span.start)).unwrap_or(span);
    let first_word =
        |span: &Span| skill.listing[span.clone()].split([' ', ',']).next().unwrap_or("");
    let before = &skill.listing[clause.start..span.start];
    let is_in_verbs = || {
        let items = parts.triggers.iter().map(|it| &it.span);
        let items = items.chain(parts.exclusions.iter().map(|it| &it.span));
        let others = items.filter(|item| clause.contains(&item.start) && *item != span);
        let is_verb = |item: &&Span| matches!(verb(first_word(item)), Some((_, Form::Base)));
        before.contains(" to ") && others.clone().filter(is_verb).count() * 3 >= others.count() * 2
    };
    let is_verb = before.ends_with(" to ") || first_word(span).ends_with("ing") || is_in_verbs();
    if is_verb { Place::Situation } else { Place::List }
}

fn is_usable(skill: &Skill, core: &Core) -> bool {
    // English frames would garble another language.
    let is_readable = match skill.language {
        Language::English => text::language(&core.text) == Language::English,
        _ => core.shape == Shape::Said,
    };
    // "Make any decision" is an occasion, and no job.
    let first = text::stem(core.text.split(' ').next().unwrap_or(""), Language::English);
    let is_job = !matches!(core.shape, Shape::Action | Shape::Variant)
        || text::is_action_verb(&first)
        || !text::is_everyday(&first);
    is_readable && is_job && !claims::is_template(&core.text) && !phrases::is_generic(&core.text)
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
        _ => is_quoted && text::word_count(said) > 2,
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
        // In "when a parcel arrives", what looks like a plural is the verb.
        let is_clause = source == Source::BodySituation
            || claim.starts_with(['a', 'A']) && claim.ends_with('s');
        let topic = cores(claims::topic(claim).filter(|_| !is_clause), Shape::Topic, source);
        return cores(claims::remark(claim), Shape::Remark, source).chain(topic).take(1).collect();
    }
    cores(main, Shape::Action, source).chain(cores(variants, Shape::Variant, source)).collect()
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
                && !NO_PRODUCT.contains(word.to_lowercase().trim_end_matches('s'))
        };
        self.text.split(' ').skip(usize::from(self.shape != Shape::Topic)).any(is_name)
    }

    /// Whether the two would read as one request twice: both are topics, or they differ only in
    /// their first word or in their last few.
    pub fn is_cast_like(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|core| core.text.split(' ').collect::<Vec<_>>());
        let opening = own.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
        (self.shape == Shape::Topic && other.shape == Shape::Topic)
            || own[1..] == theirs[1..]
            || (self.shape != Shape::Said && opening >= 3)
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
        let has_room = !matches!(self.shape, Shape::Said | Shape::Remark)
            && !self.text.split(' ').any(|word| ["in", "that", "on", "into"].contains(&word));
        let (context, core) = match lacking {
            Some(subject) if has_room => (String::new(), format!("{} in {subject}", self.text)),
            Some(subject) => (format!("I'm using {subject}. "), self.text.clone()),
            None => (String::new(), self.text.clone()),
        };
        let is_terse = words <= 3
            && !self.text.split(' ').any(|word| DETERMINERS.contains(word) || is_plural(word));
        let frames: &[&str] = match self.shape {
            Shape::Said if claims::is_question(&core) && !core.contains(['?', '.']) => &["{}?"],
            Shape::Said => &["{}"],
            Shape::Remark => &["{}. Can you help?", "{}. What should I do?"],
            Shape::Topic => &["I need help with {}", "Can you help me with {}?", "Help me with {}"],
            _ if ["show ", "give ", "list ", "explain "]
                .iter()
                .any(|verb| core.starts_with(verb)) =>
            {
                &["{}", "Can you {}?"]
            }
            // A terse command is typed as it stands, and reads badly in a sentence.
            _ if is_terse => &["{}"],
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
