//! Prints types and constants.

use super::{Item, Printer, attributes, commas, keyed};
use crate::text::literal;
use crate::{ArrayLength, Constant, ConstantKind, ImageType, ImageUse, Member, Numeric, StructType, Type, TypeKind};

impl Printer<'_> {
    pub(super) fn ty(&mut self, ty: Type) -> String {
        if ty.as_numeric().is_none() {
            self.declare(Item::Type(ty));
        }
        match self.module.types.kind(ty) {
            TypeKind::Numeric(Numeric { scalar, columns: 1, rows: 1 }) => scalar.name().to_owned(),
            TypeKind::Numeric(Numeric { scalar, columns: 1, rows }) => format!("vector<{rows}x{}>", scalar.name()),
            TypeKind::Numeric(Numeric { scalar, columns, rows }) => {
                format!("matrix<{columns}x{rows}x{}>", scalar.name())
            }
            TypeKind::Array(element, ArrayLength::Runtime) => format!("array<{}>", self.ty(element)),
            TypeKind::Array(element, ArrayLength::Fixed(count)) => format!("array<{}, {count}>", self.ty(element)),
            TypeKind::Array(element, ArrayLength::Specialized { constant, .. }) => {
                format!("array<{}, {}>", self.ty(element), self.constant(constant))
            }
            TypeKind::Struct(_) => self.symbols[&Item::Type(ty)].clone(),
            TypeKind::Image(image) => format!("image<{}>", image_parameters(image)),
            TypeKind::SampledImage(image) => format!("sampled_image<{}>", image_parameters(image)),
            TypeKind::Abstract(definition) => self.abstract_type(definition),
            TypeKind::Ray(ray) => ray.name().to_owned(),
            TypeKind::Sampler { shadow } => if shadow { "shadow_sampler" } else { "sampler" }.to_owned(),
            TypeKind::Reference(referent) => format!("reference<{}>", self.global_symbol(referent)),
            TypeKind::Pointer(space, pointee) => format!("ptr<{}, {}>", space.name(), self.ty(pointee)),
        }
    }

    pub(super) fn constant(&mut self, constant: Constant) -> String {
        self.declare(Item::Constant(constant));
        self.symbols.get(&Item::Constant(constant)).cloned().unwrap_or_else(|| self.spell_out(constant))
    }

    /// A constant that is neither specializable nor derived, whether or not it has a symbol.
    fn spell_out(&mut self, constant: Constant) -> String {
        let ty = self.module.constants.ty(constant);
        match (self.module.constants.kind(constant), ty.as_numeric()) {
            (ConstantKind::Scalar(bits), Some(numeric)) => literal::spell(numeric.scalar, bits),
            (ConstantKind::Composite(parts), _) => {
                format!("{}({})", self.ty(ty), commas(parts.iter().map(|&part| self.constant(part))))
            }
            _ => format!("zero<{}>", self.ty(ty)),
        }
    }

    /// A post-order walk with its own stack, because a chain of derived constants can have any length.
    fn declare(&mut self, root: Item) {
        if self.declared.contains(&root) {
            return;
        }
        let mut pending = vec![(root, false)];
        while let Some((item, is_ready)) = pending.pop() {
            if is_ready {
                let declaration = self.declaration(item);
                self.declarations.extend(declaration);
            } else if self.declared.insert(item) {
                pending.push((item, true));
                pending.extend(self.references(item).into_iter().rev().map(|reference| (reference, false)));
            }
        }
    }

    fn references(&self, item: Item) -> Vec<Item> {
        let (types, constants): (Vec<Type>, Vec<Constant>) = match item {
            Item::Type(ty) => match self.module.types.kind(ty) {
                TypeKind::Array(element, ArrayLength::Specialized { constant, .. }) => (vec![element], vec![constant]),
                TypeKind::Abstract(definition) => (Vec::new(), definition.constants()),
                TypeKind::Array(inner, _) | TypeKind::Pointer(_, inner) => (vec![inner], Vec::new()),
                TypeKind::Struct(id) => {
                    let members = self.module.types[id].members.iter();
                    (members.clone().map(|m| m.ty).collect(), members.filter_map(|m| m.initial_value).collect())
                }
                _ => Default::default(),
            },
            Item::Constant(constant) => {
                let parts = match self.module.constants.kind(constant) {
                    ConstantKind::Composite(parts) => parts.to_vec(),
                    ConstantKind::Derived { args, default, .. } => [args, &[default]].concat(),
                    _ => Vec::new(),
                };
                (vec![self.module.constants.ty(constant)], parts)
            }
            Item::Global(_) | Item::Function(_) => Default::default(),
        };
        types.into_iter().map(Item::Type).chain(constants.into_iter().map(Item::Constant)).collect()
    }

    fn declaration(&mut self, item: Item) -> Option<String> {
        match item {
            Item::Type(ty) => self.module.types.as_struct(ty).map(|definition| self.structure(ty, definition)),
            Item::Constant(constant) => self.named_constant(constant),
            Item::Global(_) | Item::Function(_) => None,
        }
    }

    fn structure(&mut self, ty: Type, definition: &StructType) -> String {
        let keyword = if definition.is_block { "block" } else { "struct" };
        let symbol = self.symbol(Item::Type(ty), '!', definition.name);
        let members: String = definition.members.iter().map(|member| self.member(member)).collect();
        format!("{keyword} {symbol} {{\n{members}}}\n")
    }

    fn member(&mut self, member: &Member) -> String {
        let mut listed: Vec<_> = keyed("offset", member.offset).into_iter().collect();
        listed.extend(member.row_major.then(|| "row_major".to_owned()));
        listed.extend(self.decorations(member.decorations));
        let (ty, initializer) = (self.ty(member.ty), self.initializer(member.initial_value));
        format!("  {} : {ty}{initializer}{}\n", self.name(member.name), attributes(&listed))
    }

    /// Arrays and structs have a name so that a large one is spelt once, however often it is used.
    fn named_constant(&mut self, constant: Constant) -> Option<String> {
        let ty = self.module.constants.ty(constant);
        let (keyword, name, value) = match self.module.constants.kind(constant) {
            ConstantKind::Specializable { id, name, default } => {
                ("spec", name, format!("{} [id = {id}]", self.constant(default)))
            }
            ConstantKind::Derived { op, args, default } => {
                let args: Vec<_> =
                    args.iter().map(|&arg| (self.constant(arg), self.module.constants.ty(arg))).collect();
                ("const", None, format!("{} [default = {}]", self.operation(op, args, &[ty]), self.constant(default)))
            }
            ConstantKind::Composite(_) if ty.as_numeric().is_none() => ("const", None, self.spell_out(constant)),
            _ => return None,
        };
        Some(format!("{keyword} {} = {value}\n", self.symbol(Item::Constant(constant), '$', name)))
    }
}

fn image_parameters(image: ImageType) -> String {
    let marks = [(image.arrayed, "arrayed"), (image.multisampled, "multisampled"), (image.shadow, "shadow")];
    let marks = marks.into_iter().filter_map(|(holds, word)| holds.then_some(word));
    let mut listed: Vec<_> =
        [image.dim.name(), image.texel.name()].into_iter().chain(marks).map(String::from).collect();
    if let ImageUse::Storage(format) = image.usage {
        listed.push(format!("format = {format:?}"));
    }
    commas(listed)
}
