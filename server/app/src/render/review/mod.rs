//! One skill's review, as it is shown.

mod show;

use serde::Serialize;
use skill_analysis::review::{Finding, Review};
use skill_analysis::{Analysis, SkillId};

use crate::io::bundle;
use crate::render::page::Page;

#[derive(Serialize)]
pub struct Report<'a> {
    skill: &'a str,
    path: &'a str,
    basis: &'static str,
    #[serde(flatten)]
    review: &'a Review,
    most_valuable_change: Option<&'a Finding>,
    baseline: &'static str,
}

impl<'a> Report<'a> {
    pub fn new(analysis: &'a Analysis, id: SkillId, review: &'a Review) -> Self {
        Self {
            skill: &analysis.skill(id).name,
            path: &analysis.entry(id).path,
            basis: if review.is_judged { show::JUDGED } else { show::BASIS },
            review,
            most_valuable_change: review.most_valuable_change(),
            baseline: show::BASELINE,
        }
    }
}

/// The review of one skill, as a Markdown page. `text` is its file, as the library has it.
pub fn markdown(analysis: &Analysis, id: SkillId, text: &str) -> String {
    let review = Review::new(analysis, id, text, &bundle::read(&analysis.entry(id).file), None);
    Report::new(analysis, id, &review).show(Page::markdown)
}
