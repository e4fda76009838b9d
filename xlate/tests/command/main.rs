//! Runs the `xlate` command as its users do.

mod build;
mod dependencies;
mod hostile;
mod interruptions;
mod layouts;
mod manifest;
mod manual;
mod project;
mod translate;
mod watch;
mod wesl;

// These need a Unix shell, or tools that the oracles install only for Linux.
#[cfg(target_os = "linux")]
mod integrations;
#[cfg(target_os = "linux")]
mod sdl3;
#[cfg(unix)]
mod sessions;
