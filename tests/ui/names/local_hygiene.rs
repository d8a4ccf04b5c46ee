// A macro's own variables and labels mean what they meant where it was defined.
fn main() {
    let depth = 1;
    macro_rules! defined_depth {
        () => {
            depth
        };
    }
    macro_rules! with_own_names {
        ($inner:expr) => {
            'seam: loop {
                let depth = 100;
                $inner;
                break 'seam depth;
            }
        };
    }
    let depth = 2;
    assert_eq!((defined_depth!(), depth), (1, 2));
    let left_by = 'seam: loop {
        with_own_names!(break 'seam depth);
    };
    assert_eq!(left_by, 2);
}
