//! The files that `warhive run` writes as the battle goes on.

use std::{
    io::{self, Write},
    path::{self, PathBuf},
};

use warhive_lab::{
    StudyError, TrackFile,
    files::{AtomicFile, FileKind, Picture},
};
use warhive_maps::TrackMap;
use warhive_sim::{Battle, Event};

use crate::arguments::RunArguments;

pub struct RunFiles {
    events: Option<AtomicFile>,
    track: Option<TrackFile>,
    map: Option<(AtomicFile, TrackMap)>,
}

impl RunFiles {
    pub fn open(arguments: &RunArguments, battle: &Battle) -> Result<Self, StudyError> {
        let RunArguments { events, track, every, map, force, .. } = arguments;
        refuse_duplicate_paths(&[events, track, map].into_iter().flatten().collect::<Vec<_>>())?;
        let open = |path: &Option<PathBuf>, kind| {
            path.as_deref().map(|path| force.open(path, kind)).transpose()
        };
        let track = track
            .as_deref()
            .map(|path| TrackFile::create(path, force.overwrite(), every.unwrap_or(1.0), battle));
        let mut map = open(map, FileKind::Picture(Picture::TrackMap))?
            .map(|file| (file, TrackMap::default()));
        map.iter_mut().for_each(|(_, map)| map.follow(battle));
        Ok(Self { events: open(events, FileKind::Events)?, track: track.transpose()?, map })
    }

    pub fn has_any(&self) -> bool {
        self.events.is_some() || self.track.is_some() || self.map.is_some()
    }

    pub fn follow(&mut self, battle: &Battle) -> Result<(), StudyError> {
        self.map.iter_mut().for_each(|(_, map)| map.follow(battle));
        self.track.iter_mut().try_for_each(|track| track.follow(battle))?;
        self.events
            .iter_mut()
            .try_for_each(|log| log.add(|file| write_events(battle.events(), file)))
    }

    pub fn finish(self, battle: &Battle) -> Result<(), StudyError> {
        self.events.map(AtomicFile::finish).transpose()?;
        self.track.map(|track| track.finish(battle)).transpose()?;
        self.map.map_or(Ok(()), |(file, map)| file.finish_with(map.to_svg(battle).as_bytes()))
    }
}

/// Two outputs in one file would leave only the last.
fn refuse_duplicate_paths(paths: &[&PathBuf]) -> Result<(), StudyError> {
    let is_twin = |(index, path): &(usize, &&PathBuf)| {
        paths[..*index].iter().any(|other| path::absolute(other).ok() == path::absolute(path).ok())
    };
    paths.iter().enumerate().find(is_twin).map_or(Ok(()), |(_, path)| {
        Err(StudyError::Refused(format!(
            "{} is named for two outputs; give each its own file",
            path.display()
        )))
    })
}

fn write_events(events: &[Event], file: &mut dyn Write) -> io::Result<()> {
    events.iter().try_for_each(|event| {
        serde_json::to_writer(&mut *file, event)?;
        writeln!(file)
    })
}
