//! Restarts the battle when its file is saved, and opens a file that is dropped on the window.
//!
//! The file is read, and not watched by the system, so it does not matter whether an editor writes
//! it in place, renames another over it, or deletes it first.

use std::{
    io::Read,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, Sender},
    time::Duration,
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};

use super::{Frame, Session, screen::Screen};
use crate::scenario::ScenarioSource;

/// Real seconds between readings.
const INTERVAL: f32 = 0.3;

#[derive(Resource, Default)]
struct Watcher {
    /// The battle whose file this is.
    battle: Option<u32>,
    /// Hashes of the text that was last loaded, and last read.
    loaded: Option<u64>,
    read: Option<u64>,
    waited: f32,
}

fn fingerprint(path: &Path) -> Option<u64> {
    let mut bytes = Vec::new();
    // Enough to notice that a file has grown past the size limit. A pipe would block.
    path.is_file()
        .then(|| std::fs::File::open(path)?.take(2 << 20).read_to_end(&mut bytes))?
        .ok()?;
    Some(xxhash_rust::xxh3::xxh3_64(&bytes))
}

impl Watcher {
    fn poll(&mut self, session: &mut Session) {
        let text = session.source.file().and_then(fingerprint);
        if self.battle.replace(session.number) != Some(session.number) {
            self.loaded = text;
        }
        // The same twice running, so that a file half written is left alone.
        let is_settled = std::mem::replace(&mut self.read, text) == text;
        if is_settled && text.is_some() && std::mem::replace(&mut self.loaded, text) != text {
            session.reload(None);
            self.battle = Some(session.number);
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Watcher>().add_systems(Update, watch.before(Frame::Step));
}

/// Reads the file that it was last sent, and wakes a resting window when that changes.
fn start_alarm(event_loop: &EventLoopProxyWrapper) -> Sender<Option<PathBuf>> {
    let ((sender, files), event_loop) = (mpsc::channel(), (**event_loop).clone());
    std::thread::spawn(move || {
        let (mut file, mut last): (Option<PathBuf>, _) = (None, None);
        loop {
            match files.recv_timeout(Duration::from_secs_f32(INTERVAL)) {
                Ok(next) => file = next,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let text = file.as_deref().and_then(fingerprint);
            if std::mem::replace(&mut last, text) != text {
                let _ = event_loop.send_event(WinitUserEvent::WakeUp);
            }
        }
    });
    sender
}

fn watch(
    time: Res<Time<Real>>,
    event_loop: Res<EventLoopProxyWrapper>,
    mut alarm: Local<Option<Sender<Option<PathBuf>>>>,
    mut screen: ResMut<Screen>,
    mut drops: MessageReader<FileDragAndDrop>,
    mut watcher: ResMut<Watcher>,
    mut session: ResMut<Session>,
) {
    for drop in drops.read() {
        if let FileDragAndDrop::DroppedFile { path_buf, .. } = drop {
            session.open(ScenarioSource::new(path_buf));
        }
    }
    if watcher.battle != Some(session.number) {
        let alarm = alarm.get_or_insert_with(|| start_alarm(&event_loop));
        let _ = alarm.send(session.source.file().map(Path::to_owned));
    }
    watcher.waited += time.delta_secs();
    if watcher.waited >= INTERVAL || watcher.battle != Some(session.number) {
        watcher.waited = 0.0;
        watcher.poll(&mut session);
    }
    // A wake-up that came too soon for a reading, or a change that is not yet settled.
    screen.is_awaiting |=
        watcher.waited > 0.0 || (watcher.read.is_some() && watcher.read != watcher.loaded);
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn however_the_file_is_saved_the_battle_restarts_once_with_its_seed() {
        let folder = tempfile::tempdir().unwrap();
        let (path, draft) = (folder.path().join("mine.ron"), folder.path().join("draft"));
        fs::write(&path, "(name: First)").unwrap();
        let source = ScenarioSource::new(&path);
        let (mut session, mut watcher) =
            (Session::new(source.clone(), &source.load().unwrap(), 7), Watcher::default());
        let mut settle = || {
            (0..4).for_each(|_| watcher.poll(&mut session));
            assert_eq!(session.battle.seed(), 7);
            (session.battle.scenario().name().to_owned(), session.number, session.error.is_some())
        };
        assert_eq!(settle(), ("First".into(), 0, false));
        fs::write(&draft, "(name: Renamed)").unwrap();
        fs::rename(&draft, &path).unwrap();
        assert_eq!(settle(), ("Renamed".into(), 1, false));
        fs::remove_file(&path).unwrap();
        assert_eq!(settle(), ("Renamed".into(), 1, false));
        fs::write(&path, "(nmae: Broken)").unwrap();
        assert_eq!(settle(), ("Renamed".into(), 1, true));
        fs::write(&path, "(name: Mended)").unwrap();
        assert_eq!(settle(), ("Mended".into(), 2, false));
    }
}
