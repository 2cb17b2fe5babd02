//! A picture says nothing of who made it, so each is signed with its kind and a hash of the rest. One
//! that has been edited since no longer matches, and is the user's own.

use std::{io, path::Path};

use warhive_disk as disk;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Picture {
    Shot,
    Recording,
    Plate,
    TrackMap,
    Plot,
    Lesson,
}

const PICTURES: [Picture; 6] = [
    Picture::Shot,
    Picture::Recording,
    Picture::Plate,
    Picture::TrackMap,
    Picture::Plot,
    Picture::Lesson,
];

/// In bytes. No picture of ours is larger.
const LARGEST: u64 = 1 << 30;

/// How many bytes close a file of this format. The signature goes before them.
fn ending(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(12),
        [b'G', b'I', b'F', ..] => Some(1),
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => Some(0),
        _ => ["</svg>\n", "</html>\n"]
            .iter()
            .find(|it| bytes.ends_with(it.as_bytes()))
            .map(|it| it.len()),
    }
}

/// As the format writes a comment. Its length does not depend on the hash.
fn signature(picture: Picture, opening: &[u8], hash: u64) -> Vec<u8> {
    let words = format!("Warhive {picture:?} {hash:016x}");
    match opening {
        [0x89, ..] => {
            let chunk = [b"tEXtSoftware\0", words.as_bytes()].concat();
            let (length, check) = (chunk.len() as u32 - 4, crc32fast::hash(&chunk));
            [&length.to_be_bytes(), &chunk[..], &check.to_be_bytes()].concat()
        }
        [b'G', ..] => [&[0x21, 0xFE, words.len() as u8], words.as_bytes(), &[0]].concat(),
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => {
            [&(words.len() as u32 + 8).to_be_bytes(), b"free", words.as_bytes()].concat()
        }
        _ => format!("<!-- {words} -->").into(),
    }
}

/// A PNG, a GIF, an MP4, an SVG or a page, with its signature.
pub fn signed(picture: Picture, bytes: &[u8]) -> Vec<u8> {
    let Some(ending) = ending(bytes) else { return bytes.into() };
    let (content, ending) = bytes.split_at(bytes.len() - ending);
    [content, &signature(picture, content, xxh3_64(content)), ending].concat()
}

pub fn picture_at(path: &Path) -> io::Result<Option<Picture>> {
    if disk::size(path)? > Some(LARGEST) {
        return Ok(None);
    }
    let bytes = disk::read(path)?;
    let is_signed_as = |picture: Picture| {
        let signed = &bytes[..bytes.len().checked_sub(ending(&bytes)?)?];
        let (content, own) =
            signed.split_at(signed.len().checked_sub(signature(picture, signed, 0).len())?);
        (own == signature(picture, content, xxh3_64(content))).then_some(picture)
    };
    Ok(PICTURES.into_iter().find_map(is_signed_as))
}
