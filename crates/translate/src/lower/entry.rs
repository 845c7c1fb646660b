//! The entry point: it puts its arguments into the inputs, calls our `main`, and returns the outputs.

use naga::{Binding, EarlyDepthTest, Expression, ShaderStage, Statement, StructMember};
use seedance_ir::{Lanes, Mode, Scalar, Space, Stage, Type};

use super::body::Body;
use super::interface::{self, Leaf, Port};
use super::memory::{Index, Place};
use super::types::member;
use super::{Expr, Lowering};
use crate::Language;
use crate::refusal::{Outcome, refuse};

pub(super) fn point(shared: &mut Lowering<'_>) -> Outcome<naga::EntryPoint> {
    let (module, entry) = (shared.module, &shared.module.entry);
    let early_depth_test = early_depth_test(&entry.modes, shared.language)?;
    let (inputs, mut outputs) = (interface::ports(shared, Space::Input)?, interface::ports(shared, Space::Output)?);
    let is_position = |port: &Port| matches!(port.binding, Binding::BuiltIn(naga::BuiltIn::Position { .. }));
    if entry.stage == Stage::Vertex && !outputs.iter().any(is_position) {
        let (ty, binding) =
            (Type::vector(Scalar::F32, 4), Binding::BuiltIn(naga::BuiltIn::Position { invariant: false }));
        outputs.push(Port { name: "gl_Position".into(), ty, binding, span: shared.span, leaves: Vec::new() });
    }

    let function = shared.functions[&entry.function];
    let mut body = Body::new(shared, &module.functions[entry.function]);
    inputs.into_iter().try_for_each(|port| body.take_input(port))?;
    body.push(Statement::Call { function, arguments: Vec::new(), result: None });
    body.return_outputs(outputs)?;

    let size = |constant| module.constants.as_integer(module.constants.default_of(constant)).unwrap_or(1) as u32;
    let (stage, workgroup_size) = match entry.stage {
        Stage::Vertex => (ShaderStage::Vertex, [0; 3]),
        Stage::Fragment => (ShaderStage::Fragment, [0; 3]),
        _ => (ShaderStage::Compute, entry.workgroup_size.map_or([1; 3], |sizes| sizes.map(size))),
    };
    Ok(naga::EntryPoint {
        name: module.names[entry.name].into(),
        stage,
        early_depth_test,
        workgroup_size,
        workgroup_size_overrides: None,
        function: body.finish(),
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    })
}

/// The one mode that naga has. Those that only promise something, or only concern SPIR-V, can be left out.
fn early_depth_test(modes: &[Mode], language: Language) -> Outcome<Option<EarlyDepthTest>> {
    modes.iter().try_fold(None, |test, mode| match mode {
        Mode::EarlyFragmentTests if language != Language::Wgsl => Ok(Some(EarlyDepthTest::Force)),
        Mode::DepthReplacing | Mode::DepthGreater | Mode::DepthLess | Mode::DepthUnchanged => Ok(test),
        Mode::VulkanMemoryModel | Mode::DeviceScope | Mode::StorageBufferClass | Mode::NvidiaBarycentrics => Ok(test),
        _ => refuse(format!("a shader with `{}`", mode.name())),
    })
}

impl Body<'_, '_> {
    fn place_of(&mut self, leaf: &Leaf) -> Outcome<Place> {
        let whole = self.place(leaf.global.into())?;
        leaf.path.iter().try_fold(whole, |place, &index| self.part_of(&place, Index::Fixed(index)))
    }

    fn take_input(&mut self, Port { name, ty, binding, span, leaves }: Port) -> Outcome<()> {
        self.begin_instruction(span);
        let argument = self.add(Expression::FunctionArgument(self.out.arguments.len() as u32));
        let declared = naga::FunctionArgument { name: Some(name), ty: self.shared.ty(ty)?, binding: Some(binding) };
        self.out.arguments.push(declared);
        for leaf in leaves {
            let value = match leaf.ty.as_numeric() {
                Some(own) if Some(own.scalar) != ty.component() => self.cast(argument, own.scalar)?,
                Some(own) if leaf.ty != ty => {
                    self.swizzle(argument, &(leaf.component..leaf.component + own.rows).collect::<Lanes>())
                }
                _ => argument,
            };
            let place = self.place_of(&leaf)?;
            self.store(&place, value)?;
        }
        Ok(())
    }

    fn return_outputs(&mut self, ports: Vec<Port>) -> Outcome<()> {
        let (mut members, mut components) = (Vec::new(), Vec::new());
        for port in ports {
            self.begin_instruction(port.span);
            components.push(self.output(&port)?);
            members.push(StructMember { binding: Some(port.binding), ..member(port.name, self.shared.ty(port.ty)?) });
        }
        let mut value = None;
        if !members.is_empty() {
            let ty = self.shared.structure(Some("Outputs".into()), members)?;
            self.out.result = Some(naga::FunctionResult { ty, binding: None });
            value = Some(self.add(Expression::Compose { ty, components }));
        }
        self.push(Statement::Return { value });
        Ok(())
    }

    fn output(&mut self, port: &Port) -> Outcome<Expr> {
        let mut lanes = [None; 4];
        for leaf in &port.leaves {
            let place = self.place_of(leaf)?;
            let value = self.load(&place)?;
            let (Some(own), Some(whole)) = (leaf.ty.as_numeric(), port.ty.as_numeric()) else { return Ok(value) };
            if own.rows == whole.rows {
                return if own == whole { Ok(value) } else { self.cast(value, whole.scalar) };
            }
            for lane in 0..own.rows {
                lanes[usize::from(leaf.component + lane)] =
                    Some(if own.is_scalar() { value } else { self.part(value, lane.into()) });
            }
        }
        let whole = port.ty.as_numeric().expect("only a vector is made of several leaves, or none");
        let zero = self.zero(whole.component().into())?;
        self.compose(port.ty, lanes[..whole.rows.into()].iter().map(|lane| lane.unwrap_or(zero)).collect())
    }
}
