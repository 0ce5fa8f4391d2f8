//! Files that no host loads from where they are. A test's fixture is often broken on purpose, and
//! a template unfinished, so their findings are quieter and `check --fix` leaves them alone.

use crate::base::severity::Severity;
use crate::library::Reason;
use crate::lint::context::Context;
use crate::lint::finding::Finding;

/// What the file is, if it is not one of its library's skills.
pub fn role(cx: &Context<'_>) -> Option<&'static str> {
    let role = match cx.entry.place.apart.as_ref()?.reason {
        Reason::Sample => "a fixture or template",
        Reason::Backup => "a backup or draft",
        Reason::Bundled => "one of another skill's files",
        Reason::Translation | Reason::Outside => return None,
    };
    // Where there is nothing else, these are the library.
    cx.analysis.own_ids().any(|id| cx.analysis.entry(id).place.apart.is_none()).then_some(role)
}

/// `findings`, no louder than medium if the file has a [`role`].
pub fn temper(cx: &Context<'_>, mut findings: Vec<Finding>) -> Vec<Finding> {
    for finding in findings.iter_mut().filter(|finding| finding.severity > Severity::Medium) {
        let Some(role) = role(cx) else { break };
        finding.severity = Severity::Medium;
        finding.message.push_str(&format!(
            " This file looks like {role}, so that matters only if it is loaded as a skill."
        ));
    }
    findings
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::library::config::Config;
    use crate::library::{Entry, Place};
    use crate::lint::finding::FixKind;
    use crate::testing::{analysis_of, entry, findings, fixes};

    #[test]
    fn a_fixture_is_quieter_unless_it_is_all_there_is() {
        let verdict = |paths: &[&str]| {
            let placed = |path: &&str| Entry {
                place: Arc::new(Place::of(path, &[])),
                ..entry(path, "# A\n", &[])
            };
            let analysis = analysis_of(paths.iter().map(placed).collect(), Config::default());
            let rule = crate::lint::rules::find("missing-frontmatter").unwrap();
            (findings(rule, &analysis)[0].severity, fixes(rule, &analysis)[0].kind)
        };
        let paths = ["ci/fixtures/bare/SKILL.md", "skills/tides/SKILL.md"];
        assert_eq!(verdict(&paths), (Severity::Medium, FixKind::Wording));
        assert_eq!(verdict(&paths[..1]), (Severity::Critical, FixKind::Safe));
    }
}
