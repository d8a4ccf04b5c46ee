// A where clause gives a size only at the lifetime that it names.
trait Lend {
    type Loan: ?Sized;
}

fn other<'a, T: 'static>(boxed: Box<<&'a T as Lend>::Loan>)
where
    for<'b> &'b T: Lend,
    <&'static T as Lend>::Loan: Sized,
{
    let _loan = *boxed; //~ ERROR lifetime may not live long enough
}

fn same<'a, T>(boxed: Box<<&'a T as Lend>::Loan>) -> <&'a T as Lend>::Loan
where
    for<'b> &'b T: Lend,
    <&'a T as Lend>::Loan: Sized,
{
    let loan = *boxed;
    loan
}

fn main() {}
