//! Messages to and from the compiler. `expand/procedural/wire.py` describes the format.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::rc::Rc;

use proc_macro::Delimiter;
use proc_macro::bridge::{self, DelimSpan, Group, Ident, LitKind, Punct, TokenTree};

pub type Span = usize;
pub type Symbol = Rc<str>;
pub type Literal = bridge::Literal<Span, Symbol>;
pub type Tree = TokenTree<Stream, Span, Symbol>;

#[derive(Clone, Default)]
pub struct Stream(pub Rc<Vec<Piece>>);

#[derive(Clone)]
pub enum Piece {
    Made(Tree),
    /// One of the compiler's streams, not empty, with the number that it knows it by.
    Given(usize, Rc<Vec<Tree>>),
}

impl Stream {
    pub fn into_trees(self) -> Vec<Tree> {
        let mut trees = Vec::new();
        for piece in Rc::unwrap_or_clone(self.0) {
            match piece {
                Piece::Given(_, given) => trees.extend(Rc::unwrap_or_clone(given)),
                Piece::Made(TokenTree::Literal(number)) if is_negative(&number) => {
                    let Literal { symbol, span, .. } = &number;
                    trees.push(TokenTree::Punct(Punct { ch: b'-', joint: false, span: *span }));
                    trees.push(TokenTree::Literal(Literal { symbol: symbol[1..].into(), ..number }));
                }
                Piece::Made(tree) => trees.push(tree),
            }
        }
        trees
    }
}

fn is_negative(literal: &Literal) -> bool {
    matches!(literal.kind, LitKind::Integer | LitKind::Float) && literal.symbol.starts_with('-')
}

const SEPARATOR: u8 = 0xFF;
const DELIMITERS: [(&str, Delimiter); 4] = [
    ("(", Delimiter::Parenthesis),
    ("[", Delimiter::Bracket),
    ("{", Delimiter::Brace),
    ("$", Delimiter::None),
];

pub struct Channel {
    incoming: File,
    outgoing: File,
}

impl Channel {
    /// The compiler passes two pipes, and their numbers as the arguments.
    pub fn from_arguments() -> Channel {
        let mut pipes = std::env::args().skip(1).map(|number| {
            // SAFETY: the descriptor is open, and nothing else in this process knows of it.
            unsafe { File::from_raw_fd(number.parse().expect("a file descriptor")) }
        });
        let mut next = || pipes.next().expect("only limonite can run this program");
        Channel { incoming: next(), outgoing: next() }
    }

    pub fn receive(&mut self) -> Option<Reader> {
        let mut length = [0; 4];
        self.incoming.read_exact(&mut length).ok()?;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        self.incoming.read_exact(&mut bytes).ok()?;
        Some(Reader { bytes, position: 0 })
    }

    pub fn send(&mut self, Message(mut bytes): Message) {
        let length = bytes.len() as u32 - 4;
        bytes[..4].copy_from_slice(&length.to_le_bytes());
        self.outgoing.write_all(&bytes).expect("the compiler has gone");
    }

    pub fn ask(&mut self, question: Message) -> Reader {
        self.send(question);
        self.receive().expect("the compiler has gone")
    }
}

pub struct Reader {
    bytes: Vec<u8>,
    position: usize,
}

impl Reader {
    pub fn text(&mut self) -> &str {
        let start = self.position;
        while self.bytes[self.position] != SEPARATOR {
            self.position += 1;
        }
        self.position += 1;
        str::from_utf8(&self.bytes[start..self.position - 1]).expect("UTF-8")
    }

    pub fn number(&mut self) -> usize {
        self.text().parse().expect("a number")
    }

    /// The rest of an answer that may be a refusal.
    pub fn outcome(mut self) -> Result<Reader, String> {
        if self.text() == "ok" { Ok(self) } else { Err(self.text().to_string()) }
    }

    pub fn stream(&mut self) -> Stream {
        let (number, mut trees) = (self.number(), Vec::new());
        while let Some(tree) = self.tree() {
            trees.push(tree);
        }
        if trees.is_empty() {
            return Stream::default();
        }
        Stream(Rc::new(vec![Piece::Given(number, Rc::new(trees))]))
    }

    fn tree(&mut self) -> Option<Tree> {
        let tag = self.text().as_bytes()[0];
        if tag == b')' {
            return None;
        }
        let span = self.number();
        Some(match tag {
            b'i' | b'r' => {
                TokenTree::Ident(Ident { sym: self.text().into(), is_raw: tag == b'r', span })
            }
            b'p' | b'j' => {
                TokenTree::Punct(Punct { ch: self.text().as_bytes()[0], joint: tag == b'j', span })
            }
            b'l' => TokenTree::Literal(self.literal(span)),
            _ => {
                let found = DELIMITERS.iter().find(|(text, _)| text.as_bytes()[0] == tag);
                let span = DelimSpan { open: self.number(), close: self.number(), entire: span };
                let delimiter = found.expect("a delimiter").1;
                TokenTree::Group(Group { delimiter, stream: Some(self.stream()), span })
            }
        })
    }

    fn literal(&mut self, span: Span) -> Literal {
        let opening = self.text();
        let prefix = opening.trim_end_matches(['#', '"']);
        let hashes = opening.len().saturating_sub(prefix.len() + 1) as u8;
        let kind = match prefix {
            "integer" => LitKind::Integer,
            "float" => LitKind::Float,
            "'" => LitKind::Char,
            "b'" => LitKind::Byte,
            "" => LitKind::Str,
            "b" => LitKind::ByteStr,
            "c" => LitKind::CStr,
            "r" => LitKind::StrRaw(hashes),
            "br" => LitKind::ByteStrRaw(hashes),
            _ => LitKind::CStrRaw(hashes),
        };
        let symbol = self.text().into();
        let suffix = Some(self.text()).filter(|suffix| !suffix.is_empty()).map(Symbol::from);
        Literal { kind, symbol, suffix, span }
    }
}

pub struct Message(Vec<u8>);

impl Message {
    pub fn new(subject: &str) -> Message {
        Message(vec![0; 4]).text(subject)
    }

    pub fn text(mut self, text: &str) -> Message {
        self.0.extend_from_slice(text.as_bytes());
        self.0.push(SEPARATOR);
        self
    }

    pub fn number(self, number: usize) -> Message {
        self.text(&number.to_string())
    }

    pub fn stream(self, stream: &Stream) -> Message {
        stream.0.iter().fold(self, Message::piece).text(")")
    }

    fn piece(self, piece: &Piece) -> Message {
        match piece {
            Piece::Made(tree) => self.tree(tree),
            Piece::Given(number, _) => self.text("=").number(*number),
        }
    }

    fn tree(self, tree: &Tree) -> Message {
        match tree {
            TokenTree::Ident(ident) => {
                self.text(if ident.is_raw { "r" } else { "i" }).number(ident.span).text(&ident.sym)
            }
            TokenTree::Punct(punct) => {
                let start = self.text(if punct.joint { "j" } else { "p" }).number(punct.span);
                start.text(char::from(punct.ch).encode_utf8(&mut [0; 4]))
            }
            TokenTree::Literal(literal) => {
                let start = self.text("l").number(literal.span).text(&opening_of(literal.kind));
                start.text(&literal.symbol).text(literal.suffix.as_deref().unwrap_or(""))
            }
            TokenTree::Group(Group { delimiter, stream, span }) => {
                let found = DELIMITERS.iter().find(|(_, each)| each == delimiter);
                let start = self.text(found.expect("a delimiter").0).number(span.entire);
                start
                    .number(span.open)
                    .number(span.close)
                    .stream(&stream.clone().unwrap_or_default())
            }
        }
    }
}

fn opening_of(kind: LitKind) -> String {
    let quoted = |prefix: &str, hashes: u8| format!("{prefix}{}\"", "#".repeat(hashes.into()));
    match kind {
        LitKind::Integer | LitKind::ErrWithGuar => "integer".into(),
        LitKind::Float => "float".into(),
        LitKind::Char => "'".into(),
        LitKind::Byte => "b'".into(),
        LitKind::Str => quoted("", 0),
        LitKind::ByteStr => quoted("b", 0),
        LitKind::CStr => quoted("c", 0),
        LitKind::StrRaw(hashes) => quoted("r", hashes),
        LitKind::ByteStrRaw(hashes) => quoted("br", hashes),
        LitKind::CStrRaw(hashes) => quoted("cr", hashes),
    }
}
