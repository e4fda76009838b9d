//! Edits that often leave a shader valid, where a change of random bytes seldom gets past the parser.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fastrand::Rng;
use xlate::Language;

use crate::input::FLAGS;
use crate::tokens::{Phrase, Tokens, is_word};

const NUMBERS: &str = "0 1 2 3 4 7 8 16 31 32 33 63 64 255 256 1024 65535 65536 16777216 536870911 \
    2147483647 2147483648 4294967295 4294967296 9223372036854775807 18446744073709551615 \
    -1 -2147483648 0u 1u 4294967295u 0i 1i 0.0 -0.0 1.5f 1h 65504h 1e38 1e308 1e-45 true false";

const OPTIONS: &str = "--keep-overrides, --unchecked, --driver-workarounds, --flip-y, --host-depth-range, \
    -g, --debug-names, --layout auto, --layout sdl3, --argument-buffers, --points, --entry main, \
    --spirv-version 1.0, --spirv-version 1.4, --spirv-version 1.6, --shader-model 6.6, --msl-version 3.2, \
    --extension binding_array, --override 0=1, --flatten-blocks, -D A, -D B=2, --package lib=lib, \
    --block 32, --shared-bytes 64, --warp emulate, --subnormals emulate, --fused-fma, --fast-math, \
    --capabilities Shader,Int64,PhysicalStorageBufferAddresses,VulkanMemoryModel,VulkanMemoryModelDeviceScope";

/// Words that can often stand for each other.
const FAMILIES: &[&str] = &[
    "f32 f16 i32 u32 bool vec2f vec3u mat2x2f",
    "u8 u16 u32 u64 i8 i16 i32 i64 f16 f32 f64 bool",
    "b16 b32 b64 s8 s16 s32 s64 u8 u16 u32 u64 f16 f32 f64 bf16 f16x2",
    "vec2 vec3 vec4",
    "function private workgroup uniform storage immediate",
    "global shared local const param",
    "read write read_write",
];

/// What a phrase may be put inside, at `?`.
const EXPRESSIONS: &str = "(?) -? !? ~? *? &? ?[0] ?.x ?.yx ?+? ?*? ?/? ?%? ?<<1 ?<? (?&&?) (?||?) \
    f32(?) u32(?) i32(?) bool(?) vec2(?) vec4(?) array(?,?) array<?,2> select(?,?,true) bitcast<u32>(?)";
const STATEMENTS: &[&str] = &[
    "{?}",
    "if true {?} else {?}",
    "loop {? break;}",
    "loop {? continuing { break if true; }}",
    "loop { if false {continue;} continuing {? break if true; }}",
    "for (var k = 0; k < 2; k++) {?}",
    "switch 1 { case 1 {? break;} default {?} }",
    "? return;",
    "? discard;",
];
const CONDITIONS: &[&str] =
    &["@if(A) ?", "@if(!A) ? @elif(B) ? @else ?", "@if(A || !B) {?}", "{?}"];
const BRANCHES: &[&str] =
    &["{?}", " @%p ?", "{ @%p bra A; ? A: }", "{ A: ? @%q bra A; }", "? bra B;", "B: ?"];
const LINES: &[&str] = &["if true {\n?}\n", "loop {\n?}\n"];

/// Replaces some bytes of a text.
type Edit = (Range<usize>, String);

pub struct Mutator {
    language: Language,
    seeds: Vec<String>,
    /// Every token of the seeds in order, so that neighbours are alike, as `vec3f` and `vec3h` are.
    vocabulary: Vec<String>,
    /// The tokens that the seeds have in each context.
    fitting: BTreeMap<[String; 2], Vec<String>>,
}

impl Mutator {
    pub fn new(language: Language, seeds: Vec<String>) -> Self {
        let mut fitting = BTreeMap::<_, BTreeSet<_>>::new();
        for tokens in seeds.iter().map(|seed| Tokens::new(seed)) {
            for at in 0..tokens.ranges.len() {
                fitting.entry(tokens.context(at)).or_default().insert(tokens.get(at));
            }
        }
        let owned = |tokens: BTreeSet<&str>| tokens.into_iter().map(String::from).collect();
        let vocabulary = owned(fitting.values().flatten().copied().collect());
        let fitting =
            fitting.into_iter().map(|(key, it)| (key.map(String::from), owned(it))).collect();
        Self { language, vocabulary, fitting, seeds }
    }

    pub fn mutate(&self, text: &str, random: &mut Rng) -> Option<String> {
        let tokens = Tokens::new(text);
        let statement =
            if self.language == Language::Ir { Phrase::Line } else { Phrase::Statement };
        let (range, replacement) = match random.u8(..32) {
            0 => add_option(text, random)?,
            1..3 => return Some(everywhere(text, self.replace_token(&tokens, random)?)),
            3..6 => return Some(everywhere(text, replace_with_kin(&tokens, random)?)),
            6..8 => replace_with_kin(&tokens, random)?,
            8..16 => self.replace_token(&tokens, random)?,
            16..22 => self.edit_phrase(&tokens, Phrase::Expression, random)?,
            _ => self.edit_phrase(&tokens, statement, random)?,
        };
        Some([&text[..range.start], &replacement, &text[range.end..]].concat())
    }

    fn replace_token(&self, tokens: &Tokens, random: &mut Rng) -> Option<Edit> {
        let at = random.choice(0..tokens.ranges.len())?;
        let old = tokens.get(at);
        let new = match random.u8(..4) {
            0..3 if old.starts_with(char::is_numeric) => pick(NUMBERS.split(' '), random)?,
            0 => self.neighbour(old, random)?,
            1 => random.choice(self.fitting.get(&tokens.context(at).map(String::from))?)?,
            _ => {
                let alike =
                    (0..tokens.ranges.len()).filter(|&it| tokens.context(it) == tokens.context(at));
                tokens.get(pick(alike, random)?)
            }
        };
        Some((tokens.ranges[at].clone(), new.into()))
    }

    fn neighbour(&self, token: &str, random: &mut Rng) -> Option<&str> {
        let at = self.vocabulary.partition_point(|it| it.as_str() < token);
        self.vocabulary.get(at.saturating_add_signed(random.isize(-6..=6))).map(String::as_str)
    }

    fn edit_phrase(&self, tokens: &Tokens, phrase: Phrase, random: &mut Rng) -> Option<Edit> {
        let range = any_phrase(tokens, phrase, random)?;
        let old = &tokens.text[range.clone()];
        let other = match random.u8(..7) {
            0 => return Some((range, String::new())),
            1 => return Some((range, self.wrapper(phrase, random)?.replace('?', old))),
            2..5 => tokens.text[any_phrase(tokens, phrase, random)?].to_owned(),
            _ => self.borrow(tokens, phrase, random)?,
        };
        let is_inserted = phrase != Phrase::Expression && random.u8(..4) != 0;
        Some((range, if is_inserted { other + old } else { other }))
    }

    fn wrapper(&self, phrase: Phrase, random: &mut Rng) -> Option<&'static str> {
        let wrappers = match (phrase, self.language) {
            (Phrase::Expression, _) => return pick(EXPRESSIONS.split(' '), random),
            (Phrase::Line, _) => LINES,
            (_, Language::Wesl) => CONDITIONS,
            (_, Language::Ptx) => BRANCHES,
            _ => STATEMENTS,
        };
        random.choice(wrappers).copied()
    }

    /// A phrase of a seed. Any name that is not called, and that `host` lacks, may become one that it has.
    fn borrow(&self, host: &Tokens, phrase: Phrase, random: &mut Rng) -> Option<String> {
        let seed = Tokens::new(random.choice(&self.seeds)?);
        let mut text = seed.text[any_phrase(&seed, phrase, random)?].to_owned();
        let words: Vec<_> =
            (0..host.ranges.len()).map(|at| host.get(at)).filter(|it| is_word(it)).collect();
        if random.bool() {
            let original = text.clone();
            let borrowed = Tokens::new(&original);
            for (at, range) in borrowed.ranges.iter().enumerate().rev() {
                let ([before, after], word) = (borrowed.context(at), borrowed.get(at));
                let is_name =
                    is_word(word) && before != "." && !["(", "<", "", "{"].contains(&after);
                if is_name && !word.starts_with(char::is_numeric) && !words.contains(&word) {
                    text.replace_range(range.clone(), random.choice(&words)?);
                }
            }
        }
        Some(text)
    }
}

fn replace_with_kin(tokens: &Tokens, random: &mut Rng) -> Option<Edit> {
    let family = random.choice(FAMILIES)?.split(' ');
    let is_kin = |&at: &usize| family.clone().any(|word| word == tokens.get(at));
    let at = pick((0..tokens.ranges.len()).filter(is_kin), random)?;
    Some((tokens.ranges[at].clone(), pick(family, random)?.into()))
}

/// Makes an edit wherever its text stands, which keeps the uses of a type in agreement.
fn everywhere(text: &str, (old, new): Edit) -> String {
    text.replace(&text[old], &new)
}

fn any_phrase(tokens: &Tokens, phrase: Phrase, random: &mut Rng) -> Option<Range<usize>> {
    tokens.phrase(phrase, random.choice(0..tokens.ranges.len())?)
}

fn add_option(text: &str, random: &mut Rng) -> Option<Edit> {
    let option = pick(OPTIONS.split(", "), random)?;
    Some(match text.starts_with(FLAGS) {
        true => (0..FLAGS.len(), format!("{FLAGS}{option} ")),
        false => (0..0, format!("{FLAGS}{option}\n")),
    })
}

fn pick<T>(choices: impl Iterator<Item = T>, random: &mut Rng) -> Option<T> {
    random.choice(choices.collect::<Vec<_>>())
}
