"""Where the shipped banks and templates are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries both folders inside the package; a checkout has them at its top level.
_ROOT = _PACKAGE if (_PACKAGE / "banks").is_dir() else _PACKAGE.parent.parent

BUILT_IN_BANK = _ROOT / "banks"
TEMPLATES = _ROOT / "templates"
FONTS = TEMPLATES / "fonts"
LANGUAGES = TEMPLATES / "languages"
