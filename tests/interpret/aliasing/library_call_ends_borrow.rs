fn main() {
    let mut grades = [1_u8, 2];
    let old = grades.as_ptr();
    grades.reverse(); //~ NOTE invalidated here
    let _grade = unsafe { *old }; //~ ERROR whose borrow has ended
}
