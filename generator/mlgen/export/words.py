"""The sentences that an export adds to a question, from templates/export/<language>.toml."""

from mlgen.languages import load_language, phrasebook


class Words:
    def __init__(self, code: str) -> None:
        self.language = load_language(code)

    def __call__(self, key: str, /, **values: str | float) -> str:
        """As Markdown."""
        return self.language.filled(phrasebook("export", self.language.code)[key], values)
