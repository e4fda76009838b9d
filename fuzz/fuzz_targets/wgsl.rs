#![no_main]

xlate_fuzz::fuzz!(xlate::Language::Wgsl);
