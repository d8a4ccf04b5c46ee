// A future may hold itself only behind a pointer.
async fn descend() { descend().await } //~ ERROR E0733

async fn ping() { pong().await } //~ ERROR E0733
async fn pong() { ping().await }

async fn boxed() { Box::pin(boxed()).await }
async fn dropped_before_waiting() { drop(dropped_before_waiting()) }

fn main() {}
