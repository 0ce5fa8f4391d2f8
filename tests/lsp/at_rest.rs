//! A server at rest reports exactly what a fresh `check` would.

use super::churn::{self, Churn};
use crate::support::Sandbox;

fn holds(seed: u8, semantic: &str, variants: usize) {
    let (sandbox, mut churn) = (Sandbox::new(), Churn::new(seed, variants));
    let mut editor = super::start(&sandbox, semantic);
    (0..8 * variants).for_each(|_| churn.create(&editor));
    for round in 0..3 {
        for step in 0..40 {
            churn.step(&mut editor);
            if step == 20 {
                editor.settle();
            }
        }
        churn.create(&editor);
        churn::save_all(&mut editor);
        let expected = churn::checked(&sandbox.json(&["check", "--semantic", semantic]));
        editor.settle();
        let actual = churn::published(&editor);
        let differences: Vec<&String> = expected.symmetric_difference(&actual).collect();
        assert!(
            !expected.is_empty() && differences.is_empty(),
            "seed {seed}, round {round}: {differences:#?}"
        );
    }
}

#[test]
fn without_the_model() {
    (1..=3).for_each(|seed| holds(seed, "off", 1));
}

#[test]
fn with_the_model() {
    holds(4, "required", 1);
}

/// A library this large is scored through an overlay while it is edited.
#[test]
fn in_a_large_library() {
    holds(5, "off", 20);
}
