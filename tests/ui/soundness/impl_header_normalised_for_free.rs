// Normalising an impl's header must hold at the header's own regions.
struct Local;
trait OnlyStatic {
    type Is;
}
impl OnlyStatic for &'static u8 {
    type Is = Local;
}
trait At<'a> {}
impl<'a> At<'a> for <&'a u8 as OnlyStatic>::Is {} //~ ERROR E0308
fn main() {}
