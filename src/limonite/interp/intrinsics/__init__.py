"""The intrinsics that have no fallback body, or whose body would be wrong or slow here."""
