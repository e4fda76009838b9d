#![no_main]

xlate_fuzz::fuzz!(xlate::Language::Wesl);
