//! Logistic regression by Newton's method, with a ridge penalty.

const ROUNDS: usize = 8;

/// A choice among options, each with its signals. An option's log-odds are its weighted signals.
pub struct Choice<const N: usize> {
    options: Vec<[f32; N]>,
    chosen: usize,
    weight: f64,
}

impl<const N: usize> Choice<N> {
    pub fn among(options: Vec<[f32; N]>, chosen: usize) -> Self {
        Self { options, chosen, weight: 1.0 }
    }

    /// Yes or no: a choice between these signals and none.
    pub fn whether(signals: [f32; N], yes: bool, weight: f64) -> Self {
        Self { options: vec![[0.0; N], signals], chosen: usize::from(yes), weight }
    }

    fn probabilities(&self, weights: &[f64; N]) -> Vec<f64> {
        let logit = |option: &[f32; N]| (0..N).map(|i| weights[i] * f64::from(option[i])).sum();
        let mut values: Vec<f64> = self.options.iter().map(logit).collect();
        let top = values.iter().copied().fold(f64::MIN, f64::max);
        values.iter_mut().for_each(|value| *value = (*value - top).exp());
        let total: f64 = values.iter().sum();
        values.iter_mut().for_each(|value| *value /= total);
        values
    }
}

/// The likeliest weights. `ridge` pulls them toward 0 in proportion to each signal's variance,
/// so the scale of a signal doesn't matter and a constant one is free.
pub fn fit<const N: usize>(choices: &[Choice<N>], ridge: f64) -> [f32; N] {
    let penalties: [f64; N] = std::array::from_fn(|i| {
        let values = choices.iter().filter_map(|c| c.options.last()).map(|o| f64::from(o[i]));
        let count = choices.len().max(1) as f64;
        let mean = values.clone().sum::<f64>() / count;
        ridge * values.map(|value| (value - mean).powi(2)).sum::<f64>() / count + 1e-4
    });
    let mut weights = [0.0; N];
    for _ in 0..ROUNDS {
        let mut slope: [f64; N] = std::array::from_fn(|i| -penalties[i] * weights[i]);
        let mut curve = [[0.0; N]; N];
        (0..N).for_each(|i| curve[i][i] = penalties[i]);
        for choice in choices {
            let probabilities = choice.probabilities(&weights);
            let options = || choice.options.iter().zip(&probabilities);
            let mean: [f64; N] =
                std::array::from_fn(|i| options().map(|(o, p)| p * f64::from(o[i])).sum());
            for (at, (option, probability)) in options().enumerate() {
                let off: [f64; N] = std::array::from_fn(|i| f64::from(option[i]) - mean[i]);
                for i in 0..N {
                    slope[i] += if at == choice.chosen { choice.weight * off[i] } else { 0.0 };
                    let scale = choice.weight * probability * off[i];
                    (0..N).for_each(|j| curve[i][j] += scale * off[j]);
                }
            }
        }
        weights.iter_mut().zip(solve(curve, slope)).for_each(|(weight, step)| *weight += step);
    }
    weights.map(|weight| weight as f32)
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve<const N: usize>(mut matrix: [[f64; N]; N], mut right: [f64; N]) -> [f64; N] {
    for pivot in 0..N {
        for row in (0..N).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / matrix[pivot][pivot];
            (0..N).for_each(|column| matrix[row][column] -= factor * matrix[pivot][column]);
            right[row] -= factor * right[pivot];
        }
    }
    std::array::from_fn(|i| right[i] / matrix[i][i])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_log_odds() {
        // Odds of 1 to 3 without the signal, and 3 to 1 with it.
        let rows = [(0.0, true, 10.0), (0.0, false, 30.0), (1.0, true, 30.0), (1.0, false, 10.0)];
        let choices = rows.map(|(signal, yes, count)| Choice::whether([1.0, signal], yes, count));
        let expected = [-libm::logf(3.0), libm::logf(9.0)];
        for (found, expected) in fit(&choices, 0.0).iter().zip(expected) {
            assert!((found - expected).abs() < 1e-3, "{found} against {expected}");
        }
        assert!(fit(&choices, 50.0)[1] < 1.0);
    }
}
