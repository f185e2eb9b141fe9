"""Labelled shaders that GLSL cannot express."""

from shader_tools import assembly

TAKES_TWO = "%takes_two = OpTypeFunction %void %local_int %local_int"
TWO_LOCALS = "%x = OpVariable %local_int Function\n%y = OpVariable %local_int Function"


def takes_two(body):
    return f"""
        %callee = OpFunction %void None %takes_two
        %p = OpFunctionParameter %local_int
        %q = OpFunctionParameter %local_int
        %start = OpLabel
        {body}
        OpReturn
        OpFunctionEnd"""


def call_with(first, second, label):
    return assembly(
        f"""%called = OpFunctionCall %void %callee {first} {second}
        %seen = OpLoad %int %x
        OpStore %out %seen""",
        declarations=TAKES_TWO,
        variables=TWO_LOCALS,
        functions=takes_two(f"""
            OpStore %p %c1 ; expect: {label}
            %other = OpLoad %int %q
            %sum = OpIAdd %int %other %c1
            OpStore %p %sum ; expect: live-write"""),
    )


POINTER_CASES = {
    "parameters_are_one_variable": call_with("%x", "%x", "live-write"),
    "parameters_are_two_variables": call_with("%x", "%y", "dead-write overwritten"),
    "parameter_is_a_global": assembly(
        """OpStore %g %c0
        %called = OpFunctionCall %void %callee %g
        %last = OpLoad %int %g
        OpStore %out %last""",
        declarations="""%g = OpVariable %private_int Private
        %takes = OpTypeFunction %void %private_int""",
        functions="""%callee = OpFunction %void None %takes
        %p = OpFunctionParameter %private_int
        %start = OpLabel
        OpStore %p %c1 ; expect: dead-write overwritten
        OpStore %p %c2 ; expect: live-write
        %by_name = OpLoad %int %g
        %next = OpIAdd %int %by_name %c1
        OpStore %g %next ; expect: live-write
        %by_pointer = OpLoad %int %p
        %after = OpIAdd %int %by_pointer %c1
        OpStore %g %after ; expect: live-write
        OpReturn
        OpFunctionEnd""",
    ),
    "parameter_is_passed_on": assembly(
        """OpStore %x %c3 ; expect: dead-write overwritten
        OpStore %y %c3 ; expect: live-write
        %called = OpFunctionCall %void %callee %x %y
        %seen = OpLoad %int %x
        OpStore %out %seen""",
        declarations=TAKES_TWO,
        variables=TWO_LOCALS,
        functions=takes_two("%again = OpFunctionCall %void %inner %p %q")
        + """
        %inner = OpFunction %void None %takes_two
        %to = OpFunctionParameter %local_int
        %from = OpFunctionParameter %local_int
        %inner_start = OpLabel
        OpCopyMemory %to %from ; expect: live-write
        OpStore %from %c0 ; expect: dead-write never_read
        OpReturn
        OpFunctionEnd""",
    ),
    "copied_pointer_is_the_same": assembly(
        """%copy = OpCopyObject %buffer_int %out
        OpStore %out %c1 ; expect: dead-write overwritten
        OpStore %copy %c2 ; expect: live-write
        %seen = OpLoad %int %out
        %next = OpIAdd %int %seen %c1
        OpStore %copy %next ; expect: live-write"""
    ),
    "pointer_walks_through_a_phi": assembly(
        """%first = OpAccessChain %buffer_int %data %c2 %c0
        %third = OpAccessChain %buffer_int %data %c2 %c2
        OpStore %third %c1 ; expect: live-write
        OpBranch %head
        %head = OpLabel
        %at = OpPhi %buffer_int %first %entry %next %head
        %seen = OpLoad %int %at
        OpStore %at %c2 ; expect: dead-write overwritten
        OpStore %at %c3 ; expect: live-write
        %next = OpPtrAccessChain %buffer_int %at %c1
        %more = OpSGreaterThan %bool %seen %c1
        OpLoopMerge %done %head None
        OpBranchConditional %more %head %done
        %done = OpLabel
        OpStore %next %c0 ; expect: live-write
        OpStore %third %seen ; expect: live-write"""
    ),
    "shared_pointer_is_kept_in_a_variable": assembly(
        """OpStore %keeper %g ; expect: live-write
        OpStore %g %c1 ; expect: live-write
        %kept = OpLoad %shared_int %keeper
        %seen = OpLoad %int %kept
        OpStore %kept %c2 ; expect: live-write
        %again = OpLoad %int %g
        %sum = OpIAdd %int %seen %again
        OpStore %out %sum""",
        declarations="""%g = OpVariable %shared_int Workgroup
        %local_pointer = OpTypePointer Function %shared_int""",
        variables="%keeper = OpVariable %local_pointer Function",
    ),
    "restricted_pointer_is_returned": assembly(
        """OpStore %out %c1 ; expect: live-write
        %given = OpFunctionCall %buffer_int %callee
        %seen = OpLoad %int %given
        %next = OpIAdd %int %seen %c1
        OpStore %out %next ; expect: live-write""",
        decorations="OpDecorate %data Restrict",
        declarations="%gives = OpTypeFunction %buffer_int",
        functions="""%callee = OpFunction %buffer_int None %gives
        %start = OpLabel
        %place = OpAccessChain %buffer_int %data %c1
        OpReturnValue %place
        OpFunctionEnd""",
    ),
    "parameter_is_offset_to_a_neighbour": assembly(
        """%first = OpAccessChain %buffer_int %data %c2 %c0
        %second = OpAccessChain %buffer_int %data %c2 %c1
        OpStore %second %c1 ; expect: live-write
        %seen = OpFunctionCall %int %callee %first
        OpStore %second %seen ; expect: live-write""",
        decorations="OpDecorate %data Restrict",
        declarations="%takes = OpTypeFunction %int %buffer_int",
        functions="""%callee = OpFunction %int None %takes
        %p = OpFunctionParameter %buffer_int
        %start = OpLabel
        %next = OpPtrAccessChain %buffer_int %p %c1
        %found = OpLoad %int %next
        OpReturnValue %found
        OpFunctionEnd""",
    ),
    "callee_writes_either_parameter": assembly(
        """OpStore %g %c1 ; expect: live-write
        OpStore %h %c1 ; expect: live-write
        %called = OpFunctionCall %void %callee %g %h %either
        %one = OpLoad %int %g
        %two = OpLoad %int %h
        %sum = OpISub %int %one %two
        OpStore %out %sum""",
        declarations="""%g = OpVariable %shared_int Workgroup
        %h = OpVariable %shared_int Workgroup
        %takes = OpTypeFunction %void %shared_int %shared_int %bool""",
        functions="""%callee = OpFunction %void None %takes
        %p = OpFunctionParameter %shared_int
        %q = OpFunctionParameter %shared_int
        %which = OpFunctionParameter %bool
        %start = OpLabel
        %chosen = OpSelect %shared_int %which %p %q
        OpStore %chosen %c2 ; expect: live-write
        OpReturn
        OpFunctionEnd""",
    ),
    "aliased_variables": assembly(
        """OpStore %g %c1 ; expect: live-write
        %seen = OpLoad %int %h
        OpStore %out %seen
        OpStore %g %c2""",
        decorations="OpDecorate %g Aliased\nOpDecorate %h Aliased",
        declarations="%g = OpVariable %shared_int Workgroup\n%h = OpVariable %shared_int Workgroup",
    ),
    "volatile_accesses_stay": assembly(
        """OpStore %x %c1 Volatile ; expect: live-write
        OpCopyMemory %y %x Volatile ; expect: live-write
        OpStore %x %c2 ; expect: dead-write never_read
        OpCopyMemory %out %out ; expect: dead-write self_copy
        OpCopyMemory %in %in Volatile ; expect: live-write""",
        variables=TWO_LOCALS,
    ),
    "releasing_atomic_publishes": assembly(
        """%other = OpAccessChain %buffer_int %data %c2 %c0
        OpStore %other %c1 ; expect: live-write
        OpAtomicStore %in %c1 %release %c1
        OpStore %other %c2 ; expect: dead-write overwritten
        OpAtomicStore %in %c1 %c0 %c2
        OpStore %other %c3 ; expect: live-write""",
        declarations="%release = OpConstant %int 68",
    ),
    "cycle_that_is_no_loop": """
        OpCapability Kernel
        OpCapability Addresses
        OpMemoryModel Physical32 OpenCL
        OpEntryPoint Kernel %main "main"
        %void = OpTypeVoid
        %bool = OpTypeBool
        %int = OpTypeInt 32 0
        %c0 = OpConstant %int 0
        %c1 = OpConstant %int 1
        %local_int = OpTypePointer Function %int
        %global_int = OpTypePointer CrossWorkgroup %int
        %kernel = OpTypeFunction %void %global_int %bool
        %main = OpFunction %void None %kernel
        %out = OpFunctionParameter %global_int
        %either = OpFunctionParameter %bool
        %entry = OpLabel
        %x = OpVariable %local_int Function %c0
        OpBranchConditional %either %left %right
        %left = OpLabel
        %seen = OpLoad %int %x
        OpStore %out %seen ; expect: live-write
        %stop = OpIEqual %bool %seen %c1
        OpBranchConditional %stop %done %right
        %right = OpLabel
        OpStore %x %c1 ; expect: live-write
        OpBranch %left
        %done = OpLabel
        OpReturn
        OpFunctionEnd""",
    "kernel_arguments_may_be_one": """
        OpCapability Kernel
        OpCapability Addresses
        OpMemoryModel Physical32 OpenCL
        OpEntryPoint Kernel %main "main"
        %void = OpTypeVoid
        %int = OpTypeInt 32 0
        %c1 = OpConstant %int 1
        %global_int = OpTypePointer CrossWorkgroup %int
        %kernel = OpTypeFunction %void %global_int %global_int
        %main = OpFunction %void None %kernel
        %p = OpFunctionParameter %global_int
        %q = OpFunctionParameter %global_int
        %entry = OpLabel
        OpStore %p %c1 ; expect: live-write
        %seen = OpLoad %int %q
        %next = OpIAdd %int %seen %c1
        OpStore %p %next ; expect: live-write
        OpReturn
        OpFunctionEnd""",
    "exported_function_has_unknown_callers": assembly(
        "%called = OpFunctionCall %void %callee %x %y",
        capabilities="OpCapability Linkage",
        decorations='OpDecorate %callee LinkageAttributes "callee" Export',
        declarations=TAKES_TWO + "\n%g = OpVariable %private_int Private",
        variables=TWO_LOCALS,
        functions=takes_two("""
            OpStore %p %c1 ; expect: live-write
            %seen = OpLoad %int %q
            OpStore %p %seen ; expect: live-write
            OpStore %g %c1 ; expect: live-write"""),
    ),
    "imported_function_does_the_worst": assembly(
        """OpStore %x %c1 ; expect: live-write
        OpStore %out %c1 ; expect: live-write
        %called = OpFunctionCall %void %callee %x %x
        OpStore %out %c2 ; expect: live-write
        OpStore %y %c1 ; expect: dead-write never_read""",
        capabilities="OpCapability Linkage",
        decorations='OpDecorate %callee LinkageAttributes "callee" Import',
        declarations=f"""{TAKES_TWO}
        %callee = OpFunction %void None %takes_two
        %p = OpFunctionParameter %local_int
        %q = OpFunctionParameter %local_int
        OpFunctionEnd""",
        variables=TWO_LOCALS,
    ),
}
