//! Times cold, warm and one-changed starts, with [`PipelineCache`] and with a bare `VkPipelineCache`.
//!
//! It takes the folder of the blobs that the manifest beside it builds, and `plain` or `shadowed`. Each start is a
//! fresh process with the driver's own disk cache off, timed from reading the cache file to having every pipeline.

#![allow(unsafe_code, reason = "the bare API is what the library is compared with")]

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use seedance_vulkan::ash::vk;
use seedance_vulkan::blob::{Blob, Stage};
use seedance_vulkan::{Device, Pipeline, PipelineCache};

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 5;
/// With what each adds to the name of the blob.
const STARTS: [(&str, &str); 3] = [("cold", ""), ("warm", ""), ("one changed", "-changed")];

fn main() -> Outcome<()> {
    match &Vec::from_iter(env::args().skip(1))[..] {
        [folder, shader] => compare(folder.as_ref(), shader),
        [way, blob, cache] => {
            let (device, bytes) = (Device::builder().robust(false).open()?, fs::read(blob)?);
            let (blob, cache) = (Blob::parse(&bytes)?, Path::new(cache));
            let (time, note) =
                if way == "bare" { bare(&device, &blob, cache) } else { library(&device, &blob, cache) }?;
            println!("{} {note}", time.as_secs_f64() * 1e3);
            Ok(())
        }
        _ => Err("usage: cache-starts FOLDER plain|shadowed".into()),
    }
}

fn compare(folder: &Path, shader: &str) -> Outcome<()> {
    println!("{:?}; medians of {ROUNDS}", Device::builder().open()?);
    for way in ["bare", "library"] {
        let mut samples = STARTS.map(|_| Vec::new());
        for _ in 0..ROUNDS {
            let scratch = tempfile::tempdir()?;
            for (samples, (_, suffix)) in samples.iter_mut().zip(STARTS) {
                let output = Command::new(env::current_exe()?)
                    .arg(way)
                    .args([folder.join(format!("{shader}{suffix}.seedblob")), scratch.path().join("cache")])
                    .envs([("__GL_SHADER_DISK_CACHE", "0"), ("MESA_SHADER_CACHE_DISABLE", "true")])
                    .output()?;
                let text = String::from_utf8(output.stdout)?;
                let (time, note) =
                    text.split_once(' ').ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
                samples.push((time.parse::<f64>()?, note.trim().to_owned()));
            }
        }
        for (samples, (start, _)) in samples.iter_mut().zip(STARTS) {
            samples.sort_by(|a, b| a.0.total_cmp(&b.0));
            let ((median, note), least, most) = (&samples[ROUNDS / 2], samples[0].0, samples[ROUNDS - 1].0);
            println!("{way:8} {start:12} {median:9.2} ms ({least:.2} to {most:.2})  {note}");
        }
    }
    Ok(())
}

fn library(device: &Device, blob: &Blob<'_>, path: &Path) -> Outcome<(Duration, String)> {
    let start = Instant::now();
    let cache = PipelineCache::open(device, path);
    let pipelines = blob.variants().map(|variant| Pipeline::builder(blob).variant(variant).cache(&cache).build(device));
    let _pipelines = pipelines.collect::<Result<Vec<_>, _>>()?;
    let time = start.elapsed();
    cache.save()?;
    Ok((time, format!("{:?}", cache.statistics())))
}

/// One cache and one layout for all pipelines, and no checks.
fn bare(device: &Device, blob: &Blob<'_>, path: &Path) -> Outcome<(Duration, String)> {
    let (raw, start) = (device.raw(), Instant::now());
    let data = fs::read(path).unwrap_or_default();
    let bindings = Vec::from_iter(blob.layout().bindings(0).iter().map(|it| {
        let binding = vk::DescriptorSetLayoutBinding::default().binding(it.binding).descriptor_count(it.count);
        let kind = vk::DescriptorType::from_raw(it.descriptor_type.to_vulkan());
        binding.descriptor_type(kind).stage_flags(vk::ShaderStageFlags::COMPUTE)
    }));
    // SAFETY: the data are this driver's own, the modules fit the layout, and every object is destroyed once.
    unsafe {
        let cache = raw.create_pipeline_cache(&vk::PipelineCacheCreateInfo::default().initial_data(&data), None)?;
        let set =
            raw.create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)?;
        let layout = raw.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&[set]), None)?;
        let mut pipelines = Vec::new();
        for shader in blob.variants().filter_map(|variant| variant.shader(Stage::Compute)) {
            let module = raw.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(shader.spirv()), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
            let info =
                vk::ComputePipelineCreateInfo::default().stage(stage.module(module).name(c"main")).layout(layout);
            pipelines.extend(raw.create_compute_pipelines(cache, &[info], None).map_err(|error| error.1)?);
            raw.destroy_shader_module(module, None);
        }
        let time = start.elapsed();
        fs::write(path, raw.get_pipeline_cache_data(cache)?)?;
        pipelines.iter().for_each(|&pipeline| raw.destroy_pipeline(pipeline, None));
        raw.destroy_pipeline_layout(layout, None);
        raw.destroy_descriptor_set_layout(set, None);
        raw.destroy_pipeline_cache(cache, None);
        Ok((time, format!("{} pipelines", pipelines.len())))
    }
}
