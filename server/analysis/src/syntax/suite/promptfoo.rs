//! promptfoo's tests: a request in `vars`, and `skill-used` or `not-skill-used` assertions.

use super::shapes::{member, query_field};
use super::{About, Case};
use crate::syntax::frontmatter::{Item, Value};

/// The cases in a config or in a file that is only a list of tests.
pub(super) fn cases(root: &Value) -> Vec<Case> {
    let tests = member(root, "tests").unwrap_or(root);
    let shared = member(root, "defaultTest").map_or(&[][..], assertions);
    let mut cases = Vec::new();
    for test in tests.items() {
        let Some(vars) = member(&test.value, "vars") else { continue };
        let request = match vars.fields() {
            [only] => Some(only),
            _ => query_field(vars),
        };
        let Some(request) = request.map(|field| &field.value) else { continue };
        // promptfoo runs a test once for each member of a list.
        let requests = request.items().iter().map(|item| &item.value).chain([request]);
        for query in requests.filter_map(Value::scalar) {
            if query.text.is_empty() || query.text.starts_with("file://") {
                continue;
            }
            for assertion in shared.iter().chain(assertions(&test.value)) {
                for (skill, should_trigger) in expectations(&assertion.value) {
                    cases.push(Case::new(query, should_trigger, About::Skill(skill)));
                }
            }
        }
    }
    cases
}

fn assertions(test: &Value) -> &[Item] {
    member(test, "assert").map_or(&[], Value::items)
}

/// Each skill that an assertion names, and whether it should fire.
fn expectations(assertion: &Value) -> Vec<(String, bool)> {
    let text = |map, key| Some(member(map, key)?.scalar()?.text.as_str());
    let Some(value) = member(assertion, "value") else { return Vec::new() };
    let is_used = match text(assertion, "type") {
        Some("skill-used") => text(value, "max") != Some("0"),
        Some("not-skill-used") => false,
        _ => return Vec::new(),
    };
    let one = member(value, "name").unwrap_or(value);
    let names = value.items().iter().map(|item| &item.value).chain([one]);
    names.filter_map(Value::scalar).map(|name| (name.text.clone(), is_used)).collect()
}
