"""Small stages, from their declarations and the body of `main`."""

from pathlib import Path

_HEADS = {
    "tesc": "layout(vertices = 3) out;",
    "tese": "layout(triangles) in;",
    "geom": "layout(points) in; layout(points, max_vertices = 1) out;",
    "mesh": "layout(points, max_vertices = 1, max_primitives = 1) out;",
    "frag": "layout(location = 0) out vec4 colour;",
}
_EXTENSIONS = {"perprimitiveEXT": "mesh_shader", "pervertexEXT": "fragment_shader_barycentric"}


def write(files):
    """Each is `declarations | body`, where `@2` is short for `layout(location = 2)`."""
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        if name[-4:] in (*_HEADS, "vert"):
            declarations, _, body = text.partition("|")
            for location in range(10):
                declarations = declarations.replace(f"@{location}", f"layout(location={location})")
            head = _HEADS.get(name[-4:], "")
            for word, extension in _EXTENSIONS.items():
                head = f"#extension GL_EXT_{extension} : require\n" * (word in text) + head
            text = f"#version 460\n{head}\n{declarations}\nvoid main() {{\n{body}\n}}\n"
        Path(name).write_text(text)


def declaring(*pipelines):
    stages = (", ".join(f'"{stage}"' for stage in each.split()) for each in pipelines)
    return "".join(f"[[pipelines]]\nstages = [{each}]\n" for each in stages)
