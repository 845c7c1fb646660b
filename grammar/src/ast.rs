//! The syntax tree.
//!
//! It records what was written and judges nothing: type names are identifiers, `vec3(1)` and `f(1)` are both calls,
//! and any qualifier may stand on any declaration. Where the parser recovered from an error it leaves an `Error`
//! node, which has already been reported.

use seedance_source::{Arena, List, Name, Pool, Span};

seedance_source::handle! {
    pub struct ExprId;
    pub struct StmtId;
    pub struct DeclId;
    pub struct StructId;
    pub struct LiteralId;
    pub struct FieldId;
}

/// One translation unit.
#[derive(Debug, Default)]
pub struct Tree {
    pub items: Vec<DeclId>,
    pub exprs: Arena<ExprId, Expr>,
    pub stmts: Arena<StmtId, Stmt>,
    pub decls: Arena<DeclId, Decl>,
    pub structs: Arena<StructId, Struct>,
    /// One for each spelling, however often it is used.
    pub literals: Arena<LiteralId, Literal>,
    pub fields: Arena<FieldId, Ident>,
    pub expr_lists: Pool<ExprId>,
    pub stmt_lists: Pool<StmtId>,
    pub qualifiers: Pool<Qualifier>,
    pub attributes: Pool<Attribute>,
    pub dimensions: Pool<Dimension>,
    pub declarators: Pool<Declarator>,
    pub members: Pool<Variables>,
    pub params: Pool<Param>,
    pub idents: Pool<Ident>,
    /// Identifiers in the text that error recovery skipped. One of them may have been a declaration, so that it
    /// would be a cascade to report it as undeclared.
    pub skipped_names: Vec<Name>,
    /// An upper bound on the nesting of statements, expressions and types, for sizing a stack. The left operands
    /// of [`ExprKind::Binary`] and [`ExprKind::Sequence`] do not count: walk those with a loop.
    pub depth: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Includes the parentheses around the expression, which leave no node of their own.
    pub span: Span,
}

/// Larger parts are kept elsewhere, since walking a large tree is bound by the processor's cache.
#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Name(Name),
    Literal(LiteralId),
    /// As it was written, with its quotes and escapes.
    String(Name),
    Unary(UnaryOp, ExprId),
    Step(Step, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// `target = value`, or with an operator `target += value`.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// `condition ? then : otherwise`
    Conditional(ExprId, ExprId, ExprId),
    /// `first, second`
    Sequence(ExprId, ExprId),
    /// `base[index]`. The index is left out only in the type of a constructor: `float[](…)`.
    Index(ExprId, Option<ExprId>),
    /// `base.field`: a member, a swizzle, or the callee of `.length()`.
    Field(ExprId, FieldId),
    /// `callee(arguments)`. `f(void)` has the one argument `void`.
    Call(ExprId, List<ExprId>),
    /// A type with arguments, `coopmat<…>` or `spirv_type(…)`, or inside the latter `spirv_id value`.
    Generic(Name, List<ExprId>),
    /// `{ a, b }` in an initializer, or `[a, b]` among the arguments of a `spirv_` qualifier.
    Braces(List<ExprId>),
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Bool(bool),
    Int(i32),
    Uint(u32),
    Float(f32),
    Double(f64),
    Int16(i16),
    Uint16(u16),
    Int64(i64),
    Uint64(u64),
    /// Not yet rounded to 16 bits.
    Half(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
}

/// `++` and `--`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Mul,
    Div,
    Mod,
    Add,
    Sub,
    Shl,
    Shr,
    Lt,
    Gt,
    Le,
    Ge,
    Eq,
    Ne,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Xor,
    Or,
}

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Mul => "*",
            Self::Div => "/",
            Self::Mod => "%",
            Self::Add => "+",
            Self::Sub => "-",
            Self::Shl => "<<",
            Self::Shr => ">>",
            Self::Lt => "<",
            Self::Gt => ">",
            Self::Le => "<=",
            Self::Ge => ">=",
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::BitAnd => "&",
            Self::BitXor => "^",
            Self::BitOr => "|",
            Self::And => "&&",
            Self::Xor => "^^",
            Self::Or => "||",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    /// Also a type with nothing declared, `float;`, which only checking can tell from an expression.
    Expr(ExprId),
    Decl(DeclId),
    Block(List<StmtId>),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// The labels are statements of `body`.
    Switch {
        selector: ExprId,
        body: List<StmtId>,
    },
    /// `case value:`, or `default:` without a value.
    Label(Option<ExprId>),
    While {
        condition: Condition,
        body: StmtId,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
    },
    For {
        init: StmtId,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
    /// `[[unroll]] statement`. Attributes on a declaration are in [`Qualifiers`] instead.
    Attributed(List<Attribute>, StmtId),
    Error,
}

/// What `while` and `for` test.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Expr(ExprId),
    /// [`DeclKind::Variables`] with one declarator, which has an initializer.
    Decl(DeclId),
}

#[derive(Clone, Copy, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    Variables(Variables),
    /// `uniform Name { … } instance[2];`
    Block {
        qualifiers: Qualifiers,
        name: Ident,
        members: List<Variables>,
        instance: Option<Declarator>,
    },
    Function(Function),
    /// `precision highp float;`
    Precision(Precision, TypeSpec),
    /// `layout(…) in;`
    Defaults(Qualifiers),
    /// `invariant a, b;`. With one name it may also be a type with nothing declared, `const float;`.
    Requalify(Qualifiers, List<Ident>),
    Error,
}

/// `const float a = 1.0, b[2];`, or one line of a struct or block. There may be no declarators.
#[derive(Clone, Copy, Debug)]
pub struct Variables {
    pub qualifiers: Qualifiers,
    pub ty: TypeSpec,
    pub declarators: List<Declarator>,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub name: Ident,
    pub dimensions: List<Dimension>,
    pub initializer: Option<ExprId>,
}

/// A definition, or without a body a prototype.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub qualifiers: Qualifiers,
    pub result: TypeSpec,
    pub name: Ident,
    /// `f(void)` has one unnamed parameter of type `void`.
    pub params: List<Param>,
    /// A [`StmtKind::Block`].
    pub body: Option<StmtId>,
    /// For reserving room.
    pub body_tokens: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub qualifiers: Qualifiers,
    pub ty: TypeSpec,
    pub name: Option<Ident>,
    pub dimensions: List<Dimension>,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeSpec {
    pub base: BaseType,
    /// Outermost first, as written.
    pub dimensions: List<Dimension>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum BaseType {
    Named(Ident),
    Struct(StructId),
    /// An [`ExprKind::Generic`].
    Generic(ExprId),
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Struct {
    pub name: Option<Ident>,
    pub members: List<Variables>,
    pub span: Span,
}

/// `[size]` or `[]`.
#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    pub size: Option<ExprId>,
    pub span: Span,
}

/// Everything that stands before a declaration's type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Qualifiers {
    pub attributes: List<Attribute>,
    pub list: List<Qualifier>,
}

/// One entry of `[[name(arguments), …]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: Ident,
    pub arguments: List<ExprId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    pub kind: QualifierKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum QualifierKind {
    Keyword(QualifierKeyword),
    Precision(Precision),
    /// One entry of `layout(…)`, which gives as many qualifiers as it has entries. `shared` is a name here.
    Layout(Ident, Option<ExprId>),
    /// `key = value` among the arguments is an assignment.
    Spirv(SpirvQualifier, List<ExprId>),
}

/// The qualifiers of `GL_EXT_spirv_intrinsics` that have arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpirvQualifier {
    Instruction,
    ExecutionMode,
    ExecutionModeId,
    Decorate,
    DecorateId,
    DecorateString,
    StorageClass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QualifierKeyword {
    Const,
    In,
    Out,
    InOut,
    Uniform,
    Buffer,
    Shared,
    RayPayload,
    RayPayloadIn,
    CallableData,
    CallableDataIn,
    HitAttribute,
    HitObjectAttribute,
    HitObjectAttributeNv,
    TaskPayload,
    /// `taskNV`
    TaskMemory,
    PerPrimitive,
    PerView,
    Attribute,
    Varying,
    Centroid,
    Sample,
    Patch,
    Smooth,
    Flat,
    NoPerspective,
    PerVertex,
    ExplicitInterpolation,
    TileImage,
    Invariant,
    Precise,
    SpirvByReference,
    SpirvLiteral,
    Coherent,
    Volatile,
    Restrict,
    NonUniform,
    DeviceCoherent,
    QueueFamilyCoherent,
    WorkgroupCoherent,
    SubgroupCoherent,
    ShaderCallCoherent,
    NonPrivate,
    Nontemporal,
    ReadOnly,
    WriteOnly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Low,
    Medium,
    High,
}
