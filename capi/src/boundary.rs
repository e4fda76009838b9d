//! What every function does where C meets Rust: it checks pointers, and lets no panic through.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use xlate::{Code, Diagnostic, Diagnostics, Error};

use crate::Messages;

/// How a call went. The first three are the exit statuses of the `xlate` command.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It succeeded, perhaps with warnings.
    Ok = 0,
    /// The shader is invalid, or the target cannot express it.
    Rejected = 1,
    /// An argument or an option is wrong, or a file cannot be read.
    Usage = 2,
    /// xlate itself is at fault. Every object is still valid.
    Internal = 3,
}

/// Runs `work`, which gives any warnings, and reports how it went.
pub fn conclude(
    messages: Option<&mut MaybeUninit<Option<Box<Messages>>>>,
    work: impl FnOnce() -> Result<Option<Diagnostics>, Error>,
) -> Status {
    let (status, diagnostics) = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(warnings)) => (Status::Ok, warnings),
        Ok(Err(error)) if error.is_usage() => (Status::Usage, Some(error.diagnostics().clone())),
        Ok(Err(error)) => (Status::Rejected, Some(error.diagnostics().clone())),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or_else(|| panic.downcast_ref().copied()).unwrap_or("a panic");
            (
                Status::Internal,
                Some(Diagnostics::about("xlate", Diagnostic::error("internal", text))),
            )
        }
    };
    if let Some(messages) = messages {
        let diagnostics = diagnostics.filter(|diagnostics| !diagnostics.is_empty());
        messages.write(diagnostics.map(|it| Box::new(Messages::new(it))));
    }
    status
}

/// Runs `work`, with nothing for its result if it panics.
pub fn contain<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok().flatten()
}

/// Sets an out-parameter to NULL, so that it is that if the call fails.
pub fn cleared<T>(out: Option<&mut MaybeUninit<Option<T>>>) -> Option<&mut Option<T>> {
    out.map(|out| out.write(None))
}

/// The argument called `name`, which may not be NULL.
pub fn required<T>(name: &str, argument: Option<T>) -> Result<T, Error> {
    argument.ok_or_else(|| misuse(name, "it may not be NULL"))
}

/// The string argument called `name`.
///
/// # Safety
/// `pointer` is null, or a string that ends in a zero byte and outlives the result.
pub unsafe fn string<'a>(name: &str, pointer: *const c_char) -> Result<&'a str, Error> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) });
    required(name, text)?.to_str().map_err(|_| misuse(name, "it is not UTF-8"))
}

/// The argument called `name`, which has `size` bytes.
///
/// # Safety
/// `pointer` is null, or that many bytes that outlive the result.
pub unsafe fn bytes<'a>(
    name: &str,
    pointer: *const c_char,
    size: usize,
) -> Result<&'a [u8], Error> {
    if size == 0 {
        return Ok(&[]);
    }
    // SAFETY: it is not null, and the caller vouches for the rest.
    let read = || unsafe { std::slice::from_raw_parts(pointer.cast(), size) };
    required(name, (!pointer.is_null()).then(read))
}

/// `text` for C, to which a zero byte inside it would be its end.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

fn misuse(argument: &str, message: &str) -> Error {
    Error::usage(format!("the argument `{argument}`"), Diagnostic::error(Code::Usage, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        let mut messages = MaybeUninit::uninit();
        let status = conclude(Some(&mut messages), || panic!("out of {}", "luck".repeat(2)));
        // SAFETY: `conclude` always writes it.
        let messages = unsafe { messages.assume_init() };
        // SAFETY: the text lives as long as the messages.
        let text = unsafe { string("text", crate::xlate_messages_text(messages.as_deref())) };
        assert_eq!(status, Status::Internal);
        assert_eq!(text.unwrap().trim_end(), "error[internal]: xlate: out of luckluck");
    }
}
