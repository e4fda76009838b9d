//! Errors and warnings.

use std::ffi::{CStr, CString, c_char};
use std::sync::OnceLock;

use xlate::{Diagnostics, Format};

use crate::Value;
use crate::boundary::{c_string, contain};

/// The errors and warnings of one call. A call that has none gives NULL.
pub struct Messages {
    diagnostics: Diagnostics,
    /// Each form is made when it is first asked for, as most callers want only one.
    text: OnceLock<Option<CString>>,
    list: OnceLock<Option<Value>>,
}

impl Messages {
    pub(crate) fn new(diagnostics: Diagnostics) -> Self {
        Self { diagnostics, text: OnceLock::new(), list: OnceLock::new() }
    }

    fn text(&self) -> Option<&CStr> {
        let render = || Some(c_string(&self.diagnostics.render(Format::Human)));
        self.text.get_or_init(|| contain(render)).as_deref()
    }

    fn list(&self) -> Option<&Value> {
        let parse = || {
            let json = self.diagnostics.render(Format::Json);
            let list: Result<_, _> = json.lines().map(serde_json::from_str).collect();
            Some(Value::new(serde_json::Value::Array(list.ok()?)))
        };
        self.list.get_or_init(|| contain(parse)).as_ref()
    }
}

/// The messages for a person, with excerpts of the source. For NULL it is the empty string.
#[unsafe(no_mangle)]
pub extern "C" fn xlate_messages_text(messages: Option<&Messages>) -> *const c_char {
    messages.and_then(Messages::text).unwrap_or_default().as_ptr()
}

/// The messages for a program: a list of the objects that `xlate --diagnostics json` writes.
#[unsafe(no_mangle)]
pub extern "C" fn xlate_messages_list(messages: Option<&Messages>) -> Option<&Value> {
    messages?.list()
}

/// Frees messages.
#[unsafe(no_mangle)]
pub extern "C" fn xlate_messages_free(messages: Option<Box<Messages>>) {
    drop(messages);
}
