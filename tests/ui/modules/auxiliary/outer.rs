pub mod inner;

// A `path` is relative to this file's folder, not to `outer/`.
#[path = "outer/inner.rs"]
pub mod beside;
