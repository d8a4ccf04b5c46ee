// `where Type:` requires the type to be well formed, regions included.
fn nothing<'a, T>() where &'a T: {} //~ ERROR E0309
fn main() {}
