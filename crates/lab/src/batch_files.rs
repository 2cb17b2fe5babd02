//! The names of the files in a batch's folder, and how to recognise one.

use std::path::Path;

use serde::{Deserialize, Serialize};

pub const SCENARIO: &str = "scenario.ron";

pub const MANIFEST: &str = "batch.json";

pub const RECORD: &str = "runs.jsonl";

pub const TABLE: &str = "runs.csv";

pub const BY_DESIGN: &str = "by_design.csv";

pub const REQUESTS: &str = "requested.json";

pub const LOCK: &str = "batch.lock";

pub const FILES: [&str; 7] = [SCENARIO, MANIFEST, RECORD, TABLE, BY_DESIGN, LOCK, REQUESTS];

/// Which experiment a folder holds. More seeds and more swept values leave it the same one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub release: String,
    /// The fingerprint of the rules. A folder that is older than it has none.
    #[serde(default)]
    pub rules: Option<String>,
    pub scenario: String,
    /// Before any swept value is set.
    pub scenario_hash: String,
    pub swept: Vec<String>,
}

/// Whether a folder is, or once was, a batch's.
pub fn is_a_batch(folder: &Path) -> bool {
    [MANIFEST, RECORD].iter().any(|name| folder.join(name).exists())
}

/// By its name and its folder, or by how it opens if it has been copied elsewhere.
pub fn is_part_of_a_batch(path: &Path, opening: &str) -> bool {
    let is_named = |name: &&str| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(name));
    let is_in_place = path.parent().is_some_and(|folder| folder.join(MANIFEST).exists());
    let first_line = opening.lines().next().unwrap_or_default();
    (is_in_place && FILES.iter().any(is_named))
        || (first_line.starts_with('{') && first_line.contains("\"experiment\":"))
        || serde_json::from_str::<Manifest>(opening).is_ok()
}
