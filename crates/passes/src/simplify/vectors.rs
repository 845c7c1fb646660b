//! Chains of extracts, inserts, shuffles and constructions of vectors.
//!
//! Each lane is traced to where it comes from, and the vector is then made from there by one instruction, if one will
//! do. The links of the chain are left with no use.

use seedance_ir::{ConstantKind, Lanes, Op, Type, Value, Values};
use smallvec::SmallVec;

use super::Simplifier;

/// How many instructions a lane is followed through.
const LONGEST_TRACE: usize = 16;

/// Where a lane comes from. At least one of the two is known.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Source {
    /// A scalar with its value.
    scalar: Option<Value>,
    /// The earliest vector that holds it, and where.
    lane: Option<(Value, u8)>,
}

/// One step back from a lane.
enum Step {
    Scalar(Value),
    Lane(Value, u8),
}

type Sources = SmallVec<[Source; 4]>;

impl Simplifier<'_> {
    fn lanes_of(&self, value: Value) -> u8 {
        self.builder.numeric_of(value).rows
    }

    /// Where `lane` of the result of `op` is among its arguments.
    fn step(&self, op: Op, args: &[Value], lane: u8) -> Option<Step> {
        let mut position = match op {
            Op::Insert(index) if index == lane.into() => return Some(Step::Scalar(args[1])),
            Op::Insert(_) => return Some(Step::Lane(args[0], lane)),
            Op::Shuffle(lanes) => lanes[usize::from(lane)],
            Op::Construct => lane,
            _ => return None,
        };
        for &part in args {
            match self.lanes_of(part) {
                count if position >= count => position -= count,
                1 => return Some(Step::Scalar(part)),
                _ => return Some(Step::Lane(part, position)),
            }
        }
        None
    }

    fn trace(&self, mut step: Step) -> Source {
        let mut steps = 0..LONGEST_TRACE;
        loop {
            let (vector, lane) = match step {
                Step::Lane(vector, lane) => (vector, lane),
                // An extract has been simplified, so it reads the earliest vector.
                Step::Scalar(scalar) => {
                    let lane = match self.origin(scalar) {
                        Some((Op::Extract(lane), &[whole])) if self.type_of(whole).as_numeric().is_some() => {
                            Some((whole, lane as u8))
                        }
                        _ => None,
                    };
                    return Source { scalar: Some(scalar), lane };
                }
            };
            let earlier = match vector.as_constant().map(|constant| self.builder.module.constants.kind(constant)) {
                Some(ConstantKind::Composite(parts)) => Some(Step::Scalar(parts[usize::from(lane)].into())),
                _ => steps.next().and(self.origin(vector)).and_then(|(op, args)| self.step(op, args, lane)),
            };
            let Some(earlier) = earlier else { return Source { scalar: None, lane: Some((vector, lane)) } };
            step = earlier;
        }
    }

    pub(super) fn extract_lane(&mut self, vector: Value, lane: u32, ty: Type) -> Option<Value> {
        match self.trace(Step::Lane(vector, lane as u8)) {
            Source { scalar: None, lane: Some((earliest, lane)) } if earliest != vector => {
                Some(self.emit(Op::Extract(lane.into()), &[earliest], ty))
            }
            source => source.scalar,
        }
    }

    /// The scalar that fills every lane of `value`, a vector that is not a constant.
    pub(super) fn repeated_scalar(&mut self, value: Value) -> Option<Value> {
        let numeric = self.type_of(value).as_numeric().filter(|numeric| numeric.is_vector())?;
        self.origin(value).filter(|(op, _)| matches!(op, Op::Construct | Op::Shuffle(_)))?;
        let first = self.trace(Step::Lane(value, 0));
        let is_repeated = (1..numeric.rows).all(|lane| self.trace(Step::Lane(value, lane)) == first);
        is_repeated.then(|| self.emit(Op::Extract(0), &[value], numeric.component().into()))
    }

    /// The simplest way to make the vector that `op` makes, if that is another.
    pub(super) fn gather_lanes(&mut self, op: Op, args: &[Value], ty: Type) -> Option<Value> {
        let count = ty.as_numeric()?.rows;
        let sources = (0..count).map(|lane| Some(self.trace(self.step(op, args, lane)?)));
        let sources: Sources = sources.collect::<Option<_>>()?;
        let parts = self.as_parts(&sources);
        if let Some(&[whole]) = parts.as_deref() {
            return Some(whole);
        }
        // One shuffle is smaller than the extracts that it saves.
        let is_extract = |part: Value| sources.iter().any(|it| it.scalar == Some(part) && it.lane.is_some());
        let needs_extracts = |parts: &Values| parts.iter().filter(|&&part| is_extract(part)).count() > 1;
        let (new_op, new_args) = match parts {
            Some(parts) if !needs_extracts(&parts) => (Op::Construct, parts),
            parts => (self.as_insert(&sources, ty))
                .or_else(|| self.as_shuffle(&sources, ty))
                .or_else(|| Some((Op::Construct, parts?)))?,
        };
        if (new_op, &new_args[..]) == (op, args) {
            return None;
        }
        let is_constant = new_args.iter().all(|arg| arg.as_constant().is_some());
        Some(if is_constant { self.emit(new_op, &new_args, ty) } else { self.emit_as_is(new_op, &new_args, ty) })
    }

    /// The scalars and whole vectors that `sources` are, end to end.
    fn as_parts(&self, mut sources: &[Source]) -> Option<Values> {
        let mut parts = Values::new();
        while let Some(first) = sources.first() {
            let whole = first.lane.map(|(vector, _)| (vector, self.lanes_of(vector))).filter(|&(vector, count)| {
                (0..count).all(|lane| sources.get(usize::from(lane)).is_some_and(|it| it.lane == Some((vector, lane))))
            });
            let (part, count) = whole.or(first.scalar.map(|scalar| (scalar, 1)))?;
            parts.push(part);
            sources = &sources[count.into()..];
        }
        Some(parts)
    }

    /// A vector of the same type, with one lane replaced by a scalar that is not an extract.
    fn as_insert(&self, sources: &[Source], ty: Type) -> Option<(Op, Values)> {
        let odd = sources.iter().position(|source| source.lane.is_none())?;
        let (vector, _) = sources.iter().find_map(|source| source.lane)?;
        let is_in_place = |at: usize| at == odd || sources[at].lane == Some((vector, at as u8));
        let fits = self.type_of(vector) == ty && (0..sources.len()).all(is_in_place);
        fits.then_some((Op::Insert(odd as u32), Values::from_slice(&[vector, sources[odd].scalar?])))
    }

    /// Lanes of at most two vectors, of which one may be made here from the constants.
    fn as_shuffle(&mut self, sources: &[Source], ty: Type) -> Option<(Op, Values)> {
        let (mut vectors, mut constants) = (Values::new(), Values::new());
        for source in sources {
            let (list, value) = match source.lane {
                Some((vector, _)) => (&mut vectors, vector),
                None => (&mut constants, source.scalar.filter(|&scalar| self.is_plain_constant(scalar))?),
            };
            if !list.contains(&value) {
                list.push(value);
            }
        }
        if vectors.is_empty() || vectors.len() + usize::from(!constants.is_empty()) > 2 {
            return None;
        }
        if let [only] = *constants {
            constants.push(only);
        }
        if !constants.is_empty() {
            let ty = Type::vector(ty.component()?, constants.len() as u8);
            vectors.push(self.builder.construct(ty, &constants));
        }
        let second = self.lanes_of(vectors[0]);
        let lane = |source: &Source| match source.lane {
            Some((vector, lane)) => Some(if vector == vectors[0] { lane } else { second + lane }),
            None => constants.iter().position(|&it| Some(it) == source.scalar).map(|at| second + at as u8),
        };
        Some((Op::Shuffle(sources.iter().map(lane).collect::<Option<Lanes>>()?), vectors))
    }
}
