//! The unit of a setting, for the axis of a chart. The last name in its path decides it.

const UNITS: [(&str, &[&str]); 12] = [
    ("seconds per 100 m", &["delay"]),
    ("share lost per 100 m", &["loss"]),
    ("metres per 100 m", &["blur"]),
    (
        "seconds",
        &[
            "time_limit",
            "interval",
            "silence",
            "stand",
            "memory",
            "patience",
            "danger_memory",
            "stand_down",
            "search_time",
            "about_turn",
            "engage_time",
            "muster_time",
            "parry_recovery",
            "recovery",
            "within",
            "reload",
            "half_life",
            "reaction",
            "at",
        ],
    ),
    (
        "metres",
        &[
            "size",
            "rock_size",
            "line_gap",
            "sight",
            "site_sight",
            "wary",
            "range",
            "reach",
            "radius",
            "spacing",
            "general_behind",
            "neighbourhood",
            "shout",
            "personal_space",
            "forest_cover",
            "forest_depth",
            "alarm_range",
            "charge_range",
            "engage_range",
            "gather_range",
            "conflict_range",
            "hold_range",
            "break_range",
            "guard_distance",
            "muster_distance",
            "danger_range",
            "general_range",
            "clearance",
            "keeps_off",
        ],
    ),
    (
        "metres a second",
        &["walk_speed", "run_speed", "march_speed", "charge_speed", "range_growth", "speed"],
    ),
    ("units", &["count", "troops_per_captain", "max_recruits"]),
    ("resources", &["stock", "load", "recruit_cost", "site_amount", "remains"]),
    (
        "a second",
        &[
            "tick_rate",
            "think_rate",
            "heal_rate",
            "rest_rate",
            "gather_rate",
            "run_cost",
            "nursing_rate",
            "stamina_recovery",
        ],
    ),
    (
        "share",
        &[
            "outnumbered_share",
            "injured_share",
            "injured_below",
            "host_share",
            "muster_share",
            "parry",
            "braced_parry",
            "chance",
            "independence",
            "caution",
            "scouting",
            "guarding",
            "gait",
            "hill_edge",
            "spent_speed",
            "ford_speed",
            "marsh_speed",
            "forest_speed",
            "armour",
            "shield",
            "scatter",
            "quarter",
            "broken_share",
            "nursed_to",
            "cover",
            "cramp",
        ],
    ),
    ("points", &["health", "stamina", "damage", "cost", "parry_cost"]),
    ("degrees", &["front_arc", "facing"]),
];

pub fn unit_of(path: &str) -> Option<&'static str> {
    // Its `loss` and `recovery` are not those of messages and strikes.
    if path.to_ascii_lowercase().contains("cohesion.") {
        return Some("cohesion");
    }
    let name = path.rsplit('.').find(|name| name.parse::<usize>().is_err())?;
    UNITS
        .iter()
        .find(|(_, names)| names.iter().any(|it| it.eq_ignore_ascii_case(name)))
        .map(|(unit, _)| *unit)
}
