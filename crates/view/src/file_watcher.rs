//! Restarts the battle when its file is saved, and opens a file that is dropped on the window.

use std::{
    io::Read,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use notify_debouncer_full::{
    DebounceEventResult, Debouncer, RecommendedCache, new_debouncer,
    notify::{self, RecommendedWatcher, RecursiveMode},
};
use warhive_scenario::ScenarioSource;

use crate::{frame_order::FrameSet, screen_requests::Screen, session::Session};

/// How long a change is left to settle, so that a file half written is not read.
const SETTLING: Duration = Duration::from_millis(300);

#[derive(Resource, Default)]
struct Watcher {
    /// The battle whose file this is.
    battle: Option<u32>,
    /// A hash of the text that was last loaded.
    loaded: Option<u64>,
    has_changed: Arc<AtomicBool>,
    /// It watches for as long as it is kept.
    debouncer: Option<Debouncer<RecommendedWatcher, RecommendedCache>>,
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
    /// Watches the file's folder, because editors save by renaming another file over it.
    fn watch(&mut self, file: &Path, wake: impl Fn() + Send + 'static) -> notify::Result<()> {
        // A link can be pointed elsewhere, and so can the file behind it be saved.
        let files: Vec<PathBuf> =
            std::path::absolute(file).into_iter().chain(file.canonicalize()).collect();
        let names: Vec<_> =
            files.iter().filter_map(|it| Some(it.file_name()?.to_owned())).collect();
        let has_changed = self.has_changed.clone();
        let mut debouncer = new_debouncer(SETTLING, None, move |events: DebounceEventResult| {
            let writes = events.iter().flatten().filter(|event| !event.kind.is_access());
            let mut paths = writes.flat_map(|event| &event.paths);
            if paths.any(|path| names.iter().any(|name| path.ends_with(name))) {
                has_changed.store(true, Relaxed);
                wake();
            }
        })?;
        for folder in files.iter().filter_map(|file| file.parent()) {
            debouncer.watch(folder, RecursiveMode::NonRecursive)?;
        }
        self.debouncer = Some(debouncer);
        Ok(())
    }

    /// Turns to the session's file if it is another battle's, and reloads it if it has changed.
    fn update(
        &mut self,
        session: &mut Session,
        wake: impl Fn() + Send + 'static,
    ) -> notify::Result<()> {
        if self.battle.replace(session.number) != Some(session.number) {
            self.debouncer = None;
            self.loaded = session.source.file().and_then(fingerprint);
            return session.source.file().map_or(Ok(()), |file| self.watch(file, wake));
        }
        if self.has_changed.swap(false, Relaxed) {
            let text = session.source.file().and_then(fingerprint);
            if text.is_some() && std::mem::replace(&mut self.loaded, text) != text {
                session.reload(None);
                self.battle = Some(session.number);
            }
        }
        Ok(())
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Watcher>().add_systems(Update, watch.before(FrameSet::Step));
}

fn watch(
    event_loop: Res<EventLoopProxyWrapper>,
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
    let event_loop = (**event_loop).clone();
    let wake = move || _ = event_loop.send_event(WinitUserEvent::WakeUp);
    if let Err(error) = watcher.update(&mut session, wake) {
        screen.message =
            Some((format!("Saving the file will not restart the battle: {error}"), 6.0));
    }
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
        let (waker, wakes) = std::sync::mpsc::channel();
        watcher.update(&mut session, move || _ = waker.send(())).unwrap();
        let mut settle = || {
            wakes.recv_timeout(Duration::from_secs(60)).expect("the change was not noticed");
            while wakes.recv_timeout(2 * SETTLING).is_ok() {}
            watcher.update(&mut session, || {}).unwrap();
            assert_eq!(session.battle.seed(), 7);
            (session.battle.scenario().name().to_owned(), session.number, session.error.is_some())
        };
        fs::write(&path, "(name: First)").unwrap();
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
