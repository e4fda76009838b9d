//! Which instructions are live, and which globals each function uses.

use xlate_ir::Op;
use xlate_lower::Options;

use crate::{CAPABLE, try_lower, validated};

/// The names of the live `let`s of an entry point with this `body`.
fn live_names(body: &str) -> Vec<String> {
    let source = format!("@fragment fn main(@location(0) x: f32) -> @location(0) f32 {{ {body} }}");
    let lowered = try_lower(&source, &Options::default(), &CAPABLE).unwrap();
    let module = &lowered.module;
    let insts = module.functions[module.entry_points[0].function].insts;
    let live =
        module.code[insts].iter().zip(lowered.uses(insts)).filter(|(_, uses)| uses.is_live());
    let name = |op| if let Op::Let { name, .. } = op { Some(&module.names[name]) } else { None };
    live.filter_map(|(inst, _)| name(inst.op)).map(String::from).collect()
}

#[test]
fn a_value_that_only_dead_ones_use_is_dead() {
    assert_eq!(
        live_names("let a = -x; let b = a * a; let c = a + x; let d = -b; return c;"),
        ["a", "c"]
    );
}

#[test]
fn a_value_stays_live_however_many_dead_ones_use_it_too() {
    for count in [126, 127, 128, 256] {
        let dead: String = (0..count).map(|at| format!("let unused{at} = -a;")).collect();
        assert_eq!(live_names(&format!("let a = -x; {dead} return a;")), ["a"]);
    }
}

#[test]
fn a_function_mentions_once_each_global_that_it_or_a_callee_uses() {
    const COUNT: usize = 60;
    let function = |at: usize| {
        let callees = [at + 1 + at % 3, at + 1 + at * at % 11].into_iter().take(at % 5);
        let calls: String =
            callees.filter(|&it| it < COUNT).map(|it| format!("g{it}();")).collect();
        let entry = format!("@compute @workgroup_size(1) fn main{at}() {{ g{at}(); }}");
        format!("var<private> p{at}: u32; fn g{at}() {{ {calls} p{}++; }} {entry}", at * at % COUNT)
    };
    let source: String = (0..COUNT).map(function).collect();
    let (module, info) = validated(&source);
    let lowered = try_lower(&source, &Options::default(), &CAPABLE).unwrap();
    assert_eq!(lowered.order.len(), 2 * COUNT);
    for (id, function) in lowered.module.functions.iter() {
        let (original, _) = module.functions.iter().find(|it| it.1.name == function.name).unwrap();
        let mut found = lowered.globals_of(id).to_vec();
        if id.index() >= COUNT {
            found.sort_unstable();
        }
        assert_eq!(found, Vec::from_iter(info.globals(original).map(|(global, _)| global)));
    }
}
