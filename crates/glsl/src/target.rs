//! Features that the older targets lack.

use seedance_ir::SpirvVersion;
use seedance_source::{Diagnostic, Span};

use crate::checker::Checker;
use crate::codes;

impl Checker<'_> {
    /// Reports the use of `feature` under a target older than `version`. Checking goes on as if it were not.
    #[inline]
    pub(crate) fn require_spirv(&mut self, version: SpirvVersion, span: Span, feature: &str) {
        if self.spirv < version {
            self.report(self.old_target(version, span, feature));
            self.spirv = version;
        }
    }

    #[cold]
    pub(crate) fn old_target(&self, version: SpirvVersion, span: Span, feature: &str) -> Diagnostic {
        let (needed, given) = (version.minor(), self.spirv.minor());
        let vulkan = match version {
            SpirvVersion::V1_6 => 3,
            SpirvVersion::V1_4 | SpirvVersion::V1_5 => 2,
            _ => 1,
        };
        let diagnostic = codes::OLD_TARGET.at(span, format!("{feature} needs SPIR-V 1.{needed} or later"));
        let help = format!("compile with `--target-env=vulkan1.{vulkan}`, or with `--target-spv=spv1.{needed}`");
        diagnostic.label(format!("not in SPIR-V 1.{given}")).help(help)
    }
}
