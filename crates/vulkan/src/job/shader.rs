//! A module with the choices that make it a pipeline stage.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};

use bytemuck::NoUninit;

use crate::error::{Result, ensure};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

/// A SPIR-V module, its entry point and the values of its specialization constants.
#[derive(Clone, Debug)]
#[must_use]
pub struct Shader {
    pub(crate) words: Vec<u32>,
    pub(crate) entry: CString,
    pub(crate) constants: BTreeMap<u32, Vec<u8>>,
}

impl Shader {
    /// The entry point `main` of a module.
    pub fn new(words: &[u32]) -> Self {
        Self { words: words.to_vec(), entry: c"main".into(), constants: BTreeMap::new() }
    }

    pub fn entry(self, name: &CStr) -> Self {
        Self { entry: name.into(), ..self }
    }

    /// Sets a specialization constant to a value of its own size. A `bool` is widened to the 32 bits that Vulkan wants.
    pub fn specialize<T: NoUninit>(mut self, id: u32, value: T) -> Self {
        let mut bytes = bytemuck::bytes_of(&value).to_vec();
        if let Some(&flag) = (&value as &dyn std::any::Any).downcast_ref::<bool>() {
            bytes = u32::from(flag).to_ne_bytes().to_vec();
        }
        self.constants.insert(id, bytes);
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        ensure!(self.words.len() > HEADER_WORDS && self.words[0] == MAGIC, InvalidJob, "a shader is not SPIR-V");
        Ok(())
    }
}
