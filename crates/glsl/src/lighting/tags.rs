//! `[[semantic(TAG)]]`: the known tags, and the types that they suit.

use std::ops::RangeInclusive;

use seedance_ir::{Contents, Type};
use seedance_source::Name;

use crate::checker::Checker;
use crate::codes;
use crate::decl::Qualified;

/// Each known tag, and how many float components it has. A texture or an array of them suits any.
const KNOWN: [(&str, RangeInclusive<u8>); 9] = [
    ("ALBEDO", 3..=4),
    ("EMISSION", 1..=4),
    ("NORMAL_MAP", 2..=4),
    ("ROUGHNESS", 1..=1),
    ("METALLIC", 1..=1),
    ("OCCLUSION", 1..=1),
    ("SHADOW", 1..=1),
    (LIGHT, 1..=4),
    ("RADIANCE", 1..=4),
];

/// It may also be a record of a light.
const LIGHT: &str = "LIGHT";

impl Checker<'_> {
    /// The tag of something of type `ty` that is declared with these qualifiers.
    pub(crate) fn tag_for(&mut self, qualified: &Qualified, ty: Type) -> Option<Name> {
        let tag = qualified.tag?;
        let name = self.text(tag.name);
        let diagnostic = match KNOWN.iter().find(|(known, _)| *known == name) {
            Some((_, lanes)) if self.suits_tag(ty, name, lanes) => return Some(tag.name),
            Some((_, lanes)) => {
                let spell = |lanes| if lanes == 1 { "`float`".to_owned() } else { format!("`vec{lanes}`") };
                let expected = lanes.clone().map(spell).collect::<Vec<_>>().join(", ");
                let diagnostic =
                    codes::BAD_TAG.at(tag.span, format!("`{name}` does not suit `{}`", self.type_name(ty)));
                diagnostic.note(format!("it marks a {expected} or a texture"))
            }
            None if name.bytes().any(|byte| byte.is_ascii_lowercase()) => codes::BAD_TAG
                .at(tag.span, "a semantic tag is in upper case")
                .fix("write it so", tag.span, name.to_ascii_uppercase()),
            None => match KNOWN.iter().find(|(known, _)| strsim::osa_distance(known, name) == 1) {
                Some((known, _)) => {
                    codes::SUSPICIOUS_TAG.at(tag.span, format!("`{name}` is not a known tag")).did_you_mean(Some(known))
                }
                None => return Some(tag.name),
            },
        };
        self.report(diagnostic);
        Some(tag.name)
    }

    fn suits_tag(&self, ty: Type, tag: &str, lanes: &RangeInclusive<u8>) -> bool {
        let (types, element) = (&self.module.types, self.module.types.innermost(ty));
        match element.as_numeric() {
            Some(value) => value.scalar.is_float() && !value.is_matrix() && lanes.contains(&value.rows),
            None => {
                types.as_image(element).is_some() || (tag == LIGHT && types.contents(element).contains(Contents::FLOAT))
            }
        }
    }
}
