"""For tests that write small shaders, and ask what shaderfacts makes of them."""

import subprocess
from pathlib import Path

import shaderfacts

ROOT = Path(__file__).parent.parent
CASES = Path(__file__).with_name("cases")

_ASSEMBLY = """\
OpCapability Shader
OpCapability VariablePointers
{capabilities}
OpMemoryModel {models}
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %Block Block
OpMemberDecorate %Block 0 Offset 0
OpMemberDecorate %Block 1 Offset 4
OpMemberDecorate %Block 2 Offset 8
OpDecorate %Row ArrayStride 4
OpDecorate %buffer_int ArrayStride 4
OpDecorate %data DescriptorSet 0
OpDecorate %data Binding 0
{decorations}
%void = OpTypeVoid
%action = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%c0 = OpConstant %int 0
%c1 = OpConstant %int 1
%c2 = OpConstant %int 2
%c3 = OpConstant %int 3
%Row = OpTypeArray %int %c3
%Triple = OpTypeArray %int %c3
%Block = OpTypeStruct %int %int %Row
%buffer_block = OpTypePointer StorageBuffer %Block
%buffer_int = OpTypePointer StorageBuffer %int
%local_int = OpTypePointer Function %int
%local_triple = OpTypePointer Function %Triple
%private_int = OpTypePointer Private %int
%shared_int = OpTypePointer Workgroup %int
%data = OpVariable %buffer_block StorageBuffer
{declarations}
%main = OpFunction %void None %action
%entry = OpLabel
{variables}
%in = OpAccessChain %buffer_int %data %c0
%out = OpAccessChain %buffer_int %data %c1
%input = OpLoad %int %in
%either = OpSGreaterThan %bool %input %c0
{body}
OpReturn
OpFunctionEnd
{functions}
"""


def assembly(body, *, models="Logical GLSL450", **sections):
    """A compute shader around `body`, which may use `%input`, `%either`, `%out`, `%c0` and so on.

    The other sections are capabilities, decorations, declarations, variables and functions.
    """
    names = ("capabilities", "decorations", "declarations", "variables", "functions")
    return _ASSEMBLY.format(body=body, models=models, **dict.fromkeys(names, "") | sections)


def assemble(text, version="1.3"):
    command = ["spirv-as", "--target-env", f"spv{version}", "-o", "-", "-"]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout


def analysed(folder, files):
    """The database of these files, given by name as text or bytes, and written to `folder`."""
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    one_process = shaderfacts.Resources(jobs=1)
    shaderfacts.analyze(
        [folder / name for name in files], folder / "facts.db", resources=one_process
    )
    return shaderfacts.open_database(folder / "facts.db")
