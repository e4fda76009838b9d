//! Tests of the PTX front end alone. Those that run kernels are in `tests/conform`.

mod program;
mod syntax;

use xlate_front_ptx::Target;

const HEADER: &str = ".version 8.0\n.target sm_80\n.address_size 64\n";

const TARGET: Target = Target {
    name: "the test",
    f64: true,
    wide_atomics: true,
    narrow_memory: false,
    fused_fma: false,
    exact_f32: false,
    exact_f64: false,
    sized_at_launch: true,
    immediate_bytes: 128,
};
