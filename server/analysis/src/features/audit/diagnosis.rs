//! Chooses the one failure mode, and its root cause.

use itertools::Itertools;

use super::{Cause, Diagnosis};
use crate::base::prose::{and_list, percent, quote};
use crate::base::severity::Severity;
use crate::features::trigger_tests::draft;
use crate::library::requests::Origin;
use crate::lint::context::Context;
use crate::lint::finding::Finding;
use crate::lint::heuristics::{Detail, Grade, Heuristic, QueryResult};
use crate::lint::risks::{Level, Mode, Risk};
use crate::lint::rules::{RuleId, placement};
use crate::predict::trials::{FIRES, Trial};
use crate::syntax::skill::Stems;

pub(super) fn is_authored(trial: &Trial) -> bool {
    trial.request.origin == Origin::Authored
}

/// Whether a finding's rule is one that raises the risk of `mode` to `level`.
fn raises(finding: &Finding, mode: Mode, level: Level) -> bool {
    let failure = finding.rule.rule().failure.as_ref();
    failure.is_some_and(|failure| failure.mode == mode && failure.risk == Some(level))
}

/// What keeps the skill from firing, whatever its wording.
pub(super) fn blocked(
    cx: &Context<'_>,
    findings: &[Finding],
    should_fire: bool,
) -> Option<Diagnosis> {
    let diagnosis =
        |mode, evidence: &str, cause| Diagnosis { mode, evidence: evidence.into(), cause };
    let loud = || findings.iter().filter(|finding| finding.severity >= Severity::High);
    // Most hosts repair the YAML that is only of high severity.
    let is_repaired = |finding: &Finding| {
        finding.rule == RuleId::INVALID_YAML && finding.severity == Severity::High
    };
    if let Some(finding) = loud().find(|it| raises(it, Mode::F1, Level::High) && !is_repaired(it)) {
        let evidence = "The host doesn't get the description as it is written.";
        return Some(diagnosis(Mode::F1, evidence, Cause::of(finding)));
    }
    if cx.entry.manual_only() && should_fire {
        let cause = Cause::new("manual-only", draft::why_not_offered(cx));
        return Some(diagnosis(Mode::F1, "No model is offered the skill.", cause));
    }
    let shadowed =
        loud().find(|it| it.rule == RuleId::DUPLICATE_NAME && placement::is_shadowed(cx))?;
    Some(diagnosis(Mode::F4, "The host loads another skill of this name.", Cause::of(shadowed)))
}

/// The failure of an authored request, if one is confirmed, and else the highest risk.
pub(super) fn failure(
    cx: &Context<'_>,
    findings: &[Finding],
    risks: &[Risk; 6],
    is_asked: bool,
) -> Option<Diagnosis> {
    let wrong = cx.trials().iter().filter(|trial| is_authored(trial) && cx.is_alarming(trial));
    let by_mode = wrong.into_group_map_by(|trial| mode_of(trial) as usize);
    let weight = |trials: &[&Trial]| trials.iter().map(|trial| trial.error()).sum::<f32>();
    let commonest = by_mode
        .values()
        .max_by(|a, b| weight(a).total_cmp(&weight(b)).then(mode_of(b[0]).cmp(&mode_of(a[0]))));
    let tied = cx.trials().iter().find(|trial| is_asked && is_authored(trial) && is_tie(trial));
    let (mode, evidence) = if let Some(trials) = commonest {
        let mode = mode_of(trials[0]);
        (mode, worst_trial(cx, mode)?.summary(cx.analysis))
    } else if let Some((trial, rival)) = tied.and_then(|trial| Some((trial, trial.rival?))) {
        let own = percent(trial.probability);
        let name = cx.label_of(rival.skill);
        let theirs = percent(rival.probability);
        (
            Mode::F3,
            format!(
                "{} fits both this skill ({own}) and `{name}` ({theirs}).",
                quote(&trial.request.text)
            ),
        )
    } else {
        // A request that was asked about, and goes right, is not overruled by other skills' words.
        let risk = risks
            .iter()
            .filter(|risk| !is_asked && risk.level == Level::High)
            .min_by_key(|risk| risk.mode);
        let risk =
            risk.or_else(|| risks.iter().find(|risk| !is_asked && risk.level == Level::Medium))?;
        (risk.mode, risk.evidence.first()?.clone())
    };
    Some(Diagnosis { mode, evidence, cause: root_cause(cx, findings, mode) })
}

fn mode_of(trial: &Trial) -> Mode {
    match (trial.request.should_fire, trial.lost_to()) {
        (false, _) => Mode::F2,
        (true, Some(_)) => Mode::F4,
        (true, None) => Mode::F1,
    }
}

/// Whether a request that fires the skill is about as likely to fire another.
fn is_tie(trial: &Trial) -> bool {
    let is_close = |other: f32| other >= FIRES && other > trial.probability - 0.15;
    trial.request.should_fire && trial.rival.is_some_and(|rival| is_close(rival.probability))
}

/// The trial that shows a mode best: one that fails that way, else the worst on that side.
fn worst_trial<'a>(cx: &'a Context<'_>, mode: Mode) -> Option<&'a Trial> {
    let side = cx
        .trials()
        .iter()
        .filter(|trial| trial.reliable && trial.request.should_fire != (mode == Mode::F2));
    let rank = |trial: &Trial| {
        (trial.goes_wrong() && mode_of(trial) == mode, cx.is_alarming(trial), is_authored(trial))
    };
    side.max_by(|a, b| rank(a).cmp(&rank(b)).then(a.error().total_cmp(&b.error())))
}

pub(super) fn root_cause(cx: &Context<'_>, findings: &[Finding], mode: Mode) -> Cause {
    let found = |rules: &[RuleId]| {
        let mut loud = findings.iter().filter(|finding| finding.severity >= Severity::Medium);
        loud.find(|finding| rules.contains(&finding.rule)).map(Cause::of)
    };
    let trial = worst_trial(cx, mode);
    let failing = trial.filter(|trial| is_authored(trial) || trial.goes_wrong());
    let wording = || failing.and_then(|trial| wording_cause(cx, trial));
    let thin = || {
        let test = &cx.heuristics().specificity;
        let lacks = if test.lacks.is_empty() {
            String::new()
        } else {
            format!(" It lacks {}.", and_list(&test.lacks))
        };
        Cause::by_rule(
            RuleId::SPECIFICITY,
            format!("The description gives a model too little to choose it by.{lacks}"),
        )
    };
    let overlap = || {
        let rival = failing
            .and_then(|trial| trial.rival)
            .map(|route| route.skill)
            .or(cx.contested().next());
        let name =
            rival.map_or_else(|| "another skill".into(), |id| format!("`{}`", cx.label_of(id)));
        Cause::by_rule(
            RuleId::OVERLAP,
            format!("Nothing in the two descriptions says which requests go to {name}."),
        )
    };
    match mode {
        Mode::F1 => wording()
            .or_else(|| {
                let mut loud = findings.iter().filter(|it| it.severity >= Severity::Medium);
                loud.find(|it| raises(it, Mode::F1, Level::Medium)).map(Cause::of)
            })
            .unwrap_or_else(thin),
        Mode::F2 => match failing {
            Some(trial) => {
                let why = cx.analysis.predictor().explain(&trial.query, cx.id);
                Cause::by_rule(
                    RuleId::NEGATIVE_GAP,
                    format!(
                        "No exclusion stops {}: the description {why}.",
                        quote(&trial.request.text)
                    ),
                )
            }
            None => found(&[RuleId::GENERIC_TRIGGER]).unwrap_or_else(|| {
                Cause::by_rule(RuleId::NEGATIVE_GAP, "No exclusion says what the skill isn't for.")
            }),
        },
        Mode::F3 => found(&[RuleId::DUPLICATE_TRIGGER, RuleId::OVERLAP]).unwrap_or_else(overlap),
        Mode::F4 => wording()
            .or_else(|| found(&[RuleId::OVERLAP, RuleId::DUPLICATE_TRIGGER]))
            .unwrap_or_else(overlap),
        Mode::F5 => {
            let tokens = cx.skill.body.tokens;
            let explanation = format!(
                "The body is about {tokens} tokens. A host keeps the first 5,000 when it compacts a conversation, and a model heeds early rules best."
            );
            Cause::by_rule(RuleId::BODY_TOO_LONG, explanation)
        }
        Mode::F6 => wording().unwrap_or_else(|| {
            Cause::by_rule(
                RuleId::TRIGGER_COVERAGE,
                "No trigger is like the request that a user opens with.",
            )
        }),
    }
}

/// What in the description fails one request that should fire it.
fn wording_cause(cx: &Context<'_>, trial: &Trial) -> Option<Cause> {
    let request = quote(&trial.request.text);
    let short = |test: &Heuristic| -> Option<QueryResult> {
        let result = test.queries.iter().find(|result| result.query == trial.request.text);
        result.filter(|result| result.result > Grade::Pass).cloned()
    };
    let explanation = cx.analysis.predictor().explain(&trial.query, cx.id);
    let words = short(&cx.heuristics().keyword_coverage);
    let excluded = explanation.exclusion.filter(|phrase| {
        let [phrase, request] =
            [phrase, &trial.request.text].map(|text| Stems::of(text, cx.skill.language));
        phrase.shared_with(&request) * 2 > phrase.len()
    });
    if let Some(phrase) = excluded {
        return Some(Cause::new(
            "exclusion",
            format!("Its own exclusion {} turns {request} away.", quote(&phrase)),
        ));
    }
    if let Some(QueryResult { value, detail: Detail::Missing(missing), .. }) = words {
        let share = percent(value as f32);
        let missing = and_list(missing.iter().take(6).map(|word| quote(word)));
        return Some(Cause::by_rule(
            RuleId::KEYWORD_COVERAGE,
            format!("The description has {share} of the words of {request}. It lacks {missing}."),
        ));
    }
    let QueryResult { value, detail: Detail::ClosestTrigger(closest), .. } =
        short(&cx.heuristics().trigger_coverage)?
    else {
        return None;
    };
    Some(Cause::by_rule(
        RuleId::TRIGGER_COVERAGE,
        format!(
            "No trigger means much the same as {request}. The closest is {} (cosine {value:.2}).",
            quote(&closest)
        ),
    ))
}
