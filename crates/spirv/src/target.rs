//! The versions of Vulkan and SPIR-V that a module is made for.

pub use seedance_ir::SpirvVersion;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VulkanVersion {
    #[default]
    V1_0,
    V1_1,
    V1_2,
    V1_3,
    V1_4,
}

impl VulkanVersion {
    pub const ALL: [Self; 5] = [Self::V1_0, Self::V1_1, Self::V1_2, Self::V1_3, Self::V1_4];

    /// The `x` of 1.x.
    pub const fn minor(self) -> u8 {
        self as u8
    }

    /// The newest SPIR-V that every device of this version takes.
    pub const fn spirv(self) -> SpirvVersion {
        match self {
            Self::V1_0 => SpirvVersion::V1_0,
            Self::V1_1 => SpirvVersion::V1_3,
            Self::V1_2 => SpirvVersion::V1_5,
            Self::V1_3 | Self::V1_4 => SpirvVersion::V1_6,
        }
    }
}

/// The default is glslc's: Vulkan 1.0 with SPIR-V 1.0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Target {
    pub vulkan: VulkanVersion,
    pub spirv: SpirvVersion,
}

impl Target {
    /// `vulkan` with the newest SPIR-V that it takes.
    pub const fn new(vulkan: VulkanVersion) -> Self {
        Self { vulkan, spirv: vulkan.spirv() }
    }

    /// The validator's name for the target. If the SPIR-V is too new for the Vulkan, as glslc allows, it is the oldest
    /// environment that takes the SPIR-V.
    pub fn environment(self) -> &'static str {
        const NAMES: [&str; 5] = ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4"];
        if self.spirv == SpirvVersion::V1_4 && self.vulkan <= VulkanVersion::V1_1 {
            return "vulkan1.1spv1.4";
        }
        let too_old = VulkanVersion::ALL.iter().filter(|vulkan| vulkan.spirv() < self.spirv).count();
        NAMES[too_old.max(self.vulkan.minor().into())]
    }
}
