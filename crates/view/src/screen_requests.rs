//! What the overlay asks of the window: full screen, a picture of it, and a passing message.

use bevy::prelude::*;

#[derive(Resource, Default)]
pub struct Screen {
    /// Full screen, with the panels hidden.
    pub is_presenting: bool,
    /// In another page, where the side panel opens only for a unit or for the gallery.
    pub is_embedded: bool,
    pub wants_picture: bool,
    /// Words to show, and for how many more real seconds.
    pub message: Option<(String, f32)>,
    /// Set in each frame by whatever will change without any input.
    pub is_awaiting: bool,
    pub never_rests: bool,
    /// Those of the "What if" tab, for a web page to read.
    pub odds: Option<warhive_lab::Wins>,
}
