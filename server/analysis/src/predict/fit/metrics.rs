//! Measures of a prediction, and the tables that show them.

use itertools::Itertools;

/// A prediction, and what was true.
pub type Scored = (f32, bool);

/// The share that are true, or NaN of none.
pub fn share(flags: impl IntoIterator<Item = bool>) -> f32 {
    mean(flags.into_iter().map(f32::from))
}

pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), v| (sum + v, n + 1.0));
    sum / count
}

/// How often a true case scores above a false one. A tie counts half.
pub fn auc(scored: &[Scored]) -> f32 {
    let side = |truth| scored.iter().filter(move |case| case.1 == truth).map(|case| case.0);
    let pairs = side(true).cartesian_product(side(false));
    mean(pairs.map(|(yes, no)| if yes == no { 0.5 } else { f32::from(yes > no) }))
}

/// The mean precision at each true case. Tied scores are taken together.
pub fn average_precision(scored: &[Scored]) -> f32 {
    let precision = |floor| share(scored.iter().filter(|c| c.0 >= floor).map(|case| case.1));
    mean(scored.iter().filter(|case| case.1).map(|case| precision(case.0)))
}

/// A Markdown table. A figure that doesn't apply is NaN, and shows as a dash.
pub fn table(head: &[&str], rows: impl IntoIterator<Item = (String, Vec<f32>)>) -> String {
    let cell = |value: &f32| match value {
        _ if value.is_nan() => "-".to_owned(),
        _ if *value > 1.0 => format!("{value:.0}"),
        _ => format!("{value:.3}"),
    };
    let rows = rows
        .into_iter()
        .map(|(name, values)| format!("| {name} | {} |\n", values.iter().map(cell).join(" | ")));
    format!("\n| {} |\n|{}\n{}", head.join(" | "), "---|".repeat(head.len()), rows.format(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_earn_nothing_from_their_order() {
        let scored = [(0.9, true), (0.5, true), (0.5, false), (0.1, false)];
        assert_eq!(auc(&scored), 0.875);
        assert_eq!(average_precision(&scored), (1.0 + 2.0 / 3.0) / 2.0);
    }
}
