"""The error for a machine that lacks what the compiler needs."""


class SetupError(Exception):
    """`remedy` is the user's next step."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem)
        self.remedy = remedy
