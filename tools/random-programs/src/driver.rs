//! The device, in a process of its own, so that a shader that kills the driver is a finding like any other.
//!
//! A request is a module, the specialization constants and the buffers. A reply is an error's text, which is empty if
//! there was none, and the buffers.

use std::cell::Cell;
use std::error::Error;
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};

use bytemuck::{cast_slice, pod_collect_to_vec};
use seedance_vulkan::{Device, Dispatch, Preference, Resource, Resources, Shader};

use crate::data::{Buffers, Data};
use crate::pack::BLOCKS;

/// The hidden option that makes this program [`serve`].
pub(crate) const OPTION: &str = "driver";

#[derive(Default)]
pub(crate) struct Driver(Cell<Option<Child>>);

impl Driver {
    /// The inner error is the shader's. The outer one means that there is no device.
    pub(crate) fn run(&self, words: &[u32], data: &Data) -> io::Result<Result<Buffers, String>> {
        let mut child = self.0.take().map_or_else(start, Ok)?;
        let constants = Vec::from_iter(data.constants.iter().map(|(id, _, value)| [*id, value.to_bits() as u32]));
        let request =
            [vec![cast_slice(words).to_vec(), cast_slice(&constants).to_vec()], data.buffers.clone()].concat();
        let reply = send(child.stdin.as_mut().expect("a pipe"), &request)
            .and_then(|()| receive(child.stdout.as_mut().expect("a pipe"), 1 + BLOCKS.len()));
        Ok(match reply {
            Ok(mut reply) if reply[0].is_empty() => {
                self.0.set(Some(child));
                Ok(reply.split_off(1))
            }
            // The device may be lost or still busy, so the next shader gets a new process.
            Ok(reply) => {
                child.kill().and_then(|()| child.wait()).map(|_| Err(String::from_utf8_lossy(&reply[0]).into()))?
            }
            Err(_) => Err(format!("the driver ended with {}", child.wait()?)),
        })
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // This closes its input, at which it ends.
        let _ = self.0.take().map(|mut child| child.wait());
    }
}

fn start() -> io::Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    // No shader comes twice, so Mesa's cache would only fill the disk.
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    let mut child = command.arg(format!("--{OPTION}")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    match receive(child.stdout.as_mut().expect("a pipe"), 1) {
        Ok(_) => Ok(child),
        Err(_) => Err(io::Error::other(format!("no device was opened ({})", child.wait()?))),
    }
}

/// Answers requests until there are no more.
pub(crate) fn serve() -> Result<(), Box<dyn Error>> {
    let device = Device::builder().prefer(Preference::Lavapipe).robust(false).open()?;
    send(&mut io::stdout(), &[Vec::new()])?;
    while let Ok(mut request) = receive(&mut io::stdin(), 2 + BLOCKS.len()) {
        let (mut buffers, mut resources) = (request.split_off(2), Resources::new());
        let constants: Vec<[u32; 2]> = pod_collect_to_vec(&request[1]);
        let shader = Shader::new(&pod_collect_to_vec(&request[0]));
        let shader = constants.iter().fold(shader, |shader, &[id, bits]| shader.specialize(id, bits));
        for ((bytes, block), binding) in buffers.iter().zip(BLOCKS).zip(0..) {
            let make = if block.is_writable { Resource::storage_buffer } else { Resource::uniform_buffer };
            resources = resources.bind((0, binding), make(bytes));
        }
        let outcome = device.run(&Dispatch::new(shader), &resources).map(|output| {
            let written = buffers.iter_mut().zip(0..).filter_map(|(bytes, at)| Some((bytes, output.read((0, at))?)));
            written.for_each(|(bytes, after)| *bytes = after);
        });
        buffers.insert(0, outcome.err().map_or(Vec::new(), |error| error.to_string().into()));
        send(&mut io::stdout(), &buffers)?;
    }
    Ok(())
}

fn send(pipe: &mut impl Write, parts: &[Vec<u8>]) -> io::Result<()> {
    parts.iter().try_for_each(|part| pipe.write_all(&[&part.len().to_ne_bytes()[..], part].concat()))?;
    pipe.flush()
}

fn receive(pipe: &mut impl Read, count: usize) -> io::Result<Vec<Vec<u8>>> {
    let part = |_| {
        let mut length = [0; size_of::<usize>()];
        pipe.read_exact(&mut length)?;
        let mut part = vec![0; usize::from_ne_bytes(length)];
        pipe.read_exact(&mut part).map(|()| part)
    };
    (0..count).map(part).collect()
}
