// Calls and bounds that do less than they seem to.
#![crate_type = "lib"]
#![deny(warnings)]

pub struct Plain;
pub type Copied<T: Copy> = T; //~ ERROR type_alias_bounds

pub trait Survey {
    async fn run(); //~ ERROR async_fn_in_trait
}

pub fn calls(plain: &Plain, text: &String, rows: &&Vec<u8>) {
    let _ = plain.clone(); //~ ERROR noop_method_call
    let _ = text.clone();
    let _ = rows.clone(); //~ ERROR suspicious_double_ref_op
    let _gone = text.clone().into_bytes().as_ptr(); //~ ERROR dangling_pointers_from_temporaries
    let _kept = rows.as_ptr();
    #[allow(unused_must_use)]
    rows.iter().map(|row| println!("{row}")); //~ ERROR map_unit_fn
}
