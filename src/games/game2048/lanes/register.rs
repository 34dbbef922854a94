//! What the vector types that wrap a register share.

/// Defines `load` and `store`, and the [`Vector`](super::Vector) methods that are one instruction
/// on two registers.
macro_rules! instructions {
    ($($method:ident => $intrinsic:ident,)*) => {
        #[inline(always)]
        fn load(from: &[u8]) -> Self {
            Self(bytemuck::pod_read_unaligned(&from[..Self::WIDTH]))
        }

        #[inline(always)]
        fn store(self, to: &mut [u8]) {
            to[..Self::WIDTH].copy_from_slice(bytemuck::bytes_of(&self.0));
        }

        $(#[inline(always)]
        fn $method(self, other: Self) -> Self {
            let (a, b) = (bytemuck::cast(self.0), bytemuck::cast(other.0));
            // SAFETY: the type is only used inside its module's `run`, which has the instruction
            // set.
            Self(bytemuck::cast(unsafe { $intrinsic(a, b) }))
        })*
    };
}
pub(super) use instructions;
