//! Uniforms outside blocks, and the bindings of all resources.

use rustc_hash::{FxHashMap, FxHashSet};
use seedance_grammar::Extension;
use seedance_grammar::ast::{Declarator, Ident};
use seedance_ir::{Contents, Decorations, Dim, ImageType, ImageUse, Qualities, Space, Stage, Type, TypeKind};
use seedance_source::{Diagnostic, Span};

use crate::checker::{Checked, Checker};
use crate::codes;
use crate::decl::{Allowed, Lifted, Number, Qualified, Variable, VariableId, texel_of};

impl Checker<'_> {
    pub(super) fn uniform(&mut self, qualified: &Qualified, declarator: &Declarator, ty: Type) -> Checked<VariableId> {
        if !self.module.types.contents(ty).contains(Contents::OPAQUE) {
            return self.loose_uniform(qualified, declarator, ty);
        }
        let ident = declarator.name;
        self.refuse_initializer(declarator.initializer, "a sampler or an image");
        let is_subpass = self.image_in(ty).is_some_and(|image| image.dim == Dim::Subpass);
        let (its_own, subject) = match () {
            () if self.is_storage_image(ty) => (Allowed::MEMORY | Allowed::FORMAT, "an image"),
            () if is_subpass => (Allowed::INPUT_ATTACHMENT, "a subpass input"),
            () if (Qualities::NON_PRIVATE | Qualities::NONTEMPORAL).contains(qualified.qualities) => {
                (Allowed::MEMORY, "a sampler or a texture")
            }
            () => (Allowed::empty(), "a sampler or a texture"),
        };
        self.restrict(
            qualified,
            Allowed::STORAGE | Allowed::DATA | Allowed::BINDING | Allowed::HEAP | Allowed::LOCATION | its_own,
            subject,
        );
        let mut decorations = self.data_decorations(qualified, ty, ident.span);
        if !self.join_heap(qualified, ident, ty, &mut decorations) {
            self.bind(qualified, ident, &mut decorations);
        }
        if self.needs_lifting(ty) {
            return self.lifted_uniform(ident, ty, decorations);
        }
        if is_subpass {
            decorations.input_attachment = self.input_attachment(qualified, ident)?;
        }
        let ty = self.resource_type(ty, ident.span)?;
        let ty = if self.is_storage_image(ty) { self.with_format(ty, qualified, ident) } else { ty };
        self.handle(ident, ty, decorations)
    }

    fn handle(&mut self, ident: Ident, ty: Type, decorations: Decorations) -> Checked<VariableId> {
        self.check_descriptor_array(ty, ident.span)?;
        if self.image_in(ty).is_some_and(|image| image.dim == Dim::Rect) {
            let diagnostic = codes::NOT_IN_VULKAN.at(ident.span, "Vulkan has no rectangle textures");
            return self.fail(diagnostic.help("use a 2D one, with a sampler that has `unnormalizedCoordinates`"));
        }
        let global = self.add_global(Some(ident.name), Space::Handle, ty, decorations, ident.span);
        self.module.kept.push(global.into());
        Ok(self.variables.push(Variable::of_global(ident, global, &self.module)))
    }

    pub(super) fn check_descriptor_array(&mut self, ty: Type, span: Span) -> Checked<()> {
        let types = &self.module.types;
        if types.as_array(ty).is_some_and(|(element, _)| types.as_array(element).is_some()) {
            let diagnostic = codes::NOT_IN_VULKAN.at(span, "Vulkan has no arrays of arrays of resources");
            return self.fail(diagnostic.help("use one array, and compute the index"));
        }
        Ok(())
    }

    /// The samplers of a struct take consecutive bindings, and its data joins the loose uniforms.
    fn lifted_uniform(&mut self, ident: Ident, ty: Type, mut decorations: Decorations) -> Checked<VariableId> {
        let ty = self.sized(ty, ident.span)?;
        let data = self.data_part(ty).map(|data| self.gather_uniform(ident, data, decorations, None));
        let mut handles = Vec::new();
        for handle in self.handles_in(ty, ident.span)? {
            if self.image_in(handle.ty).is_some_and(|image| image.usage != ImageUse::Sampled) {
                return self.fail(
                    codes::TYPE_NOT_ALLOWED.at(ident.span, "a uniform struct can hold samplers, but not images"),
                );
            }
            let name = format!("{}{}", self.text(ident.name), handle.path);
            let ident = Ident { name: self.module.names.intern(&name), ..ident };
            handles.push(self.handle(ident, handle.ty, Decorations { qualities: handle.qualities, ..decorations })?);
            decorations.binding = decorations.binding.map(|binding| binding + 1);
        }
        Ok(self.add_lifted(ident, ty, Lifted { data, handles }))
    }

    fn image_in(&self, ty: Type) -> Option<ImageType> {
        self.module.types.as_image(self.module.types.innermost(ty))
    }

    /// Whether `ty` is a storage image or an array of them.
    pub(crate) fn is_storage_image(&self, ty: Type) -> bool {
        self.image_in(ty)
            .is_some_and(|image| image.usage != ImageUse::Sampled && !matches!(image.dim, Dim::Subpass | Dim::Tile))
    }

    fn input_attachment(&mut self, qualified: &Qualified, ident: Ident) -> Checked<Option<u32>> {
        if self.stage() != Stage::Fragment {
            return self.fail(self.wrong_stage(ident.span, "subpass inputs"));
        }
        let index = qualified.layout.number(Number::InputAttachment);
        let is_optional = self.dialect.extensions.contains(Extension::EXT_optional_input_attachment_index);
        if index.is_none() && !is_optional && !self.interface.has_damaged_layout {
            let message = format!("the subpass input `{}` has no `input_attachment_index`", self.text(ident.name));
            self.report(codes::MISSING_NUMBER.at(ident.span, message));
        }
        Ok(index)
    }

    fn with_format(&mut self, ty: Type, qualified: &Qualified, ident: Ident) -> Type {
        match (self.module.types.kind(ty), qualified.layout.format()) {
            (TypeKind::Array(element, length), _) => {
                let element = self.with_format(element, qualified, ident);
                return self.module.types.array(element, length);
            }
            (TypeKind::Image(image), Some((format, _))) if texel_of(format) == image.texel => {
                return self
                    .module
                    .types
                    .intern(TypeKind::Image(ImageType { usage: ImageUse::Storage(format), ..image }));
            }
            (_, Some((_, span))) => {
                self.report(codes::BAD_LAYOUT.at(span, format!("this format does not suit `{}`", self.type_name(ty))))
            }
            (_, None) if qualified.qualities.contains(Qualities::WRITE_ONLY) || self.interface.has_damaged_layout => {}
            (_, None) if self.dialect.extensions.contains(Extension::EXT_shader_image_load_formatted) => {}
            (_, None) => {
                let diagnostic =
                    codes::BAD_LAYOUT.at(ident.span, format!("the image `{}` has no format", self.text(ident.name)));
                let diagnostic = diagnostic.help("give one, such as `layout(rgba8)`, or declare it `writeonly`");
                self.report(diagnostic.help("or add `#extension GL_EXT_shader_image_load_formatted : require`"));
            }
        }
        ty
    }

    pub(super) fn bind(&mut self, qualified: &Qualified, ident: Ident, decorations: &mut Decorations) {
        (decorations.set, decorations.binding) =
            (qualified.layout.number(Number::Set), qualified.layout.number(Number::Binding));
        if decorations.binding.is_none() && !self.options.auto_bind_uniforms {
            let set = decorations.set.unwrap_or(0);
            let in_set = self
                .module
                .globals
                .values()
                .map(|global| global.decorations)
                .filter(|other| other.set.unwrap_or(0) == set);
            let next = in_set.filter_map(|other| other.binding).max().map_or(0, |last| last + 1);
            let diagnostic =
                codes::MISSING_NUMBER.at(ident.span, format!("`{}` has no binding", self.text(ident.name)));
            self.missing_number(qualified, diagnostic, &format!("binding = {next}"), "-fauto-bind-uniforms");
        }
    }

    pub(super) fn missing_number(&mut self, qualified: &Qualified, diagnostic: Diagnostic, entry: &str, flag: &str) {
        if !self.interface.has_damaged_layout {
            let fixed = diagnostic.fix(
                "give it one",
                qualified.span_of(Allowed::STORAGE).before(),
                format!("layout({entry}) "),
            );
            self.report(fixed.help(format!("`{flag}` or `--relaxed` lets the compiler choose")));
        }
    }

    /// The loose uniforms take the first free binding of set 0, and the rest follow in order of declaration.
    pub(super) fn assign_bindings(&mut self) {
        if !self.options.auto_bind_uniforms {
            return;
        }
        let globals = &mut self.module.globals;
        let slot = |decorations: &Decorations| Some((decorations.set.unwrap_or(0), decorations.binding?));
        let taken: FxHashSet<_> = globals.values().filter_map(|global| slot(&global.decorations)).collect();
        let mut next_in_set = FxHashMap::<u32, u32>::default();
        for id in self.interface.loose.iter().map(|&(block, _)| block).chain(globals.handles()) {
            let global = &mut globals[id];
            if matches!(global.space, Space::Uniform | Space::Buffer | Space::Handle)
                && global.decorations.binding.is_none()
                && !global.is_in_heap()
                && !self.module.types.is_tile_image(global.ty())
            {
                let set = global.decorations.set.unwrap_or(0);
                let next = next_in_set.entry(set).or_default();
                global.decorations.binding = (*next..).find(|&binding| !taken.contains(&(set, binding)));
                (*next, global.auto_assigned) = (global.decorations.binding.map_or(0, |binding| binding + 1), true);
            }
        }
    }
}
