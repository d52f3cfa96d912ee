//! What a figure counts, and how it is written.

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Nanos,
    Bytes,
    Percent,
    PerSecond,
    Ratio,
}

impl Unit {
    pub fn more_is_better(self) -> bool {
        matches!(self, Self::Percent | Self::PerSecond)
    }

    pub fn show(self, figure: f64) -> String {
        let (divisor, suffix) = self.scale_for(figure);
        format!("{}{suffix}", three_digits(figure / divisor))
    }

    /// The divisor and the suffix that suit a figure of this size.
    pub(crate) fn scale_for(self, figure: f64) -> (f64, &'static str) {
        match self {
            Self::Nanos if figure >= 1e9 => (1e9, " s"),
            Self::Nanos if figure >= 1e6 => (1e6, " ms"),
            Self::Nanos if figure >= 1e3 => (1e3, " µs"),
            Self::Nanos => (1.0, " ns"),
            Self::Bytes => (1.0, " B"),
            Self::Percent => (1.0, "%"),
            Self::PerSecond => (1.0, "/s"),
            Self::Ratio => (1.0, "×"),
        }
    }
}

pub(crate) fn three_digits(number: f64) -> String {
    let decimals = match number.abs() {
        0.0 | 100.0.. => 0,
        10.0.. => 1,
        _ => 2,
    };
    format!("{number:.decimals$}")
}
