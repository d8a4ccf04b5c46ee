// Auto traits hold through cycles of types, and leak through `impl Trait` and futures.
use std::rc::Rc;

struct Tree { children: Vec<Tree>, parent: Option<Box<Forest>> }
struct Forest(Vec<Tree>);
struct Shared { next: Option<Box<Shared>>, count: Rc<u8> }

fn needs_send<T: Send>(_: T) {}
fn hidden_tree() -> impl Sized { Forest(Vec::new()) }
fn hidden_count() -> impl Sized { Rc::new(1) }

fn check(tree: Tree, shared: Shared) {
    needs_send(tree);
    needs_send(hidden_tree());
    needs_send(shared); //~ ERROR E0277
    needs_send(hidden_count()); //~ ERROR E0277
}

fn main() {}
