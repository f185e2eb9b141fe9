"""Which functions start the shader, which a call runs, and which parameters are pointers."""

from collections import defaultdict

from ..read.shader import Function, Instruction, Shader
from ..read.syntax import Form


class Calls:
    def __init__(self, shader: Shader) -> None:
        self.defined = [function for function in shader.functions.values() if function.blocks]
        namesakes: dict[str, list[Function]] = defaultdict(list)
        for function in shader.functions.values():
            namesakes[function.name].append(function)
        self.callees: dict[Instruction, Function] = {}
        #: Those that a call may run with any arguments, since it cannot be followed.
        self.exported = {function for function in self.defined if "(exported)" in function.text}
        self._sites: dict[Function, list[Instruction]] = defaultdict(list)
        for function in self.defined:
            for call in function.instructions():
                if call.form.kind == "call":
                    self._resolve(call, namesakes[call.form.subject])
        self.entries = self._entries()

    def _resolve(self, call: Instruction, candidates: list[Function]) -> None:
        if call.form.op == "call" and len(candidates) == 1:
            (callee,) = candidates
            if callee.blocks and callee.parameters == len(call.sources):
                self.callees[call] = callee
                self._sites[callee].append(call)
                return
        self.exported.update(self.defined if call.form.op == "indirect_call" else candidates)

    def _entries(self) -> list[Function]:
        """Older dumps do not mark the entry point. Without one, no function is taken for it."""
        marked = [function for function in self.defined if "(entrypoint)" in function.text]
        roots = [f for f in self.defined if not f.parameters and not self.is_called(f)]
        named = [function for function in roots if function.name == "main"]
        return marked or named or (roots if len(roots) == 1 else [])

    def is_called(self, function: Function) -> bool:
        return function in self.exported or bool(self._sites[function])

    def pointer_parameters(self, function: Function) -> dict[int, Form]:
        """Those that every call passes a deref of the very type that all uses cast them to."""
        uses: dict[int, list[Form]] = defaultdict(list)
        for user in function.instructions() if function.parameters else ():
            for source in user.sources:
                if source.form.op == "load_param":
                    uses[parameter_index(source)].append(user.form)
        pointers = {}
        for index, casts in uses.items():
            if 0 <= index < function.parameters and all(form.op == "cast" for form in casts):
                forms = casts + [call.sources[index].form for call in self._sites[function]]
                if len({(form.kind, form.mode, form.type_name) for form in forms}) == 1:
                    pointers[index] = casts[0]
        return pointers


def parameter_index(load: Instruction) -> int:
    index = load.form.indices.get("param_idx", "")
    return int(index) if index.isdecimal() else -1
