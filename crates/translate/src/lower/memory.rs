//! Pointers, and the loads and stores that convert between a value and its [`Form`].

use std::rc::Rc;

use naga::{BinaryOperator, Expression, Literal, MathFunction, Statement};
use seedance_ir::{Numeric, Scalar, Type, Value};

use super::Expr;
use super::body::Body;
use super::stored::{Form, Shape};
use crate::refusal::{Outcome, refuse};

#[derive(Clone, Copy)]
pub(super) enum Index {
    Fixed(u32),
    Computed(Expr),
}

/// What one of our pointers stands for.
#[derive(Clone)]
pub(super) struct Place {
    ty: Type,
    whereabouts: Whereabouts,
}

#[derive(Clone)]
enum Whereabouts {
    /// Without a form, it is stored as it is.
    Memory { pointer: Expr, form: Option<Rc<Form>> },
    /// A column of a row-major matrix is one component of each of these rows.
    Column { rows: Box<Place>, column: Index },
    /// A part of read-only memory that can only be indexed once it has been loaded.
    Loaded(Expr),
}

impl Place {
    pub(super) fn new(pointer: Expr, ty: Type, form: Option<&Rc<Form>>) -> Self {
        let form = form.filter(|form| !matches!(form.shape, Shape::Plain)).cloned();
        Self { ty, whereabouts: Whereabouts::Memory { pointer, form } }
    }

    /// For what naga can point at: a scalar, an array or a descriptor.
    pub(super) fn pointer(&self) -> Outcome<Expr> {
        match self.whereabouts {
            Whereabouts::Memory { pointer, .. } => Ok(pointer),
            _ => refuse("this access"),
        }
    }
}

impl Body<'_, '_> {
    pub(super) fn place(&mut self, pointer: Value) -> Outcome<Place> {
        if let Some(known) = self.places.get(&pointer) {
            return Ok(known.clone());
        }
        let Some(id) = pointer.as_global() else { return refuse("this access") };
        let (handle, form) = self.shared.global(id)?;
        let place =
            Place::new(self.add(Expression::GlobalVariable(handle)), self.shared.module.globals[id].ty(), Some(&form));
        self.places.insert(pointer, place.clone());
        Ok(place)
    }

    pub(super) fn access(&mut self, pointer: Value, indices: &[Value]) -> Outcome<Place> {
        indices.iter().try_fold(self.place(pointer)?, |place, &index| {
            let index = self.index(index, place.ty)?;
            self.part_of(&place, index)
        })
    }

    /// An index into a composite of type `ty`.
    pub(super) fn index(&mut self, index: Value, ty: Type) -> Outcome<Index> {
        let module = self.shared.module;
        if let Some(fixed) = module.integer_of(index) {
            let count = module.types.as_array(ty).map_or(module.types.part_count(ty), |(_, it)| it.default_count());
            // A constant that is out of range can be left in a branch that is never taken, and naga would refuse it.
            return Ok(
                Index::Fixed(fixed.clamp(0, count.map_or(i32::MAX.into(), |count| i64::from(count) - 1)) as u32),
            );
        }
        let scalar = if self.numeric_of(index)?.scalar.is_signed() { Scalar::I32 } else { Scalar::U32 };
        self.value_as(index, scalar).map(Index::Computed)
    }

    pub(super) fn indexed(&mut self, base: Expr, index: Index) -> Expr {
        match index {
            Index::Fixed(index) => self.part(base, index),
            Index::Computed(index) => self.add(Expression::Access { base, index }),
        }
    }

    pub(super) fn part_of(&mut self, whole: &Place, index: Index) -> Outcome<Place> {
        let position = if let Index::Fixed(position) = index { position } else { 0 };
        let ty = self.shared.module.types.part(whole.ty, position).expect("an index into a composite");
        let (pointer, form) = match &whole.whereabouts {
            Whereabouts::Memory { pointer, form } => (*pointer, form),
            Whereabouts::Loaded(value) => {
                return Ok(Place { ty, whereabouts: Whereabouts::Loaded(self.indexed(*value, index)) });
            }
            Whereabouts::Column { rows, column } => {
                let row = self.part_of(rows, index)?;
                return self.part_of(&row, *column);
            }
        };
        Ok(match (form.as_ref().map_or(&Shape::Plain, |form| &form.shape), index) {
            (Shape::Plain | Shape::Bools, _) => Place::new(self.indexed(pointer, index), ty, form.as_ref()),
            (Shape::Elements { element, is_padded }, _) => {
                let slot = self.indexed(pointer, index);
                Place::new(if *is_padded { self.part(slot, 0) } else { slot }, ty, Some(element))
            }
            (Shape::Members(members), Index::Fixed(position)) => {
                let (member, form) = &members[position as usize];
                Place::new(self.part(pointer, *member), ty, Some(form))
            }
            (Shape::Members(_), Index::Computed(_)) => {
                let loaded = self.load(whole)?;
                Place { ty, whereabouts: Whereabouts::Loaded(self.indexed(loaded, index)) }
            }
            (Shape::Rows(rows), column) => {
                let rows = Box::new(Place::new(pointer, transposed(whole.ty), Some(rows)));
                Place { ty, whereabouts: Whereabouts::Column { rows, column } }
            }
        })
    }

    pub(super) fn load(&mut self, place: &Place) -> Outcome<Expr> {
        match &place.whereabouts {
            Whereabouts::Loaded(value) => Ok(*value),
            Whereabouts::Memory { pointer, form: None } => Ok(self.get(*pointer)),
            Whereabouts::Column { .. } => self.load_parts(place),
            Whereabouts::Memory { pointer, form: Some(form) } => match &form.shape {
                Shape::Bools => {
                    let words = self.get(*pointer);
                    self.cast(words, Scalar::Bool)
                }
                Shape::Rows(rows) => {
                    let rows = self.load(&Place::new(*pointer, transposed(place.ty), Some(rows)))?;
                    Ok(self.math(MathFunction::Transpose, &[rows]))
                }
                Shape::Elements { .. } if self.shared.module.types.as_array(place.ty).is_some() => {
                    let copy = self.variable(None, place.ty)?;
                    self.for_each_part(place, |body, element, index| {
                        let (value, slot) = (body.load(element)?, body.indexed(copy, index));
                        body.set(slot, value);
                        Ok(())
                    })?;
                    Ok(self.get(copy))
                }
                _ => self.load_parts(place),
            },
        }
    }

    fn load_parts(&mut self, place: &Place) -> Outcome<Expr> {
        let mut parts = Vec::new();
        self.for_each_part(place, |body, part, _| body.load(part).map(|value| parts.push(value)))?;
        self.compose(place.ty, parts)
    }

    pub(super) fn store(&mut self, place: &Place, value: Expr) -> Outcome<()> {
        match &place.whereabouts {
            Whereabouts::Memory { pointer, form: None } => self.set(*pointer, value),
            Whereabouts::Memory { pointer, form: Some(form) } if matches!(form.shape, Shape::Bools) => {
                let words = self.cast(value, Scalar::U32)?;
                self.set(*pointer, words);
            }
            _ => {
                self.compute_once(value);
                self.for_each_part(place, |body, part, index| {
                    let value = body.indexed(value, index);
                    body.store(part, value)
                })?;
            }
        }
        Ok(())
    }

    /// The parts of what is an array in memory and as a value are visited once, inside a loop.
    fn for_each_part(
        &mut self,
        whole: &Place,
        mut visit: impl FnMut(&mut Self, &Place, Index) -> Outcome<()>,
    ) -> Outcome<()> {
        let types = &self.shared.module.types;
        let length = types.as_array(whole.ty).map(|(_, length)| length.default_count());
        let Some(count) = length.unwrap_or(types.part_count(whole.ty)) else {
            return refuse("a copy of a runtime array");
        };
        let mut visit = |body: &mut Self, index| body.part_of(whole, index).and_then(|part| visit(body, &part, index));
        match &whole.whereabouts {
            Whereabouts::Memory { form: Some(form), .. }
                if length.is_some() && matches!(form.shape, Shape::Elements { .. }) =>
            {
                self.count_to(count, |body, index| visit(body, Index::Computed(index)))
            }
            _ => (0..count).try_for_each(|index| visit(self, Index::Fixed(index))),
        }
    }

    fn count_to(&mut self, count: u32, build: impl FnOnce(&mut Self, Expr) -> Outcome<()>) -> Outcome<()> {
        let counter = self.variable(Some("index".into()), Type::U32)?;
        let [zero, one, count] = [0, 1, count].map(|number| self.literal(Literal::U32(number)));
        self.set(counter, zero);
        let body = self.nested(|body| {
            let index = body.get(counter);
            let is_done = body.binary(BinaryOperator::Equal, index, count);
            body.break_if(is_done);
            build(body, index)?;
            let next = body.binary(BinaryOperator::Add, index, one);
            body.set(counter, next);
            Ok(())
        })?;
        self.push(Statement::Loop { body, continuing: naga::Block::new(), break_if: None });
        Ok(())
    }
}

fn transposed(matrix: Type) -> Type {
    let Numeric { scalar, columns, rows } = matrix.as_numeric().expect("a matrix");
    Numeric::matrix(scalar, rows, columns).into()
}
