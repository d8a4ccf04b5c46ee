fn main() {
    let mut grades = Vec::<u8>::with_capacity(2);
    grades.push(1);
    unsafe { grades.set_len(2) };
    let _grade = grades[1]; //~ ERROR uninitialised memory is read
}
