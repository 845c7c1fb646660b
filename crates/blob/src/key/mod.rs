//! Content keys, which identify a pipeline, and cache keys, which identify it on one device.

mod operands;
mod strip;

use std::fmt;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use crate::blob::container::{Digest, sha256};
use crate::wire::Wire;
use crate::{PipelineLayout, Reflection, Specialization, State, spirv};

macro_rules! key {
    ($(#[$meta:meta])* pub struct $key:ident;) => {
        $(#[$meta])*
        ///
        /// It is displayed as 64 hexadecimal digits.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $key(Digest);

        impl $key {
            /// The key with these bytes.
            pub const fn from_bytes(bytes: [u8; 32]) -> Self {
                Self(bytes)
            }

            /// The bytes.
            pub const fn as_bytes(&self) -> &[u8; 32] {
                &self.0
            }
        }

        impl fmt::Display for $key {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
            }
        }

        impl fmt::Debug for $key {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($key))
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $key {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    };
}

key! {
    /// A SHA-256 of all that makes a pipeline: code, entry points, layout, state and specialization values. Names,
    /// comments and debug information are no part of it.
    pub struct ContentKey;
}

key! {
    /// The HMAC-SHA-256 of a [`ContentKey`] under a [`DeviceFingerprint`].
    pub struct CacheKey;
}

/// All that decides whether a driver's compiled code can be used again. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct DeviceFingerprint {
    /// `VkPhysicalDeviceProperties::vendorID`
    pub vendor_id: u32,
    /// `VkPhysicalDeviceProperties::deviceID`
    pub device_id: u32,
    /// `VkPhysicalDeviceDriverProperties::driverID`, or zero where there is none.
    pub driver_id: u32,
    /// `VkPhysicalDeviceProperties::driverVersion`
    pub driver_version: u32,
    /// `VkPhysicalDeviceProperties::pipelineCacheUUID`
    pub pipeline_cache_uuid: [u8; 16],
    /// The bits in a pointer. By default, this program's.
    pub pointer_width: u32,
    /// Whatever else changes the code that the driver generates, such as robust buffer access, in any fixed spelling.
    pub options: String,
}

impl Default for DeviceFingerprint {
    fn default() -> Self {
        let (vendor_id, device_id, driver_id, driver_version, pipeline_cache_uuid, options) = Default::default();
        Self {
            vendor_id,
            device_id,
            driver_id,
            driver_version,
            pipeline_cache_uuid,
            pointer_width: usize::BITS,
            options,
        }
    }
}

impl DeviceFingerprint {
    /// The key of the HMAC. It differs if any field does.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { vendor_id, device_id, driver_id, driver_version, pipeline_cache_uuid, pointer_width, options } =
            self;
        let mut bytes = spirv::to_bytes(&[*vendor_id, *device_id, *driver_id, *driver_version, *pointer_width]);
        bytes.extend(pipeline_cache_uuid);
        options.write(&mut bytes);
        bytes
    }

    /// The key of a pipeline on this device.
    pub fn cache_key(&self, content: &ContentKey) -> CacheKey {
        CacheKey(hmac_sha256(&self.to_bytes(), &content.0))
    }
}

fn hmac_sha256(key: &[u8], message: &[u8]) -> Digest {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}

pub(crate) fn code_digest(module: &[u32]) -> Digest {
    let code = spirv::to_bytes(&strip::without_debug_information(module));
    let mut message = Vec::new();
    code.len().write(&mut message);
    message.extend(code);
    sha256(&message)
}

pub(crate) fn shared_digest(layout: &PipelineLayout, state: &State) -> Digest {
    let mut message = Vec::new();
    layout.without_names().write(&mut message);
    state.write(&mut message);
    sha256(&message)
}

/// `stages` come with their code digests. Every item says where it ends, so no two pipelines make the same message.
pub(crate) fn content_key<'a>(
    stages: impl ExactSizeIterator<Item = (&'a Reflection, &'a Digest)>,
    shared: &Digest,
    specialization: &[Specialization],
) -> ContentKey {
    let mut message = b"SEEDKEY1".to_vec();
    stages.len().write(&mut message);
    for (reflection, code) in stages {
        reflection.stage.write(&mut message);
        reflection.entry_point.write(&mut message);
        code.write(&mut message);
    }
    shared.write(&mut message);
    specialization.to_vec().write(&mut message);
    ContentKey(sha256(&message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hmac_gives_the_results_of_rfc_4231() {
        let counting: Vec<u8> = (1..=25).collect();
        let long = b"This is a test using a larger than block-size key and a larger than block-size data. \
            The key needs to be hashed before being used by the HMAC algorithm.";
        let cases: [(&[u8], &[u8], &str); 7] = [
            (&[0x0b; 20], b"Hi There", "b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7"),
            (
                b"Jefe",
                b"what do ya want for nothing?",
                "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843",
            ),
            (&[0xaa; 20], &[0xdd; 50], "773ea91e36800e46854db8ebd09181a72959098b3ef8c122d9635514ced565fe"),
            (&counting, &[0xcd; 50], "82558a389a443c0ea4cc819899f2083a85f0faa3e578f8077a2e3ff46729665b"),
            (&[0x0c; 20], b"Test With Truncation", "a3b6167473100ee06e0c796c2955552b"),
            (
                &[0xaa; 131],
                b"Test Using Larger Than Block-Size Key - Hash Key First",
                "60e431591ee0b67f0d8a26aacbf5b77f8e0bc6213728c5140546040f0ee37f54",
            ),
            (&[0xaa; 131], long, "9b09ffa71b942fcb27635fbcd5b0e944bfdc63644f0713938a7f51535c3a35e2"),
        ];
        for (key, message, expected) in cases {
            assert_eq!(&CacheKey(hmac_sha256(key, message)).to_string()[..expected.len()], expected);
        }
    }
}
