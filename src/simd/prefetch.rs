//! Asking for memory before it is read.

const LINE_BYTES: usize = 64;

/// Starts to bring `values` into the cache, so that its lines come together and not one by one.
/// Only x86-64 has a stable call for it.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(values: &T) {
    let start = std::ptr::from_ref(values).cast::<i8>();
    for offset in (0..size_of_val(values)).step_by(LINE_BYTES) {
        let _line = start.wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code, reason = "the intrinsic has no safe call")]
        // SAFETY: every x86-64 processor has the instruction, and it reads nothing.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
    }
}
