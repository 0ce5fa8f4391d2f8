//! Logistic regression by Newton's method, with a ridge penalty.

use nalgebra::{DMatrix, DVector};

use crate::predict::local::Signals;

const ROUNDS: usize = 8;

/// A choice among options, each with its signals. An option's log-odds are its weighted signals.
#[derive(Clone)]
pub struct Choice<S> {
    options: Vec<S>,
    chosen: usize,
    weight: f64,
}

impl<S: Signals> Choice<S> {
    pub fn among(options: Vec<S>, chosen: usize) -> Self {
        Self { options, chosen, weight: 1.0 }
    }

    /// Yes or no: a choice between these signals and none.
    pub fn whether(signals: S, yes: bool, weight: f64) -> Self {
        Self { options: vec![S::default(), signals], chosen: usize::from(yes), weight }
    }

    /// One column for each option.
    fn matrix(&self) -> DMatrix<f64> {
        let values = self.options.iter().flat_map(S::values).map(f64::from);
        DMatrix::from_iterator(S::NAMES.len(), self.options.len(), values)
    }
}

/// The likeliest weights. `ridge` pulls them toward 0 in proportion to each signal's variance,
/// so the scale of a signal doesn't matter and a constant one is free.
pub fn fit<S: Signals>(choices: &[Choice<S>], ridge: f64) -> S {
    let size = S::NAMES.len();
    let matrices: Vec<_> = choices.iter().map(Choice::matrix).collect();
    let last = choices.iter().filter_map(|choice| choice.options.last()).flat_map(S::values);
    let sample = DMatrix::from_iterator(size, choices.len(), last.map(f64::from));
    let penalties = (sample.column_variance() * ridge).add_scalar(1e-4);
    let mut weights = DVector::zeros(size);
    for _ in 0..ROUNDS {
        let mut slope = -penalties.component_mul(&weights);
        let mut curve = DMatrix::from_diagonal(&penalties);
        for (choice, options) in choices.iter().zip(&matrices) {
            let logits = options.tr_mul(&weights);
            let odds = logits.add_scalar(-logits.max()).map(f64::exp);
            let probabilities = &odds / odds.sum();
            let mean = options * &probabilities;
            slope += (options.column(choice.chosen) - &mean) * choice.weight;
            for (option, probability) in options.column_iter().zip(&probabilities) {
                let off = option - &mean;
                // Fills the lower triangle, which is all that the solver reads.
                curve.syger(choice.weight * probability, &off, &off, 1.0);
            }
        }
        let Some(curve) = curve.cholesky() else { break };
        weights += curve.solve(&slope);
    }
    S::from_values(weights.iter().map(|&weight| weight as f32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::predict::local::FireSignals;

    #[test]
    fn finds_the_log_odds() {
        // Odds of 1 to 3 without the signal, and 3 to 1 with it.
        let rows = [(0.0, true, 10.0), (0.0, false, 30.0), (1.0, true, 30.0), (1.0, false, 10.0)];
        let choices = rows.map(|(fit, yes, count)| {
            Choice::whether(FireSignals { bias: 1.0, fit, ..FireSignals::default() }, yes, count)
        });
        let found = fit(&choices, 0.0);
        assert!((found.bias + libm::logf(3.0)).abs() < 1e-3, "{found:?}");
        assert!((found.fit - libm::logf(9.0)).abs() < 1e-3, "{found:?}");
        assert!(fit(&choices, 50.0).fit < 1.0);
    }
}
