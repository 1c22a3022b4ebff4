"""The error for text that cannot be set, before its file is known."""


class TextError(Exception):
    """`line` counts from 0."""

    def __init__(self, problem: str, text: str, place: int) -> None:
        super().__init__(problem)
        self.line = text.count("\n", 0, place)
