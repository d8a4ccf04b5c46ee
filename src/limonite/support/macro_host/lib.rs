//! The program that a procedural macro crate is linked into.
//!
//! It runs macros for the compiler that started it. Token streams live here, so that a macro's
//! many small calls stay in this process; spans are numbers that only the compiler understands.
//! `expand/procedural/` is the other end.

#![feature(proc_macro_diagnostic, proc_macro_internals)]

mod server;
mod wire;

pub use proc_macro::bridge::client::ProcMacro;
use proc_macro::bridge::server::SAME_THREAD;

use server::Server;
use wire::{Channel, Message};

// Parsers of Rust recurse deeply, and macro crates are usually built without optimisation.
const STACK_BYTES: usize = 256 << 20;

/// Answers requests until the compiler closes its end.
pub fn serve(macros: &'static [ProcMacro]) {
    let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let mut channel = Channel::from_arguments();
        while let Some(request) = channel.receive() {
            let outcome = run(macros, &mut channel, request);
            channel.send(outcome);
        }
    });
    worker.expect("cannot start a thread").join().expect("the macro host failed");
}

fn run(macros: &[ProcMacro], channel: &mut Channel, mut request: wire::Reader) -> Message {
    let chosen = macros[request.number()];
    let server = Server::new(channel, &mut request);
    let input = request.stream();
    let outcome = match chosen {
        ProcMacro::Bang { client, .. } | ProcMacro::CustomDerive { client, .. } => {
            client.run(&SAME_THREAD, server, input, false)
        }
        ProcMacro::Attr { client, .. } => {
            client.run(&SAME_THREAD, server, input, request.stream(), false)
        }
    };
    match outcome {
        Ok(output) => Message::new("done").stream(&output),
        Err(panic) => Message::new("panic").text(panic.as_str().unwrap_or("")),
    }
}
