//! The macros that the programs beside this file use. It is compiled as edition 2015.

extern crate proc_macro;
use proc_macro::*;

fn lex(text: &str) -> TokenStream {
    text.parse().unwrap()
}

fn string(text: &str) -> TokenStream {
    TokenTree::from(Literal::string(text)).into()
}

fn constant(name: &str, text: &str) -> TokenStream {
    lex(&format!("const {}: &str = {:?};", name, text))
}

/// Every tree as the macro sees it. `~` follows joint punctuation.
fn shape_of(stream: TokenStream) -> String {
    let parts = stream.into_iter().map(|tree| match tree {
        TokenTree::Group(group) => format!("{:?}<{}>", group.delimiter(), shape_of(group.stream())),
        TokenTree::Punct(ref sign) if sign.spacing() == Spacing::Joint => format!("{}~", sign),
        other => other.to_string(),
    });
    parts.collect::<Vec<_>>().join(" ")
}

fn places_of(stream: TokenStream) -> String {
    let parts = stream.into_iter().map(|tree| {
        let span = tree.span();
        let place = format!("{}:{}-{}", span.line(), span.column(), span.end().column());
        match tree {
            TokenTree::Group(group) => format!("{}<{}>", place, places_of(group.stream())),
            _ => place,
        }
    });
    parts.collect::<Vec<_>>().join(" ")
}

/// Makes every group anew, as `syn` does.
fn rebuild(stream: TokenStream, place: &dyn Fn(Span) -> Span) -> TokenStream {
    let trees = stream.into_iter().map(|tree| {
        let span = place(tree.span());
        let mut made = match tree {
            TokenTree::Group(old) => Group::new(old.delimiter(), rebuild(old.stream(), place)).into(),
            other => other,
        };
        made.set_span(span);
        made
    });
    trees.collect()
}

#[proc_macro]
pub fn same(input: TokenStream) -> TokenStream {
    input
}

#[proc_macro]
pub fn plus_one(input: TokenStream) -> TokenStream {
    vec![lex("1 +"), input].into_iter().collect()
}

#[proc_macro]
pub fn walked(input: TokenStream) -> TokenStream {
    input.into_iter().collect()
}

#[proc_macro]
pub fn rebuilt(input: TokenStream) -> TokenStream {
    rebuild(input, &|span| span)
}

#[proc_macro]
pub fn at_call(input: TokenStream) -> TokenStream {
    rebuild(input, &|span| span.resolved_at(Span::call_site()))
}

#[proc_macro]
pub fn mixed(input: TokenStream) -> TokenStream {
    rebuild(input, &|span| span.resolved_at(Span::mixed_site()))
}

#[proc_macro]
pub fn lexed(input: TokenStream) -> TokenStream {
    let text = input.to_string();
    lex(&text[2..].trim_matches('#')[1..].trim_end_matches('"'))
}

#[proc_macro]
pub fn shape(input: TokenStream) -> TokenStream {
    string(&shape_of(input))
}

#[proc_macro]
pub fn places(input: TokenStream) -> TokenStream {
    string(&places_of(input))
}

#[proc_macro]
pub fn text(input: TokenStream) -> TokenStream {
    string(&input.to_string())
}

#[proc_macro]
pub fn rebuilt_text(input: TokenStream) -> TokenStream {
    string(&rebuild(input, &|span| span).to_string())
}

#[proc_macro]
pub fn negative(_: TokenStream) -> TokenStream {
    let number: TokenStream = TokenTree::from(Literal::i32_suffixed(-1)).into();
    string(&format!("{} | {}", number, shape_of(number.clone())))
}

#[proc_macro_attribute]
pub fn keep(_: TokenStream, item: TokenStream) -> TokenStream {
    item
}

#[proc_macro_attribute]
pub fn walk(_: TokenStream, item: TokenStream) -> TokenStream {
    item.into_iter().collect()
}

#[proc_macro_attribute]
pub fn rebuild_all(_: TokenStream, item: TokenStream) -> TokenStream {
    rebuild(item, &|span| span)
}

#[proc_macro_attribute]
pub fn shown(name: TokenStream, item: TokenStream) -> TokenStream {
    let text = format!("{}\n{}\n{}", item, shape_of(item.clone()), places_of(item.clone()));
    constant(&name.to_string(), &text)
}

#[proc_macro_derive(Shown, attributes(note))]
pub fn derive_shown(item: TokenStream) -> TokenStream {
    constant("DERIVED", &item.to_string())
}

#[proc_macro_derive(Definer, attributes(keep))]
pub fn definer(_: TokenStream) -> TokenStream {
    lex("macro_rules! derived_macro { () => { 7 } }")
}

/// Puts its argument in place of the item.
#[proc_macro_attribute]
pub fn replaced_by(argument: TokenStream, _: TokenStream) -> TokenStream {
    argument
}
