//! The figures of several rounds, boiled down to three.

use crate::unit::{Unit, three_digits};

#[derive(Clone, Copy)]
pub struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Spread {
    /// There must be at least one figure.
    pub fn of(figures: &[f64]) -> Self {
        let mut sorted = figures.to_vec();
        sorted.sort_by(f64::total_cmp);
        let last = sorted.len() - 1;
        Self {
            low: sorted[0],
            median: sorted[last / 2].midpoint(sorted[last.div_ceil(2)]),
            high: sorted[last],
        }
    }

    /// Divides round by round, so that a slow minute on the machine reaches both sides.
    pub fn of_ratios(above: &[f64], below: &[f64]) -> Self {
        let ratios = above.iter().zip(below).map(|(above, below)| above / below);
        Self::of(&Vec::from_iter(ratios))
    }

    /// The median, and in brackets the lowest and the highest if they differ.
    pub fn show(self, unit: Unit) -> String {
        let (divisor, _) = unit.scale_for(self.median);
        let [low, high] = [self.low, self.high].map(|figure| three_digits(figure / divisor));
        let median = unit.show(self.median);
        if low == high {
            median
        } else {
            format!("{median} ({low}–{high})")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_range_is_in_the_unit_of_the_median() {
        let shown = |figures| Spread::of(figures).show(Unit::Nanos);
        assert_eq!(shown(&[12_000.0, 900.0, 1_500.0]), "1.50 µs (0.90–12.0)");
        assert_eq!(shown(&[100.0, 400.0, 200.0, 900.0]), "300 ns (100–900)");
        assert_eq!(shown(&[0.0]), "0 ns");
    }

    #[test]
    fn a_ratio_is_taken_within_each_round() {
        let ratios = Spread::of_ratios(&[1.0, 30.0, 4.0], &[4.0, 10.0, 2.0]);
        assert_eq!(ratios.show(Unit::Ratio), "2.00× (0.25–3.00)");
    }
}
