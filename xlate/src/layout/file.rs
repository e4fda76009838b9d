//! The layout file: JSON that pins resources to slots, which it spells as the reflection does.

use std::collections::HashSet;
use std::mem::discriminant;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use xlate_ir::{Binding, Diagnostic, SourceFile, Span};
use xlate_lower::{self as lower, ArgumentTable, Pin, RegisterClass, Subject};

use super::Layout;
use crate::reflection::Slot;
use crate::{Code, Error};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    resources: Vec<Resource>,
    #[serde(default)]
    immediates: Slots,
    #[serde(default)]
    hidden_inputs: Slots,
}

/// The pins of one resource. Checking them while they are read gives each fault a line.
#[derive(Deserialize)]
#[serde(try_from = "Row")]
struct Resource(Subject, Slots);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    name: Option<String>,
    group: Option<u32>,
    binding: Option<u32>,
    slots: Slots,
}

/// At most one for each target.
#[derive(Default, Deserialize)]
#[serde(try_from = "Vec<Slot>")]
struct Slots(Vec<lower::Slot>);

impl TryFrom<Row> for Resource {
    type Error = &'static str;

    fn try_from(Row { name, group, binding, slots }: Row) -> Result<Self, Self::Error> {
        match (name, group, binding) {
            (Some(name), None, None) => Ok(Self(Subject::Name(name.trim().to_owned()), slots)),
            (None, Some(group), Some(binding)) => {
                Ok(Self(Subject::Binding(Binding { group, binding }), slots))
            }
            _ => Err("a resource has either a `name`, or a `group` and a `binding`"),
        }
    }
}

impl TryFrom<Vec<Slot>> for Slots {
    type Error = &'static str;

    fn try_from(slots: Vec<Slot>) -> Result<Self, Self::Error> {
        let slots = slots.into_iter().map(pinnable).collect::<Result<Vec<_>, _>>()?;
        let targets: HashSet<_> = slots.iter().map(discriminant).collect();
        if targets.len() == slots.len() {
            Ok(Self(slots))
        } else {
            Err("two slots are for one target")
        }
    }
}

fn pinnable(slot: Slot) -> Result<lower::Slot, &'static str> {
    let argument = |table, index| lower::Slot::Argument { table, index };
    Ok(match slot {
        Slot::Descriptor { set, binding } => lower::Slot::Descriptor { set, binding },
        Slot::Register { class, index, space } => {
            let class = RegisterClass::from_name(&class.to_string());
            let class = class.ok_or("a register's class is `b`, `t`, `u` or `s`")?;
            lower::Slot::Register { class, index, space }
        }
        Slot::Buffer { index } => argument(ArgumentTable::Buffer, index),
        Slot::Texture { index } => argument(ArgumentTable::Texture, index),
        Slot::Sampler { index } => argument(ArgumentTable::Sampler, index),
        _ => {
            return Err(
                "only a descriptor, a register, a buffer, a texture or a sampler can be pinned",
            );
        }
    })
}

impl Layout {
    /// Reads a layout file, which messages call `name`.
    pub fn from_json(name: impl Into<String>, json: &str) -> Result<Self, Error> {
        let pins = pins(json).map_err(|fault| {
            Error::in_file(SourceFile { name: name.into(), text: Arc::from(json) }, fault)
        })?;
        Ok(Self(lower::Layout::Pinned(pins.into())))
    }
}

fn pins(json: &str) -> Result<Vec<Pin>, Diagnostic> {
    let Header { version } = parse(json)?;
    if version != VERSION {
        let message =
            format!("this layout has version {version}, and xlate reads version {VERSION}");
        return Err(Diagnostic::error(Code::Layout, message));
    }
    let File { resources, immediates, hidden_inputs, .. } = parse(json)?;
    let blocks =
        [Resource(Subject::Immediates, immediates), Resource(Subject::HiddenInputs, hidden_inputs)];
    let (mut pins, mut seen) = (Vec::new(), HashSet::new());
    for (at, Resource(subject, slots)) in resources.into_iter().chain(blocks).enumerate() {
        if !seen.insert(subject.clone()) {
            let message = format!("`resources[{at}]` pins the same resource as an earlier entry");
            return Err(Diagnostic::error(Code::Layout, message));
        }
        pins.extend(slots.0.into_iter().map(|slot| Pin { subject: subject.clone(), slot }));
    }
    Ok(pins)
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Diagnostic> {
    serde_json::from_str(json).map_err(|error| {
        let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let start = json.floor_char_boundary(offset);
        let span = Span::new(start as u32, json.ceil_char_boundary(start + 1) as u32);
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |parts| parts.0);
        let is_comment = ["//", "/*"].iter().any(|mark| json[start..].starts_with(mark));
        Diagnostic::error(Code::Layout, if is_comment { "JSON has no comments" } else { cause })
            .at(span)
    })
}
