// `walk` holds itself only when a type is its own next step.
trait Step {
    type Next: Walk;
    fn step(self) -> Self::Next;
}
trait Walk {
    async fn walk(self);
}
impl<S: Step> Walk for S {
    async fn walk(self) { //~ ERROR E0733
        self.step().walk().await
    }
}
impl Step for u8 {
    type Next = u8;
    fn step(self) -> u8 {
        self
    }
}

fn main() {
    let _future = async { 1_u8.walk().await };
}
