//! Options, and the caller's file loader.

use std::ffi::{c_char, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::Arc;

use xlate::{Error, FileSystem, Settings};

use crate::boundary::{bytes, c_string, conclude, required, string};
use crate::{Messages, Status};

/// How shaders are read and translated. NULL stands for the defaults.
#[derive(Default)]
pub struct Options {
    pub(crate) settings: Settings,
    loader: Loader,
    user: *mut c_void,
}

/// A file that a loader has been asked for. It lasts only until the loader returns.
pub struct File(io::Result<Arc<str>>);

/// Finds the file at `path`, and calls `xlate_file_set` or `xlate_file_fail`. If there is no such
/// file, it calls neither. It runs on the thread that called xlate, and must not throw or jump out.
pub type Loader =
    Option<unsafe extern "C" fn(user: *mut c_void, path: *const c_char, file: *mut File)>;

impl xlate::Loader for Options {
    fn load(&self, path: &Path) -> io::Result<Arc<str>> {
        let Some(loader) = self.loader else { return FileSystem.load(path) };
        let path = c_string(&with_slashes(path));
        let mut file = File(Err(io::ErrorKind::NotFound.into()));
        // SAFETY: whoever set the loader vouched for it and for its user data.
        unsafe { loader(self.user, path.as_ptr(), &raw mut file) };
        file.0
    }
}

/// `path` as an archive spells it on every system. Only a verbatim path of Windows needs its backslashes.
fn with_slashes(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.starts_with(r"\\?\") { text.into_owned() } else { text.replace(MAIN_SEPARATOR, "/") }
}

/// Makes options that have the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn xlate_options_new() -> Box<Options> {
    Box::default()
}

/// Sets an option by the name of its flag, such as "entry", "override" or "spirv-version". A switch
/// takes "true" or "false". After a failure the options are as they were.
///
/// # Safety
/// `name` and `value` are strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xlate_options_set(
    options: Option<&mut Options>,
    name: *const c_char,
    value: *const c_char,
    messages: Option<&mut MaybeUninit<Option<Box<Messages>>>>,
) -> Status {
    conclude(messages, || {
        // SAFETY: the caller vouches for both.
        let (name, value) = unsafe { (string("name", name)?, string("value", value)?) };
        let settings = &mut required("options", options)?.settings;
        settings.set(name, value).map(|()| None).map_err(|error| Error::usage(name, error))
    })
}

/// Reads every file through `loader`, and none from the disk. NULL goes back to the disk.
///
/// # Safety
/// `loader` may be called with `user` by any thread that passes these options to xlate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xlate_options_set_loader(
    options: Option<&mut Options>,
    loader: Loader,
    user: *mut c_void,
) {
    if let Some(options) = options {
        (options.loader, options.user) = (loader, user);
    }
}

/// Frees options.
#[unsafe(no_mangle)]
pub extern "C" fn xlate_options_free(options: Option<Box<Options>>) {
    drop(options);
}

/// Gives a loader's answer, which is copied: UTF-8, or UTF-16 with a byte order mark.
///
/// # Safety
/// `text` has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xlate_file_set(file: Option<&mut File>, text: *const c_char, size: usize) {
    if let Some(file) = file {
        // SAFETY: the caller vouches for it.
        let text = unsafe { bytes("text", text, size) };
        file.0 = text.map(FileSystem::decode).map_err(|_| io::Error::other("the loader gave NULL"));
    }
}

/// Says why a file that exists cannot be read. `reason` is copied into the error message.
///
/// # Safety
/// `reason` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn xlate_file_fail(file: Option<&mut File>, reason: *const c_char) {
    if let Some(file) = file {
        // SAFETY: the caller vouches for it.
        let reason = unsafe { string("reason", reason) };
        file.0 = Err(io::Error::other(reason.unwrap_or("the loader failed")));
    }
}
