fn main() {
    let x = 1;
    format!("{} {}", x); //~ ERROR needs 2 values
    format!("{}", x, x); //~ ERROR never uses
    format!("{"); //~ ERROR invalid format string
    format!("}"); //~ ERROR invalid format string
    format!("{:q}", x); //~ ERROR unknown format trait
    format!("{a}", a = 1, a = 2); //~ ERROR two arguments named
    format!(concat!("{x}")); //~ ERROR no argument named
    format!(x); //~ ERROR string literal
}
