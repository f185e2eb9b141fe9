"""Valid modules of kinds that glslang seldom or never writes."""

import pytest
from rewriter.rewriting import Code, glsl, optimised, outcome
from shader_tools import assemble, assembly


def module(body, imports="", **sections):
    text = assembly(body, **sections)
    return assemble(text.replace("OpMemoryModel", f"{imports}\nOpMemoryModel"))


def callee(body, parameter):
    """The sections that declare `%callee`, whose parameter is `%p`."""
    return {
        "declarations": f"%signature = OpTypeFunction %void {parameter}",
        "functions": f"""%callee = OpFunction %void None %signature
        %p = OpFunctionParameter {parameter}
        %start = OpLabel
        {body}
        OpFunctionEnd""",
    }


def test_an_initializer_is_taken_apart_before_its_first_use():
    data = module(
        """%got = OpFunctionCall %Triple %callee
        %last = OpCompositeExtract %int %got 2
        OpStore %out %last""",
        declarations="""%first = OpConstantComposite %Triple %c1 %c2 %c3
        %signature = OpTypeFunction %Triple""",
        functions="""%callee = OpFunction %Triple None %signature
        %start = OpLabel
        %x = OpVariable %local_triple Function %first
        %whole = OpLoad %Triple %x
        %part = OpAccessChain %local_int %x %c0
        OpStore %part %c0
        OpReturnValue %whole
        OpFunctionEnd""",
    )
    assert optimised(data).stored_words() == [3]


def test_a_block_that_cannot_be_reached_may_use_variables():
    data = module(
        """OpStore %out %c1
        OpReturn
        %lost = OpLabel
        %part = OpAccessChain %local_int %x %c0
        OpStore %part %c0
        %whole = OpLoad %Triple %x
        %lane = OpAccessChain %local_int %v %c0
        OpStore %lane %c0
        %vector = OpLoad %pair %v""",
        declarations="%pair = OpTypeVector %int 2\n%local_pair = OpTypePointer Function %pair",
        variables="%x = OpVariable %local_triple Function\n%v = OpVariable %local_pair Function",
    )
    assert optimised(data, "to-ssa").count("Variable") == 0


def test_a_break_may_lead_straight_to_an_endless_loop():
    data = module("""OpBranch %head
        %head = OpLabel
        OpLoopMerge %after %next None
        OpBranch %test
        %test = OpLabel
        OpSelectionMerge %rest None
        OpBranchConditional %either %after %rest
        %rest = OpLabel
        OpStore %out %c1
        OpBranch %next
        %next = OpLabel
        OpBranch %head
        %after = OpLabel
        OpLoopMerge %never %after None
        OpBranch %after
        %never = OpLabel""")
    assert optimised(data).count("LoopMerge") == 2


def test_a_discard_is_not_inlined_where_joined_blocks_make_a_continue_construct():
    before = "void test(int i) { if (a.k[i] > 0) discard; }"
    body = "int unused = 0; if (u.n > 1) unused = 1; for (int i = 0; i < u.n; i++) test(i);"
    assert optimised(glsl(body, before, "frag")).count("Kill") == 1


def test_a_continue_construct_keeps_its_one_way_out():
    before = """int step() {
        bool yes = true;
        if (a.n > 0) { a.k[0]++; return 1; } else { a.k[1]++; if (yes) return 2; }
        return 3;
    }"""
    code = optimised(glsl("for (int i = 0; i < u.n; i += step()) r.n += i;", before))
    assert code.count("FunctionCall") == 0


def test_a_parameter_hands_non_uniformity_to_its_argument():
    data = module(
        "%called = OpFunctionCall %void %callee %input",
        capabilities='OpCapability ShaderNonUniform\nOpExtension "SPV_EXT_descriptor_indexing"',
        decorations="OpDecorate %p NonUniform",
        **callee(
            "%at = OpAccessChain %buffer_int %data %c2 %p\nOpStore %at %c1\nOpReturn",
            parameter="%int",
        ),
    )
    code = optimised(data, "inline")
    assert code.decorations(code.all("Load")[0]) == {"NonUniform"}


@pytest.mark.parametrize("mark", ["Volatile", "Coherent"])
def test_a_parameter_may_be_stricter_than_its_argument(mark):
    data = module(
        "%called = OpFunctionCall %void %callee %in",
        decorations=f"OpDecorate %p {mark}",
        **callee(
            """%one = OpLoad %int %p
            %two = OpLoad %int %p
            %sum = OpIAdd %int %one %two
            OpStore %p %sum
            OpReturn""",
            parameter="%buffer_int",
        ),
    )
    assert optimised(data).count("Load") == 2


HALVES = """OpCapability StorageBuffer16BitAccess"""
HALF_DECORATIONS = """OpDecorate %Halves Block
OpMemberDecorate %Halves 0 Offset 0
OpMemberDecorate %Halves 1 Offset 2
OpDecorate %halves DescriptorSet 0
OpDecorate %halves Binding 1
"""
HALF_TYPES = """%half = OpTypeFloat 16
%float = OpTypeFloat 32
%Halves = OpTypeStruct %half %half
%buffer_halves = OpTypePointer StorageBuffer %Halves
%buffer_half = OpTypePointer StorageBuffer %half
%halves = OpVariable %buffer_halves StorageBuffer"""


def test_a_conversion_with_a_rounding_mode_is_only_stored():
    data = module(
        """%at = OpAccessChain %buffer_half %halves %c0
        %wide = OpConvertSToF %float %input
        %narrow = OpFConvert %half %wide
        OpStore %at %narrow
        %back = OpLoad %half %at
        %whole = OpConvertFToS %int %back
        OpStore %out %whole""",
        capabilities=f"{HALVES}\nOpCapability Float16",
        decorations=f"{HALF_DECORATIONS}OpDecorate %narrow FPRoundingMode RTZ",
        declarations=HALF_TYPES,
    )
    assert optimised(data).count("Load") == 2


def test_a_type_that_can_only_be_stored_passes_through_no_phi():
    data = module(
        """%at = OpAccessChain %buffer_half %halves %c0
        %to = OpAccessChain %buffer_half %halves %c1
        OpBranch %head
        %head = OpLabel
        %i = OpPhi %int %c0 %entry %next %head
        %seen = OpLoad %half %at
        %next = OpIAdd %int %i %c1
        %more = OpSLessThan %bool %next %c2
        OpLoopMerge %done %head Unroll
        OpBranchConditional %more %head %done
        %done = OpLabel
        OpStore %to %seen""",
        capabilities=HALVES,
        decorations=HALF_DECORATIONS,
        declarations=HALF_TYPES,
    )
    assert optimised(data, "lcssa").data == data
    assert optimised(data).count("LoopMerge") == 1


def repeated_twice(inside, after):
    return f"""OpBranch %head
        %head = OpLabel
        %i = OpPhi %int %c0 %entry %next %head
        {inside}
        %next = OpIAdd %int %i %c1
        %more = OpSLessThan %bool %next %c2
        OpLoopMerge %done %head Unroll
        OpBranchConditional %more %head %done
        %done = OpLabel
        {after}"""


@pytest.mark.parametrize("is_rounded", [False, True])
def test_a_conversion_that_can_only_be_stored_is_made_again_after_its_loop(is_rounded):
    data = module(
        repeated_twice(
            "%wide = OpConvertSToF %float %i\n%narrow = OpFConvert %half %wide",
            "%at = OpAccessChain %buffer_half %halves %c0\nOpStore %at %narrow",
        ),
        capabilities=HALVES + "\nOpCapability Float16" * is_rounded,
        decorations=HALF_DECORATIONS + "OpDecorate %narrow FPRoundingMode RTZ" * is_rounded,
        declarations=HALF_TYPES,
    )
    code = optimised(data, "lcssa")
    assert (code.count("FConvert"), code.stored()[0].name) == (2, "OpFConvert")


def test_a_variable_pointer_leaves_its_loop():
    walk = "%p = OpPhi %buffer_int %in %entry %q %head\n%q = OpPtrAccessChain %buffer_int %p %c1"
    assert optimised(module(repeated_twice(walk, "OpStore %q %c1"))).count("LoopMerge") == 0


def test_the_address_of_a_member_passes_through_no_phi():
    before = """#extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference, row_major) buffer Node { mat4 m; Node next; };
    layout(binding = 4) buffer List { Node first; mat4 found; };"""
    body = "Node p = first; do p = p.next; while ((p.m * u.v).x > 0.0); found = p.m;"
    code = optimised(glsl(body, before), "to-ssa common-subexpressions lcssa")
    assert {code.defined[load.args[0]].name for load in code.all("Load")} == {"OpAccessChain"}


def test_a_break_from_a_switch_passes_a_branch_that_is_decided():
    data = module(
        """OpSelectionMerge %end None
        OpSwitch %input %end 1 %case 2 %case
        %case = OpLabel
        OpSelectionMerge %join None
        OpBranchConditional %true %then %other
        %then = OpLabel
        OpStore %in %c2
        OpBranchConditional %either %end %join
        %other = OpLabel
        OpStore %in %c3
        OpBranch %join
        %join = OpLabel
        OpStore %out %c1
        OpBranch %end
        %end = OpLabel""",
        declarations="%true = OpConstantTrue %bool",
    )
    assert optimised(data).stored_words() == [2, 1]


def test_one_instruction_may_read_two_variables():
    data = module(
        "OpStore %x %c1\nOpStore %y %c2\n%note = OpExtInst %void %set 1 %x %y",
        capabilities='OpExtension "SPV_KHR_non_semantic_info"',
        imports='%set = OpExtInstImport "NonSemantic.Tool"',
        variables="%x = OpVariable %local_int Function\n%y = OpVariable %local_int Function",
    )
    assert optimised(data).stored_words() == [1, 2]


@pytest.mark.parametrize(("promise", "branches"), [("", 0), ("OpDecorate %sum NoSignedWrap", 1)])
def test_a_promise_not_to_wrap_stays_under_its_guard(promise, branches):
    data = module(
        """OpSelectionMerge %end None
        OpBranchConditional %either %then %end
        %then = OpLabel
        %sum = OpISub %int %input %c1
        OpBranch %end
        %end = OpLabel
        %result = OpPhi %int %sum %then %c0 %entry
        OpStore %out %result""",
        capabilities='OpExtension "SPV_KHR_no_integer_wrap_decoration"',
        decorations=promise,
    )
    assert optimised(data).count("BranchConditional") == branches


def test_a_later_version_of_the_debug_set_is_debug_information():
    data = glsl("r.n = twice(u.n);", "int twice(int p) { return 2 * p; }", flags=("-gV",))
    later = data.replace(b"DebugInfo.100", b"DebugInfo.101")
    assert later != data
    assert Code(outcome(later).data).ops == Code(outcome(data).data).ops


def test_an_array_of_specialised_length_is_not_taken_apart_past_its_first_element():
    data = module(
        """%whole = OpLoad %Some %g
        OpStore %x %whole
        %first = OpAccessChain %local_int %x %c0
        OpStore %first %c1
        %long = OpSGreaterThan %bool %length %c2
        OpSelectionMerge %done None
        OpBranchConditional %long %then %done
        %then = OpLabel
        %third = OpAccessChain %local_int %x %c2
        %own = OpLoad %int %third
        %shared_third = OpAccessChain %shared_int %g %c2
        %other = OpLoad %int %shared_third
        %sum = OpIAdd %int %own %other
        OpStore %out %sum
        OpBranch %done
        %done = OpLabel""",
        decorations="OpDecorate %length SpecId 0",
        declarations="""%length = OpSpecConstant %int 1
        %Some = OpTypeArray %int %length
        %local_some = OpTypePointer Function %Some
        %shared_some = OpTypePointer Workgroup %Some
        %g = OpVariable %shared_some Workgroup""",
        variables="%x = OpVariable %local_some Function",
    )
    assert optimised(data).count("CompositeExtract") == 0


def test_what_a_global_note_names_stays():
    data = module(
        "OpStore %g %c1\n%seen = OpLoad %int %g\nOpStore %out %seen",
        capabilities='OpExtension "SPV_KHR_non_semantic_info"',
        imports='%set = OpExtInstImport "NonSemantic.Tool"',
        declarations="""%g = OpVariable %private_int Private
        %note = OpExtInst %void %set 1 %g""",
    )
    assert optimised(data).stored_words()[-1] == 1


def test_a_buffer_that_only_others_write_is_read_again_after_an_acquire():
    before = """#extension GL_KHR_memory_scope_semantics : enable
    #pragma use_vulkan_memory_model
    layout(binding = 4) restrict buffer Q { nonprivate int n; } q;"""
    body = """int first = q.n;
    while (atomicLoad(a.n, gl_ScopeDevice, gl_StorageSemanticsBuffer,
                      gl_SemanticsAcquire | gl_SemanticsMakeVisible) == 0) {}
    r.n = q.n - first;"""
    assert optimised(glsl(body, before)).count("Load") == 2


def test_a_volatile_image_is_read_even_for_nothing():
    before = """layout(binding = 4, r32i) volatile uniform iimage2D watched;
    layout(binding = 5, r32i) uniform iimage2D plain;"""
    body = "imageLoad(watched, ivec2(0)); imageLoad(plain, ivec2(0));"
    assert optimised(glsl(body, before)).count("ImageRead") == 1


def test_a_gather_with_a_bias_is_a_derivative():
    before = """#extension GL_AMD_texture_gather_bias_lod : enable
    layout(binding = 4) uniform sampler2D s;"""
    body = "int i = 0; do r.v += textureGather(s, gl_FragCoord.xy, 0, 1.0); while (++i < u.n);"
    assert optimised(glsl(body, before, "frag")).in_loop("ImageGather")


def test_the_ends_of_64_bit_integers_wrap():
    before = """#extension GL_ARB_gpu_shader_int64 : enable
    layout(binding = 4) buffer W { int64_t k[5]; } w;"""
    body = """int64_t least = 0x8000000000000000l, most = 0x7fffffffffffffffl, two = 2l;
    w.k[0] = abs(least); w.k[1] = -least; w.k[2] = most + two; w.k[3] = most * most;
    w.k[4] = least / two;"""
    stored = [made.args for made in optimised(glsl(body, before)).stored()]
    assert stored == [[0, 1 << 31], [0, 1 << 31], [1, 1 << 31], [1, 0], [0, 3 << 30]]


def test_a_copy_of_a_sampled_image_may_be_used_in_another_block():
    data = module(
        """%image = OpLoad %Image %texture
        %filter = OpLoad %Sampler %sampler
        %both = OpSampledImage %Both %image %filter
        %copy = OpCopyObject %Both %both
        OpSelectionMerge %done None
        OpBranchConditional %either %then %done
        %then = OpLabel
        %texel = OpImageSampleExplicitLod %four %copy %zero Lod %zero
        %red = OpCompositeExtract %int %texel 0
        OpStore %out %red
        OpBranch %done
        %done = OpLabel""",
        capabilities="OpCapability Sampled1D",
        decorations="""OpDecorate %texture DescriptorSet 0
        OpDecorate %texture Binding 1
        OpDecorate %sampler DescriptorSet 0
        OpDecorate %sampler Binding 2""",
        declarations="""%float = OpTypeFloat 32
        %zero = OpConstant %float 0
        %four = OpTypeVector %int 4
        %Image = OpTypeImage %int 1D 0 0 0 1 Unknown
        %Sampler = OpTypeSampler
        %Both = OpTypeSampledImage %Image
        %bound_image = OpTypePointer UniformConstant %Image
        %bound_sampler = OpTypePointer UniformConstant %Sampler
        %texture = OpVariable %bound_image UniformConstant
        %sampler = OpVariable %bound_sampler UniformConstant""",
    )
    assert optimised(data).count("ImageSampleExplicitLod") == 1


@pytest.mark.parametrize(("storage", "copies"), [("PushConstant", 1), ("Uniform", 0)])
def test_push_constants_are_indexed_by_way_of_their_copy(storage, copies):
    bound = "OpDecorate %g DescriptorSet 0\nOpDecorate %g Binding 1" if storage == "Uniform" else ""
    data = module(
        """%row = OpAccessChain %given_row %g %c0
        %whole = OpLoad %Wide %row
        OpStore %x %whole
        %at = OpAccessChain %local_int %x %input
        %seen = OpLoad %int %at
        OpStore %out %seen""",
        decorations=f"""OpDecorate %Given Block
        OpMemberDecorate %Given 0 Offset 0
        OpDecorate %Wide ArrayStride 16
        {bound}""",
        declarations=f"""%Wide = OpTypeArray %int %c3
        %Given = OpTypeStruct %Wide
        %given_block = OpTypePointer {storage} %Given
        %given_row = OpTypePointer {storage} %Wide
        %local_row = OpTypePointer Function %Wide
        %g = OpVariable %given_block {storage}""",
        variables="%x = OpVariable %local_row Function",
    )
    assert optimised(data).count("Variable") == copies


def test_a_callee_does_not_overwrite_what_it_is_given_by_value():
    data = module(
        """OpStore %x %c1
        %called = OpFunctionCall %void %callee %x
        %seen = OpLoad %int %x
        OpStore %out %seen""",
        capabilities="OpCapability Kernel",
        decorations="OpDecorate %p FuncParamAttr ByVal",
        variables="%x = OpVariable %local_int Function",
        **callee("OpStore %p %c2\nOpReturn", parameter="%local_int"),
    )
    code = Code(outcome(data).data)
    assert code.stored_words()[:2] == [1, None] and code.count("FunctionCall") == 1


def test_an_image_in_a_variable_is_read_by_a_texel_pointer():
    data = module(
        """%image = OpLoad %Image %bound
        OpStore %x %image
        %texel = OpImageTexelPointer %texel_int %x %c0 %c0
        %old = OpAtomicIAdd %int %texel %c1 %c0 %c1""",
        capabilities="OpCapability Image1D",
        declarations="""%Image = OpTypeImage %int 1D 0 0 0 2 R32i
        %bound_image = OpTypePointer UniformConstant %Image
        %local_image = OpTypePointer Function %Image
        %texel_int = OpTypePointer Image %int
        %bound = OpVariable %bound_image UniformConstant""",
        variables="%x = OpVariable %local_image Function",
    )
    code = Code(outcome(data).data)
    assert (code.count("Variable"), code.count("Store")) == (1, 1)
