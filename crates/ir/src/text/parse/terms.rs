//! Parses types, constants and values.

use super::{Meaning, Parsed, Parser, Token};
use crate::text::literal;
use crate::{
    ArrayLength, Constant, ConstantKind, Dim, ImageType, ImageUse, Numeric, Op, RayType, Scalar, Type, TypeKind, Value,
};

/// GLSL's limit of 256, and room for the block, the pointer and the component around such a type.
const MAX_NESTING: u32 = 264;

impl Parser<'_> {
    fn nested<T>(&mut self, item: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nesting += 1;
        self.check_nesting(self.cursor.next, self.nesting)?;
        let item = item(self);
        self.nesting -= 1;
        item
    }

    fn check_nesting(&self, token: Token<'_>, depth: u32) -> Parsed<()> {
        if depth <= MAX_NESTING {
            return Ok(());
        }
        Err(self.cursor.error(token, format!("types and constants nest at most {MAX_NESTING} deep")))
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let token = self.cursor.take();
        let kind = match (token.text, self.symbols.get(token.text)) {
            (_, Some(&Meaning::Type(ty))) => self.module.types.kind(ty),
            ("vector" | "matrix" | "array" | "ptr" | "image" | "sampled_image", _) => {
                self.nested(|this| this.enclosed("<", ">", |this| this.type_parameters(token.text)))?
            }
            ("reference", _) => TypeKind::Reference(self.enclosed("<", ">", Self::referent)?),
            (word @ ("cooperative" | "tensor_layout" | "tensor_view" | "raw"), _) => {
                TypeKind::Abstract(self.nested(|this| this.enclosed("<", ">", |this| this.abstract_type(word)))?)
            }
            ("sampler", _) => TypeKind::Sampler { shadow: false },
            ("shadow_sampler", _) => TypeKind::Sampler { shadow: true },
            (word, _) if word.starts_with('!') => return Err(self.undefined(token)),
            (word, _) => {
                let scalar = Scalar::from_name(word).map(|scalar| TypeKind::Numeric(Numeric::scalar(scalar)));
                let named = scalar.or_else(|| RayType::from_name(word).map(TypeKind::Ray));
                named.ok_or_else(|| self.cursor.expected(token, "a type"))?
            }
        };
        let ty = self.module.types.intern(kind);
        self.check_nesting(token, self.module.types.depth(ty))?;
        Ok(ty)
    }

    fn type_parameters(&mut self, keyword: &str) -> Parsed<TypeKind> {
        match keyword {
            "vector" => self.cursor.read("a shape like `3xf32`", |word| shape(1, word)).map(TypeKind::Numeric),
            "matrix" => {
                let matrix = |word| dimension(word).and_then(|(columns, rest)| shape(columns, rest));
                self.cursor.read("a shape like `4x3xf32`", matrix).map(TypeKind::Numeric)
            }
            "array" => Ok(TypeKind::Array(self.ty()?, self.array_length()?)),
            "ptr" => Ok(TypeKind::Pointer(self.space()?, self.after(",", Self::ty)?)),
            "image" => self.image_type().map(TypeKind::Image),
            _ => self.image_type().map(TypeKind::SampledImage),
        }
    }

    fn array_length(&mut self) -> Parsed<ArrayLength> {
        if !self.cursor.eat(",") {
            return Ok(ArrayLength::Runtime);
        }
        let token = self.cursor.next;
        if !token.text.starts_with('$') {
            return self.cursor.number().map(ArrayLength::Fixed);
        }
        let (constant, constants) = (self.constant()?, &self.module.constants);
        match constants.as_integer(constants.default_of(constant)).map(|count| u32::try_from(count.max(1))) {
            Some(Ok(default)) if constants.is_specialized(constant) => {
                Ok(ArrayLength::Specialized { constant, default })
            }
            _ => Err(self.cursor.expected(token, "a specialized length")),
        }
    }

    fn image_type(&mut self) -> Parsed<ImageType> {
        let dim = self.cursor.read("a dimension like `2d`", Dim::from_name)?;
        let texel = self.after(",", |this| this.cursor.read("a scalar type", Scalar::from_name))?;
        let mut image =
            ImageType { texel, dim, arrayed: false, multisampled: false, shadow: false, usage: ImageUse::Sampled };
        while self.cursor.eat(",") {
            let key = self.cursor.take();
            match key.text {
                "arrayed" => image.arrayed = true,
                "multisampled" => image.multisampled = true,
                "shadow" => image.shadow = true,
                "format" => {
                    image.usage = ImageUse::Storage(self.cursor.assigned()?.read("a format", |w| w.parse().ok())?)
                }
                _ => return Err(self.cursor.expected(key, "`arrayed`, `multisampled`, `shadow` or `format`")),
            }
        }
        Ok(image)
    }

    pub(super) fn literal(&mut self) -> Parsed<Constant> {
        self.cursor.read("a value", |word| literal::read(&mut self.module.constants, word))
    }

    fn at_composite(&self) -> bool {
        matches!(self.cursor.next.text, "vector" | "matrix" | "array" | "cooperative")
            || self.cursor.next.text.starts_with('!')
    }

    pub(super) fn constant(&mut self) -> Parsed<Constant> {
        let token = self.cursor.next;
        if token.text.starts_with(['$', '@']) {
            self.shared_value()?.as_constant().ok_or_else(|| self.cursor.expected(token, "a constant"))
        } else if self.cursor.eat("zero") {
            self.enclosed("<", ">", Self::ty).map(|ty| self.module.constants.zero(ty))
        } else if self.at_composite() {
            self.nested(Self::composite)
        } else {
            self.literal()
        }
    }

    pub(super) fn constant_of(&mut self, ty: Type) -> Parsed<Constant> {
        let (token, constant) = (self.cursor.next, self.constant()?);
        self.check_type(token, constant.into(), ty)?;
        Ok(constant)
    }

    fn check_type(&self, token: Token<'_>, value: Value, ty: Type) -> Parsed<()> {
        if self.module.type_of(&self.function, value) == ty {
            return Ok(());
        }
        Err(self.cursor.error(token, format!("`{}` has the wrong type", token.text)))
    }

    fn composite(&mut self) -> Parsed<Constant> {
        let (token, ty, mut next_index) = (self.cursor.next, self.ty()?, 0);
        let parts = self.list("(", ")", |this| {
            let part = this.module.types.part(ty, next_index);
            next_index += 1;
            this.constant_of(part.ok_or_else(|| this.cursor.expected(this.cursor.next, "`)`"))?)
        })?;
        match self.module.types.part_count(ty) {
            Some(count) if count != next_index => {
                Err(self.cursor.error(token, format!("expected {count} parts, found {next_index}")))
            }
            _ => Ok(self.module.constants.composite(ty, &parts)),
        }
    }

    /// What follows the symbol of a `const`: a composite, or an operation and its default.
    pub(super) fn named_constant(&mut self) -> Parsed<Meaning> {
        self.cursor.expect("=")?;
        if self.at_composite() {
            return Ok(Meaning::Value(self.constant()?.into()));
        }
        let (token, operation) = (self.cursor.next, self.operation()?);
        let args: Option<Vec<_>> = operation.args.iter().map(|arg| arg.as_constant()).collect();
        let (Some(args), &[ty], false) = (args, &operation.results[..], matches!(operation.op, Op::Call(_))) else {
            return Err(self.cursor.expected(token, "an operation on constants with one result"));
        };
        let default = self.only_attribute("default", |this| this.constant_of(ty))?;
        let derived = ConstantKind::Derived { op: operation.op, args: &args, default };
        Ok(Meaning::Value(self.module.constants.intern(ty, derived).into()))
    }

    /// The symbol of a global or a constant.
    pub(super) fn shared_value(&mut self) -> Parsed<Value> {
        let token = self.cursor.take();
        match self.symbols.get(token.text) {
            Some(&Meaning::Value(value)) => Ok(value),
            None if token.text.starts_with(['$', '@']) => Err(self.undefined(token)),
            _ => Err(self.cursor.expected(token, "a global or a named constant")),
        }
    }

    pub(super) fn value(&mut self) -> Parsed<Value> {
        if self.cursor.next.text.starts_with('%') {
            let token = self.cursor.take();
            self.locals.get(token.text).map(|&(value, _)| value).ok_or_else(|| self.undefined(token))
        } else if self.cursor.next.text.starts_with('@') {
            self.shared_value()
        } else {
            self.constant().map(Value::from)
        }
    }

    /// `value`, or `value : type`.
    pub(super) fn annotated_value(&mut self) -> Parsed<Value> {
        let (token, value) = (self.cursor.next, self.value()?);
        if let Some(ty) = self.optional(":", Self::ty)? {
            self.check_type(token, value, ty)?;
        }
        Ok(value)
    }
}

/// The number that starts `3x…`, and what follows the `x`.
fn dimension(word: &str) -> Option<(u8, &str)> {
    let (count, rest) = word.split_once('x')?;
    Some((count.parse().ok().filter(|count| (2..=4).contains(count))?, rest))
}

fn shape(columns: u8, column: &str) -> Option<Numeric> {
    let (rows, scalar) = dimension(column)?;
    Some(Numeric::matrix(Scalar::from_name(scalar)?, columns, rows))
}
