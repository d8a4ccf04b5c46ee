//@ flags: --cfg marked --cfg 'colour="red"'
#[cfg(all(marked, colour = "red", not(colour = "blue"), any(false, unix), all()))]
const CHOSEN: u8 = 1;
#[cfg(any())]
const CHOSEN: u8 = 2;

#[cfg_attr(marked, cfg_attr(true, derive(Clone), derive(Copy)))]
#[cfg_attr(unmarked, no_such_attribute)]
struct Token;

macro_rules! when {
    ($condition:meta, $value:literal) => { cfg!(all($condition, colour = $value)) };
}

cfg_select! {
    unmarked => { fn pick() -> u8 { 0 } }
    marked => { fn pick() -> u8 { 1 } }
    _ => { fn pick() -> u8 { 2 } }
}

fn main() {
    let token = Token;
    let _both = (token, token);
    assert_eq!([CHOSEN, #[cfg(false)] 9, pick()], [1, 1]);
    assert!(when!(marked, "red") && !when!(marked, "blue"));
    assert_eq!(cfg_select! { unmarked => 1, _ => 2 }, 2);
}
