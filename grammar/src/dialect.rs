//! Which GLSL a shader is written in.

use std::fmt;

use crate::{Extension, Extensions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    Core,
    Compatibility,
    Es,
}

/// The version, profile and extensions that a shader asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dialect {
    pub version: u16,
    pub profile: Profile,
    /// There was no `#version`: this is ES 100 with desktop 110's built-ins and a default float precision.
    pub unversioned: bool,
    /// Every extension that is enabled anywhere in the shader.
    pub extensions: Extensions,
}

impl Dialect {
    pub const UNVERSIONED: Dialect =
        Dialect { version: 100, profile: Profile::Es, unversioned: true, extensions: Extensions::NONE };

    pub const fn new(version: u16, profile: Profile) -> Self {
        Self { version, profile, unversioned: false, extensions: Extensions::NONE }
    }

    pub fn is_es(&self) -> bool {
        self.profile == Profile::Es
    }

    /// Whether this version is older than `layout(binding = …)`, so that its shaders were written for OpenGL.
    pub fn is_opengl_style(&self) -> bool {
        self.version < if self.is_es() { 310 } else { 420 }
    }

    pub fn has(&self, since: Since) -> bool {
        self.version >= if self.is_es() { since.es } else { since.desktop }
            || (self.unversioned && since.desktop <= 110)
            || self.extensions.intersects(since.extensions)
    }
}

impl fmt::Display for Dialect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GLSL {}{}", if self.is_es() { "ES " } else { "" }, self.version)
    }
}

/// The first versions that have a feature, and the extensions that bring it to the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Since {
    pub desktop: u16,
    pub es: u16,
    pub extensions: Extensions,
}

impl Since {
    /// The version of a profile that never got the feature.
    pub const NEVER: u16 = u16::MAX;
    pub const ALWAYS: Since = Since::new(110, 100);

    pub const fn new(desktop: u16, es: u16) -> Self {
        Self { desktop, es, extensions: Extensions::NONE }
    }

    pub const fn desktop(version: u16) -> Self {
        Self::new(version, Self::NEVER)
    }

    /// A feature of no version, which only `extensions` provide.
    pub const fn only(extensions: &[Extension]) -> Self {
        Self::new(Self::NEVER, Self::NEVER).or(extensions)
    }

    pub const fn or(self, extensions: &[Extension]) -> Self {
        Self { extensions: self.extensions.with(extensions), ..self }
    }

    /// Wherever either holds.
    pub const fn union(self, other: Since) -> Self {
        Self {
            desktop: if other.desktop < self.desktop { other.desktop } else { self.desktop },
            es: if other.es < self.es { other.es } else { self.es },
            extensions: self.extensions.union(other.extensions),
        }
    }
}
