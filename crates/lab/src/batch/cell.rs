//! One combination of swept values, and the order that such combinations sort in.

use std::collections::BTreeMap;

/// A value for each swept path.
pub type Cell = BTreeMap<String, String>;

pub fn assignments(cell: &Cell) -> Vec<String> {
    cell.iter().map(|(path, value)| format!("{path}={value}")).collect()
}

/// A cell's short name, where its paths are given elsewhere.
pub fn values_of(cell: &Cell) -> String {
    cell.values().cloned().collect::<Vec<_>>().join(", ")
}

/// Numbers sort as numbers, within brackets too, and before words.
pub fn compare_values(a: &str, b: &str) -> std::cmp::Ordering {
    let numbers = |value: &str| -> Vec<f64> {
        let parts = value.split(['(', ')', '[', ']', ',']).map(str::trim);
        parts.filter(|it| !it.is_empty()).map(|it| it.parse().unwrap_or(f64::INFINITY)).collect()
    };
    let mut orders = numbers(a).into_iter().zip(numbers(b)).map(|(a, b)| a.total_cmp(&b));
    orders.find(|order| order.is_ne()).unwrap_or_else(|| a.cmp(b))
}

pub fn compare_cells(a: &Cell, b: &Cell) -> std::cmp::Ordering {
    let mut orders = a.values().zip(b.values()).map(|(a, b)| compare_values(a, b));
    orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
}
