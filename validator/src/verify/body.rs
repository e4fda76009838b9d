//! Verifies the shape of a function: its markers, its jumps, and where each value is visible.

use hashbrown::HashSet;
use xlate_ir::{BinaryOp, ConstId, Diagnostic, Function, Inst, InstId, Op, TypeId, Value};

use super::{Checked, Verifier, at, malformed, require};

/// An open construct.
struct Frame {
    first: InstId,
    latest: InstId,
    /// How many values were visible when it opened.
    outer_values: usize,
    outer_targets: Targets,
    is_entered: bool,
    /// Whether some way leads to what follows it.
    is_left: bool,
    /// Of a loop: how many values were visible at its first `continue`.
    values_at_continue: Option<usize>,
    /// Of a loop: whether some way leads to a `continue`.
    is_continued: bool,
    has_default: bool,
}

/// The jumps that are allowed, each with the depth of the construct that it goes to.
#[derive(Clone, Copy)]
struct Targets {
    on_break: Option<usize>,
    on_continue: Option<usize>,
    may_return: bool,
}

impl Targets {
    const NONE: Self = Self { on_break: None, on_continue: None, may_return: false };
}

struct Body<'a, 'b> {
    verifier: &'a mut Verifier<'b>,
    function: &'a Function,
    frames: Vec<Frame>,
    values: Vec<InstId>,
    /// The selectors of each `Switch` so far.
    selectors: HashSet<(InstId, ConstId)>,
    targets: Targets,
    is_reachable: bool,
}

impl Verifier<'_> {
    pub(super) fn body(&mut self, function: &Function) -> Result<(), Diagnostic> {
        let module = self.module;
        let mut body = Body {
            verifier: self,
            function,
            frames: Vec::new(),
            values: Vec::new(),
            selectors: HashSet::default(),
            targets: Targets { may_return: true, ..Targets::NONE },
            is_reachable: true,
        };
        for id in function.insts {
            body.instruction(id).map_err(|fault| {
                // Generated code has no place of its own, so its position must do.
                let position = id.index() - function.insts.range().start;
                let place =
                    format!("in instruction {position} of `{}`", &module.names[function.name]);
                malformed(&format!("{fault}, {place}"), module.code.span(id))
            })?;
        }
        body.finish().map_err(at(function.span))
    }
}

impl Body<'_, '_> {
    fn instruction(&mut self, id: InstId) -> Checked {
        let code = &self.verifier.module.code;
        let Inst { op, ty, .. } = code[id];
        let is_param = matches!(op, Op::Param { .. });
        require(is_param == self.function.params().contains(id), "parameters come first")?;
        self.verifier.operation(op, ty)?;
        if op.is_marker() {
            self.marker(id, op)?
        } else {
            self.statement(id, op)?
        }
        if ty != TypeId::VOID {
            self.verifier.visible[id] = true;
            self.values.push(id);
        }
        Ok(())
    }

    fn finish(mut self) -> Checked {
        self.hide_from(0);
        require(self.frames.is_empty(), "a construct is not closed")?;
        let falls_off = self.is_reachable && self.function.result != TypeId::VOID;
        require(!falls_off, "the function can end without its result")
    }

    fn hide_from(&mut self, count: usize) {
        self.values.drain(count..).for_each(|id| self.verifier.visible[id] = false);
    }

    /// The latest marker of the innermost construct.
    fn clause(&self) -> Option<Op> {
        self.frames.last().map(|frame| self.verifier.module.code[frame.latest].op)
    }

    fn check_no_case_is_due(&self) -> Checked {
        let is_due = matches!(self.clause(), Some(Op::Switch { .. }));
        require(!is_due, "a `case` must follow a `switch`")
    }

    fn statement(&mut self, id: InstId, op: Op) -> Checked {
        let (module, clause) = (self.verifier.module, self.clause());
        self.check_no_case_is_due()?;
        match op {
            Op::Break => self.leave_construct()?,
            Op::BreakUnless { .. } => {
                require(
                    matches!(clause, Some(Op::Loop { .. })),
                    "`break_unless` stands in a loop's body",
                )?;
                self.leave_construct()?;
            }
            Op::BreakIf { .. } => {
                let ends_it = Op::Continuing { next: Some(InstId::new(id.index() + 1)) };
                require(clause == Some(ends_it), "`break_if` ends a `continuing`")?;
                self.reach_end_of(self.frames.len() - 1);
            }
            Op::Continue => {
                let depth = self.targets.on_continue.ok_or("there is no loop to continue")?;
                let visible = self
                    .frames
                    .get(depth + 1)
                    .map_or(self.values.len(), |inner| inner.outer_values);
                self.frames[depth].values_at_continue.get_or_insert(visible);
                self.frames[depth].is_continued |= self.is_reachable;
            }
            Op::Return { value } => {
                require(self.targets.may_return, "a function cannot return from here")?;
                let ty = value.map_or(TypeId::VOID, |value| module.type_of(value));
                require(ty == self.function.result, "this is not the function's result type")?;
            }
            _ => {}
        }
        self.is_reachable &= !op.is_jump();
        Ok(())
    }

    fn leave_construct(&mut self) -> Checked {
        self.reach_end_of(self.targets.on_break.ok_or("there is no loop or switch to leave")?);
        Ok(())
    }

    fn reach_end_of(&mut self, depth: usize) {
        self.frames[depth].is_left |= self.is_reachable;
    }

    fn marker(&mut self, id: InstId, op: Op) -> Checked {
        let (depth, targets) = (Some(self.frames.len()), self.targets);
        match op {
            Op::If { .. } => self.open(id, targets),
            Op::Loop { .. } => {
                self.open(id, Targets { on_break: depth, on_continue: depth, ..targets })
            }
            Op::Switch { .. } => self.open(id, Targets { on_break: depth, ..targets }),
            Op::ShortCircuit { op, .. } => {
                let is_logical = matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr);
                require(is_logical, "only `&&` and `||` short-circuit")?;
                self.open(id, Targets::NONE)
            }
            _ => self.follow(id, op),
        }
    }

    fn open(&mut self, id: InstId, targets: Targets) -> Checked {
        self.check_no_case_is_due()?;
        self.frames.push(Frame {
            first: id,
            latest: id,
            outer_values: self.values.len(),
            outer_targets: std::mem::replace(&mut self.targets, targets),
            is_entered: self.is_reachable,
            is_left: false,
            values_at_continue: None,
            is_continued: false,
            has_default: false,
        });
        Ok(())
    }

    /// Checks a marker that continues or closes a construct.
    fn follow(&mut self, id: InstId, op: Op) -> Checked {
        let code = &self.verifier.module.code;
        let mut frame = self.frames.pop().ok_or("no construct is open")?;
        require(
            code.next_marker(frame.latest) == Some(id),
            "the marker before does not link here",
        )?;
        let mut visible = frame.outer_values;
        match (code[frame.latest].op, op) {
            (Op::If { .. }, Op::End) => frame.is_left |= frame.is_entered,
            (Op::If { .. }, Op::Else { .. }) | (Op::Else { .. }, Op::End) => {
                frame.is_left |= self.is_reachable
            }
            (Op::Loop { .. }, Op::Continuing { .. }) => {
                visible = frame.values_at_continue.unwrap_or(self.values.len());
                self.targets = Targets::NONE;
            }
            (Op::Loop { .. } | Op::Continuing { .. }, Op::End) => {}
            (Op::Switch { .. }, Op::Case { .. }) => {}
            (Op::Case { .. }, Op::Case { .. } | Op::End) => {
                require(frame.has_default || op != Op::End, "the `switch` has no default")?;
                frame.is_left |= self.is_reachable;
            }
            (Op::ShortCircuit { .. }, Op::Merge { start, .. }) if start == Some(frame.first) => {
                frame.is_left = frame.is_entered;
            }
            _ => return Err("the marker does not belong to the open construct"),
        }
        self.hide_from(visible);
        if let Op::Case { selectors, default, .. } = op {
            self.case(&mut frame, &code[selectors], default)?;
        }
        if matches!(op, Op::End | Op::Merge { .. }) {
            (self.targets, self.is_reachable) = (frame.outer_targets, frame.is_left);
        } else {
            self.is_reachable = match op {
                Op::Continuing { .. } => self.is_reachable || frame.is_continued,
                _ => frame.is_entered,
            };
            self.frames.push(Frame { latest: id, ..frame });
        }
        Ok(())
    }

    fn case(&mut self, frame: &mut Frame, selectors: &[Value], default: bool) -> Checked {
        let module = self.verifier.module;
        let Op::Switch { selector, .. } = module.code[frame.first].op else {
            return Err("the marker does not belong to the open construct");
        };
        require(!(default && frame.has_default), "the `switch` has two defaults")?;
        require(default || !selectors.is_empty(), "the `case` has no selector")?;
        frame.has_default |= default;
        selectors.iter().try_for_each(|&value| {
            let constant =
                value.as_constant().filter(|_| module.type_of(value) == module.type_of(selector));
            let constant = constant.ok_or("a selector is a constant of the `switch`'s type")?;
            require(self.selectors.insert((frame.first, constant)), "the selector appears twice")
        })
    }
}
