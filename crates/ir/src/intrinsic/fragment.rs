//! What only a fragment shader can do.

use spirv::{Capability, Op};

use super::{Fit, Row};

family! {
    Fragment, "fragment", "an operation on the fragment";

    /// Unlike the built-in variable, this sees a demotion.
    IsHelper: Row::new(Op::IsHelperInvocationEXT, &[], &[Fit::BOOL]).removable().needs(Capability::DemoteToHelperInvocation);
}
