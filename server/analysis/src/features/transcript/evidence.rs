//! An audit of one skill by what a transcript shows.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::Serialize;

use super::diagnosis::{Failure, Inquiry, no_boundary};
use super::listing::{self, Listing};
use super::scene::{self, Scene};
use super::turns::{Opener, Turn};
use super::{Summary, rivals};
use crate::base::prose::{count, quote};
use crate::base::text;
use crate::features::audit::{Audit, Observed};
use crate::features::compare::Resolution;
use crate::library::SkillId;
use crate::library::requests::{self, Origin, Request};
use crate::lint::risks::Mode;
use crate::lint::rules::RuleId;
use crate::predict::Analysis;

/// Of a longer transcript, only this many turns are judged: those that bear most on the skill.
const MOST_TURNS: usize = 300;

/// The probability from which a description has little to gain from a request's words.
const GOOD_FIT: f32 = 0.8;

/// Gathers a transcript's turns.
pub struct Evidence<'a> {
    analysis: &'a Analysis,
    id: SkillId,
    /// The requests of the command line, each normalised, and whether a turn has had it.
    given: Vec<(Request, String, bool)>,
    /// The skill's trigger tests, normalised.
    filed: Vec<(String, bool)>,
    /// Each with how much it bears on the skill.
    scenes: Vec<(usize, Scene)>,
}

/// What a transcript shows of one skill.
pub struct Case {
    /// With the rivals that the transcript lists, if it does. The audit's ids are of this library.
    pub analysis: Analysis,
    pub audit: Audit,
    /// What happened, in a few sentences, whether or not it was a failure.
    pub account: String,
    pub citations: Vec<Citation>,
    /// The request that went wrong, as a trigger test.
    pub test: Option<Request>,
    /// The limits of this evidence.
    pub notes: Vec<String>,
}

/// A turn that the account rests on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Citation {
    pub turn: usize,
    pub line: usize,
    pub request: Option<String>,
    /// The skills that the agent chose. A typed command is not among them.
    pub loaded: Vec<String>,
}

impl<'a> Evidence<'a> {
    /// A turn that has the words of a `given` request takes its label. So does a turn whose
    /// request isn't recorded.
    pub fn new(analysis: &'a Analysis, id: SkillId, given: Vec<Request>) -> Self {
        let key = |request: &Request| text::normalise(&request.text);
        let filed = requests::authored(analysis.entry(id));
        Self {
            analysis,
            id,
            given: given.into_iter().map(|it| (it.clone(), key(&it), false)).collect(),
            filed: filed.iter().map(|request| (key(request), request.should_fire)).collect(),
            scenes: Vec::new(),
        }
    }

    pub fn add(&mut self, mut turn: Turn, list: Option<&Listing>) {
        let is_unrecorded =
            turn.request.is_empty() && turn.is_answered && turn.opener != Opener::Agent;
        if is_unrecorded
            && let Some((request, ..)) = self.given.iter().find(|(.., is_found)| !is_found)
        {
            turn.request.clone_from(&request.text);
        }
        let mut scene = Scene::new(self.analysis, self.id, turn, list);
        scene.label = self.filed.iter().find(|(key, _)| scene.is(key)).map(|(_, label)| *label);
        for (request, key, is_found) in &mut self.given {
            if scene.matches(key) {
                scene.label = Some(request.should_fire);
                scene.is_given = true;
                *is_found = true;
            }
        }

        const KEY: usize = usize::MAX - 1;
        let is_remark = scene.is_reproach() || scene.is_objection() || scene.is_complaint();
        let is_key = scene.load.is_some() || scene.is_typed || scene.label.is_some() || is_remark;
        if is_key && let Some((weight, _)) = self.scenes.last_mut() {
            *weight = (*weight).max(KEY - 1);
        }
        let weight = if is_key { KEY + usize::from(scene.is_given) } else { scene.shared };
        self.scenes.push((weight, scene));
        if self.scenes.len() >= MOST_TURNS * 2 {
            self.prune();
        }
    }

    fn prune(&mut self) {
        self.scenes.sort_by_key(|(weight, scene)| (Reverse(*weight), scene.turn.number));
        self.scenes.truncate(MOST_TURNS);
        self.scenes.sort_by_key(|(_, scene)| scene.turn.number);
    }

    pub fn conclude(mut self, summary: &Summary) -> Case {
        self.prune();
        let mut notes = self.notes(summary);
        let (analysis, id) = match summary.listing.as_ref().filter(|list| list.is_whole) {
            Some(list) => rivals::as_offered(self.analysis, self.id, list),
            None => (self.analysis.clone(), self.id),
        };
        let mut scenes = self.scenes.into_iter().map(|(_, scene)| scene).collect_vec();
        scene::predict(&analysis, id, &mut scenes);
        let inquiry = Inquiry::new(&analysis, id, &scenes);
        let failure = inquiry.failure();
        let (account, cited) = match &failure {
            Some(failure) => (failure.evidence.clone(), failure.scenes.clone()),
            None => inquiry.account(),
        };
        // Words that point at no turn may be a slip, so no other turn is saved in their place.
        let is_meant = self.given.is_empty() || self.given.iter().any(|(.., is_found)| *is_found);
        let test = if is_meant { failure.as_ref().and_then(test) } else { None };
        notes.extend(failure.as_ref().and_then(despite_fit));
        if scenes.iter().all(|scene| !scene.is_given) {
            notes.push(match cited.first() {
                Some(scene) if scene.turn.request.is_empty() => UNRECORDED.into(),
                _ => UNDIRECTED.into(),
            });
        }
        // A few words that pointed at a turn are no request of their own.
        let unfound = self.given.into_iter().filter(|(.., is_found)| !is_found).map(|it| it.0);
        let given = test.clone().into_iter().chain(unfound).collect();
        let citations = cited.into_iter().map(Citation::of).sorted_by_key(|it| it.turn).collect();
        let audit = audit(&analysis, id, given, failure);
        Case { analysis, audit, account, citations, test, notes }
    }

    fn notes(&self, summary: &Summary) -> Vec<String> {
        let entry = self.analysis.entry(self.id);
        let unfound = self.given.iter().filter(|(.., is_found)| !is_found);
        let mut notes =
            unfound.map(|it| format!("No turn has the words {}.", quote(&it.0.text))).collect_vec();
        if summary.turns > MOST_TURNS {
            notes.push(format!(
                "Only the {MOST_TURNS} turns that bear most on the skill were judged."
            ));
        }
        if self.scenes.iter().any(|(_, scene)| scene.turn.is_pasted) {
            notes.push(
                "Pasted text shows a load only where it says so, as in `Skill(name)`.".into(),
            );
        }
        if let Some(list) = &summary.listing {
            if list.is_whole {
                let skills = count(list.skills.len(), "skill");
                notes.push(format!(
                    "The rivals come from the {skills} on offer (line {}).",
                    list.line
                ));
            }
            let now = text::normalise(entry.skill.description().unwrap_or_default());
            let then = list
                .description(entry)
                .map(|it| text::normalise(it.rsplit_once(' ').unwrap_or_default().0));
            if then.is_some_and(|then| !now.starts_with(&then) && !then.starts_with(&now)) {
                notes.push("The description has changed since. The scores are for today's.".into());
            }
        }
        notes
    }
}

const UNRECORDED: &str = "The request isn't recorded. Give it with --query if it should fire the skill, else with --not.";
const UNDIRECTED: &str = "To ask about one turn, give a few of its words with --query if it should \
    fire the skill, else with --not.";

/// A warning not to chase keywords, when the agent passed over a description that fits well.
fn despite_fit(failure: &Failure<'_>) -> Option<String> {
    let probability = failure.scenes.first()?.fit.probability;
    let is_passed_over = matches!(failure.mode, Mode::F1 | Mode::F6) && failure.cause.is_none();
    (is_passed_over && probability >= GOOD_FIT).then(|| {
        "The description fits that request already, so more keywords may not help. An agent can \
         skip a skill when it thinks that it needs none: say what the skill knows that it doesn't."
            .into()
    })
}

fn test(failure: &Failure<'_>) -> Option<Request> {
    let scene = failure.scenes.first().filter(|scene| scene.is_task())?;
    (failure.mode != Mode::F5 && !scene.turn.request.is_empty())
        .then(|| Request::new(&scene.turn.request, failure.mode != Mode::F2, Origin::Authored))
}

/// The audit, in which the skill that was seen to load comes before any predicted rival.
fn audit(
    analysis: &Analysis,
    id: SkillId,
    given: Vec<Request>,
    failure: Option<Failure<'_>>,
) -> Audit {
    let Some(Failure { mode, evidence, cause, rival, .. }) = failure else {
        let healthy = Observed { mode: None, evidence: String::new(), cause: None };
        return Audit::with(analysis, id, given, Some(healthy));
    };
    let is_seen = cause.is_some();
    let mut audit =
        Audit::with(analysis, id, given, Some(Observed { mode: Some(mode), evidence, cause }));
    if is_seen {
        // A hint is about wording.
        audit.hint = None;
    }
    let Some(name) = rival else { return audit };
    let causes = audit.diagnosis.iter_mut().map(|found| &mut found.cause);
    for cause in causes.filter(|cause| {
        [RuleId::OVERLAP, RuleId::DUPLICATE_TRIGGER].map(RuleId::as_str).contains(&&*cause.id)
    }) {
        if !cause.explanation.contains(&format!("`{name}`")) {
            *cause = no_boundary(name);
        }
    }
    if let Some(rival) = listing::find(analysis, name, None).filter(|&rival| rival != id) {
        let seen = Resolution::new(analysis, id, rival);
        audit.conflicts.retain(|other| *other != seen);
        audit.conflicts.insert(0, seen);
    }
    audit
}

impl Citation {
    fn of(scene: &Scene) -> Self {
        let loads = scene.fired().into_iter().chain(&scene.others).sorted_by_key(|load| load.line);
        Self {
            turn: scene.turn.number,
            line: scene.turn.line,
            request: Some(scene.turn.request.clone()).filter(|request| !request.is_empty()),
            loaded: loads.map(|load| load.name.clone()).collect(),
        }
    }
}
