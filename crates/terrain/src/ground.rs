//! The kinds of ground.

/// A kind of ground other than open grass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// Nobody can cross it, or see through it.
    Rock,
    /// The same.
    Wall,
    /// A side's castle or camp.
    Building,
    /// It is crossed only at a bridge or a ford.
    Water,
    /// Firm ground over any other.
    Bridge,
    /// Water that can be waded.
    Ford,
    /// It slows, tires and disorders.
    Marsh,
    /// It hides, slows and disorders.
    Forest,
    /// It slows and tires.
    Mud,
    /// It slows and disorders.
    Rough,
    /// It slows and disorders more.
    Ditch,
    /// They stop horse.
    Stakes,
    /// Ground that is too steep to cross.
    Cliff,
}

impl Ground {
    /// Every kind, in the order in which a map paints them.
    pub const ALL: &[Self] = {
        use Ground::*;
        &[
            Rough, Mud, Ditch, Stakes, Cliff, Marsh, Forest, Water, Ford, Bridge, Rock, Wall,
            Building,
        ]
    };

    /// Its red, green and blue on the staff map, in sRGB.
    pub fn colour(self) -> [u8; 3] {
        let hex: u32 = match self {
            Self::Rough => 0xD6D0B0,
            Self::Mud => 0xCDB99C,
            Self::Ditch => 0x96805F,
            Self::Stakes => 0xB5925F,
            Self::Cliff => 0xB5A58C,
            Self::Marsh => 0xB9D1BD,
            Self::Forest => 0x9DBF8E,
            Self::Water => 0xA5C8E4,
            Self::Ford => 0xCFE2EF,
            Self::Bridge => 0xB99B6B,
            Self::Rock => 0x8F8F8F,
            Self::Wall | Self::Building => 0x6F6A62,
        };
        let [_, rgb @ ..] = hex.to_be_bytes();
        rgb
    }
}
