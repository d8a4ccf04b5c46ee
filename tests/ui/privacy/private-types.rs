mod mine {
    struct Secret;
    pub struct Vault;
    pub type Alias = Secret;

    impl Iterator for Vault {
        type Item = Secret; //~ ERROR E0446
        fn next(&mut self) -> Option<Secret> {
            None
        }
    }

    // The impl is no more visible than its self type.
    impl Iterator for Secret {
        type Item = Secret;
        fn next(&mut self) -> Option<Secret> {
            None
        }
    }

    pub fn reveal() -> Secret {
        Secret
    }

    pub fn conceal() -> impl Sized {
        Secret
    }
}

fn take(_: &mine::Alias) {} //~ ERROR is private //~ ERROR is private

fn main() {
    let secret = mine::reveal(); //~ ERROR is private
    let hidden = mine::conceal();
}
