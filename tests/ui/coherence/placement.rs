// The orphan rule, and the traits whose impls have rules of their own.
struct Pit;

impl From<Pit> for u8 { fn from(_: Pit) -> u8 { 0 } }
impl std::ops::Not for Box<Pit> { type Output = (); fn not(self) {} }
impl std::ops::Not for Vec<Pit> { type Output = (); fn not(self) {} } //~ ERROR E0117
impl<T> std::ops::Add<Pit> for T { type Output = (); fn add(self, _: Pit) {} } //~ ERROR E0210
impl Vec<Pit> {} //~ ERROR E0116
impl<T> Pit {} //~ ERROR E0207
impl Send for Pit {} //~ ERROR E0200

#[derive(Clone)]
struct Named(String);
impl Copy for Named {} //~ ERROR E0204

fn main() {}
