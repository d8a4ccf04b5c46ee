// Every variant needs a discriminant of its own, which its representation can hold.
enum Repeated { //~ ERROR E0081
    First = 1,
    Second = 3 - 3,
    Third,
}

#[repr(u8)]
enum Full {
    Last = 255,
    OneMore, //~ ERROR E0370
}

fn main() {}
