//! The constant table. Constants are interned, so two with the same bits have the same handle.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use seedance_source::{Arena, Handle, List, Name, Pool, mix};

use crate::eval::lane;
use crate::{Op, Scalar, Type, Types};

seedance_source::handle! { pub struct Constant; }

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind<'a> {
    /// An integer sign- or zero-extended to 64 bits, a bool as 0 or 1, or a float of any width as the bits of the
    /// `f64` with its value.
    Scalar(u64),
    /// A vector's components, a matrix's columns, an array's elements or a struct's members.
    Composite(&'a [Constant]),
    /// An array or struct of zeros, however large. Numeric zeros are spelt out.
    Zero,
    /// A scalar that the host may set.
    Specializable { id: u32, name: Option<Name>, default: Constant },
    /// An operation on constants of which some depend on the host. `default` is its value if the host sets none.
    Derived { op: Op, args: &'a [Constant], default: Constant },
}

#[derive(Clone, Copy, Debug)]
enum Stored {
    Scalar(u64),
    Composite(List<Constant>),
    Zero,
    Specializable { id: u32, name: Option<Name>, default: Constant },
    Derived { op: Op, args: List<Constant>, default: Constant },
}

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    stored: Stored,
    /// The constant with every specialization constant at its default, if it holds any.
    default: Option<Constant>,
}

#[derive(Clone, Debug, Default)]
pub struct Constants {
    entries: Arena<Constant, Entry>,
    parts: Pool<Constant>,
    /// Most lookups are of these, so their keys are in the table itself.
    scalars: HashTable<(u64, Type, Constant)>,
    /// Each with its hash.
    others: HashTable<(u64, Constant)>,
}

#[inline]
fn scalar_hash(ty: Type, bits: u64) -> u64 {
    mix(bits ^ (ty.index() as u64) << 20)
}

impl Constants {
    /// Makes room for about this many scalars, and for what is usually built of them.
    pub fn reserve(&mut self, scalars: usize) {
        self.entries.reserve(2 * scalars);
        self.scalars.reserve(scalars + scalars / 2, |&(bits, ty, _)| scalar_hash(ty, bits));
        self.others.reserve(scalars / 2, |&(hash, _)| hash);
    }

    #[inline]
    pub fn intern(&mut self, ty: Type, kind: ConstantKind<'_>) -> Constant {
        if let ConstantKind::Scalar(bits) = kind { self.intern_scalar(ty, bits) } else { self.intern_other(ty, kind) }
    }

    fn intern_scalar(&mut self, ty: Type, bits: u64) -> Constant {
        let hash = scalar_hash(ty, bits);
        if let Some(&(.., found)) = self.scalars.find(hash, |other| (other.0, other.1) == (bits, ty)) {
            return found;
        }
        let constant = self.entries.push(Entry { ty, stored: Stored::Scalar(bits), default: None });
        self.scalars.insert_unique(hash, (bits, ty, constant), |&(bits, ty, _)| scalar_hash(ty, bits));
        constant
    }

    fn intern_other(&mut self, ty: Type, kind: ConstantKind<'_>) -> Constant {
        let hash = FxBuildHasher.hash_one((ty, kind));
        let is_same =
            |&(code, other): &(u64, Constant)| code == hash && self.ty(other) == ty && self.kind(other) == kind;
        if let Some(&(_, found)) = self.others.find(hash, is_same) {
            return found;
        }
        let (stored, default) = match kind {
            ConstantKind::Scalar(bits) => (Stored::Scalar(bits), None),
            ConstantKind::Zero => (Stored::Zero, None),
            ConstantKind::Composite(parts) => {
                (Stored::Composite(self.parts.add(parts.iter().copied())), self.composite_default(ty, parts))
            }
            ConstantKind::Specializable { id, name, default } => {
                (Stored::Specializable { id, name, default }, Some(default))
            }
            ConstantKind::Derived { op, args, default } => {
                (Stored::Derived { op, args: self.parts.add(args.iter().copied()), default }, Some(default))
            }
        };
        let constant = self.entries.push(Entry { ty, stored, default });
        self.others.insert_unique(hash, (hash, constant), |&(hash, _)| hash);
        constant
    }

    fn composite_default(&mut self, ty: Type, parts: &[Constant]) -> Option<Constant> {
        if !parts.iter().any(|&part| self.is_specialized(part)) {
            return None;
        }
        let defaults: Vec<_> = parts.iter().map(|&part| self.default_of(part)).collect();
        Some(self.composite(ty, &defaults))
    }

    #[inline]
    pub fn kind(&self, constant: Constant) -> ConstantKind<'_> {
        match self.entries[constant].stored {
            Stored::Scalar(bits) => ConstantKind::Scalar(bits),
            Stored::Composite(parts) => ConstantKind::Composite(&self.parts[parts]),
            Stored::Zero => ConstantKind::Zero,
            Stored::Specializable { id, name, default } => ConstantKind::Specializable { id, name, default },
            Stored::Derived { op, args, default } => ConstantKind::Derived { op, args: &self.parts[args], default },
        }
    }

    #[inline]
    pub fn ty(&self, constant: Constant) -> Type {
        self.entries[constant].ty
    }

    /// Every constant, each after its parts.
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = Constant> + ExactSizeIterator + use<> {
        self.entries.handles()
    }

    /// Whether the host can change the value. Such a constant is never folded on its default.
    #[inline]
    pub fn is_specialized(&self, constant: Constant) -> bool {
        self.entries[constant].default.is_some()
    }

    /// The value if the host sets no specialization constant.
    pub fn default_of(&self, constant: Constant) -> Constant {
        self.entries[constant].default.unwrap_or(constant)
    }

    pub fn bool(&mut self, value: bool) -> Constant {
        self.integer(Scalar::Bool, value.into())
    }

    pub fn i32(&mut self, value: i32) -> Constant {
        self.integer(Scalar::I32, value.into())
    }

    pub fn u32(&mut self, value: u32) -> Constant {
        self.integer(Scalar::U32, value.into())
    }

    /// `value` wrapped to the width of `scalar`, which is an integer or a bool.
    #[inline]
    pub fn integer(&mut self, scalar: Scalar, value: i64) -> Constant {
        let bits = if scalar == Scalar::Bool { u64::from(value != 0) } else { lane::wrap(value as u64, scalar) };
        self.intern(Type::scalar(scalar), ConstantKind::Scalar(bits))
    }

    /// `value` rounded to `scalar`, which is a float.
    #[inline]
    pub fn float(&mut self, scalar: Scalar, value: f64) -> Constant {
        self.intern(Type::scalar(scalar), ConstantKind::Scalar(lane::round(value, scalar).to_bits()))
    }

    /// A constant of the numeric type `ty` with `value` in every component.
    pub fn filled(&mut self, ty: Type, value: f64) -> Constant {
        let numeric = ty.as_numeric().expect("only numeric types can be filled");
        match numeric.element() {
            Some((element, count)) => {
                let part = self.filled(element.into(), value);
                self.composite(ty, &[part; 4][..count.into()])
            }
            None if numeric.scalar.is_float() => self.float(numeric.scalar, value),
            None => self.integer(numeric.scalar, value as i64),
        }
    }

    pub fn zero(&mut self, ty: Type) -> Constant {
        if ty.as_numeric().is_some() { self.filled(ty, 0.0) } else { self.intern(ty, ConstantKind::Zero) }
    }

    pub fn composite(&mut self, ty: Type, parts: &[Constant]) -> Constant {
        let all_zero = ty.as_numeric().is_none() && parts.iter().all(|&part| self.is_zero(part));
        self.intern(ty, if all_zero { ConstantKind::Zero } else { ConstantKind::Composite(parts) })
    }

    /// Whether every bit is zero, which excludes `-0.0`.
    pub fn is_zero(&self, constant: Constant) -> bool {
        match self.kind(constant) {
            ConstantKind::Scalar(bits) => bits == 0,
            ConstantKind::Composite(parts) => {
                self.ty(constant).as_numeric().is_some() && parts.iter().all(|&part| self.is_zero(part))
            }
            kind => kind == ConstantKind::Zero,
        }
    }

    /// Part `index` of a composite, unless it is out of range or only the host knows it.
    pub fn part(&mut self, types: &Types, composite: Constant, index: u32) -> Option<Constant> {
        match self.kind(composite) {
            ConstantKind::Composite(parts) => parts.get(index as usize).copied(),
            ConstantKind::Zero => types.part(self.ty(composite), index).map(|ty| self.zero(ty)),
            _ => None,
        }
    }

    fn scalar_bits(&self, constant: Constant, wanted: impl Fn(Scalar) -> bool) -> Option<u64> {
        match self.entries[constant] {
            Entry { ty, stored: Stored::Scalar(bits), .. } if ty.component().is_some_and(wanted) => Some(bits),
            _ => None,
        }
    }

    pub fn as_bool(&self, constant: Constant) -> Option<bool> {
        self.scalar_bits(constant, |scalar| scalar == Scalar::Bool).map(|bits| bits != 0)
    }

    pub fn as_integer(&self, constant: Constant) -> Option<i64> {
        self.scalar_bits(constant, Scalar::is_integer).map(|bits| bits as i64)
    }

    pub fn as_float(&self, constant: Constant) -> Option<f64> {
        self.scalar_bits(constant, Scalar::is_float).map(f64::from_bits)
    }
}
