// A path must name the kind of thing that its position needs.
struct Named {
    depth: u8,
}
struct Pair(u8, u8);
mod seam {}

fn bound<T: Named>() {} //~ ERROR E0404
fn missing_bound<T: Absent>() {} //~ ERROR E0405
fn module_as_type(_: seam) {} //~ ERROR E0573
fn no_self(_: Self) {} //~ ERROR E0411

fn main() {
    let _ = Named; //~ ERROR E0423
    let _ = seam::absent; //~ ERROR E0425
    let _ = absent::seam; //~ ERROR E0433
    let _ = self; //~ ERROR E0424
    let _ = Absent {}; //~ ERROR E0422
    let Named(_) = 1; //~ ERROR E0532
    let Pair = 1; //~ ERROR E0530
    let _ = <u8 as Clone>::absent; //~ ERROR E0576
}
