//! The encoding of structured data: LEB128 numbers, counted lists and records with a mask of the fields present.
//!
//! A value has one encoding, and a record's encoding stays the same when a later release adds a field to it. No
//! stored type is recursive, and a list grows only as its items are read, so reading takes constant stack and memory
//! in proportion to the input.

use crate::ReadError;
use crate::error::ensure;

pub(crate) trait Wire: Sized {
    fn write(&self, out: &mut Vec<u8>);

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError>;

    /// Whether a field with this value is left out of JSON.
    #[cfg(feature = "serde")]
    fn is_absent(&self) -> bool {
        false
    }
}

pub(crate) fn encode(value: &impl Wire) -> Vec<u8> {
    let mut out = Vec::new();
    value.write(&mut out);
    out
}

/// Reads a value that fills `bytes`.
pub(crate) fn decode<T: Wire>(bytes: &[u8]) -> Result<T, ReadError> {
    let mut input = Reader(bytes);
    let value = input.read()?;
    input.finish().map(|()| value)
}

/// The bytes still to be read.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn read<T: Wire>(&mut self) -> Result<T, ReadError> {
        T::read(self)
    }

    pub(crate) fn take(&mut self, count: usize) -> Result<&'a [u8], ReadError> {
        self.0.split_off(..count).ok_or(ReadError::Truncated)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        let (array, rest) = self.0.split_first_chunk().ok_or(ReadError::Truncated)?;
        self.0 = rest;
        Ok(*array)
    }

    pub(crate) fn finish(self) -> Result<(), ReadError> {
        ensure(self.0.is_empty(), "bytes follow its end")
    }
}

const TOO_LARGE: &str = "a number is too large";

impl Wire for u64 {
    fn write(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let [byte] = input.array()?;
            let digit = u64::from(byte & 0x7f);
            ensure(digit << shift >> shift == digit, TOO_LARGE)?;
            value |= digit << shift;
            if byte < 0x80 {
                return ensure(byte != 0 || shift == 0, "a number is padded").map(|()| value);
            }
        }
        Err(ReadError::Malformed(TOO_LARGE))
    }
}

macro_rules! narrow_numbers {
    ($($number:ty),+) => {$(
        impl Wire for $number {
            fn write(&self, out: &mut Vec<u8>) {
                (*self as u64).write(out);
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
                input.read::<u64>()?.try_into().map_err(|_| ReadError::Malformed(TOO_LARGE))
            }
        }
    )+};
}

narrow_numbers!(u8, u32, usize);

/// Zigzag: 0, -1, 1, -2 are stored as 0, 1, 2, 3.
impl Wire for i64 {
    fn write(&self, out: &mut Vec<u8>) {
        ((self << 1 ^ self >> 63) as u64).write(out);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        input.read().map(|zigzag: u64| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }
}

/// A digest.
impl Wire for [u8; 32] {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        input.array()
    }
}

impl Wire for bool {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        let [byte] = input.array()?;
        ensure(byte <= 1, "a flag is neither 0 nor 1").map(|()| byte == 1)
    }
}

impl Wire for String {
    fn write(&self, out: &mut Vec<u8>) {
        self.len().write(out);
        out.extend_from_slice(self.as_bytes());
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        let length = input.read()?;
        str::from_utf8(input.take(length)?).map(str::to_owned).map_err(|_| ReadError::Malformed("a name is not UTF-8"))
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.len().write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        (0..input.read::<usize>()?).map(|_| input.read()).collect()
    }
}

impl<T: Wire> Wire for [T; 3] {
    fn write(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        Ok([input.read()?, input.read()?, input.read()?])
    }
}

/// Only where something else, such as a record's mask, says whether there is a value.
impl<T: Wire> Wire for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|value| value.write(out));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, ReadError> {
        input.read().map(Some)
    }

    #[cfg(feature = "serde")]
    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

/// Gives a struct its stored form, its JSON form and a constructor, from its required fields and then its optional
/// ones. This order is the format: a new field is optional and goes last.
macro_rules! record {
    ($record:ident { $($required:ident: $ty:ty),*; $($optional:ident $(= $default:expr)?),* $(,)? }) => {
        impl $record {
            #[doc(hidden)]
            #[allow(clippy::new_without_default, unreachable_pub, dead_code)]
            pub fn new($($required: $ty),*) -> Self {
                Self { $($required,)* $($optional: $crate::wire::record!(@default $($default)?),)* }
            }
        }

        impl $crate::wire::Wire for $record {
            fn write(&self, out: &mut Vec<u8>) {
                $(let $optional = $crate::wire::unless(&self.$optional, $crate::wire::record!(@default $($default)?));)*
                $crate::wire::mask(&[$($optional.is_some()),*]).write(out);
                $(self.$required.write(out);)*
                $($optional.into_iter().for_each(|value| value.write(out));)*
            }

            fn read(input: &mut $crate::wire::Reader<'_>) -> Result<Self, $crate::ReadError> {
                let [$($optional),*] = $crate::wire::unmask(input.read()?, stringify!($record))?;
                Ok(Self {
                    $($required: input.read()?,)*
                    $($optional: {
                        $crate::wire::read_or(input, $optional, $crate::wire::record!(@default $($default)?))?
                    },)*
                })
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $record {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let mut map = serializer.serialize_map(None)?;
                $(map.serialize_entry($crate::json::key(stringify!($required)), &self.$required)?;)*
                $(if !$crate::wire::Wire::is_absent(&self.$optional) {
                    map.serialize_entry($crate::json::key(stringify!($optional)), &self.$optional)?;
                })*
                map.end()
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

pub(crate) use record;

pub(crate) fn unless<T: PartialEq>(value: &T, default: T) -> Option<&T> {
    (*value != default).then_some(value)
}

pub(crate) fn read_or<T: Wire + PartialEq>(input: &mut Reader<'_>, present: bool, default: T) -> Result<T, ReadError> {
    if !present {
        return Ok(default);
    }
    let value = input.read()?;
    ensure(value != default, "a default value is spelt out").map(|()| value)
}

pub(crate) fn mask(present: &[bool]) -> u64 {
    present.iter().rfold(0, |mask, &present| mask << 1 | u64::from(present))
}

/// An unknown field is refused, not skipped: it could be state that the pipeline depends on.
pub(crate) fn unmask<const N: usize>(mask: u64, record: &'static str) -> Result<[bool; N], ReadError> {
    (mask >> N == 0).then(|| std::array::from_fn(|bit| mask >> bit & 1 == 1)).ok_or(ReadError::Unsupported(record))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq)]
    struct Earlier {
        id: u32,
        name: Option<String>,
    }

    #[derive(Debug, PartialEq)]
    struct Later {
        id: u32,
        name: Option<String>,
        enabled: bool,
    }

    record!(Earlier { id: u32; name });
    record!(Later { id: u32; name, enabled = true });

    #[test]
    fn a_new_field_changes_nothing_until_it_is_used() {
        let bytes = encode(&Earlier { name: Some("a".into()), ..Earlier::new(300) });
        assert_eq!(bytes, [1, 0xac, 2, 1, b'a']);
        assert_eq!(encode(&decode::<Later>(&bytes).unwrap()), bytes);
        let used = encode(&Later { enabled: false, ..Later::new(1) });
        assert_eq!(decode::<Earlier>(&used), Err(ReadError::Unsupported("Earlier")));
    }

    #[test]
    fn a_number_has_one_encoding() {
        for number in [0, 127, 128, u64::from(u32::MAX), u64::MAX] {
            assert_eq!(decode(&encode(&number)), Ok(number));
        }
        assert!(decode::<u64>(&[0x80, 0]).is_err());
        assert!(decode::<u64>(&[0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 2]).is_err());
        assert!(decode::<u32>(&encode(&(1_u64 << 32))).is_err());
    }

    #[test]
    fn a_huge_count_allocates_nothing() {
        assert_eq!(decode::<Vec<String>>(&encode(&usize::MAX)), Err(ReadError::Truncated));
    }
}
