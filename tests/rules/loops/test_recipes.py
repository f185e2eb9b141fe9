"""The queries of docs/recipes.md give the tables that follow them."""

import re

import pytest
from shader_tools import ROOT, analysed

PAGE = (ROOT / "docs" / "recipes.md").read_text()
RECIPES = re.findall(r"## (.*)\n\n```sql\n([^`]*)```\n\n((?:\|.*\n)+)", PAGE)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    shader = re.search(r"```glsl\n([^`]*)```", PAGE)[1]
    return analysed(tmp_path_factory.mktemp("recipes"), {"blur.frag": shader})


def test_every_query_has_a_table():
    assert len(RECIPES) == PAGE.count("```sql") > 0


@pytest.mark.parametrize(("question", "query", "table"), RECIPES, ids=[r[0] for r in RECIPES])
def test_recipe(db, question, query, table):
    header, _, *shown = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
    )
    cursor = db.execute(query)
    assert [column[0] for column in cursor.description] == header
    assert [["" if cell is None else str(cell) for cell in row] for row in cursor] == shown
