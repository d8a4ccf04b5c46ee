//! `cfg_if!`, as the standard library's backtrace code uses it.

#![no_std]

/// Keeps the items of the first branch whose condition holds.
#[macro_export]
macro_rules! cfg_if {
    (if #[cfg($condition:meta)] { $($chosen:tt)* } $(else $($rest:tt)+)?) => {
        #[cfg($condition)]
        $crate::cfg_if! { { $($chosen)* } }
        $(
            #[cfg(not($condition))]
            $crate::cfg_if! { $($rest)+ }
        )?
    };
    ({ $($chosen:tt)* }) => { $($chosen)* };
}
