//! Which instructions are live.

use xlate_ir::Op;
use xlate_lower::Options;

use crate::{CAPABLE, try_lower};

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
