//! What `proc_macro` asks of its compiler. Anything about source text is passed on to the real one.

use std::ops::{Bound, Range};
use std::rc::Rc;

use proc_macro::Level;
use proc_macro::bridge::{Diagnostic, ExpnGlobals, TokenTree, server};

use crate::wire::{Channel, Literal, Message, Piece, Reader, Span, Stream, Symbol, Tree};

pub struct Server<'a> {
    channel: &'a mut Channel,
    globals: ExpnGlobals<Span>,
}

impl<'a> Server<'a> {
    pub fn new(channel: &'a mut Channel, request: &mut Reader) -> Server<'a> {
        let [def_site, call_site, mixed_site] = [(); 3].map(|()| request.number());
        Server { channel, globals: ExpnGlobals { def_site, call_site, mixed_site } }
    }

    fn about(&mut self, subject: &str, numbers: &[usize]) -> Option<Reader> {
        let question = numbers.iter().copied().fold(Message::new(subject), Message::number);
        self.channel.ask(question).outcome().ok()
    }

    fn number(&mut self, subject: &str, numbers: &[usize]) -> Option<usize> {
        Some(self.about(subject, numbers)?.number())
    }

    fn text(&mut self, subject: &str, span: Span) -> Option<String> {
        Some(self.about(subject, &[span])?.text().to_string())
    }

    fn of_text(&mut self, subject: &str, text: &str) -> Result<Reader, String> {
        self.channel.ask(Message::new(subject).text(text)).outcome()
    }
}

impl server::Server for Server<'_> {
    type TokenStream = Stream;
    type Span = Span;
    type Symbol = Symbol;

    fn globals(&mut self) -> ExpnGlobals<Span> {
        self.globals.clone()
    }

    fn intern_symbol(text: &str) -> Symbol {
        text.into()
    }

    fn with_symbol_string(symbol: &Symbol, read: impl FnOnce(&str)) {
        read(symbol)
    }

    fn symbol_normalize_and_validate_ident(&mut self, text: &str) -> Result<Symbol, ()> {
        self.of_text("identifier", text).map(|mut answer| answer.text().into()).map_err(drop)
    }

    fn injected_env_var(&mut self, _name: &str) -> Option<String> {
        None
    }

    fn track_env_var(&mut self, name: &str, _value: Option<&str>) {
        drop(self.of_text("track_variable", name));
    }

    fn track_path(&mut self, path: &str) {
        drop(self.of_text("track_path", path));
    }

    fn literal_from_str(&mut self, text: &str) -> Result<Literal, String> {
        match self.of_text("literal", text)?.stream().into_trees().as_slice() {
            [TokenTree::Literal(literal)] => Ok(literal.clone()),
            _ => Err("not a literal".to_string()),
        }
    }

    fn emit_diagnostic(&mut self, diagnostic: Diagnostic<Span>) {
        let mut message = Message::new("diagnostic");
        for part in [&diagnostic].into_iter().chain(&diagnostic.children) {
            let level = match part.level {
                Level::Error => "error",
                Level::Warning => "warning",
                Level::Help => "help",
                _ => "note",
            };
            let span = part.spans.first().copied().unwrap_or(self.globals.call_site);
            message = message.text(level).number(span).text(&part.message);
        }
        self.channel.ask(message);
    }

    fn ts_drop(&mut self, _stream: Stream) {}

    fn ts_clone(&mut self, stream: &Stream) -> Stream {
        stream.clone()
    }

    fn ts_is_empty(&mut self, stream: &Stream) -> bool {
        stream.0.is_empty()
    }

    /// `TokenStream::expand_expr` is unstable, and may always fail.
    fn ts_expand_expr(&mut self, _stream: &Stream) -> Result<Stream, ()> {
        Err(())
    }

    fn ts_from_str(&mut self, text: &str) -> Result<Stream, String> {
        Ok(self.of_text("tokenize", text)?.stream())
    }

    fn ts_to_string(&mut self, stream: &Stream) -> String {
        let answer = self.channel.ask(Message::new("print").stream(stream));
        answer.outcome().expect("any stream can be printed").text().to_string()
    }

    fn ts_from_token_tree(&mut self, tree: Tree) -> Stream {
        Stream(Rc::new(vec![Piece::Made(tree)]))
    }

    fn ts_concat_trees(&mut self, base: Option<Stream>, trees: Vec<Tree>) -> Stream {
        let mut joined = base.unwrap_or_default();
        Rc::make_mut(&mut joined.0).extend(trees.into_iter().map(Piece::Made));
        joined
    }

    fn ts_concat_streams(&mut self, base: Option<Stream>, streams: Vec<Stream>) -> Stream {
        let mut joined = base.unwrap_or_default();
        for stream in streams {
            Rc::make_mut(&mut joined.0).extend(Rc::unwrap_or_clone(stream.0));
        }
        joined
    }

    fn ts_into_trees(&mut self, stream: Stream) -> Vec<Tree> {
        stream.into_trees()
    }

    fn span_debug(&mut self, span: Span) -> String {
        let range = self.span_byte_range(span);
        format!("#{span} bytes({range:?})")
    }

    fn span_parent(&mut self, span: Span) -> Option<Span> {
        self.number("parent", &[span])
    }

    fn span_source(&mut self, span: Span) -> Span {
        self.number("source", &[span]).unwrap_or(span)
    }

    fn span_byte_range(&mut self, span: Span) -> Range<usize> {
        self.about("bytes", &[span]).map_or(0..0, |mut answer| answer.number()..answer.number())
    }

    fn span_start(&mut self, span: Span) -> Span {
        self.number("start", &[span]).unwrap_or(span)
    }

    fn span_end(&mut self, span: Span) -> Span {
        self.number("end", &[span]).unwrap_or(span)
    }

    fn span_line(&mut self, span: Span) -> usize {
        self.number("line", &[span]).unwrap_or(0)
    }

    fn span_column(&mut self, span: Span) -> usize {
        self.number("column", &[span]).unwrap_or(0)
    }

    fn span_file(&mut self, span: Span) -> String {
        self.text("file", span).unwrap_or_default()
    }

    fn span_local_file(&mut self, span: Span) -> Option<String> {
        self.text("local_file", span)
    }

    fn span_join(&mut self, span: Span, other: Span) -> Option<Span> {
        self.number("join", &[span, other])
    }

    /// `Literal::subspan` is unstable, and may always fail.
    fn span_subspan(
        &mut self,
        _span: Span,
        _start: Bound<usize>,
        _end: Bound<usize>,
    ) -> Option<Span> {
        None
    }

    fn span_resolved_at(&mut self, span: Span, at: Span) -> Span {
        self.number("resolved_at", &[span, at]).unwrap_or(span)
    }

    fn span_source_text(&mut self, span: Span) -> Option<String> {
        self.text("source_text", span)
    }

    // The unstable `quote!` saves spans from a macro's own source. They come back as its call.

    fn span_save_span(&mut self, span: Span) -> usize {
        span
    }

    fn span_recover_proc_macro_span(&mut self, _saved: usize) -> Span {
        self.globals.def_site
    }
}
