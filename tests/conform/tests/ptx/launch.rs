//! Parameters, sizes and the choice of a kernel.

use xlate::{Shader, Target};
use xlate_conform::cuda::{Argument, Call};

use crate::{HEADER, assert_call, assert_words, bytes_of, kernel};

#[test]
fn parameters_of_any_size_arrive_and_may_be_indexed() {
    for count in [4, 300] {
        let ptx = format!(
            "{HEADER}.entry test(.param .s8 bias, .param .align 8 .b8 table[4 * {count}], .param .u64 data) {{
                .reg .b64 %w<2>; .reg .b32 %r<2>;
                mov.u32 %r0, %tid.x; mov.u64 %w0, table; ld.param.u64 %w1, [data];
                mad.wide.s32 %w0, %r0, -4, %w0; mad.wide.u32 %w1, %r0, 4, %w1;
                ld.param.u32 %r0, [%w0+4*({count}-1)]; ld.param.s8 %r1, [bias];
                add.s32 %r0, %r0, %r1; st.global.u32 [%w1], %r0;
            }}"
        );
        let table = bytes_of(&(1..=count).map(|at| 10 * at).collect::<Vec<_>>());
        let arguments =
            vec![Argument::Bytes(vec![0xfd]), Argument::Bytes(table), Argument::Buffer(0)];
        let call = Call { arguments, ..Call::new("test", 2, vec![vec![0; 8]]) };
        assert_call(&ptx, &call, &[10 * count - 3, 10 * count - 13]);
    }
}

#[test]
fn dynamic_shared_memory_follows_the_static() {
    let declarations = ".shared .u32 fixed; .extern .shared .align 16 .b8 rest[];";
    let body = "
        mov.u32 %r0, rest; mad.lo.u32 %r1, %t, 4, %r0; st.shared.u32 [%r1], %t;
        setp.eq.u32 %p, %t, 0; mov.u32 %r2, %dynamic_smem_size; @%p st.shared.u32 [fixed], %r2;
        bar.sync 0;
        xor.b32 %r1, %t, 3; mad.lo.u32 %r1, %r1, 4, %r0; ld.shared.u32 %r1, [%r1];
        ld.shared.u32 %r2, [fixed]; add.u32 %r1, %r1, %r2; st.global.u32 [%mine], %r1;";
    let call = Call { shared_bytes: 16, ..Call::new("test", 4, vec![vec![0; 16]]) };
    assert_call(&kernel(declarations, body), &call, &[19, 18, 17, 16]);
}

#[test]
fn a_kernel_learns_the_sizes_of_its_launch() {
    let registers = ["%ntid.x", "%ntid.y", "%ntid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z"];
    let report =
        |(at, name)| format!("mov.u32 %r0, {name}; red.global.max.u32 [%data+4*{at}], %r0;");
    let body: String = registers.into_iter().enumerate().map(report).collect();
    let call =
        Call { block: [2, 3, 4], grid: [3, 1, 2], ..Call::new("test", 1, vec![vec![0; 24]]) };
    assert_call(&kernel("", &body), &call, &[2, 3, 4, 3, 1, 2]);
}

#[test]
fn a_kernel_that_is_refused_does_not_stop_another() {
    let ptx = kernel(
        ".func again() { call again; } .entry deep() { call again; }",
        "st.global.u32 [%mine], 9;",
    );
    assert_words(&ptx, 1, &[9]);
    let error =
        Shader::from_ptx(ptx).unwrap().translate(&xlate::Options::new(Target::Spirv)).unwrap_err();
    assert!(error.to_string().contains("no stack for recursion"), "{error}");
}

#[test]
fn a_parameter_may_point_into_constant_or_shared_memory() {
    let ptx = format!(
        "{HEADER}.const .u32 bias = 100;
        .entry test(.param .u64 .ptr .global out, .param .u64 .ptr .const in, .param .u64 .ptr .shared spare) {{
            .reg .b64 %w<3>; .reg .b32 %r<2>;
            ld.param.u64 %w0, [out]; ld.param.u64 %w1, [in]; ld.param.u64 %w2, [spare];
            ld.const.u32 %r0, [%w1+4]; st.volatile.shared.u32 [%w2+60], %r0; ld.volatile.shared.u32 %r0, [%w2+60];
            ld.const.u32 %r1, [bias]; add.u32 %r0, %r0, %r1; st.global.u32 [%w0], %r0;
        }}"
    );
    let mut call = Call::new("test", 1, vec![vec![0; 4], bytes_of(&[1, 2])]);
    call.arguments.push(Argument::Bytes(vec![0; 8]));
    assert_call(&ptx, &Call { shared_bytes: 64, ..call }, &[102]);
}

#[test]
fn special_registers_are_read_as_vectors_and_predicates() {
    let body = "
        mov.v4.u32 { %r0, %r1, %r2, %r3 }, %ntid; mov.pred %p, %is_explicit_cluster;
        setp.eq.and.u32 %p, %t, 0, !%p; @%p st.global.v4.u32 [%data], { %r3, %r2, %r1, %r0 };";
    assert_words(&kernel("", body), 5, &[0, 1, 1, 5]);
}
