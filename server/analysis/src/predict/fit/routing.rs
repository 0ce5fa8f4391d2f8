//! Fits the router, and measures it.

use itertools::Itertools;

use super::Folds;
use super::data::{Labelled, LabelledRequest};
use super::metrics::{Scored, auc, mean, share, table};
use super::regression::{self, Choice};
use super::trials::{Kind, LARGE_SIZE, SMALL_SIZES, Trial};
use crate::base::text;
use crate::predict::Query;
use crate::predict::embedding::Embedder;
use crate::predict::local::{FireSignals, Signals, Weights};
use crate::predict::trials::FIRES;

const RIDGE: f64 = 3.0;

/// The share of the requests that should fire whose fit is below that of no skill at all.
const BELOW_NONE: f32 = 0.12;

/// The exclusions in the examples quote a request, where an author's would paraphrase it and so
/// match it less. Their weights are raised by this much.
const PARAPHRASED: f32 = 1.25;

/// What a made example counts for, beside a labelled request in its own library.
fn weight(trial: &Trial) -> f64 {
    match trial.kind {
        Kind::Labelled(None) => 1.0,
        Kind::OffTopic(None) => 1.5,
        Kind::OffTopic(Some(LARGE_SIZE)) => 0.7,
        Kind::Labelled(Some(_)) | Kind::OffTopic(Some(_)) => 0.15,
        Kind::Excluding { before, cause } if before == cause => 2.0,
        Kind::Excluding { .. } => 0.05,
    }
}

/// First which skill fits best, from the requests that should fire; then whether it fires.
pub fn fit(trials: &[&Trial]) -> Weights {
    let good = trials.iter().filter(|trial| trial.kind == Kind::Labelled(None) && trial.fires);
    let options = |trial: &Trial| trial.contest.measures.iter().map(|m| m.fit).collect_vec();
    let placed = good.filter_map(|trial| Some((options(trial), trial.place?))).collect_vec();
    let choices = placed.iter().map(|(options, place)| Choice::among(options.clone(), *place));
    let fit = regression::fit(&choices.collect_vec(), RIDGE);
    let fits = placed.iter().map(|(options, place)| options[*place].weighed(&fit));
    let below = (placed.len() as f32 * BELOW_NONE) as usize;
    let none = fits.sorted_by(f32::total_cmp).nth(below).unwrap_or(0.0);
    let weights = Weights { fit, none, ..Weights::default() };
    let choices = trials.iter().filter_map(|trial| {
        let fits = trial.contest.fits(&weights);
        let place = if trial.is_off_topic() { leader(&fits) } else { trial.place };
        let signals = trial.contest.signals(&fits, none, place?);
        Some(Choice::whether(signals, trial.fires, weight(trial)))
    });
    let mut fire: FireSignals = regression::fit(&choices.collect_vec(), RIDGE);
    for weight in [&mut fire.excluded, &mut fire.named, &mut fire.nearer] {
        *weight *= PARAPHRASED;
    }
    Weights { fire, ..weights }
}

fn leader(scores: &[f32]) -> Option<usize> {
    scores.iter().position_min_by(|a, b| b.total_cmp(a))
}

/// One request's result.
struct Outcome<'a> {
    library: &'a str,
    skill: usize,
    fires: bool,
    score: f32,
    first: bool,
}

fn outcome<'a>(trial: &'a Trial, folds: &Folds) -> Outcome<'a> {
    let ranking = trial.contest.ranking(folds.get(&trial.library, trial.contest.semantic));
    let judged = ranking.iter().find(|entry| trial.is_off_topic() || entry.0 == trial.skill);
    let score = judged.map_or(0.0, |entry| entry.2);
    let first = judged == ranking.first();
    Outcome { library: &trial.library, skill: trial.skill, fires: trial.fires, score, first }
}

/// The mean AUC over skills, balanced accuracy and top-1.
fn figures(outcomes: &[&Outcome]) -> Vec<f32> {
    let skills = outcomes.iter().map(|o| ((o.library, o.skill), (o.score, o.fires)));
    let skills = skills.into_group_map().into_iter().sorted_by_key(|skill| skill.0);
    let aucs = skills.map(|skill: (_, Vec<Scored>)| auc(&skill.1)).filter(|auc| !auc.is_nan());
    let side = |fires| outcomes.iter().filter(move |o| o.fires == fires);
    let right = |fires| share(side(fires).map(|o| (o.score >= FIRES) == fires));
    vec![mean(aucs), (right(true) + right(false)) / 2.0, share(side(true).map(|o| o.first))]
}

/// The figures of a plain likeness. It has no threshold, so no balanced accuracy.
fn baseline<T>(
    sets: &[Labelled<LabelledRequest>],
    embedder: &dyn Embedder,
    read: impl Fn(&Query) -> T,
    likeness: impl Fn(&T, &T) -> f32,
) -> Vec<f32> {
    let mut outcomes = Vec::new();
    for set in sets {
        let listings = set.plain_texts(embedder).iter().map(&read).collect_vec();
        let texts = set.labels.iter().map(|label| label.query.as_str()).collect_vec();
        for (label, query) in set.labels.iter().zip(Query::build(&texts, embedder)) {
            let skill = label.skill;
            let fires = label.fires;
            let query = read(&query);
            let scores = listings.iter().map(|listing| likeness(&query, listing)).collect_vec();
            let first = leader(&scores) == Some(skill);
            outcomes.push(Outcome {
                library: &set.name,
                skill,
                fires,
                score: scores[skill],
                first,
            });
        }
    }
    let mut figures = figures(&outcomes.iter().collect_vec());
    figures[1] = f32::NAN;
    figures
}

pub fn report(
    passes: &[Vec<Trial>; 2],
    folds: &Folds,
    sets: &[Labelled<LabelledRequest>],
    model: &dyn Embedder,
) -> String {
    let outcomes = passes.each_ref().map(|all| all.iter().map(|t| outcome(t, folds)).collect_vec());
    let of_kind = |pass: usize, kind: Kind| {
        let both = passes[pass].iter().zip(&outcomes[pass]);
        both.filter(|entry| entry.0.kind == kind).map(|entry| entry.1).collect_vec()
    };
    let real = [0, 1].map(|pass| of_kind(pass, Kind::Labelled(None)));
    let stems = |query: &Query| text::content_stems(&query.text, query.language);
    let coverage = |asked: &Vec<text::Stem>, listed: &Vec<text::Stem>| {
        share(asked.iter().unique().map(|stem| listed.contains(stem))).max(0.0)
    };
    let cosine =
        |a: &Query, b: &Query| a.sentence().zip(b.sentence()).map_or(0.0, |(a, b)| a.cosine(b));
    let methods = [
        ("Keyword coverage", baseline(sets, model, stems, coverage)),
        ("Sentence cosine", baseline(sets, model, Query::clone, cosine)),
        ("Router, without the model", figures(&real[0])),
        ("Router", figures(&real[1])),
    ];
    let methods = methods.map(|(name, figures)| (name.to_owned(), figures));

    let bands =
        [0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0].into_iter().tuple_windows().map(|(low, high)| {
            let within =
                real[1].iter().filter(|o| o.score >= low && (o.score < high || high == 1.0));
            let predicted = mean(within.clone().map(|o| o.score));
            let figures =
                vec![within.clone().count() as f32, predicted, share(within.map(|o| o.fires))];
            (format!("{low:.1} to {high:.1}"), figures)
        });

    let sizes = SMALL_SIZES.map(Some).into_iter().chain([None, Some(LARGE_SIZE)]).map(|size| {
        let labelled = of_kind(1, Kind::Labelled(size));
        let fired =
            |fires| share(labelled.iter().filter(|o| o.fires == fires).map(|o| o.score >= FIRES));
        let stray =
            |pass| share(of_kind(pass, Kind::OffTopic(size)).iter().map(|o| o.score >= FIRES));
        let name = size.map_or("Whole".to_owned(), |size| size.to_string());
        (name, vec![fired(true), fired(false), stray(1), stray(0)])
    });

    let exclusions = [(1, "With the model"), (0, "Without")].map(|(pass, name)| {
        let fires = |at: usize| outcomes[pass][at].score >= FIRES;
        let changes = passes[pass].iter().enumerate().filter_map(|(at, trial)| match trial.kind {
            Kind::Excluding { before, cause } if fires(cause) && fires(before) => {
                Some((trial.fires, !fires(at)))
            }
            _ => None,
        });
        let silenced = |good| share(changes.clone().filter(|c| c.0 == good).map(|c| c.1));
        let misfires = changes.clone().filter(|change| !change.0).count() as f32;
        (name.to_owned(), vec![misfires, silenced(false), silenced(true)])
    });
    [
        table(&["Routing", "AUC", "Balanced accuracy", "Top-1"], methods),
        table(&["Probability", "Requests", "Mean predicted", "Should fire"], bands),
        table(
            &[
                "Library size",
                "Good requests fire",
                "Near misses fire",
                "Off-topic fire",
                "Off-topic fire, no model",
            ],
            sizes,
        ),
        table(&["Exclusion", "Misfires", "Stopped", "Good requests broken"], exclusions),
    ]
    .concat()
}
