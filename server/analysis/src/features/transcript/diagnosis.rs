//! Names the one way in which a skill failed in a conversation.
//!
//! What loaded, and when, is read from the transcript. Whether a request should have fired the
//! skill is the author's word where there is one, and else a prediction.

use itertools::Itertools;

use super::listing;
use super::scene::{Offer, Scene};
use super::turns::{Load, Opener};
use crate::base::prose::{count, percent, quote};
use crate::features::audit::Cause;
use crate::library::{Entry, SkillId};
use crate::lint::risks::Mode;
use crate::lint::rules::RuleId;
use crate::predict::Analysis;
use crate::predict::conflict::Band;
use crate::predict::trials::FIRES;
use crate::syntax::body::KEPT_TOKENS;

/// A load within this many turns of a request is a late answer to it.
const LATE: usize = 8;

/// A load after this many other calls answers the work, and no longer the request.
const DEEP_IN_WORK: usize = 4;

pub struct Failure<'a> {
    pub mode: Mode,
    pub evidence: String,
    pub cause: Option<Cause>,
    /// The turn that went wrong, then the others that show it.
    pub scenes: Vec<&'a Scene>,
    /// The other skill that loaded.
    pub rival: Option<&'a str>,
}

pub struct Inquiry<'a> {
    analysis: &'a Analysis,
    id: SkillId,
    entry: &'a Entry,
    scenes: &'a [Scene],
    /// Whether the author pointed at some turns, which leaves the others' requests out of it.
    is_directed: bool,
}

type Check<'a> = fn(&Inquiry<'a>, &'a [Scene]) -> Option<Failure<'a>>;

impl<'a> Inquiry<'a> {
    pub fn new(analysis: &'a Analysis, id: SkillId, scenes: &'a [Scene]) -> Self {
        let is_directed = scenes.iter().any(|scene| scene.is_given);
        Self { analysis, id, entry: analysis.entry(id), scenes, is_directed }
    }

    /// The failure with the firmest evidence. Of those, it is the one in the earliest session.
    pub fn failure(&self) -> Option<Failure<'a>> {
        let checks: [Check<'a>; 7] = [
            Self::refusal,
            Self::unwanted,
            Self::absence,
            Self::collision,
            Self::dropout,
            Self::afterthought,
            Self::foreign,
        ];
        let sessions = || self.scenes.chunk_by(|a, b| a.turn.session == b.turn.session);
        checks.iter().find_map(|check| sessions().find_map(|session| check(self, session)))
    }

    fn is_in_question(&self, scene: &Scene) -> bool {
        scene.is_given || !self.is_directed
    }

    /// The agent chose the skill, and the host wouldn't load it.
    fn refusal(&self, scenes: &'a [Scene]) -> Option<Failure<'a>> {
        let mut before = scenes.iter().take_while(|scene| !scene.is_present());
        let (scene, error) =
            before.find_map(|it| Some((it, it.load.as_ref()?.refusal.as_ref()?)))?;
        let evidence =
            format!("{} the agent asked for the skill, and got an error.", opening(scene));
        let cause = Cause::new("load-failed", format!("The host answered \"{error}\"."));
        Some(Failure { cause: Some(cause), ..Failure::new(Mode::F1, evidence, vec![scene]) })
    }

    /// It loaded, and the author or the user says that it shouldn't have.
    fn unwanted(&self, scenes: &'a [Scene]) -> Option<Failure<'a>> {
        let mut fired = scenes.iter().enumerate().filter(|(_, scene)| scene.fired().is_some());
        fired.find_map(|(at, scene)| {
            let loaded = format!("{} the skill loaded", opening(scene));
            if scene.label == Some(false) {
                let evidence = format!("{loaded}, though that request shouldn't fire it.");
                return Some(Failure::new(Mode::F2, evidence, vec![scene]));
            }
            let next =
                scenes.get(at + 1).filter(|next| next.turn.number == scene.turn.number + 1)?;
            let is_about_it = scene.label.is_none() && (next.names_it || scene.others.is_empty());
            let evidence = format!("{loaded}. {} the user objected.", opening(next));
            (is_about_it && next.is_objection() && self.is_in_question(scene))
                .then(|| Failure::new(Mode::F2, evidence, vec![scene, next]))
        })
    }

    /// A request went by before the skill loaded, if it ever did.
    fn absence(&self, scenes: &'a [Scene]) -> Option<Failure<'a>> {
        let first = scenes.iter().position(Scene::is_present);
        let (scene, basis) = self.passed_over(scenes, first)?;
        let opening = opening(scene);
        let mut cited = vec![scene];
        let later = first.map(|at| &scenes[at]);
        cited.extend(later);
        let gap = later.map_or(0, |later| later.turn.number - scene.turn.number);
        let sequel = match later {
            Some(later) if later.is_typed => {
                format!(" The user typed its command in {}, which is not a trigger.", place(later))
            }
            Some(later) => format!(" It loaded {} later, in {}.", count(gap, "turn"), place(later)),
            None => String::new(),
        };
        let rival = scene.others.first().map(|load| load.name.as_str());
        let is_late = later.is_some_and(|later| !later.is_typed) && gap <= LATE;
        let (mode, event) = match rival {
            Some(rival) => (Mode::F4, format!("`{rival}` loaded, and this skill didn't")),
            None if is_late => (Mode::F6, "the skill didn't load".into()),
            None => (Mode::F1, "no skill loaded".into()),
        };
        let evidence = format!("{opening} {event}.{basis}{sequel}");
        // Its own words fit the request, so what it lacks is a boundary.
        let contested = if scene.fit.probability >= FIRES { rival.map(no_boundary) } else { None };
        let cause = not_offered(scene).or(contested);
        Some(Failure { mode, evidence, cause, scenes: cited, rival })
    }

    /// The request that the skill should have answered before its `first` turn, and a sentence on
    /// why that one.
    fn passed_over(
        &self,
        scenes: &'a [Scene],
        first: Option<usize>,
    ) -> Option<(&'a Scene, String)> {
        let before = &scenes[..first.unwrap_or(scenes.len())];
        // A load may answer any request that the agent was still working on.
        let mut over = before.len();
        while over > 0
            && first.is_some_and(|at| !scenes[at].is_typed)
            && scenes[over].turn.opener == Opener::Queued
        {
            over -= 1;
        }
        let tasks = || before[..over].iter().filter(|it| it.is_task() && self.is_in_question(it));
        if let Some(scene) = tasks().find(|scene| scene.label == Some(true)) {
            return Some((scene, String::new()));
        }
        let untold = || tasks().filter(|scene| scene.label.is_none());
        let mut heard = scenes.iter().take(before.len() + 1).filter(|it| it.is_reproach());
        if let Some(reproach) = heard.find(|scene| scene.names_it || scene.is_present()) {
            let mut earlier = untold().filter(|scene| scene.turn.number < reproach.turn.number);
            let scene = earlier.clone().find(|it| it.is_wanted()).or(earlier.next_back());
            let basis = format!(" The user asked for it in {}.", place(reproach));
            return scene.map(|scene| (scene, basis));
        }
        if let Some(scene) = untold().find(|scene| scene.is_wanted()) {
            let odds = percent(scene.fit.probability);
            return Some((scene, format!(" That request is predicted to fire it ({odds}).")));
        }
        let is_lone = untold().count() == 1;
        let is_due = |scene: &&Scene| match first.map(|at| &scenes[at]) {
            Some(later) if scene.turn.number + LATE < later.turn.number => false,
            Some(later) if !later.is_typed => scene.others.is_empty() && scene.is_close(),
            // An author who asks about a skill that never fired has some request in mind.
            _ if self.scenes.iter().any(|scene| scene.fired().is_some()) => false,
            _ if scene.is_near() => true,
            _ => (is_lone || scene.shared > 0) && scene.others.is_empty() && scene.may_be_meant(),
        };
        let nearness = |it: &Scene| it.fit.cosine.unwrap_or(it.shared as f32) + it.fit.probability;
        let scene = untold().filter(is_due).min_by(|a, b| nearness(b).total_cmp(&nearness(a)))?;
        Some((scene, " It is only assumed that this request should fire it.".into()))
    }

    /// It loaded together with a skill that claims the same ground.
    fn collision(&self, scenes: &'a [Scene]) -> Option<Failure<'a>> {
        scenes.iter().filter(|scene| self.is_in_question(scene)).find_map(|scene| {
            let own = scene.fired()?;
            let rival = scene.others.iter().find(|other| self.contends(own, other))?.name.as_str();
            let evidence = format!("{} both this skill and `{rival}` loaded.", opening(scene));
            Some(Failure { rival: Some(rival), ..Failure::new(Mode::F3, evidence, vec![scene]) })
        })
    }

    /// Two skills that do different parts of one job are no collision.
    fn contends(&self, own: &Load, other: &Load) -> bool {
        let are_together = own.after_calls.abs_diff(other.after_calls) < DEEP_IN_WORK;
        let found = listing::find(self.analysis, &other.name, None).filter(|&id| id != self.id);
        let Some(id) = found else { return are_together };
        let overlap = self.analysis.predictor().overlap(self.id, id);
        let band = Band::of(overlap, &self.analysis.config().bands);
        let shared = self.analysis.predictor().pair(self.id, id).shared_keywords.len();
        band > Band::Warn || (are_together && (band > Band::Pass || shared > 1))
    }

    /// It loaded, and later the user missed it, or a compaction took some of it away.
    fn dropout(&self, scenes: &'a [Scene]) -> Option<Failure<'a>> {
        let first = scenes.iter().position(Scene::is_present)?;
        let mut loaded = &scenes[first];
        let mut is_latest = true;
        let mut complaint = None;
        let mut loss = None;
        for scene in &scenes[first + 1..] {
            if scene.is_complaint() && (scene.names_it || is_latest) {
                complaint = Some((loaded, scene));
                break;
            } else if scene.is_present() {
                (loaded, is_latest) = (scene, true);
            } else if loss.is_none() && scene.is_task() && self.is_in_question(scene) {
                let is_lost = scene.is_wanted() && self.loss(loaded, scene).is_some();
                loss = is_lost.then_some((loaded, scene));
            }
            is_latest &= scene.others.is_empty();
        }
        let (loaded, scene) = complaint.or(loss)?;
        let compacted = compaction_line(loaded, scene)
            .map(|line| format!(" The conversation was compacted at line {line}."));
        let event = match complaint {
            Some(_) => "the user said that it no longer applied",
            None => "it was needed again, and wasn't reloaded",
        };
        let evidence = format!(
            "The skill loaded in {}.{} {} {event}.",
            place(loaded),
            compacted.unwrap_or_default(),
            opening(scene)
        );
        let cause = self.loss(loaded, scene).unwrap_or_else(|| {
            let advice = "The skill's text was still there, so the description isn't at fault. \
                Open the body with the rules that must last, and say that they hold for the \
                whole conversation.";
            Cause::new("standing-rules", advice)
        });
        Some(Failure {
            cause: Some(cause),
            ..Failure::new(Mode::F5, evidence, vec![scene, loaded])
        })
    }

    /// What a compaction between two turns took from the skill.
    fn loss(&self, loaded: &Scene, scene: &Scene) -> Option<Cause> {
        compaction_line(loaded, scene)?;
        let restored = scene.turn.compaction.as_ref()?.restored.as_ref();
        let is_own = |name: &String| listing::is_named(self.entry, name, None);
        let tokens = self.entry.skill.body.tokens;
        if restored.is_some_and(|names| !names.iter().any(is_own)) {
            let why =
                "The host didn't put the skill's text back after the compaction. Load it again.";
            Some(Cause::new("not-restored", why))
        } else {
            let why = format!(
                "The body is about {tokens} tokens, and a compaction keeps the first \
                 {KEPT_TOKENS}. Put the rules that must last first, and move the rest to files."
            );
            (tokens > KEPT_TOKENS).then(|| Cause::by_rule(RuleId::BODY_TOO_LONG, why))
        }
    }

    /// It loaded in the turn that the author asks about, but only well into the work.
    fn afterthought(&self, scenes: &'a [Scene]) -> Option<Failure<'a>> {
        let scene = scenes.iter().find(|scene| scene.is_present())?;
        let calls = scene.fired()?.after_calls;
        let evidence = format!("{} it loaded only after {calls} other tool calls.", opening(scene));
        (scene.is_given && calls >= DEEP_IN_WORK)
            .then(|| Failure::new(Mode::F6, evidence, vec![scene]))
    }

    /// It loaded at once for a request that has nothing to do with it, nor has the one before.
    fn foreign(&self, scenes: &'a [Scene]) -> Option<Failure<'a>> {
        let tasks = scenes.iter().filter(|scene| scene.is_task()).map(Some);
        let mut pairs = [None].into_iter().chain(tasks).tuple_windows();
        let scene = pairs.find_map(|(last, scene)| {
            let scene = scene.filter(|it| it.is_foreign() && self.is_in_question(it))?;
            let is_prompt = scene.fired()?.after_calls < DEEP_IN_WORK;
            (is_prompt && last.is_none_or(|last| !last.is_near() && !last.is_present()))
                .then_some(scene)
        })?;
        let evidence = format!(
            "{} the skill loaded. It is only predicted that this request shouldn't fire it ({}).",
            opening(scene),
            percent(scene.fit.probability)
        );
        Some(Failure::new(Mode::F2, evidence, vec![scene]))
    }

    /// What happened, when nothing went wrong, and the turns that show it.
    pub fn account(&self) -> (String, Vec<&'a Scene>) {
        let present = self.scenes.iter().filter(|scene| scene.is_present());
        let shown = present.take(5).collect_vec();
        let account = match shown.iter().find(|scene| !scene.is_typed).or(shown.first()) {
            Some(scene) if scene.is_typed => format!(
                "The user typed its command in {}. That is not a trigger, so it says nothing of \
                 the description.",
                place(scene)
            ),
            Some(scene) => {
                format!("{} the skill loaded, and nothing shows a failure.", opening(scene))
            }
            None if self.is_directed => "The skill stayed out, as it should.".into(),
            None => "The skill never loaded, and no request seems meant for it.".into(),
        };
        (account, shown)
    }
}

impl<'a> Failure<'a> {
    fn new(mode: Mode, evidence: String, scenes: Vec<&'a Scene>) -> Self {
        Self { mode, evidence, cause: None, scenes, rival: None }
    }
}

/// The root cause, if the list of skills on offer shows it.
fn not_offered(scene: &Scene) -> Option<Cause> {
    match scene.offer {
        Offer::Missing(line) => Some(Cause::new(
            "not-offered",
            format!(
                "The skill is missing from the list that the agent was offered (line {line}), so \
                 no description could have fired it. Check that it is installed and switched on."
            ),
        )),
        Offer::NameOnly(line) => Some(Cause::by_rule(
            RuleId::LISTING_BUDGET,
            format!(
                "The agent was offered the skill's name with no description (line {line}), as \
                 happens when the list is over its budget or a setting hides it."
            ),
        )),
        Offer::AmongNames(line) => Some(Cause::new(
            "names-only",
            format!(
                "The agent was offered every skill by its name alone (line {line}), so it never \
                 saw the description. Put the request's subject in the name, or turn the host's \
                 descriptions on."
            ),
        )),
        Offer::Forgotten => Some(Cause::new(
            "not-relisted",
            "The conversation had been compacted, and the host didn't list the skill again, so \
             its wording is not at fault. Type its command, or start a new session.",
        )),
        Offer::Presumed => None,
    }
}

pub fn no_boundary(rival: &str) -> Cause {
    let why = format!("Nothing in the two descriptions says which requests go to `{rival}`.");
    Cause::by_rule(RuleId::OVERLAP, why)
}

fn compaction_line(loaded: &Scene, scene: &Scene) -> Option<usize> {
    let since = loaded.fired().map_or(loaded.turn.line, |load| load.line);
    scene.turn.compaction.as_ref().map(|it| it.line).filter(|&line| line > since)
}

fn place(scene: &Scene) -> String {
    format!("turn {}", scene.turn.number)
}

/// "In turn 2 ("…"),", to open a sentence.
fn opening(scene: &Scene) -> String {
    match scene.turn.request.as_str() {
        "" => format!("In {},", place(scene)),
        request => format!("In {} ({}),", place(scene), quote(request)),
    }
}
