//! Text that is wrapped or cut to fit.

use bevy_math::Vec2;

use crate::{
    labels::LEADING,
    sheet::{Mark, Rgba},
    svg::width_of,
};

/// Cut short with an ellipsis, if it is wider than so many pixels.
pub fn shortened(words: &str, size: f32, width: f32) -> String {
    if width_of(words, size) <= width {
        return words.into();
    }
    let mut left = width - width_of("…", size);
    let fits = |letter: &char| {
        left -= width_of(letter.encode_utf8(&mut [0; 4]), size);
        left >= 0.0
    };
    words.chars().take_while(fits).collect::<String>().trim_end().to_owned() + "…"
}

/// Lines of text, one under another.
pub struct TextColumn {
    pub marks: Vec<Mark>,
    pub at: Vec2,
    pub width: f32,
}

impl TextColumn {
    pub fn new(at: Vec2, width: f32) -> Self {
        Self { marks: Vec::new(), at, width }
    }

    pub fn write(&mut self, words: &str, size: f32, rgba: Rgba) {
        let mut lines: Vec<String> = Vec::new();
        for word in words.split_ascii_whitespace().map(|it| shortened(it, size, self.width)) {
            match lines
                .last_mut()
                .filter(|it| width_of(&format!("{it} {word}"), size) <= self.width)
            {
                Some(line) => line.extend([" ", &word]),
                None => lines.push(word),
            }
        }
        for words in lines {
            self.marks.push(Mark::Text { at: self.at, words, size, rgba });
            self.at.y += LEADING * size + 1.0;
        }
    }
}
