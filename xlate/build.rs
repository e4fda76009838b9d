//! Links the command so that it starts quickly on Linux, where loading it takes longer than
//! translating a small shader. The library is linked as its user chooses.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let has = |key, wanted| env::var(key).is_ok_and(|all| all.split(',').any(|it| it == wanted));
    let loads_glibc = has("CARGO_CFG_TARGET_OS", "linux")
        && has("CARGO_CFG_TARGET_ENV", "gnu")
        && !has("CARGO_CFG_TARGET_FEATURE", "crt-static");
    if loads_glibc {
        // With the unwinder built in, libc is the only library left to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}
