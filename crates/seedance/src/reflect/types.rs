//! Describes types and constants. Each struct is described once for each layout, and each composite constant once,
//! however often they are nested.

use rustc_hash::FxHashMap;
use seedance_blob::{BaseType, Dimension, InitialValue, Member, Scalar, Size, Struct, Type, Value};
use seedance_ir::{self as ir, ArrayLength, Constant, ConstantKind, Contents, Layout, Numeric};
use seedance_source::Name;

pub(super) struct Describer<'a> {
    pub(super) module: &'a ir::Module,
    structs: Vec<Struct>,
    struct_indices: FxHashMap<(ir::Type, Option<Layout>), usize>,
    composites: Vec<Vec<InitialValue>>,
    composite_indices: FxHashMap<Constant, usize>,
    /// What the references that have been described refer to.
    referents: Vec<ir::GlobalId>,
    referent_indices: FxHashMap<ir::GlobalId, usize>,
}

impl<'a> Describer<'a> {
    pub(super) fn new(module: &'a ir::Module) -> Self {
        let (structs, struct_indices, composites, composite_indices) = Default::default();
        let (referents, referent_indices) = Default::default();
        Self { module, structs, struct_indices, composites, composite_indices, referents, referent_indices }
    }

    /// The structs and the composites that the descriptions refer to.
    pub(super) fn into_tables(self) -> (Vec<Struct>, Vec<Vec<InitialValue>>) {
        (self.structs, self.composites)
    }

    pub(super) fn name(&self, name: Option<Name>) -> Option<String> {
        name.map(|name| self.module.names[name].to_owned())
    }

    /// The block that `global` is, or is an array of.
    pub(super) fn block(&mut self, global: &ir::Global) -> Option<Struct> {
        let ty = self.module.types.innermost(global.ty());
        let mut block = self.structure(ty, Some(Layout::new(global.packing?)))?;
        block.size = block.members.iter().map(|member| member.offset.saturating_add(member.size)).max().unwrap_or(0);
        Some(block)
    }

    pub(super) fn referent_index(&mut self, referent: ir::GlobalId) -> usize {
        *self.referent_indices.entry(referent).or_insert_with(|| {
            self.referents.push(referent);
            self.referents.len() - 1
        })
    }

    /// The blocks that have an index, and those that they refer to in turn.
    pub(super) fn referenced_blocks(&mut self) -> Vec<Struct> {
        let mut blocks = Vec::new();
        while let Some(global) = self.referents.get(blocks.len()).map(|&id| &self.module.globals[id]) {
            let mut block = self.block(global).expect("a reference refers to a block");
            block.alignment = global.decorations.alignment.unwrap_or(block.alignment);
            blocks.push(block);
        }
        blocks
    }

    /// `layout` is absent for what is not in memory.
    pub(super) fn ty(&mut self, mut ty: ir::Type, layout: Option<Layout>) -> Type {
        let (types, mut array) = (&self.module.types, Vec::new());
        while let Some((element, length)) = types.as_array(ty) {
            let stride = layout.map_or(0, |layout| types.array_stride(element, layout));
            array.push(Dimension::new(self.length(length), stride));
            ty = element;
        }
        let mut described = Type::from(match types.kind(ty) {
            ir::TypeKind::Numeric(numeric) => numeric_type(numeric, layout),
            ir::TypeKind::Reference(referent) => BaseType::Reference(self.referent_index(referent)),
            _ => BaseType::Struct(self.struct_index(ty, layout)),
        });
        described.array = array;
        described
    }

    fn struct_index(&mut self, ty: ir::Type, layout: Option<Layout>) -> usize {
        let has_matrix = self.module.types.contents(ty).contains(Contents::MATRIX);
        let layout = layout.map(|layout| Layout { row_major: layout.row_major && has_matrix, ..layout });
        if let Some(&index) = self.struct_indices.get(&(ty, layout)) {
            return index;
        }
        let described = self.structure(ty, layout).expect("blocks and stage variables hold numbers and structs");
        self.struct_indices.insert((ty, layout), self.structs.len());
        self.structs.push(described);
        self.structs.len() - 1
    }

    fn structure(&mut self, ty: ir::Type, layout: Option<Layout>) -> Option<Struct> {
        let types = &self.module.types;
        let definition = types.as_struct(ty)?;
        let mut described = Struct::new(self.name(definition.name).unwrap_or_default());
        described.members = definition.members.iter().map(|member| self.member(member, layout)).collect();
        if let Some(layout) = layout {
            let whole = types.extent(ty, layout);
            (described.size, described.alignment) = (whole.size, whole.alignment);
            let places = types.place_members(&definition.members, layout);
            for (member, (offset, extent)) in described.members.iter_mut().zip(places) {
                (member.offset, member.size) = (offset, extent.size);
            }
        }
        Some(described)
    }

    fn member(&mut self, member: &ir::Member, layout: Option<Layout>) -> Member {
        let ty = self.ty(member.ty, layout.map(|layout| layout.of_member(member)));
        let mut described = Member::new(self.module.names[member.name].to_owned(), ty);
        described.initial_value = member.initial_value.map(|value| self.initial_value(value));
        described.tag = self.name(member.decorations.tag);
        described
    }

    pub(super) fn length(&self, length: ArrayLength) -> Size {
        match length {
            ArrayLength::Fixed(count) => Size::Fixed(count),
            ArrayLength::Specialized { constant, .. } => self.size(constant),
            ArrayLength::Runtime => Size::Runtime,
        }
    }

    /// The size that an integer constant gives.
    pub(super) fn size(&self, constant: Constant) -> Size {
        let constants = &self.module.constants;
        let default = constants.as_integer(constants.default_of(constant)).expect("a size is an integer") as u32;
        match constants.kind(constant) {
            ConstantKind::Specializable { id, .. } => Size::Specialized { id, default },
            // A change of sign leaves a size as it is.
            ConstantKind::Derived { op: ir::Op::Bitcast, args: &[operand], .. } => self.size(operand),
            ConstantKind::Derived { .. } => Size::Derived { default },
            _ => Size::Fixed(default),
        }
    }

    fn initial_value(&mut self, constant: Constant) -> InitialValue {
        let constants = &self.module.constants;
        let constant = constants.default_of(constant);
        if constants.ty(constant).as_numeric().is_some() {
            return InitialValue::Scalars(self.scalars(constant));
        }
        let ConstantKind::Composite(parts) = constants.kind(constant) else { return InitialValue::Zero };
        if !self.composite_indices.contains_key(&constant) {
            let parts = parts.iter().map(|&part| self.initial_value(part)).collect();
            self.composite_indices.insert(constant, self.composites.len());
            self.composites.push(parts);
        }
        InitialValue::Composite(self.composite_indices[&constant])
    }

    /// The components of a numeric constant that the host cannot change.
    pub(super) fn scalars(&self, constant: Constant) -> Vec<Value> {
        let constants = &self.module.constants;
        match (constants.kind(constant), constants.ty(constant).component()) {
            (ConstantKind::Scalar(bits), Some(ty)) => vec![value(ty, bits)],
            (ConstantKind::Composite(parts), _) => parts.iter().flat_map(|&part| self.scalars(part)).collect(),
            _ => Vec::new(),
        }
    }
}

/// The IR holds every float as an `f64`.
fn value(ty: ir::Scalar, bits: u64) -> Value {
    match ty {
        ir::Scalar::F16 => Value::from_bits(Scalar::F16, half::f16::from_f64(f64::from_bits(bits)).to_bits().into()),
        ir::Scalar::F32 => Value::from(f64::from_bits(bits) as f32),
        _ if ty.is_small_float() => Value::from_bits(scalar(ty), ir::eval::lane::to_memory(bits, ty)),
        _ => Value::from_bits(scalar(ty), bits),
    }
}

fn numeric_type(numeric: Numeric, layout: Option<Layout>) -> BaseType {
    let (scalar, Numeric { columns, rows, .. }) = (scalar(numeric.scalar), numeric);
    match (columns, rows) {
        (1, 1) => BaseType::Scalar(scalar),
        (1, _) => BaseType::Vector(scalar, rows),
        _ => {
            let (stride, row_major) = layout.map_or((0, false), |it| (it.matrix_stride(numeric), it.row_major));
            BaseType::Matrix { scalar, columns, rows, stride, row_major }
        }
    }
}

pub(super) fn scalar(scalar: ir::Scalar) -> Scalar {
    scalar.name().parse().expect("reflection spells scalars as the IR does")
}
