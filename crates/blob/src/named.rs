//! Enums whose variants have a spelling and a stored number. Neither ever changes.

use std::fmt;

/// The error of parsing a name that an enum does not have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownName {
    pub(crate) name: String,
    pub(crate) expected: &'static [&'static str],
}

impl UnknownName {
    /// The names that the enum has.
    pub fn expected(&self) -> &'static [&'static str] {
        self.expected
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown name `{}`, expected one of `{}`", self.name, self.expected.join("`, `"))
    }
}

impl std::error::Error for UnknownName {}

/// Declares a fieldless enum. With `as "VkName": i32`, its numbers are Vulkan's and it has `to_vulkan`.
macro_rules! named_enum {
    (
        $(#[$meta:meta])*
        pub enum $enum:ident $(as $vulkan:literal: $raw:ty)? {
            $($(#[$attribute:meta])* $variant:ident = ($number:literal, $name:literal),)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $enum {
            $($(#[$attribute])* #[doc = concat!("Spelt `", $name, "`.")] $variant = $number,)+
        }

        impl $enum {
            /// Every value that this release knows.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The spelling in JSON and in the manifest, which `parse` reads back.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }

            $(
                #[doc = concat!("The `", $vulkan, "`.")]
                pub const fn to_vulkan(self) -> $raw {
                    self as $raw
                }
            )?
        }

        impl std::str::FromStr for $enum {
            type Err = $crate::UnknownName;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                let found = Self::ALL.iter().copied().find(|value| value.name() == name);
                found.ok_or_else(|| $crate::UnknownName { name: name.to_owned(), expected: &[$($name),+] })
            }
        }

        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl $crate::wire::Wire for $enum {
            fn write(&self, out: &mut Vec<u8>) {
                (*self as u32).write(out);
            }

            fn read(input: &mut $crate::wire::Reader<'_>) -> Result<Self, $crate::ReadError> {
                match input.read::<u32>()? {
                    $($number => Ok(Self::$variant),)+
                    _ => Err($crate::ReadError::Unsupported(stringify!($enum))),
                }
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $enum {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }
    };
}

pub(crate) use named_enum;
