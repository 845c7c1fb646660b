//! Writes the module `types`.

use super::code::{Code, emit};
use super::names::{Case, Scope, quoted};
use super::types::{Definition, Role, Ty, Types};

pub(super) fn write(code: &mut Code, types: &Types) {
    code.lines(include_str!("support.rs.in"));
    types.glam_types.iter().for_each(|name| write_glam(code, name));
    let bytemuck = if types.crates.bytemuck { ", ::bytemuck::Pod, ::bytemuck::Zeroable" } else { "" };
    for (name, definition) in &types.definitions {
        code.blank();
        emit!(code, "/// {}", summary(definition));
        emit!(code, "#[repr(C{})]", if definition.is_packed() { ", packed" } else { "" });
        emit!(code, "#[derive(Clone, Copy, Debug, PartialEq{bytemuck})]");
        write_struct(code, name, definition);
        write_methods(code, name, definition);
    }
}

fn summary(definition: &Definition) -> String {
    let name = quoted(&definition.name);
    match &definition.role {
        Role::Struct => format!("The struct {name}."),
        Role::Block { array: None, .. } => format!("The block {name}."),
        Role::Block { array: Some((array, _)), .. } => format!("The block {name}, up to its array {}.", quoted(array)),
        Role::Padded => "An element of an array, and the gap up to the next. Make it with `into`.".into(),
        Role::RowMajor { .. } => "A matrix that is stored row by row. `into` makes it from its columns.".into(),
    }
}

/// The struct with its gaps filled, and a macro call that asserts its layout and lets it be turned into bytes.
fn write_struct(code: &mut Code, name: &str, definition: &Definition) {
    let mut scope = Scope::new(Case::Snake, &[]);
    let identifiers = scope.claim_all(definition.fields.iter().map(|field| &field.name));
    let (mut placed, mut gaps, mut end) = (Vec::new(), Vec::new(), 0);
    code.block(&format!("pub struct {name}"), |code| {
        let mut fill = |code: &mut Code, bytes: u64| {
            if bytes > 0 {
                let gap = scope.claim(&format!("_pad{}", gaps.len()));
                emit!(code, "/// Padding.");
                emit!(code, "pub {gap}: [u8; {bytes}],");
                gaps.push(gap);
            }
        };
        for (field, identifier) in definition.fields.iter().zip(identifiers) {
            fill(code, field.offset - end);
            emit!(code, "/// {}, at byte {}.{}", quoted(&field.name), field.offset, field.remark);
            emit!(code, "pub {identifier}: {},", field.ty.rust);
            placed.push(format!("{identifier} @ {}", field.offset));
            end = field.offset + field.ty.size;
        }
        fill(code, definition.rust_size() - end);
    });
    emit!(code, "layout!({name}, {}, [{}], [{}]);", definition.rust_size(), placed.join(", "), gaps.join(", "));
}

fn write_methods(code: &mut Code, name: &str, definition: &Definition) {
    let default = match &definition.role {
        Role::Block { initial: Some(bytes), .. } => format!("Self::from_bytes(b\"{}\")", bytes.escape_ascii()),
        _ => "support::Plain::zero()".into(),
    };
    emit!(code, "default!({name}, {default});");
    match &definition.role {
        Role::Padded => emit!(code, "padded!({name}, {});", definition.fields[0].ty.rust),
        Role::RowMajor { scalar: Ty { rust, .. }, columns, rows } => {
            emit!(code, "row_major!({name}, {rust}, {columns}, {rows});");
        }
        Role::Struct | Role::Block { .. } => emit!(code, "bytes!({name}, {});", definition.size),
    }
    if let Role::Block { array: Some((_, element)), .. } = &definition.role {
        emit!(code, "runtime_array!({name}, {}, {});", element.rust, element.size);
    }
}

fn write_glam(code: &mut Code, name: &str) {
    let (to_array, from_array) = match name {
        "Mat3A" => (
            "it.to_cols_array_2d().map(|[x, y, z]| [x, y, z, 0.0])",
            "Self::from_cols_array_2d(&<[[f32; 4]; 3]>::map(it, |[x, y, z, _]| [x, y, z]))",
        ),
        _ if name.starts_with("Mat") => ("it.to_cols_array()", "Self::from_cols_array(&it)"),
        _ => ("it.to_array()", "Self::from_array(it)"),
    };
    emit!(code, "converted!(::glam::{name}, it, {to_array}, {from_array});");
}
