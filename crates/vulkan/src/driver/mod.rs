//! The Vulkan calls: the [`runtime`], the one-shot jobs of Seedance's own tools, and what they share.
//!
//! A job is turned into objects and one command buffer: upload, work, download. Its images stay in the `GENERAL` layout
//! and the steps are parted by full barriers, so that no state needs to be tracked. All that a job creates belongs to
//! its [`Scope`], and lives until the device has finished with it; the `SAFETY` comments here take that for granted.

mod adapter;
mod context;
mod descriptors;
mod enabled;
mod features;
mod fixed_function;
mod graphics;
mod instance;
mod memory;
mod meshes;
mod pipeline;
mod profile;
mod render_pass;
pub(crate) mod runtime;
mod scene;
mod scope;
mod timestamps;

use ash::vk;

pub(crate) use self::context::Context;
use self::descriptors::Descriptors;
use self::graphics::DrawCall;
use self::profile::Invocations;
use self::scope::Scope;
use self::timestamps::Timestamps;
use crate::error::{Result, ensure};
use crate::{Dispatch, Job, Output, Profile, Resources, Timing};

pub(crate) fn run(context: &Context, job: Job<'_>, resources: &Resources) -> Result<Output> {
    let mut scope = Scope::new(context)?;
    let work = Work::prepare(&mut scope, job, resources)?;
    work.record(&scope);
    scope.record_downloads();
    scope.submit()?;
    scope.output()
}

pub(crate) fn profile(context: &Context, job: Job<'_>, resources: &Resources, repeats: u16) -> Result<Profile> {
    ensure!(repeats > 0, InvalidJob, "there are no repeats to time");
    let mut scope = Scope::new(context)?;
    scope.pipeline_flags = profile::capture_flags(&scope);
    let work = Work::prepare(&mut scope, job, resources)?;
    let mut timestamps = Timestamps::new(&mut scope, repeats)?;
    let invocations = Invocations::count(&mut scope, |scope| work.record(scope))?;
    for _ in 0..repeats {
        timestamps.around(&scope, || work.record(&scope));
    }
    scope.submit()?;
    Ok(Profile {
        timing: Timing(timestamps.durations(&scope)?),
        invocations: invocations.map_or(Ok(Vec::new()), |counts| counts.read(&scope))?,
        executables: profile::executables(&scope)?,
    })
}

/// A job whose pipeline and resources are uploaded and bound.
enum Work {
    Dispatch([u32; 3]),
    Draw(DrawCall),
}

impl Work {
    fn prepare(scope: &mut Scope<'_>, job: Job<'_>, resources: &Resources) -> Result<Self> {
        let work = match job {
            Job::Dispatch(dispatch) => Self::dispatch(scope, dispatch, resources)?,
            Job::Draw(draw) => Self::Draw(DrawCall::prepare(scope, draw, resources)?),
        };
        scope.barrier();
        Ok(work)
    }

    fn dispatch(scope: &mut Scope<'_>, dispatch: &Dispatch, resources: &Resources) -> Result<Self> {
        let groups = dispatch.groups;
        scope.check_workgroups(groups)?;
        let descriptors = Descriptors::bind(scope, resources, vk::ShaderStageFlags::COMPUTE)?;
        pipeline::bind_compute(scope, &dispatch.shader, descriptors.layout)?;
        Ok(Self::Dispatch(groups))
    }

    /// Records the work once, and a barrier after it.
    fn record(&self, scope: &Scope<'_>) {
        match self {
            // SAFETY: a compute pipeline is bound, and the counts are within the limits.
            &Self::Dispatch([x, y, z]) => unsafe { scope.device.cmd_dispatch(scope.commands, x, y, z) },
            Self::Draw(draw) => draw.record(scope),
        }
        scope.barrier();
    }
}
