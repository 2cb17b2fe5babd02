//! Estimates from samples, with their 95% intervals.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub n: usize,
    pub mean: f64,
    pub median: f64,
    /// The sample's standard deviation. One value has none.
    pub deviation: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

/// The 95% Wilson interval of a share of so many trials.
pub fn wilson(share: f64, trials: f64) -> [f64; 2] {
    const Z: f64 = 1.959_964;
    let spread = Z * Z / trials;
    let middle = (share + spread / 2.0) / (1.0 + spread);
    let half = (spread * share * (1.0 - share) + spread * spread / 4.0).sqrt() / (1.0 + spread);
    [(middle - half).clamp(0.0, share), (middle + half).clamp(share, 1.0)]
}

impl Estimate {
    /// With Student's interval for the mean. The order of the values does not matter.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.into_iter().collect();
        values.sort_by(f64::total_cmp);
        let (n, count) = (values.len(), values.len() as f64);
        let median = values.get(n / 2)?.midpoint(values[(n - 1) / 2]);
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let deviation = (n > 1).then(|| (squares / (count - 1.0)).sqrt());
        let interval = deviation.and_then(|deviation| {
            let t = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(0.975);
            Some([-t, t].map(|t| mean + t * deviation / count.sqrt()))
        });
        Some(Self { n, mean, median, deviation, interval })
    }

    /// Cuts the interval to the values that the mean could have.
    pub fn within(self, least: f64, most: f64) -> Self {
        Self { interval: self.interval.map(|ends| ends.map(|end| end.clamp(least, most))), ..self }
    }

    /// Of values that are each 0 or 1, with Wilson's interval.
    pub fn of_rate(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        Self::of(values).map(|it| Self { interval: Some(wilson(it.mean, it.n as f64)), ..it })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn to_3_places(pair: [f64; 2]) -> String {
        format!("{:.3} {:.3}", pair[0], pair[1])
    }

    #[test]
    fn a_mean_has_students_interval() {
        // The deviation is √(20/3), and t is 3.182 with three degrees of freedom.
        let estimate = Estimate::of([8.0, 2.0, 4.0, 6.0]).unwrap();
        assert_eq!(to_3_places([estimate.median, estimate.deviation.unwrap()]), "5.000 2.582");
        assert_eq!(to_3_places(estimate.interval.unwrap()), "0.891 9.109");
        assert_eq!(Estimate::of([3.0]).map(|it| (it.median, it.interval)), Some((3.0, None)));
        assert_eq!(Estimate::of([]), None);
        assert_eq!(to_3_places(estimate.within(1.0, 10.0).interval.unwrap()), "1.000 9.109");
    }

    #[test]
    fn a_rate_has_wilsons() {
        let rate = Estimate::of_rate((0..20).map(|run| f64::from(run < 5))).unwrap();
        assert_eq!(to_3_places(rate.interval.unwrap()), "0.112 0.469");
        assert_eq!(to_3_places(wilson(0.0, 10.0)), "0.000 0.278");
    }
}
