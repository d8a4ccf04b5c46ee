fn main() {
    let (exposed, hidden) = (1_u8, 2_u8);
    let address = &raw const exposed as usize;
    assert_eq!(unsafe { *(address as *const u8) }, 1);
    let address = (&raw const hidden).addr();
    let _value = unsafe { *(address as *const u8) }; //~ ERROR has no provenance
}
