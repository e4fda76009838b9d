//! Runs the `xlate` command as its users do.

mod build;
mod dependencies;
mod hostile;
mod integrations;
mod interruptions;
mod layouts;
mod manifest;
mod manual;
mod project;
mod sdl3;
mod translate;
mod watch;
mod wesl;
