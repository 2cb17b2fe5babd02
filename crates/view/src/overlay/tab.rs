//! The tabs of the side panel.

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Battle,
    Unit,
    Command,
    Plots,
    WhatIf,
    View,
    /// These two have buttons in the top bar.
    Gallery,
    Orders,
}
