// Callers do not know what an impl puts for `impl Trait`, so its implied bounds cannot be assumed.
trait Keep {
    fn keep<'a>(ore: &'a u8) -> (impl Sized, &'static u8);
}
impl Keep for u8 {
    #[allow(refining_impl_trait)]
    fn keep<'a>(ore: &'a u8) -> ([&'static &'a u8; 0], &'static u8) { ([], ore) } //~ ERROR E0491
}

fn main() {}
