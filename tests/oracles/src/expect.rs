//! What a buffer must hold after a dispatch, in the form that the corpora give it.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use half::f16;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

/// One requirement on one buffer.
#[derive(Clone, Debug, Deserialize)]
pub struct Expectation {
    /// The buffer's `@group`.
    pub group: u32,
    /// The buffer's `@binding`.
    pub binding: u32,
    /// Where in the buffer the value starts, in bytes.
    pub offset: usize,
    /// What must be there.
    #[serde(flatten)]
    pub value: Expected,
}

/// The values that satisfy an [`Expectation`].
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged)]
pub enum Expected {
    /// Exactly these bytes.
    Exact {
        /// The bytes.
        bytes: Base64,
    },
    /// One scalar within some interval. NaN is within none.
    Within {
        /// How to read the scalar.
        #[serde(rename = "type")]
        scalar: Scalar,
        /// Closed intervals.
        any_of: Vec<[Limit; 2]>,
    },
}

/// The type of a little-endian scalar.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scalar {
    /// A half.
    F16,
    /// A float.
    F32,
    /// A double.
    F64,
    /// A signed word.
    I32,
    /// An unsigned word.
    U32,
}

/// Bytes that JSON holds as base64.
#[derive(Clone, Debug)]
pub struct Base64(pub Vec<u8>);

/// One end of an interval, which JSON holds as a number, `"inf"` or `"-inf"`.
#[derive(Clone, Copy, Debug)]
pub struct Limit(pub f64);

impl Expectation {
    /// Checks the contents of the buffer that this expectation names.
    pub fn check(&self, buffer: &[u8]) -> Result<()> {
        let Self { group, binding, offset, value } = self;
        let place = |at| format!("at byte {} of @group({group}) @binding({binding})", offset + at);
        let too_short = || format!("the buffer ends before the value {}", place(0));
        let found = buffer.get(*offset..).with_context(too_short)?;
        match value {
            Expected::Exact { bytes: Base64(bytes) } => check_bytes(found, bytes, place)?,
            Expected::Within { scalar, any_of } => {
                let found = scalar.read(found).with_context(too_short)?;
                let intervals = || any_of.iter().map(|[low, high]| low.0..=high.0);
                ensure!(
                    intervals().any(|interval| interval.contains(&found)),
                    "wrong value {}: {found:?} is not in {:?}",
                    place(0),
                    intervals().collect::<Vec<_>>()
                );
            }
        }
        Ok(())
    }
}

/// Checks that `found` starts with `wanted`. `place` says where a byte of them lies.
pub fn check_bytes(found: &[u8], wanted: &[u8], place: impl Fn(usize) -> String) -> Result<()> {
    ensure!(found.len() >= wanted.len(), "the buffer ends before the value {}", place(0));
    for (index, (found, wanted)) in
        found[..wanted.len()].chunks(4).zip(wanted.chunks(4)).enumerate()
    {
        let (at, same) = (index * 4, found == wanted);
        ensure!(same, "wrong bytes {}: {}, not {}", place(at), hex(found), hex(wanted));
    }
    Ok(())
}

fn hex(little_endian: &[u8]) -> String {
    little_endian.iter().rev().fold("0x".to_owned(), |text, byte| format!("{text}{byte:02x}"))
}

impl Scalar {
    /// Its bytes.
    pub fn size(self) -> usize {
        match self {
            Self::F16 => 2,
            Self::F32 | Self::I32 | Self::U32 => 4,
            Self::F64 => 8,
        }
    }

    /// Widens the scalar at the start of `bytes`, so that no limit needs rounding.
    pub fn read(self, bytes: &[u8]) -> Option<f64> {
        Some(match self {
            Self::F16 => f16::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::F32 => f32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::F64 => f64::from_le_bytes(*bytes.first_chunk()?),
            Self::I32 => i32::from_le_bytes(*bytes.first_chunk()?).into(),
            Self::U32 => u32::from_le_bytes(*bytes.first_chunk()?).into(),
        })
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map(Self).map_err(D::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Number(f64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(number) => Ok(Self(number)),
            Written::Text(text) => text.parse().map(Self).map_err(D::Error::custom),
        }
    }
}
