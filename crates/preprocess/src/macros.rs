//! The table of macros: `#define`, `#undef`, and the predefined ones, which come to exist when they are first named.

use seedance_grammar::{Extension, Profile, Token, TokenFlags, TokenKind};
use seedance_source::{Arena, List, Name, Pool, SideTable, Span};

use crate::Define;
use crate::codes::*;
use crate::preprocessor::{Fatal, Input, Preprocessor, Stop};

seedance_source::handle! {
    pub(crate) struct MacroId;
}

/// What a name means to the preprocessor.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// Not yet compared with the predefined macros.
    #[default]
    Unknown,
    Plain,
    Macro(MacroId),
    /// A macro whose expansion is being read.
    Expanding(MacroId),
    /// A predefined macro with this value.
    Constant(u16),
    Line,
    File,
}

#[derive(Clone, Copy)]
pub(crate) struct Macro {
    pub(crate) name: Span,
    /// Absent for an object-like macro.
    pub(crate) parameters: Option<List<Name>>,
    /// The `##`s are not kept as tokens, nor is a `#` before a parameter.
    pub(crate) body: List<Token>,
    pub(crate) operands: List<Operand>,
    pub(crate) body_span: Span,
}

/// A token of a macro's body that is not simply copied: a parameter, or a neighbour of `##`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Operand {
    /// Its index in the body.
    pub(crate) position: u32,
    pub(crate) parameter: Option<u32>,
    pub(crate) pastes_left: bool,
    pub(crate) pastes_right: bool,
    /// It is a parameter after a `#`.
    pub(crate) is_quoted: bool,
}

#[derive(Default)]
pub(crate) struct Macros {
    pub(crate) meanings: SideTable<Name, Meaning>,
    pub(crate) definitions: Arena<MacroId, Macro>,
    pub(crate) bodies: Pool<Token>,
    pub(crate) operands: Pool<Operand>,
    parameters: Pool<Name>,
    /// For each name, the last macro that had it as a parameter, and its index there.
    parameter_indices: SideTable<Name, Option<(usize, u32)>>,
    /// Counts the `#define`s that were begun, valid or not.
    serial: usize,
    /// The `GL_` names that were found to be no macro.
    absent: Vec<Name>,
}

const STAGE_MACROS: &[(&str, &str)] = &[
    ("vertex", "GL_VERTEX_SHADER"),
    ("tesscontrol", "GL_TESSELLATION_CONTROL_SHADER"),
    ("tesseval", "GL_TESSELLATION_EVALUATION_SHADER"),
    ("geometry", "GL_GEOMETRY_SHADER"),
    ("fragment", "GL_FRAGMENT_SHADER"),
    ("compute", "GL_COMPUTE_SHADER"),
    ("task", "GL_TASK_SHADER_EXT"),
    ("mesh", "GL_MESH_SHADER_EXT"),
    ("raygen", "GL_RAY_GENERATION_SHADER_EXT"),
    ("intersect", "GL_INTERSECTION_SHADER_EXT"),
    ("anyhit", "GL_ANY_HIT_SHADER_EXT"),
    ("closest", "GL_CLOSEST_HIT_SHADER_EXT"),
    ("miss", "GL_MISS_SHADER_EXT"),
    ("callable", "GL_CALLABLE_SHADER_EXT"),
];

impl Macros {
    pub(crate) fn with_capacity(names: usize) -> Self {
        Self { meanings: SideTable::with_len(names), ..Self::default() }
    }

    /// Whether `token` is known to be no macro, and ends nothing.
    #[inline(always)]
    pub(crate) fn is_inert(&self, token: &Token) -> bool {
        match (token.kind, token.name) {
            (TokenKind::Identifier, Some(name)) => matches!(self.meanings[name], Meaning::Plain),
            (kind, _) => kind != TokenKind::End,
        }
    }

    /// Has the `GL_` names looked up again, now that the stage is known.
    pub(crate) fn forget_absences(&mut self) {
        self.absent.drain(..).for_each(|name| self.meanings[name] = Meaning::Unknown);
    }

    /// Whether the two have the same parameters and tokens, with white space in the same places.
    fn are_alike(&self, a: &Macro, b: &Macro) -> bool {
        let parameters = |definition: &Macro| definition.parameters.map(|list| &self.parameters[list]);
        let essence = |token: &Token| (token.kind, token.name, token.flags);
        parameters(a) == parameters(b)
            && self.operands[a.operands] == self.operands[b.operands]
            && self.bodies[a.body].iter().map(essence).eq(self.bodies[b.body].iter().map(essence))
    }

    /// The operand at `position`, which is the last in its body so far. It is added if `list` lacks it.
    fn last_operand(&mut self, list: &mut List<Operand>, position: usize) -> &mut Operand {
        let position = position as u32;
        if self.operands[*list].last().is_none_or(|last| last.position != position) {
            *list = self.operands.extended(*list, [Operand { position, ..Operand::default() }]);
        }
        &mut self.operands[*list][list.len() - 1]
    }
}

impl Preprocessor<'_> {
    #[inline]
    pub(crate) fn meaning(&mut self, name: Name) -> Meaning {
        match self.macros.meanings[name] {
            Meaning::Unknown => self.learn(name),
            meaning => meaning,
        }
    }

    #[inline]
    pub(crate) fn is_defined(&mut self, name: Name) -> bool {
        !matches!(self.meaning(name), Meaning::Plain)
    }

    #[inline]
    pub(crate) fn is_macro(&mut self, token: &Token) -> bool {
        token.identifier().is_some_and(|name| self.is_defined(name))
    }

    #[inline(never)]
    fn learn(&mut self, name: Name) -> Meaning {
        let meaning = match &self.names[name] {
            "__LINE__" => Meaning::Line,
            "__FILE__" => Meaning::File,
            "__VERSION__" => Meaning::Constant(self.dialect.version),
            "VULKAN" => Meaning::Constant(100),
            text if !text.starts_with("GL_") => Meaning::Plain,
            text if self.is_predefined_flag(text) => Meaning::Constant(1),
            _ => {
                self.macros.absent.push(name);
                Meaning::Plain
            }
        };
        self.macros.meanings[name] = meaning;
        meaning
    }

    fn is_predefined_flag(&self, name: &str) -> bool {
        let dialect = &self.dialect;
        let stage = self.pragmas.shader_stage.map(|stage| &self.names[stage.name]).or(self.options.stage);
        match name {
            "GL_ES" => dialect.is_es(),
            "GL_core_profile" => !dialect.is_es() && dialect.version >= 150,
            "GL_compatibility_profile" => dialect.profile == Profile::Compatibility,
            "GL_FRAGMENT_PRECISION_HIGH" => dialect.is_es() || dialect.version >= 130,
            _ if stage.is_some_and(|stage| STAGE_MACROS.contains(&(stage, name))) => !dialect.is_es(),
            _ => Extension::from_name(name).is_some_and(|extension| extension.exists_in(dialect.profile)),
        }
    }

    pub(crate) fn command_line_define(&mut self, define: &Define) -> Result<(), Fatal> {
        let text = format!("{} {}", define.name, define.value.as_deref().unwrap_or("")).replace(['\n', '\r'], " ");
        let file = self.load("<command line>", text.into(), Span::NONE)?;
        let mut input = self.open(&file, Span::NONE)?;
        if let Some(name) = input.scanner.clone().token(&mut self.names).identifier()
            && let Meaning::Macro(_) = self.meaning(name)
        {
            self.macros.meanings[name] = Meaning::Plain;
        }
        let result = if define.value.is_some() { self.define(&mut input) } else { self.undefine(&mut input) };
        self.recover(result, &mut input)?;
        self.read(&mut input)
    }

    pub(crate) fn undefine(&mut self, input: &mut Input<'_>) -> Result<(), Stop> {
        let (name, _) = self.macro_name(input)?;
        self.macros.meanings[name] = Meaning::Plain;
        self.expect_end(input)
    }

    pub(crate) fn define(&mut self, input: &mut Input<'_>) -> Result<(), Stop> {
        let (name, span) = self.macro_name(input)?;
        // The uses of a macro that failed to be defined would all be errors.
        let new = self.definition(span, input).inspect_err(|_| self.is_complete = false)?;
        let old = self.meaning(name);
        self.macros.meanings[name] = Meaning::Macro(self.macros.definitions.push(new));
        let text = &self.names[name];
        match old {
            Meaning::Macro(old) if !self.macros.are_alike(&self.macros.definitions[old], &new) => {
                let error = MACRO_REDEFINED.at(span, format!("the macro `{text}` is redefined differently"));
                let error = error.also(self.macros.definitions[old].name, "first defined here");
                Err(error.help(format!("write `#undef {text}` before the new definition")).into())
            }
            Meaning::Constant(value) if self.sources.text(new.body_span) != value.to_string() => {
                Err(MACRO_REDEFINED.at(span, format!("the macro `{text}` is predefined as {value}")).into())
            }
            _ => Ok(()),
        }
    }

    fn macro_name(&mut self, input: &mut Input<'_>) -> Result<(Name, Span), Stop> {
        let (name, span) = self.expect_name("the name of a macro", input)?;
        let text = &self.names[name];
        let reason = match text {
            "defined" => "it is an operator",
            "__LINE__" | "__FILE__" | "__VERSION__" if self.dialect.is_es() => "it is predefined",
            _ if text.starts_with("GL_") && !self.dialect.extensions.contains(Extension::EXT_spirv_intrinsics) => {
                "names that start with `GL_` are reserved"
            }
            _ => return Ok((name, span)),
        };
        Err(RESERVED_MACRO.at(span, format!("`{text}` cannot be defined or undefined: {reason}")).into())
    }

    fn definition(&mut self, name: Span, input: &mut Input<'_>) -> Result<Macro, Stop> {
        self.macros.serial += 1;
        let has_parameters = input.scanner.peek_in_line() == Some(b'(') && input.scanner.pos() == name.end;
        let parameters = if has_parameters { Some(self.parameters(input)?) } else { None };
        let (body, operands) = self.body(input)?;
        let body_span = match &self.macros.bodies[body] {
            [] => name.after(),
            [only] => only.span,
            [first, .., last] => first.span.to(last.span),
        };
        Ok(Macro { name, parameters, body, operands, body_span })
    }

    fn parameters(&mut self, input: &mut Input<'_>) -> Result<List<Name>, Stop> {
        self.expect(TokenKind::LeftParen, "`(`", input)?;
        let mut list = List::EMPTY;
        while input.scanner.peek_in_line() != Some(b')') {
            if !list.is_empty() {
                self.expect(TokenKind::Comma, "`,` or `)`", input)?;
            }
            let (name, span) = self.expect_name("the name of a parameter", input)?;
            if self.parameter_index(name).is_some() {
                return Err(INVALID_DIRECTIVE
                    .at(span, format!("the parameter `{}` is repeated", &self.names[name]))
                    .into());
            }
            self.macros.parameter_indices[name] = Some((self.macros.serial, list.len() as u32));
            list = self.macros.parameters.extended(list, [name]);
        }
        self.expect(TokenKind::RightParen, "`)`", input)?;
        Ok(list)
    }

    fn parameter_index(&self, name: Name) -> Option<u32> {
        self.macros.parameter_indices[name].filter(|&(serial, _)| serial == self.macros.serial).map(|(_, index)| index)
    }

    fn body(&mut self, input: &mut Input<'_>) -> Result<(List<Token>, List<Operand>), Stop> {
        let (mut body, mut operands, mut paste) = (List::<Token>::EMPTY, List::EMPTY, None);
        while let Some(mut token) = input.scanner.token_in_line(&mut self.names) {
            if token.kind == TokenKind::HashHash {
                paste = Some(token.span);
                let Some(left) = body.len().checked_sub(1) else { break };
                self.macros.last_operand(&mut operands, left).pastes_right = true;
                continue;
            }
            if body.is_empty() {
                token.flags.remove(TokenFlags::SPACED);
            }
            let parameter = token.identifier().and_then(|name| self.parameter_index(name));
            if let Some(hash) = self.macros.bodies[body].last_mut()
                && hash.kind == TokenKind::Hash
                && parameter.is_some()
                && paste.is_none()
            {
                *hash = Token { span: hash.span.to(token.span), flags: hash.flags, ..token };
                let operand = self.macros.last_operand(&mut operands, body.len() - 1);
                (operand.parameter, operand.is_quoted) = (parameter, true);
                continue;
            }
            if parameter.is_some() || paste.is_some() {
                let operand = self.macros.last_operand(&mut operands, body.len());
                (operand.parameter, operand.pastes_left) = (parameter, paste.take().is_some());
            }
            body = self.macros.bodies.extended(body, [token]);
        }
        paste.map_or(Ok((body, operands)), |span| Err(INVALID_PASTE.at(span, "`##` needs a token on each side").into()))
    }
}
