//! A pair of skills, with its scores put into bands.

use std::fmt;

use serde::Serialize;

use crate::base::severity::Severity;
use crate::library::config::{Bands, Profile};
use crate::library::{EntryKind, SkillId};
use crate::predict::{Analysis, Pair, Shape};

#[derive(Debug, Clone, PartialEq)]
pub struct Conflict {
    pub a: SkillId,
    pub b: SkillId,
    pub pair: Pair,
    pub band: Band,
    pub collision_band: Severity,
    /// Present from the fail band up.
    pub class: Option<Class>,
    /// Whether the two meet only where two plugins are both installed.
    pub needs_both_plugins: bool,
    /// Whether it is only a hint: it has no request or phrases to show, or it is in the lower half
    /// of the warn band, where most pairs are harmless.
    pub is_faint: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Band {
    Pass,
    Warn,
    Fail,
    Critical,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Class {
    /// The same intent.
    Duplicate,
    /// Partly distinct scope.
    Overlap,
}

impl Conflict {
    pub fn new(analysis: &Analysis, a: SkillId, b: SkillId) -> Self {
        Self::of(analysis, a, b, analysis.predictor().pair(a, b))
    }

    pub(crate) fn of(analysis: &Analysis, a: SkillId, b: SkillId, pair: Pair) -> Self {
        let bands = &analysis.config().bands;
        let band = Band::of(pair.overlap, bands);
        let passed = bands.collision.iter().filter(|&&floor| pair.collision.score >= floor).count();
        let collision_band = Severity::WORST_FIRST[3 - passed];
        let class = (band >= Band::Fail).then_some(if pair.is_duplicate() {
            Class::Duplicate
        } else {
            Class::Overlap
        });
        let needs_both_plugins = analysis.installs().needs_both_plugins(a, b);
        let is_slight = analysis.config().profile == Profile::Recommended
            && pair.overlap <= bands.overlap[0].midpoint(bands.overlap[1]);
        // A built-in's text is only a summary, too rough to be matched by its meaning alone.
        let is_guess = pair.shared_keywords.is_empty()
            && [a, b].iter().any(|&id| analysis.entry(id).kind() == EntryKind::BuiltIn);
        let has_nothing_to_show = pair.request.is_none() && (pair.phrases.is_none() || is_guess);
        let is_faint = is_slight || has_nothing_to_show;
        Self { a, b, pair, band, collision_band, class, needs_both_plugins, is_faint }
    }

    pub fn severity(&self) -> Severity {
        let severity = match self.band {
            Band::Pass => Severity::Low,
            _ if self.is_faint => Severity::Low,
            // Whichever of the two loads, the same work is done.
            _ if matches!(self.pair.shape, Some(Shape::Wrapper(_))) => Severity::Medium,
            Band::Warn => Severity::Medium,
            Band::Fail => Severity::High,
            Band::Critical => Severity::Critical,
        };
        if self.needs_both_plugins { severity.lower() } else { severity }
    }
}

impl Band {
    pub fn of(overlap: u8, bands: &Bands) -> Self {
        let passed = bands.overlap.iter().filter(|&&top| overlap > top).count();
        [Self::Pass, Self::Warn, Self::Fail, Self::Critical][passed]
    }
}

impl fmt::Display for Band {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["pass", "warn", "fail", "critical"][*self as usize])
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["DUPLICATE", "OVERLAP"][*self as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::config::Config;

    #[test]
    fn the_lower_half_of_the_warn_band_is_a_hint_unless_strict() {
        let severity = |profile, pass: i16, warn: i16| {
            let skills =
                [("tides", "Looks up tides."), ("sea-levels", "Looks up sea levels and tides.")];
            let analysis = crate::testing::described(&skills);
            let overlap = i16::from(analysis.predictor().overlap(0, 1));
            let mut config = Config { profile, ..Config::default() };
            config.bands.overlap = [(overlap + pass) as u8, (overlap + warn) as u8, 100];
            let entries = analysis.ids().map(|id| analysis.entry(id).clone()).collect();
            Conflict::new(&analysis.rebuilt(entries, config, analysis.shared_embedder()), 0, 1)
                .severity()
        };
        assert_eq!(severity(Profile::Recommended, -1, 3), Severity::Low);
        assert_eq!(severity(Profile::Recommended, -3, 1), Severity::Medium);
        assert_eq!(severity(Profile::Strict, -1, 3), Severity::Medium);
    }

    #[test]
    fn a_band_includes_its_top() {
        let bands = [20, 21, 50, 51, 80, 81].map(|overlap| Band::of(overlap, &Bands::default()));
        assert_eq!(
            bands,
            [Band::Pass, Band::Warn, Band::Warn, Band::Fail, Band::Fail, Band::Critical]
        );
    }
}
