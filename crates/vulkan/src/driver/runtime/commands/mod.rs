//! Command buffers that check each command before Vulkan sees it.

mod bind;
mod copy;
mod draw;
mod hazards;

use std::any::Any;
use std::collections::{HashMap, VecDeque};
use std::mem;
use std::sync::atomic::Ordering;

use ash::vk;

use self::bind::Bindings;
use self::hazards::{Hazards, Id, Use, id};
use super::{Framebuffer, Name, Owned, Scope, Stopwatch};
use crate::Device;
use crate::error::{Error, Result, ensure};

/// How many commands are remembered.
const HISTORY: usize = 32;

/// A command buffer being recorded.
///
/// A command that fails its checks is not recorded, and recording can go on. Outside render passes, a barrier is put
/// before each command that depends on an earlier one through a bound or copied buffer or texture.
pub struct Commands<'d> {
    scope: Scope<'d>,
    state: State,
    is_adopted: bool,
    bindings: Bindings,
    hazards: Hazards,
    kept: HashMap<Id, Box<dyn Any + Send + Sync>>,
    /// With the number of timestamps written.
    stopwatches: Vec<(Stopwatch, u32)>,
    history: VecDeque<(&'static str, Option<Name>)>,
}

enum State {
    Outside,
    Inside(Framebuffer, u32),
    Ended,
}

/// All that some [`Commands`] use. Keep it until the device has finished with them.
#[must_use = "dropping it may destroy what the commands use"]
pub struct InFlight {
    _kept: HashMap<Id, Box<dyn Any + Send + Sync>>,
    history: Vec<String>,
}

impl InFlight {
    /// The last commands, oldest first, for a report when the device is lost.
    pub fn history(&self) -> &[String] {
        &self.history
    }
}

impl<'d> Commands<'d> {
    /// Begins a command buffer of its own, for [`submit`](Self::submit).
    pub fn new(device: &'d Device) -> Result<Self> {
        Ok(Self::within(Scope::new(&device.0)?, false))
    }

    /// Records into the application's command buffer, until [`finish`](Self::finish). That leaves its bound pipelines,
    /// sets, buffers and dynamic state changed. What comes before and after is for the application to synchronise, for
    /// which [`barrier`](Self::barrier) suffices.
    ///
    /// # Safety
    /// `raw` must be a primary command buffer of the device's queue family, recording and outside any render pass, and
    /// nothing else may use it or its pool until `finish`. It may be submitted only while the [`InFlight`] lives.
    pub unsafe fn adopt(device: &'d Device, raw: vk::CommandBuffer) -> Self {
        let mut scope = Scope::without_commands(&device.0);
        scope.commands = raw;
        Self::within(scope, true)
    }

    fn within(scope: Scope<'d>, is_adopted: bool) -> Self {
        let (bindings, hazards, kept, stopwatches, history) = Default::default();
        Self { scope, state: State::Outside, is_adopted, bindings, hazards, kept, stopwatches, history }
    }

    /// Records and runs some commands, after all earlier ones on the queue.
    pub(super) fn once(device: &'d Device, record: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut commands = Self::new(device)?;
        commands.barrier()?;
        record(&mut commands)?;
        commands.submit()
    }

    /// Runs the commands and waits for them. All that they wrote is then visible to the host and to later commands.
    ///
    /// Under the validation layer, any message since the last call of [`Device::messages`] is an error.
    pub fn submit(&mut self) -> Result<()> {
        ensure!(!self.is_adopted, Misuse, "an adopted command buffer is for the application to submit");
        self.outside("submit")?;
        let history = self.history();
        self.scope.barrier();
        self.state = State::Ended;
        self.scope.objects.hold(mem::take(&mut self.kept));
        let verdict = |scope: &Scope<'_>| match scope.context.instance.take_messages() {
            messages if messages.is_empty() => Ok(()),
            messages => Err(Error::Validation(messages)),
        };
        verdict(&self.scope)?;
        let result = self.scope.submit().map_err(|error| error.after(history));
        verdict(&self.scope).and(result).inspect(|()| self.publish_stopwatches())
    }

    /// Hands an adopted command buffer back, still recording.
    pub fn finish(&mut self) -> Result<InFlight> {
        ensure!(self.is_adopted, Misuse, "only an adopted command buffer is finished; this one is submitted");
        self.outside("finish")?;
        self.state = State::Ended;
        self.publish_stopwatches();
        Ok(InFlight { _kept: mem::take(&mut self.kept), history: self.history() })
    }

    /// The last commands that were recorded, oldest first, each with the name of its pipeline or resource.
    pub fn history(&self) -> Vec<String> {
        let line = |(call, name): &(&str, Option<Name>)| match name {
            Some(name) => format!("{call} {name}"),
            None => call.to_string(),
        };
        self.history.iter().map(line).collect()
    }

    /// Orders all earlier commands before all later ones, and before the host's reads.
    pub fn barrier(&mut self) -> Result<()> {
        self.outside("barrier")?;
        self.scope.barrier();
        self.hazards = Hazards::default();
        self.log("barrier", None);
        Ok(())
    }

    /// Begins the first subpass.
    pub fn begin_pass(&mut self, framebuffer: &Framebuffer) -> Result<()> {
        self.outside("begin_pass")?;
        let inner = &framebuffer.0;
        let name = inner.attachments[0].texture.0.about.name.clone();
        let info = framebuffer.begin_info();
        self.keep(id(info.framebuffer), &inner.owned, &name, framebuffer)?;
        let stores = inner.pass.0.plan.subpasses.iter().flat_map(|it| &it.others).any(|(_, touch)| touch.writes());
        if self.hazards.conflicts_with_pass(inner.attachments.iter().map(|it| id(it.texture.raw())), stores) {
            self.barrier()?;
        }
        // SAFETY: no pass is active, and `info` has a clear value for each attachment.
        unsafe { self.scope.device.cmd_begin_render_pass(self.scope.commands, &info, vk::SubpassContents::INLINE) };
        self.state = State::Inside(framebuffer.clone(), 0);
        self.log("begin_pass", Some(&name));
        Ok(())
    }

    /// Goes on to the next subpass.
    pub fn next_subpass(&mut self) -> Result<()> {
        let (framebuffer, subpass) = self.inside("next_subpass")?;
        let next = subpass + 1;
        ensure!((next as usize) < framebuffer.0.pass.0.plan.subpasses.len(), Misuse, "the pass has no subpass {next}");
        // SAFETY: the active pass has another subpass.
        unsafe { self.scope.device.cmd_next_subpass(self.scope.commands, vk::SubpassContents::INLINE) };
        self.state = State::Inside(framebuffer, next);
        self.log("next_subpass", None);
        Ok(())
    }

    /// Ends the last subpass.
    pub fn end_pass(&mut self) -> Result<()> {
        let (framebuffer, subpass) = self.inside("end_pass")?;
        let plan = &framebuffer.0.pass.0.plan;
        let count = plan.subpasses.len();
        ensure!(subpass as usize + 1 == count, Misuse, "`end_pass` comes in subpass {subpass} of {count}");
        // SAFETY: the active pass is in its last subpass.
        unsafe { self.scope.device.cmd_end_render_pass(self.scope.commands) };
        for (slot, attachment) in plan.slots.iter().zip(&framebuffer.0.attachments) {
            self.hazards.note_drawn(id(attachment.texture.raw()), slot.afterwards.stages);
        }
        self.state = State::Outside;
        self.log("end_pass", None);
        Ok(())
    }

    /// Clears a stopwatch and starts its first lap, outside a render pass.
    pub fn start(&mut self, stopwatch: &Stopwatch) -> Result<()> {
        self.outside("start")?;
        let inner = &stopwatch.0;
        self.keep(id(inner.pool), &inner.owned, "the stopwatch", stopwatch)?;
        // SAFETY: no pass is active, and the pool has this many queries.
        unsafe { self.scope.device.cmd_reset_query_pool(self.scope.commands, inner.pool, 0, inner.capacity) };
        self.stopwatches.retain(|(other, _)| other.0.pool != inner.pool);
        self.stopwatches.push((stopwatch.clone(), 0));
        self.lap(stopwatch)
    }

    /// Ends a lap when all earlier commands have finished, and starts the next.
    pub fn lap(&mut self, stopwatch: &Stopwatch) -> Result<()> {
        self.recording("lap")?;
        let (pool, laps) = (stopwatch.0.pool, stopwatch.0.capacity - 1);
        let started = self.stopwatches.iter_mut().find(|(other, _)| other.0.pool == pool);
        let (_, written) = started.ok_or_else(|| Error::Misuse("these commands did not start the stopwatch".into()))?;
        ensure!(*written <= laps, Misuse, "the stopwatch has room for only {laps} laps");
        let end = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
        // SAFETY: the query is in the pool, reset and unused.
        unsafe { self.scope.device.cmd_write_timestamp(self.scope.commands, end, pool, *written) };
        *written += 1;
        self.log("timestamp", None);
        Ok(())
    }

    fn publish_stopwatches(&self) {
        self.stopwatches.iter().for_each(|(stopwatch, count)| stopwatch.0.written.store(*count, Ordering::Release));
    }

    fn recording(&self, call: &str) -> Result<()> {
        ensure!(!matches!(self.state, State::Ended), Misuse, "`{call}` comes after the commands have ended");
        Ok(())
    }

    fn outside(&self, call: &str) -> Result<()> {
        ensure!(!matches!(self.state, State::Inside(..)), Misuse, "`{call}` comes inside a render pass");
        self.recording(call)
    }

    fn inside(&self, call: &str) -> Result<(Framebuffer, u32)> {
        self.recording(call)?;
        match &self.state {
            State::Inside(framebuffer, subpass) => Ok((framebuffer.clone(), *subpass)),
            _ => Err(Error::Misuse(format!("`{call}` comes outside a render pass"))),
        }
    }

    /// Keeps an object alive for as long as the commands may run.
    fn keep<T: Clone + Send + Sync + 'static>(&mut self, id: Id, owned: &Owned, name: &str, object: &T) -> Result<()> {
        owned.check_device(self.scope.context, name)?;
        self.kept.entry(id).or_insert_with(|| Box::new(object.clone()));
        Ok(())
    }

    /// Puts a barrier before a command outside a pass, if what it uses calls for one.
    fn order(&mut self, uses: &[Use<'_>]) -> Result<()> {
        if uses.iter().any(|used| self.hazards.conflicts(used)) {
            self.barrier()?;
        }
        uses.iter().for_each(|used| self.hazards.note(used));
        Ok(())
    }

    fn log(&mut self, call: &'static str, name: Option<&Name>) {
        if self.history.len() == HISTORY {
            self.history.pop_front();
        }
        self.history.push_back((call, name.cloned()));
    }
}
