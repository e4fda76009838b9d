//! Random control flow, irreducible included, run both as it is written and as it is scheduled.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Program;
use crate::ast::Opcode;

const THREADS: usize = 6;
const EVERY_THREAD: u8 = (1 << THREADS) - 1;
/// A branch is taken in no more than this many visits, so every thread ends.
const MOST_TAKEN: usize = 3;

/// One labelled block: whether it has a barrier, whether its branch depends on the thread, and its target.
type Sketch = (bool, bool, usize);

fn source(blocks: &[Sketch]) -> String {
    let mut text = String::from(".version 8.0\n.target sm_70\n.entry k() {\n.reg .pred %p<64>;\n");
    for (at, &(has_barrier, varies, target)) in blocks.iter().enumerate() {
        let (barrier, id) = (
            if has_barrier { "bar.sync 0;" } else { "" },
            if varies { "%tid.x" } else { "%ctaid.x" },
        );
        text += &format!(
            "L{at}: {barrier} setp.eq.u32 %p{at}, {id}, 0; @%p{at} bra L{};\n",
            target % (blocks.len() + 1)
        );
    }
    text + &format!("L{}: ret;\n}}", blocks.len())
}

struct Run<'a> {
    program: &'a Program,
    graph: &'a Graph,
    /// The blocks that each thread has run.
    traces: [Vec<BlockId>; THREADS],
}

impl Run<'_> {
    fn takes_branch(&self, thread: usize, block: BlockId) -> bool {
        let visits = self.traces[thread].iter().filter(|&&each| each == block).count();
        let statements = self.graph.blocks[block].statements.into_iter();
        let varies = statements
            .map(|id| self.program.text(self.program.ast.statements[id].span))
            .any(|text| text.contains("%tid"));
        let coin = BuildHasherDefault::<DefaultHasher>::default().hash_one((
            block,
            visits,
            varies.then_some(thread),
        ));
        visits <= MOST_TAKEN && coin % 2 == 0
    }

    fn as_written(&mut self, thread: usize) {
        let mut block = Graph::START;
        loop {
            self.traces[thread].push(block);
            block = match self.graph.blocks[block].exit {
                Exit::Goto(next) => next,
                Exit::Branch(_, taken, other) => {
                    [other, taken][usize::from(self.takes_branch(thread, block))]
                }
                Exit::Return => return,
            };
        }
    }

    fn visit(&mut self, block: BlockId, threads: u8) {
        (0..THREADS)
            .filter(|thread| threads >> thread & 1 == 1)
            .for_each(|thread| self.traces[thread].push(block));
    }

    /// Runs all threads together under masks, and checks that each barrier has all of them or none.
    fn as_scheduled(&mut self, steps: &[Step]) {
        let (mut flags, mut again) = (vec![0u8; self.graph.blocks.len()], vec![0u8; steps.len()]);
        let (mut active, mut outer, mut starts, mut at) = (EVERY_THREAD, Vec::new(), Vec::new(), 0);
        while let Some(&step) = steps.get(at) {
            let is_collective = match step {
                Step::Run(block) | Step::RunMasked(block) => self.graph.blocks[block].is_collective,
                Step::Repeat { together, .. } => together,
                _ => false,
            };
            assert!(
                !is_collective || active == 0 || active == EVERY_THREAD,
                "{step:?} has threads {active:06b}"
            );
            if matches!(step, Step::RunMasked(_) | Step::Guard(_) | Step::If(..) | Step::Loop) {
                outer.push(active);
            }
            match step {
                Step::Run(block) => self.visit(block, active),
                Step::RunMasked(block) | Step::Guard(block) => {
                    active &= flags[block.index()];
                    flags[block.index()] &= !active;
                    self.visit(block, if step == Step::RunMasked(block) { active } else { 0 });
                }
                Step::If(block, value) => {
                    active &= (0..THREADS)
                        .map(|thread| u8::from(self.takes_branch(thread, block) == value) << thread)
                        .sum::<u8>();
                }
                Step::Else => active ^= outer[outer.len() - 1],
                Step::End => active = outer.pop().unwrap(),
                Step::Reach(block) => flags[block.index()] |= active,
                Step::Loop => starts.push(at),
                Step::Again(id) => again[id] |= active,
                Step::Repeat { id, together } => match std::mem::take(&mut again[id]) {
                    0 => (active, _) = (outer.pop().unwrap(), starts.pop()),
                    asked => {
                        (active, at) =
                            (if together { active } else { asked }, starts[starts.len() - 1])
                    }
                },
            }
            at += 1;
        }
    }
}

fn check(blocks: &[Sketch]) -> Schedule {
    let program = Program::new(source(blocks)).unwrap();
    let function = &program.functions.as_slice()[0];
    let role = |instruction: &crate::ast::Instruction| Role {
        is_collective: instruction.opcode == Opcode::Bar,
        ..Role::default()
    };
    let graph = Graph::new(&program, function.syntax.body.unwrap(), role).unwrap();
    let mut region = Region::of(&graph).unwrap();
    find_divergence(&program, function, &graph, &mut region);
    let schedule = Schedule::new(&graph, &region, false);

    let [mut written, mut scheduled] =
        [(); 2].map(|()| Run { program: &program, graph: &graph, traces: Default::default() });
    (0..THREADS).for_each(|thread| written.as_written(thread));
    scheduled.as_scheduled(&schedule.steps);
    assert_eq!(scheduled.traces, written.traces);
    assert!(schedule.steps.len() <= 8 * graph.blocks.len());
    schedule
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_thread_keeps_its_path_and_every_barrier_has_every_thread(
        blocks in prop::collection::vec((prop::bool::weighted(0.25), prop::bool::weighted(0.3), 0..64usize), 1..14),
    ) {
        check(&blocks);
    }
}

#[test]
fn a_long_run_of_early_exits_stops_nesting() {
    check(&[(false, true, 60); 60]);
}

#[test]
fn a_uniform_loop_around_a_barrier_needs_no_vote() {
    let steps = check(&[(true, false, 0)]).steps;
    assert!(steps.contains(&Step::Repeat { id: 0, together: false }));
    assert!(!steps.iter().any(|step| matches!(step, Step::RunMasked(_))));
}
