//! Overload resolution, as in section 6.1 of the GLSL specification, for built-in and declared functions alike.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use seedance_grammar::ast::Ident;
use seedance_ir::{ImageFormat, ImageType, ImageUse, Scalar, Type, TypeKind};
use seedance_source::{Diagnostic, Name, Span};
use smallvec::SmallVec;

use super::Argument;
use crate::builtins::{BuiltInFunction, Overload};
use crate::checker::{Checked, Checker, counted};
use crate::codes;
use crate::decl::SignatureId;
use crate::types::{EXPLICIT_TYPES, Width};

const MAX_LISTED_CANDIDATES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Passing {
    In,
    Out,
    InOut,
    /// The place itself, as an atomic or an interpolation function needs it.
    Reference,
}

impl Passing {
    pub(crate) fn copies_in(self) -> bool {
        matches!(self, Self::In | Self::InOut)
    }

    pub(crate) fn copies_out(self) -> bool {
        matches!(self, Self::Out | Self::InOut)
    }

    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::In | Self::Reference => "",
            Self::Out => "out ",
            Self::InOut => "inout ",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub(crate) ty: Type,
    pub(crate) passing: Passing,
}

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Declared(SignatureId),
    BuiltIn(&'static Overload),
}

/// One signature, with no generic type left in it.
#[derive(Clone)]
pub(crate) struct Candidate {
    pub(crate) params: SmallVec<[Parameter; 4]>,
    pub(crate) result: Option<Type>,
    pub(crate) callee: Callee,
}

/// The built-in signatures that calls have matched exactly, by their names and their first and last parameters.
#[derive(Default)]
pub(crate) struct ExactMatches(FxHashMap<(Name, Type, Type), Rc<Candidate>>);

/// How an argument reaches its parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Exact,
    Converted {
        from: Scalar,
        to: Scalar,
    },
    /// With explicit types, conversions have only two ranks.
    Ranked {
        is_promotion: bool,
    },
}

impl Fit {
    fn is_better_than(self, other: Fit) -> bool {
        use Scalar::{F32, F64};
        match (self, other) {
            (_, Fit::Exact) => false,
            (Fit::Exact, _) => true,
            (Fit::Ranked { is_promotion }, _) => is_promotion && other != self,
            (_, Fit::Ranked { .. }) => false,
            (Fit::Converted { from: F32, to: F64 }, other) => other != self,
            (Fit::Converted { to, .. }, Fit::Converted { from, to: other_to }) => {
                to == F32 && other_to == F64 && from != F32
            }
        }
    }
}

type Fits = SmallVec<[Fit; 8]>;

fn beats(ours: &Fits, theirs: &Fits) -> bool {
    let pairs = || ours.iter().zip(theirs);
    pairs().any(|(ours, &theirs)| ours.is_better_than(theirs))
        && !pairs().any(|(&ours, theirs)| theirs.is_better_than(ours))
}

/// The one that beats all the others.
fn best_of(viable: &[(Candidate, Fits)]) -> Option<Candidate> {
    let wins = |ours: usize, theirs: usize| beats(&viable[ours].1, &viable[theirs].1);
    let unbeaten = (0..viable.len()).reduce(|leader, next| if wins(next, leader) { next } else { leader })?;
    (0..viable.len()).all(|other| other == unbeaten || wins(unbeaten, other)).then(|| viable[unbeaten].0.clone())
}

/// The functions that a name stands for.
#[derive(Clone, Copy)]
pub(super) struct Overloads {
    pub(super) name: Ident,
    pub(super) has_declared: bool,
    pub(super) built_in: Option<&'static BuiltInFunction>,
}

impl Checker<'_> {
    #[inline]
    pub(super) fn resolve(&mut self, overloads: Overloads, args: &[Argument], span: Span) -> Checked<Rc<Candidate>> {
        let (Some(first), Some(last), false) = (args.first(), args.last(), overloads.has_declared) else {
            return self.search(overloads, args, span).map(Rc::new);
        };
        let key = (overloads.name.name, first.ty, last.ty);
        let is_exact = |it: &Candidate| it.params.iter().map(|param| param.ty).eq(args.iter().map(|arg| arg.ty));
        if let Some(known) = self.exact_matches.0.get(&key).filter(|known| is_exact(known)) {
            return Ok(Rc::clone(known));
        }
        let found = Rc::new(self.search(overloads, args, span)?);
        if is_exact(&found) {
            self.exact_matches.0.insert(key, Rc::clone(&found));
        }
        Ok(found)
    }

    #[inline(never)]
    fn search(&mut self, overloads: Overloads, args: &[Argument], span: Span) -> Checked<Candidate> {
        if overloads.has_declared
            && let Some(id) = self.functions.overloads.exact(overloads.name.name, args.iter().map(|arg| arg.ty))
        {
            return Ok(self.functions.candidate(id));
        }
        let mut viable: SmallVec<[(Candidate, Fits); 2]> = SmallVec::new();
        let mut exact = None;
        self.each_candidate(overloads, args, |checker, candidate| {
            let Some(fits) = checker.fits(&candidate, args) else { return true };
            if fits.iter().all(|&fit| fit == Fit::Exact) {
                exact = Some(candidate);
                return false;
            }
            // A declared function hides the built-in of the same signature, and two generic rows may coincide.
            let is_declared = matches!(candidate.callee, Callee::Declared(_));
            if is_declared || !viable.iter().any(|(earlier, _)| earlier.params == candidate.params) {
                viable.push((candidate, fits));
            }
            true
        });
        if let Some(best) = exact.or_else(|| best_of(&viable)) {
            return Ok(best);
        }
        if self.functions.is_damaged(overloads.name.name) {
            return Err(self.reported());
        }
        if viable.is_empty() {
            let diagnostic = self.no_match(overloads, args, span);
            return self.fail(diagnostic);
        }
        let message = format!("the call `{}` is ambiguous", self.describe_call(overloads.name, args));
        let candidates =
            viable.iter().map(|(candidate, _)| self.describe_candidate(overloads.name, candidate)).collect();
        self.fail(codes::AMBIGUOUS_CALL.at(span, message).note(listing("it could mean", candidates)))
    }

    /// Offers each candidate for these arguments, declared ones first, while `offer` returns true.
    fn each_candidate(
        &mut self,
        overloads: Overloads,
        args: &[Argument],
        mut offer: impl FnMut(&Self, Candidate) -> bool,
    ) {
        if overloads.has_declared {
            let types = args.iter().map(|arg| arg.ty);
            for id in self.functions.overloads.similar(overloads.name.name, types, &self.module.types) {
                if !offer(self, self.functions.candidate(id)) {
                    return;
                }
            }
        }
        for overload in overloads.built_in.map_or(&[][..], |function| function.overloads) {
            if self.has_overload(overload) {
                for candidate in self.instantiate(overload, args) {
                    if !offer(self, candidate) {
                        return;
                    }
                }
            }
        }
    }

    fn fits(&self, candidate: &Candidate, args: &[Argument]) -> Option<Fits> {
        if candidate.params.len() != args.len() {
            return None;
        }
        let mut fits = Fits::new();
        for (&param, arg) in candidate.params.iter().zip(args) {
            fits.push(self.fit(param, arg.ty)?);
        }
        Some(fits)
    }

    fn fit(&self, param: Parameter, arg: Type) -> Option<Fit> {
        let (from, to) = match param.passing {
            _ if arg == param.ty || self.differs_only_in_format(arg, param.ty) => return Some(Fit::Exact),
            Passing::In => (arg, param.ty),
            Passing::Out => (param.ty, arg),
            Passing::InOut | Passing::Reference => return None,
        };
        let (from, to) = (from.component().filter(|_| self.converts(from, to))?, to.component()?);
        if self.dialect.has(EXPLICIT_TYPES) {
            return Some(Fit::Ranked { is_promotion: Width::of(from)?.promotion == Some(to) });
        }
        Some(Fit::Converted { from, to })
    }

    /// A parameter cannot name an image format, and takes images of any.
    fn differs_only_in_format(&self, arg: Type, param: Type) -> bool {
        match (self.module.types.kind(arg), self.module.types.kind(param)) {
            (TypeKind::Array(arg, length), TypeKind::Array(param, param_length)) => {
                length == param_length && self.differs_only_in_format(arg, param)
            }
            (TypeKind::Image(arg @ ImageType { usage: ImageUse::Storage(_), .. }), TypeKind::Image(param)) => {
                param == ImageType { usage: ImageUse::Storage(ImageFormat::Unknown), ..arg }
            }
            _ => false,
        }
    }

    #[cold]
    fn no_match(&mut self, overloads: Overloads, args: &[Argument], span: Span) -> Diagnostic {
        let name = overloads.name;
        let declared: Vec<_> = self.functions.named(name.name).filter(|_| overloads.has_declared).collect();
        if let (&[only], None) = (&declared[..], overloads.built_in) {
            return self.explain_only_candidate(name, only, args, span);
        }
        let mut candidates: Vec<_> =
            declared.into_iter().map(|id| self.describe_candidate(name, &self.functions.candidate(id))).collect();
        for overload in overloads.built_in.map_or(&[][..], |function| function.overloads) {
            if self.has_overload(overload) {
                candidates.extend(self.describe_overload(name, overload, args));
            } else if self.instantiate(overload, args).iter().any(|candidate| self.fits(candidate, args).is_some()) {
                return self.explain_missing_overload(overload, span, &format!("`{}`", self.describe_call(name, args)));
            }
        }
        let message = format!("no overload matches the call `{}`", self.describe_call(name, args));
        let diagnostic = codes::NO_MATCHING_OVERLOAD.at(span, message);
        match overloads.built_in {
            Some(function) if candidates.is_empty() => {
                diagnostic.note(format!("`{}`: {}", function.name, function.summary))
            }
            _ => diagnostic.note(listing("the candidates are", candidates)),
        }
    }

    /// With one candidate, the error can point at the argument that is wrong.
    fn explain_only_candidate(&self, name: Ident, id: SignatureId, args: &[Argument], span: Span) -> Diagnostic {
        let candidate = self.functions.candidate(id);
        let wrong = candidate.params.iter().zip(args).find(|&(&param, arg)| self.fit(param, arg.ty).is_none());
        let diagnostic = match wrong {
            Some((param, arg)) if candidate.params.len() == args.len() => self.mismatch(param.ty, arg.ty, arg.span),
            _ => {
                let takes = counted(candidate.params.len(), "argument");
                let message = format!("`{}` takes {takes}, but the call has {}", self.text(name.name), args.len());
                codes::NO_MATCHING_OVERLOAD.at(span, message)
            }
        };
        diagnostic
            .also(self.functions[id].name.span, format!("declared as `{}`", self.describe_candidate(name, &candidate)))
    }

    fn describe_call(&self, name: Ident, args: &[Argument]) -> String {
        let args: Vec<_> = args.iter().map(|arg| self.type_name(arg.ty)).collect();
        format!("{}({})", self.text(name.name), args.join(", "))
    }

    pub(crate) fn describe_candidate(&self, name: Ident, candidate: &Candidate) -> String {
        let params: Vec<_> = candidate
            .params
            .iter()
            .map(|param| param.passing.prefix().to_owned() + &self.type_name(param.ty))
            .collect();
        let result = candidate.result.map_or("void".to_owned(), |ty| self.type_name(ty));
        format!("{result} {}({})", self.text(name.name), params.join(", "))
    }
}

fn listing(heading: &str, mut lines: Vec<String>) -> String {
    lines.dedup();
    if lines.len() > MAX_LISTED_CANDIDATES {
        let more = lines.drain(MAX_LISTED_CANDIDATES..).count();
        lines.push(format!("and {more} more"));
    }
    format!("{heading}:\n  {}", lines.join("\n  "))
}
