//! Message loss, delay and blur. All three grow with the range.

use std::f32::consts::TAU;

use bevy::{math::ops, prelude::*};
use warhive_scenario::MessageSettings;
use warhive_tactics::{RandomStreams, RngPurpose};

use crate::core::Clock;

/// The scenario gives its rates for this many metres.
const RATED_RANGE: f32 = 100.0;

/// A channel is slow if its delay is longer than so many intervals between reports.
const SLOW_INTERVALS: f32 = 8.0;

/// It is also slow if its delay is longer than this.
const SLOW_SECONDS: f32 = 16.0;

/// The way between a sender and a receiver.
pub struct Channel<'a> {
    rates: &'a MessageSettings,
    /// In multiples of [`RATED_RANGE`].
    range: f32,
}

impl<'a> Channel<'a> {
    pub fn new(rates: &'a MessageSettings, from: Vec2, to: Vec2) -> Self {
        Self { rates, range: from.distance(to) / RATED_RANGE }
    }

    /// With no delay, it is infinite.
    pub fn metres_a_tick(rates: &MessageSettings, clock: Clock) -> f32 {
        RATED_RANGE * clock.step() / rates.delay.abs()
    }

    pub fn delay(&self) -> f32 {
        self.rates.delay * self.range
    }

    /// The seconds between regular reports.
    pub fn interval(&self) -> f32 {
        self.rates.interval
    }

    /// Whether messages would pile up in it.
    pub fn is_slow(&self) -> bool {
        self.delay() > f32::min(SLOW_INTERVALS * self.interval(), SLOW_SECONDS)
    }

    /// The error that the message's positions pick up on the way, or `None` if it is lost.
    pub fn transmit(&self, rng: RandomStreams, purpose: RngPurpose, key: [u32; 2]) -> Option<Vec2> {
        let throw = |which| rng.share(purpose, [key[0], key[1], which]);
        // The chance is at least this, which spares most messages the costly power.
        let (lot, at_least) = (throw(0), 0.999 - self.rates.loss * self.range.max(1.0));
        let arrives = lot < at_least || lot < ops::powf(1.0 - self.rates.loss, self.range);
        arrives.then(|| {
            Vec2::from_angle(throw(1) * TAU) * throw(2).sqrt() * self.rates.blur * self.range
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::omniscient::tests::scenario;

    /// The delay, the share lost and the largest error, over many messages.
    fn measure(rates: &str, metres: f32) -> (f32, f32, f32) {
        let settings = scenario(&format!("(messages: ({rates}))")).settings;
        let channel = Channel::new(&settings.defenders.messages, Vec2::ZERO, Vec2::X * metres);
        let blurs = (0..10_000).filter_map(|key| {
            channel.transmit(RandomStreams { seed: 1 }, RngPurpose::MessageLoss, [key, 0])
        });
        let blurs: Vec<_> = blurs.map(Vec2::length).collect();
        (channel.delay(), 1.0 - blurs.len() as f32 / 1e4, blurs.into_iter().fold(0.0, f32::max))
    }

    #[test]
    fn delay_loss_and_blur_grow_with_range_as_the_scenario_says() {
        for (metres, expected) in [(100.0, (3.0, 0.2, 5.0)), (200.0, (6.0, 0.36, 10.0))] {
            let (delay, loss, blur) = measure("delay: 3, loss: 0.2, blur: 5", metres);
            assert_eq!(delay, expected.0);
            assert!(
                (loss - expected.1).abs() < 0.02 && (blur - expected.2).abs() < 0.05,
                "{loss} {blur}"
            );
        }
    }

    #[test]
    fn zero_rates_give_instant_and_perfect_call_outs() {
        assert_eq!(measure("delay: 0, loss: 0, blur: 0", 900.0), (0.0, 0.0, 0.0));
    }
}
