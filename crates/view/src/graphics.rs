//! Finds out whether a window can open, since Bevy and winit only panic when it cannot.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use bevy::{app::AppExit, tasks::block_on};

const IS_X11_OR_WAYLAND: bool = cfg!(all(unix, not(target_os = "macos")));

/// A window that has drawn this many frames has opened.
const FRAMES_TO_OPEN: u32 = 2;

const DISPLAY_ADVICE: &str = "Run it from a desktop session. On Debian or Ubuntu a window needs \
    libxkbcommon-x11-0, libxcursor1, libxi6 and libxrandr2; with no desktop, install xvfb and \
    start it with xvfb-run";

pub fn check_display() -> Result<(), String> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if IS_X11_OR_WAYLAND
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
    {
        return Err(format!(
            "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set).\n{DISPLAY_ADVICE}"
        ));
    }
    Ok(())
}

pub struct Adapter {
    pub is_software: bool,
}

impl Adapter {
    pub fn find() -> Result<Self, String> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = block_on(instance.request_adapter(&options)).map_err(|_| {
            "there is no usable graphics adapter.\nInstall a Vulkan, Metal or DirectX 12 driver. On \
             Debian or Ubuntu, mesa-vulkan-drivers and libvulkan1 work even without a GPU"
        })?;
        Ok(Self { is_software: adapter.get_info().device_type == wgpu::DeviceType::Cpu })
    }
}

/// Runs an app, turning a panic before its first frames into an error. `run` must pass each
/// frame's number to the function that it is given. A later panic is a bug, and stays a panic.
pub fn guard_start_up(
    run: impl FnOnce(Box<dyn Fn(u32) + Send + Sync>) -> AppExit,
) -> Result<(), String> {
    let has_opened = Arc::new(AtomicBool::new(false));
    let cause = Arc::new(OnceLock::new());
    let usual_hook = Arc::new(panic::take_hook());
    panic::set_hook(Box::new({
        let (has_opened, cause, usual_hook) =
            (has_opened.clone(), cause.clone(), usual_hook.clone());
        move |info| match has_opened.load(Ordering::Relaxed) {
            true => usual_hook(info),
            false => drop(cause.set(info.payload_as_str().unwrap_or_default().to_owned())),
        }
    }));
    let note_frame = Box::new({
        let has_opened = has_opened.clone();
        move |frame| has_opened.store(frame >= FRAMES_TO_OPEN, Ordering::Relaxed)
    });
    let ending = panic::catch_unwind(AssertUnwindSafe(|| run(note_frame)));
    panic::set_hook(Box::new(move |info| usual_hook(info)));

    match ending {
        Ok(_) => Ok(()),
        Err(payload) if has_opened.load(Ordering::Relaxed) => panic::resume_unwind(payload),
        Err(_) => {
            Err(format!("{}.\n{DISPLAY_ADVICE}", explain(cause.get().map_or("", String::as_str))))
        }
    }
}

/// winit's messages are debug dumps that begin with a path in its own source.
fn explain(cause: &str) -> String {
    match cause {
        _ if cause.contains("XOpenDisplayFailed") || cause.contains("NoCompositor") => {
            "the display could not be opened".into()
        }
        _ if cause.contains("Library") => "a library that the window needs is missing".into(),
        _ => format!(
            "the window could not start ({})",
            cause.lines().next().unwrap_or("no cause given")
        ),
    }
}
