//! `--set`: makes a tag, a specialization constant or a member of a uniform block a constant.
//!
//! It runs on SSA, before gradients are taken, so what it replaces is a constant to them. Only uses change: the code
//! that computed a replaced value stays, with its side effects, and [`prune`](crate::prune) removes what is then dead.

mod lookups;
mod memory;
mod specialization;
mod targets;
mod value;

use seedance_ir::{Builder, Constant, FunctionId, Inst, Module, Op, Terminator, Type, Value};
use seedance_passes::support::{ValueMap, append, rebuild};
use seedance_source::{Diagnostic, Diagnostics, Name, Span};

pub(crate) use self::lookups::{is_lookup, source_of};
pub(crate) use self::targets::Targets;
pub use self::targets::{is_known, unknown};
use self::value::Numbers;
use crate::codes;

/// The most parts of aggregates that are replaced, and the most copies of functions that are made.
const MAX_STEPS: usize = 1 << 16;

/// `NAME=VALUE`, as it was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    pub name: String,
    pub value: String,
}

/// What becomes of a value that is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replaced {
    /// The constant takes its place.
    Forgotten,
    /// It stays as the arm that a select does not choose, so that the graph shows what was cut off. Such a module is
    /// only to be looked at.
    Shown,
}

type Outcome<T> = Result<T, Box<Diagnostic>>;

/// A setting that matches something in the module.
struct Active<'a> {
    setting: &'a Setting,
    numbers: Numbers,
    targets: Targets,
}

struct Setter<'a> {
    active: Vec<Active<'a>>,
    replaced: Replaced,
}

/// Applies those of `settings` that match something. Where two match one thing, the later counts.
pub fn apply(module: &mut Module, settings: &[Setting], replaced: Replaced, diagnostics: &mut Diagnostics) {
    let mut setter = Setter { active: Vec::new(), replaced };
    for setting in settings {
        match Active::new(module, setting) {
            Ok(active) => setter.active.extend(active),
            Err(error) => diagnostics.report(*error),
        }
    }
    if !setter.active.is_empty()
        && !diagnostics.has_errors()
        && let Err(error) = setter.run(module)
    {
        diagnostics.report(*error);
    }
}

impl<'a> Active<'a> {
    /// Holds the value against everything that the name matches, whether or not the shader uses it.
    fn new(module: &mut Module, setting: &'a Setting) -> Outcome<Option<Self>> {
        let targets = Targets::find(module, &setting.name);
        let Some(&(_, first)) = targets.declarations.first() else { return Ok(None) };
        let numbers = Numbers::parse(&setting.value).map_err(|reason| refusal(setting, first, &reason))?;
        let active = Self { setting, numbers, targets };
        for &(ty, span) in &active.targets.declarations {
            let ty = module.types.innermost(ty);
            match module.types.as_image(ty) {
                Some(image) => {
                    active.texel(module, Type::vector(image.texel, if image.shadow { 1 } else { 4 }), span)?
                }
                None => active.constant(module, ty, span)?,
            };
        }
        Ok(Some(active))
    }

    fn constant(&self, module: &mut Module, ty: Type, span: Span) -> Outcome<Constant> {
        self.numbers.constant(module, ty).map_err(|reason| refusal(self.setting, span, &reason))
    }

    fn texel(&self, module: &mut Module, ty: Type, span: Span) -> Outcome<Constant> {
        self.numbers.texel(module, ty).map_err(|reason| refusal(self.setting, span, &reason))
    }
}

fn refusal(Setting { name, value }: &Setting, span: Span, reason: &str) -> Box<Diagnostic> {
    codes::BAD_SETTING.at(span, format!("`{name}` cannot be set to `{value}`")).label(reason).into()
}

fn too_large(span: Span) -> Box<Diagnostic> {
    codes::SETTING_TOO_LARGE.at(span, format!("`--set` would take more than {MAX_STEPS} steps here")).into()
}

impl Setter<'_> {
    fn run(&self, module: &mut Module) -> Outcome<()> {
        self.replace_tagged_values(module)?;
        memory::replace(self, module)?;
        lookups::replace(self, module)?;
        specialization::replace(self, module)?;
        if self.replaced == Replaced::Forgotten {
            seedance_passes::support::debug_verify(module, "--set");
        }
        Ok(())
    }

    /// The position of the setting for `tag`.
    fn for_tag(&self, tag: Option<Name>) -> Option<usize> {
        tag.and_then(|tag| self.active.iter().rposition(|active| active.targets.tag == Some(tag)))
    }

    /// What to use in place of `old`.
    fn instead(&self, builder: &mut Builder<'_>, old: Value, new: Value) -> Value {
        if self.replaced == Replaced::Forgotten {
            return new;
        }
        let always = builder.module.constants.bool(true).into();
        let select = builder.push(Op::Select, &[always, new, old], &[builder.type_of(new)]);
        builder.function.result(select)
    }

    /// The initial values of locals, and the results of functions.
    fn replace_tagged_values(&self, module: &mut Module) -> Outcome<()> {
        rewrite_all(module, |builder, inst| {
            let tag = match builder.function[inst].op {
                Op::Tag { tag, .. } => Some(tag),
                Op::Exit(Terminator::Return) => builder.function.tag,
                _ => None,
            };
            if let Some((at, &old)) = self.for_tag(tag).zip(builder.function.args(inst).first()) {
                let new = self.active[at].constant(builder.module, builder.type_of(old), builder.span)?;
                builder.function.args_mut(inst)[0] = self.instead(builder, old, new.into());
            }
            append(builder, inst);
            Ok(None)
        })
    }
}

/// Builds a function again, up to the first error. `step` appends each instruction, and may give a value to stand for
/// its result.
fn rewrite(
    module: &mut Module,
    id: FunctionId,
    mut step: impl FnMut(&mut Builder<'_>, Inst) -> Outcome<Option<Value>>,
) -> Outcome<()> {
    let (mut map, mut outcome) = (ValueMap::default(), Ok(()));
    module.edit(id, |module, function| {
        rebuild(module, function, |builder, inst| {
            // A gradient is still taken by the variable that it names.
            let is_gradient = matches!(builder.function[inst].op, Op::Gradient | Op::GradLight);
            let values = if is_gradient { 1 } else { usize::MAX };
            builder.function.args_mut(inst).iter_mut().take(values).for_each(|arg| *arg = map.get(*arg));
            match outcome.is_ok().then(|| step(builder, inst)) {
                Some(Ok(Some(new))) => map.insert(builder.function.result(inst), new),
                Some(Err(error)) => outcome = Err(error),
                _ => {}
            }
        });
    });
    outcome
}

fn rewrite_all(
    module: &mut Module,
    mut step: impl FnMut(&mut Builder<'_>, Inst) -> Outcome<Option<Value>>,
) -> Outcome<()> {
    module.reachable_functions().into_iter().try_for_each(|id| rewrite(module, id, &mut step))
}
