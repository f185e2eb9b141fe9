"""The queries of the docs give the tables that follow them."""

import re

import pytest
from shader_tools import ROOT, analysed

#: Each page by the name of the shader that its results are for.
PAGES = {
    shader: (ROOT / "docs" / page).read_text()
    for shader, page in {"blur.frag": "recipes.md", "reduce.comp": "interface.md"}.items()
}
RECIPES = [
    pytest.param(shader, query, table, id=question)
    for shader, page in PAGES.items()
    for question, query, table in re.findall(
        r"## (.*)\n\n```sql\n([^`]*)```\n\n((?:\|.*\n)+)", page
    )
]


@pytest.fixture(scope="module")
def databases(tmp_path_factory):
    return {
        shader: analysed(
            tmp_path_factory.mktemp("recipes"), {shader: re.search(r"```glsl\n([^`]*)```", page)[1]}
        )
        for shader, page in PAGES.items()
    }


def test_every_query_has_a_table():
    assert len(RECIPES) == sum(page.count("```sql") for page in PAGES.values()) > 0


@pytest.mark.parametrize(("shader", "query", "table"), RECIPES)
def test_recipe(databases, shader, query, table):
    header, _, *shown = (
        [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
    )
    cursor = databases[shader].execute(query)
    assert [column[0] for column in cursor.description] == header
    assert [["" if cell is None else str(cell) for cell in row] for row in cursor] == shown
