//! One skill in its library: what rules, fixes and reports ask about it, each worked out once.

use std::cell::OnceCell;

use crate::conflict::Conflict;
use crate::finding::{Fix, FixKind};
use crate::hosts::{HostSet, listing};
use crate::install::{Entry, SkillId};
use crate::library::Library;
use crate::queries::{self, Origin, Request, Trial};
use crate::scores::Query;
use crate::skill::Skill;
use crate::span::Edit;
use crate::text::Language;
use crate::trigger_tests::{self, Tests};

pub struct Context<'a> {
    pub library: &'a Library,
    pub id: SkillId,
    pub entry: &'a Entry,
    pub skill: &'a Skill,
    given: Option<Vec<Request>>,
    rivals: OnceCell<Vec<(SkillId, u8)>>,
    conflicts: OnceCell<Vec<Conflict>>,
    trials: OnceCell<Vec<Trial>>,
    won: OnceCell<Vec<Query>>,
    tests: OnceCell<Tests>,
}

/// How many of a skill's rivals get a finding each.
pub const RIVALS_SHOWN: usize = 5;

/// The error from which a wrong outcome on a derived request counts.
const SURE: f32 = 0.8;

impl<'a> Context<'a> {
    pub fn new(library: &'a Library, id: SkillId) -> Self {
        let entry = library.entry(id);
        Self {
            library,
            id,
            entry,
            skill: &entry.skill,
            given: None,
            rivals: OnceCell::new(),
            conflicts: OnceCell::new(),
            trials: OnceCell::new(),
            won: OnceCell::new(),
            tests: OnceCell::new(),
        }
    }

    /// A context whose skill is tried on `requests`, in place of its trigger-test files.
    pub fn with_requests(library: &'a Library, id: SkillId, requests: Vec<Request>) -> Self {
        Self { given: Some(requests), ..Self::new(library, id) }
    }

    /// The hosts that the skill is judged by: none when there is no clue.
    pub fn hosts(&self) -> HostSet {
        self.entry.place.hosts
    }

    /// Whether a model is shown a description of this skill, to choose it by.
    pub fn is_offered(&self) -> bool {
        !self.entry.manual_only() && !self.skill.listing.trim().is_empty()
    }

    /// The nearest competing skills and their overlap, worst first.
    pub fn rivals(&self) -> &[(SkillId, u8)] {
        self.rivals.get_or_init(|| {
            if self.is_offered() { self.library.index().rivals(self.id) } else { Vec::new() }
        })
    }

    /// The rivals past the pass band that the author hasn't accepted, worst first.
    pub fn contested(&self) -> impl Iterator<Item = SkillId> {
        let pass = self.library.config().bands.overlap[0];
        let close = self.rivals().iter().take_while(move |(_, overlap)| *overlap > pass);
        close.map(|(rival, _)| *rival).filter(|&rival| !self.excuses("overlap", rival))
    }

    /// The first few of [`contested`](Self::contested), in detail.
    pub fn conflicts(&self) -> &[Conflict] {
        let details = |rival| Conflict::new(self.library, self.id, rival);
        self.conflicts.get_or_init(|| self.contested().take(RIVALS_SHOWN).map(details).collect())
    }

    /// Whether the config lists this skill and `rival` as meant to overlap.
    pub fn accepts(&self, rival: SkillId) -> bool {
        self.library.config().accepts(&self.skill.name, self.name_of(rival))
    }

    /// Whether a rule should say nothing of `rival`: the author has accepted the pair or silenced
    /// it, or the two fight over one name, which is the cause to report.
    pub fn excuses(&self, rule: &str, rival: SkillId) -> bool {
        let is_rival = |&other: &SkillId| {
            self.library.standing_copy(other) == self.library.standing_copy(rival)
        };
        let is_namesake = self
            .library
            .installs()
            .clash(self.id)
            .is_some_and(|clash| clash.certain && clash.others.iter().any(is_rival));
        is_namesake || self.accepts(rival) || self.silences(rule, Some(rival))
    }

    pub fn name_of(&self, id: SkillId) -> &'a str {
        &self.library.skill(id).name
    }

    /// The skill's requests, routed.
    pub fn trials(&self) -> &[Trial] {
        self.trials.get_or_init(|| {
            queries::try_requests(self.library, self.id, self.requests(self.rivals()))
        })
    }

    /// The requests that should fire the skill, and do. They cost far less than all its trials.
    pub fn won(&self) -> &[Query] {
        let won = |trials: &[Trial]| {
            let won =
                trials.iter().filter(|it| it.request.should_fire && it.reliable && it.fires());
            won.map(|it| it.query.clone()).collect()
        };
        self.won.get_or_init(|| match self.trials.get() {
            Some(trials) => won(trials),
            None => {
                let mut requests = self.requests(&[]);
                requests.retain(|request| request.should_fire);
                won(&queries::try_requests(self.library, self.id, requests))
            }
        })
    }

    fn requests(&self, rivals: &[(SkillId, u8)]) -> Vec<Request> {
        if !self.is_offered() {
            return Vec::new();
        }
        let given = self.given.clone().unwrap_or_else(|| queries::authored(self.entry));
        queries::completed(self.library, self.id, rivals, given)
    }

    /// Whether a trial goes wrong in a way that the author should hear of. A derived request is
    /// often a fragment, so it counts only when it is in a user's words, the router is sure, and
    /// no other skill would get it first.
    pub fn is_alarming(&self, trial: &Trial) -> bool {
        let request = &trial.request;
        let is_clear = || {
            if request.should_fire {
                self.skill
                    .body
                    .requests
                    .iter()
                    .any(|example| example.quoted && example.text == request.text)
            } else {
                trial.lost_to().is_none()
            }
        };
        trial.goes_wrong()
            && (request.origin != Origin::Derived || (trial.error() >= SURE && is_clear()))
    }

    pub fn tests(&self) -> &Tests {
        self.tests.get_or_init(|| trigger_tests::run(self))
    }

    /// The most characters that the skill's hosts list in full.
    pub fn limit(&self) -> usize {
        listing::description_limit(self.hosts())
    }

    /// The edit that makes the listing read `new`, unless that grows it past the host's limit.
    pub fn reword(&self, new: &str) -> Option<Edit> {
        let fits = new.chars().count() <= self.limit().max(self.skill.listing.chars().count());
        let editable = !self.entry.place.read_only && new != self.skill.listing;
        (fits && editable).then(|| self.skill.edit_listing(new))?
    }

    /// A fix that adds English words to the listing, making it read `new`.
    pub fn wording_fix(&self, title: &str, new: &str) -> Option<Fix> {
        Some(Fix::new(
            FixKind::Wording,
            format!("{title}{}", self.language_note()),
            self.id,
            self.reword(new)?,
        ))
    }

    /// What a title must add when its fix puts English into this skill's description.
    pub fn language_note(&self) -> &'static str {
        if self.skill.language == Language::English { "" } else { " (adds English text)" }
    }
}
