"""The options that say how inputs are found and compiled, for each command that takes shaders."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option

from ..analyses.project.finding import read_project
from ..analyses.project.model import Project
from ..analyses.sources.flags import Flags

Config = Annotated[
    str | None, Option("--config", metavar="FILE", help="Use this shaderfacts.toml, and trust it.")
]
NoConfig = Annotated[bool, Option("--no-config", help="Look for no shaderfacts.toml.")]


def project_of(config: str | None, no_config: bool) -> Project | None:
    return None if no_config and config is None else read_project(config)


def _repeated(name: str, metavar: str, text: str) -> Any:
    return Option(name, metavar=metavar, help=f"{text} May be repeated.")


def _flags(
    config: Config = None,
    no_config: NoConfig = False,
    exclude: Annotated[
        list[str] | None, _repeated("--exclude", "GLOB", "Pass over these files or folders.")
    ] = None,
    language: Annotated[
        str | None,
        Option("--language", metavar="NAME", help="glsl, hlsl or slang, whatever the suffix."),
    ] = None,
    stage: Annotated[
        str | None, Option("--stage", metavar="NAME", help="Such as vert, fragment or compute.")
    ] = None,
    entries: Annotated[
        list[str] | None, _repeated("--entry", "NAME[:STAGE]", "An entry point of HLSL or Slang.")
    ] = None,
    include_dirs: Annotated[
        list[str] | None,
        Option("-I", metavar="DIR", help="Where #include, import and the rules' .include look."),
    ] = None,
    defines: Annotated[
        list[str] | None, Option("-D", metavar="NAME[=VALUE]", help="Define a macro.")
    ] = None,
    target_env: Annotated[
        list[str] | None,
        Option("--target-env", metavar="ENV", help="Such as vulkan1.3, spirv1.4 or opengl."),
    ] = None,
    specialize: Annotated[
        list[str] | None,
        _repeated("--specialize", "NAME=VALUE", "Fix a specialisation constant, by name or id."),
    ] = None,
) -> Flags:
    return Flags(
        tuple(include_dirs or ()),
        tuple(defines or ()),
        ",".join(target_env) if target_env else None,
        tuple(specialize or ()),
        language,
        stage,
        tuple(entries or ()),
        tuple(exclude or ()),
        project_of(config, no_config),
    )


def with_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives it those options in place of its parameter `flags`, which they then fill."""
    added = signature(_flags).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        flags = _flags(**{name: given.pop(name) for name in added})
        command(flags=flags, **given)

    own = signature(command, eval_str=True)
    parameters = [
        each.replace(kind=Parameter.KEYWORD_ONLY)
        for one in own.parameters.values()
        for each in (added.values() if one.name == "flags" else [one])
    ]
    run.__dict__["__signature__"] = own.replace(parameters=parameters)
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
