//! What the device counts while a job runs, and what the driver says of its code.

use std::ffi::CStr;

use ash::{khr, vk};

use super::scope::{Scope, create};
use crate::Executable;
use crate::error::{Result, failed};

type Counter = vk::QueryPipelineStatisticFlags;

/// In the order of their bits, which is that of the results.
const COUNTERS: [(Counter, &str); 3] = [
    (Counter::VERTEX_SHADER_INVOCATIONS, "vertex"),
    (Counter::FRAGMENT_SHADER_INVOCATIONS, "fragment"),
    (Counter::COMPUTE_SHADER_INVOCATIONS, "compute"),
];

pub(super) struct Invocations(vk::QueryPool);

impl Invocations {
    /// Counts over the commands of `record`, if the device can.
    pub(super) fn count(scope: &mut Scope<'_>, record: impl FnOnce(&Scope<'_>)) -> Result<Option<Self>> {
        if !scope.context.enabled.has("pipelineStatisticsQuery") {
            record(scope);
            return Ok(None);
        }
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PIPELINE_STATISTICS)
            .query_count(1)
            .pipeline_statistics(COUNTERS.iter().fold(Counter::empty(), |all, counter| all | counter.0));
        // SAFETY: the feature is on, and the query is reset, begun and ended outside render passes.
        unsafe {
            let pool = create!(scope, create_query_pool, destroy_query_pool, &info)?;
            scope.device.cmd_reset_query_pool(scope.commands, pool, 0, 1);
            scope.device.cmd_begin_query(scope.commands, pool, 0, Default::default());
            record(scope);
            scope.device.cmd_end_query(scope.commands, pool, 0);
            Ok(Some(Self(pool)))
        }
    }

    /// The stages that ran, once the commands have.
    pub(super) fn read(self, scope: &Scope<'_>) -> Result<Vec<(&'static str, u64)>> {
        let mut counts = [[0u64; COUNTERS.len()]];
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        // SAFETY: the query was submitted, and has one number for each counter.
        unsafe { scope.device.get_query_pool_results(self.0, 0, &mut counts, flags) }
            .map_err(failed("vkGetQueryPoolResults"))?;
        Ok(COUNTERS.iter().map(|counter| counter.1).zip(counts[0]).filter(|&(_, count)| count > 0).collect())
    }
}

/// The flags under which a pipeline keeps its statistics, if the driver has any.
pub(super) fn capture_flags(scope: &Scope<'_>) -> vk::PipelineCreateFlags {
    let captures = scope.context.enabled.has("pipelineExecutableInfo");
    if captures { vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR } else { vk::PipelineCreateFlags::empty() }
}

/// Those of the job's pipeline.
pub(super) fn executables(scope: &Scope<'_>) -> Result<Vec<Executable>> {
    if !scope.pipeline_flags.contains(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR) {
        return Ok(Vec::new());
    }
    let calls = khr::pipeline_executable_properties::Device::new(&scope.context.instance.raw, scope.device);
    let pipeline = vk::PipelineInfoKHR::default().pipeline(scope.pipeline);
    // SAFETY: the pipeline is alive and the feature is on.
    let all = unsafe { calls.get_pipeline_executable_properties(&pipeline) };
    let describe = |(index, executable): (u32, &vk::PipelineExecutablePropertiesKHR<'_>)| {
        let info = vk::PipelineExecutableInfoKHR::default().pipeline(scope.pipeline).executable_index(index);
        // SAFETY: the driver listed this index, and the pipeline captured its statistics.
        let statistics = unsafe { calls.get_pipeline_executable_statistics(&info) };
        let statistics = statistics.map_err(failed("vkGetPipelineExecutableStatisticsKHR"))?;
        let statistics = statistics.iter().map(|it| (text(it.name_as_c_str().ok()), value(it))).collect();
        Ok(Executable { name: text(executable.name_as_c_str().ok()), statistics })
    };
    (0..).zip(&all.map_err(failed("vkGetPipelineExecutablePropertiesKHR"))?).map(describe).collect()
}

pub(super) fn text(name: Option<&CStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn value(statistic: &vk::PipelineExecutableStatisticKHR<'_>) -> String {
    use vk::PipelineExecutableStatisticFormatKHR as Kind;
    // SAFETY: `format` says which member of the union is set.
    unsafe {
        match statistic.format {
            Kind::BOOL32 => (statistic.value.b32 != 0).to_string(),
            Kind::INT64 => statistic.value.i64.to_string(),
            Kind::FLOAT64 => statistic.value.f64.to_string(),
            _ => statistic.value.u64.to_string(),
        }
    }
}
