//! Skills that one host can load, and still seldom lists together.

use itertools::Itertools;

use super::{EntryKind, Library, Place, Scope, SkillId, paths};
use crate::syntax::reading::path_globs;

impl Library {
    /// Whether two competing skills are seldom in one list: each is for other files or for
    /// another project, or one comes with a host that the other isn't written for.
    pub fn seldom_meet(&self, a: SkillId, b: SkillId) -> bool {
        let places = [a, b].map(|id| &*self.entry(id).place);
        if places.iter().any(|place| place.kind == EntryKind::BuiltIn) {
            return !places[0].hosts.intersects(places[1].hosts);
        }
        if let [Some(a), Some(b)] = places.map(subproject)
            && paths::below(a, b).is_none()
            && paths::below(b, a).is_none()
        {
            return true;
        }
        let waits = |place: &&Place| {
            let is_read = place.hosts.iter().all(|host| host.reads("paths"));
            is_read && place.kind == EntryKind::Skill && place.plugin.is_none()
        };
        let [a, b] = [a, b].map(|id| path_globs(&self.skill(id).frontmatter));
        let are_scoped = places.iter().all(waits) && !a.is_empty() && !b.is_empty();
        are_scoped && a.iter().cartesian_product(&b).all(|(a, b)| are_disjoint(a, b))
    }
}

/// The folder of the nested project that a skill belongs to, if it is loaded no other way.
fn subproject(place: &Place) -> Option<&str> {
    match place.loads.iter().map(|load| &load.scope).all_equal_value() {
        Ok(Scope::Project(folder)) if place.loads[0].in_subproject => Some(folder),
        _ => None,
    }
}

/// Whether no path can match both globs, as their plain starts or plain ends show.
fn are_disjoint(a: &str, b: &str) -> bool {
    let is_wild = |character| "*?[]{}!".contains(character);
    // A glob with no folder in it matches at any depth.
    let [start_a, start_b] = [a, b].map(|glob| {
        let glob = glob.trim_start_matches(['.', '/']);
        if glob.contains('/') { glob.split(is_wild).next().unwrap_or_default() } else { "" }
    });
    // A glob that ends in no extension may name a folder.
    let [end_a, end_b] = [a, b].map(|glob| {
        let end = glob.rsplit(is_wild).next().unwrap_or_default();
        if paths::name(end).contains('.') { end } else { "" }
    });
    !(start_a.starts_with(start_b) || start_b.starts_with(start_a))
        || !(end_a.ends_with(end_b) || end_b.ends_with(end_a))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_are_disjoint_only_when_that_is_plain() {
        assert!(are_disjoint("**/*.py", "src/**/*.rs") && are_disjoint("web/**", "api/**"));
        for other in ["src/**", "*.{py,rs}", "test_*.py", "src", "**/tests"] {
            assert!(!are_disjoint("src/**/*.py", other), "{other}");
        }
    }
}
