//! Questions about declarations, and their names and types as a shader's author writes them.

use seedance_ir::{Global, Member, Module, Numeric, Scalar, StructType, Type, TypeKind};
use seedance_source::SideTable;

/// The block that `global` is, or is an array of.
pub(crate) fn block_of<'a>(module: &'a Module, global: &Global) -> Option<&'a StructType> {
    module.types.as_struct(module.types.innermost(global.ty())).filter(|it| it.is_block)
}

/// The name of a variable or an instance, or else that of the block.
pub(crate) fn global_name<'a>(module: &'a Module, global: &Global) -> &'a str {
    global.name.or_else(|| block_of(module, global)?.name).map_or("", |name| &module.names[name])
}

/// `frame.exposure`, or for a block without an instance name `exposure`.
pub(crate) fn member_name(module: &Module, global: &Global, member: &str) -> String {
    global.name.map_or_else(|| member.to_owned(), |instance| format!("{}.{member}", &module.names[instance]))
}

pub(crate) fn type_name(module: &Module, mut ty: Type) -> String {
    let mut dimensions = String::new();
    while let Some((element, length)) = module.types.as_array(ty) {
        dimensions += &length.default_count().map_or_else(|| "[]".to_owned(), |count| format!("[{count}]"));
        ty = element;
    }
    let element = match module.types.kind(ty) {
        TypeKind::Numeric(numeric) => numeric_name(numeric),
        TypeKind::Struct(id) => module.types[id].name.map_or("struct", |name| &module.names[name]).to_owned(),
        TypeKind::Image(image) => format!("{} image", image.dim.name()),
        TypeKind::SampledImage(image) => format!("{} sampler", image.dim.name()),
        _ => "sampler".to_owned(),
    };
    element + &dimensions
}

fn numeric_name(Numeric { scalar, columns, rows }: Numeric) -> String {
    let (alone, prefix) = match scalar {
        Scalar::Bool => ("bool".to_owned(), "b"),
        Scalar::I32 => ("int".to_owned(), "i"),
        Scalar::U32 => ("uint".to_owned(), "u"),
        Scalar::F32 => ("float".to_owned(), ""),
        Scalar::F64 => ("double".to_owned(), "d"),
        _ if scalar.is_float() => (format!("float{}_t", 8 * scalar.bytes()), scalar.name()),
        _ if scalar.is_signed() => (format!("int{}_t", 8 * scalar.bytes()), scalar.name()),
        _ => (format!("uint{}_t", 8 * scalar.bytes()), scalar.name()),
    };
    match (columns, rows) {
        (1, 1) => alone,
        (1, _) => format!("{prefix}vec{rows}"),
        _ if columns == rows => format!("{prefix}mat{rows}"),
        _ => format!("{prefix}mat{columns}x{rows}"),
    }
}

/// The stage in a sentence.
pub(crate) fn stage_name(module: &Module) -> &'static str {
    module.entry.stage.in_words()
}

/// The types that have, at any depth, a member that is wanted.
pub(crate) fn types_holding(module: &Module, is_wanted: impl Fn(&Member) -> bool) -> SideTable<Type, bool> {
    let mut holds = SideTable::default();
    for ty in module.types.compound() {
        holds[ty] = match module.types.kind(ty) {
            TypeKind::Array(element, _) => holds[element],
            TypeKind::Struct(id) => module.types[id].members.iter().any(|it| is_wanted(it) || holds[it.ty]),
            _ => false,
        };
    }
    holds
}
