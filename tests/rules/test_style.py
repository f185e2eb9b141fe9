"""Each shipped relation says what a row means, and a private one is narrow enough to read."""

import re

from shaderfacts.analyses.library import RULES

DECLARATION = re.compile(
    r"^(?= *(?P<above>.*)\n *\.decl (?P<name>[\w, ]+)\((?P<columns>[^)]*)\))", re.M
)
TEXTS = [path.read_text("utf-8") for path in sorted(RULES.parent.rglob("*.dl"))]
DECLARATIONS = [found for text in TEXTS for found in DECLARATION.finditer(text)]


def test_every_declaration_has_a_comment():
    assert len(DECLARATIONS) == sum(text.count(".decl ") for text in TEXTS) > 500
    bare = {found["name"] for found in DECLARATIONS if not found["above"].startswith("//")}
    assert not bare


def test_no_private_relation_has_more_than_eight_columns():
    wide = [found for found in DECLARATIONS if found["columns"].count(":") > 8]
    assert [found["name"] for found in wide if not found["above"].startswith("///")] == []
