//! How a skill's trigger tests stand with the verdicts.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::library::SkillId;
use crate::library::requests::authored;
use crate::predict::{Analysis, VerdictState};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize)]
pub struct Tally {
    /// A fresh verdict passes the test.
    pub verified: usize,
    /// A fresh verdict fails it.
    pub failing: usize,
    pub stale: usize,
    /// It was never asked.
    pub unverified: usize,
}

impl Tally {
    /// The tests of these skills, together. It asks nothing of the router.
    pub fn of(analysis: &Analysis, skills: impl IntoIterator<Item = SkillId>) -> Self {
        let mut tally = Self::default();
        for id in skills {
            for test in authored(analysis.entry(id)) {
                let count = match analysis.verdict(&test.text, Some(id)) {
                    VerdictState::Open => &mut tally.unverified,
                    VerdictState::Stale => &mut tally.stale,
                    VerdictState::Fresh(verdict) => {
                        let fires = verdict.answer() == analysis.stamp(id);
                        if fires == test.should_fire {
                            &mut tally.verified
                        } else {
                            &mut tally.failing
                        }
                    }
                };
                *count += 1;
            }
        }
        tally
    }

    pub fn total(&self) -> usize {
        self.verified + self.failing + self.stale + self.unverified
    }
}

/// "9 verified, 1 failing, 2 stale".
impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.total() == 0 {
            return f.write_str("no trigger tests");
        }
        let counts = [
            (self.verified, "verified"),
            (self.failing, "failing"),
            (self.stale, "stale"),
            (self.unverified, "unverified"),
        ];
        let parts = counts.iter().filter(|(count, _)| *count > 0);
        f.write_str(&parts.map(|(count, label)| format!("{count} {label}")).join(", "))
    }
}
