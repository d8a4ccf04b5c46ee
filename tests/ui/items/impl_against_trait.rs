// An impl supplies every item of its trait, with the trait's types and no stricter bounds.
trait Assay {
    const GRADE: u8;
    type Unit: Copy;
    fn sample<T>(&self, from: T) -> u8;
}

impl Assay for u8 {} //~ ERROR E0046

impl Assay for u16 {
    const GRADE: u16 = 1; //~ ERROR E0326
    type Unit = String; //~ ERROR E0277
    fn sample<T>(&self, _: T) -> u16 { 0 } //~ ERROR E0053
}

impl Assay for u32 {
    const GRADE: u8 = 1;
    type Unit = ();
    fn sample<T: Copy>(&self, _: T) -> u8 { 0 } //~ ERROR E0276
}

fn main() {}
