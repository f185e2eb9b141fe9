"""Shaders in which each dead write has a comment with its reason. All other writes are live."""

from nir_text import function, shader

OUT = "decl_var shader_out INTERP_MODE_NONE none vec4 colour (VARYING_SLOT_VAR0.xyzw, 0, 0)"
COLOUR = "32 %1 = deref_var &colour (shader_out vec4)"
SHARED = "decl_var shared INTERP_MODE_NONE none uint counter"
COUNTER = "32 %1 = deref_var &counter (shared uint)"
BARRIER = "@barrier (execution_scope=WORKGROUP, memory_scope=WORKGROUP, mem_modes=shared)"
SLOT = "base=0, component=0, io location=VARYING_SLOT_VAR0 slots=1"


def keep(value):
    return f"@store_ssbo ({value}, %908, %900) (access=none)"


def with_colour(body, stage="VERTEX", **more):
    return shader(COLOUR + body, stage, OUT, **more)


CASES = {
    "both_branches_overwrite": with_colour("""
        @store_deref (%1, %940) (wrmask=xyzw, access=none)  // overwritten
        if %912 {
            @store_deref (%1, %940) (wrmask=xyzw, access=none)
        } else {
            @store_deref (%1, %940) (wrmask=xyzw, access=none)
        }"""),
    "one_branch_overwrites": with_colour("""
        @store_deref (%1, %940) (wrmask=xyzw, access=none)
        if %912 {
            @store_deref (%1, %940) (wrmask=xyzw, access=none)
        } else {
        }"""),
    "return_skips_overwrite": with_colour("""
        @store_deref (%1, %940) (wrmask=xyzw, access=none)
        if %912 {
            return
        } else {
        }
        @store_deref (%1, %940) (wrmask=xyzw, access=none)"""),
    "masks_combine": with_colour("""
        @store_deref (%1, %940) (wrmask=xyz, access=none)  // overwritten
        @store_deref (%1, %940) (wrmask=xz, access=none)
        32 %2 = deref_array &(*%1)[1] (shader_out float)
        @store_deref (%2, %910) (wrmask=x, access=none)"""),
    "masks_leave_a_gap": with_colour("""
        @store_deref (%1, %940) (wrmask=xyzw, access=none)
        @store_deref (%1, %940) (wrmask=xy, access=none)
        @store_deref (%1, %940) (wrmask=w, access=none)"""),
    "self_copies": with_colour("""
        32x4 %2 = @load_deref (%1) (access=none)
        32x4 %3 = mov %2
        @store_deref (%1, %3) (wrmask=xyzw, access=none)  // self_copy
        32 %4 = deref_var &colour (shader_out vec4)
        @copy_deref (%1, %4) (dst_access=none, src_access=none)  // self_copy"""),
    "a_swizzle_is_no_self_copy": with_colour("""
        32x4 %2 = @load_deref (%1) (access=none)
        32x4 %3 = mov %2.yxzw
        @store_deref (%1, %3) (wrmask=xyzw, access=none)"""),
    "emit_vertex_reads_outputs": with_colour(
        """
        @store_deref (%1, %940) (wrmask=xyzw, access=none)  // overwritten
        @store_deref (%1, %940) (wrmask=xyzw, access=none)
        @emit_vertex (stream_id=0)
        @store_deref (%1, %940) (wrmask=xyzw, access=none)
        @emit_vertex (stream_id=0)
        @store_deref (%1, %940) (wrmask=xyzw, access=none)  // never_read
        @end_primitive (stream_id=0)""",
        "GEOMETRY",
    ),
    "barrier_publishes": shader(
        f"""{COUNTER}
        @store_deref (%1, %910) (wrmask=x, access=none)  // overwritten
        @store_deref (%1, %911) (wrmask=x, access=none)
        {BARRIER}
        @store_deref (%1, %910) (wrmask=x, access=none)
        32 %2 = @load_deref (%1) (access=none)
        {keep("%2")}""",
        declarations=SHARED,
    ),
    "terminate_drops_outputs_but_not_buffers": with_colour(
        f"""
        @store_deref (%1, %940) (wrmask=xyzw, access=none)  // overwritten
        {keep("%910")}
        @terminate_if (%912)
        {keep("%911")}
        @store_deref (%1, %940) (wrmask=xyzw, access=none)""",
        "FRAGMENT",
    ),
    "demote_suppresses_the_overwrite": shader(
        f"{keep('%910')}\n@demote_if (%912)\n{keep('%911')}", "FRAGMENT"
    ),
    "volatile_stays": shader("""
        @store_ssbo (%910, %900, %900) (wrmask=x, access=volatile)
        @store_ssbo (%911, %900, %900) (wrmask=x, access=none)"""),
    "unknown_intrinsic_reads_all": with_colour("""
        decl_var  INTERP_MODE_NONE none int given
        decl_var  INTERP_MODE_NONE none int hidden
        32 %2 = deref_var &given (function_temp int)
        32 %3 = deref_var &hidden (function_temp int)
        @store_deref (%1, %940) (wrmask=xyzw, access=none)
        @store_deref (%2, %910) (wrmask=x, access=none)
        @store_deref (%3, %910) (wrmask=x, access=none)  // never_read
        @store_scratch (%910, %900) (wrmask=x)
        @frobnicate (%2)
        @store_deref (%1, %940) (wrmask=xyzw, access=none)"""),
    "members_and_elements": shader(f"""
        decl_var  INTERP_MODE_NONE none Light[2] lights
        32 %1 = deref_var &lights (function_temp Light[2])
        32 %2 = deref_array &(*%1)[0] (function_temp Light)  // &lights[0]
        32 %3 = deref_struct &%2->gain (function_temp float)  // &lights[0].gain
        32 %4 = deref_struct &%2->range (function_temp float)  // &lights[0].range
        @store_deref (%3, %910) (wrmask=x, access=none)
        @store_deref (%4, %910) (wrmask=x, access=none)  // never_read
        32 %5 = deref_array &(*%1)[%911] (function_temp Light)  // &lights[%911]
        32 %6 = deref_struct &%5->gain (function_temp float)
        32 %7 = @load_deref (%6) (access=none)
        {keep("%7")}"""),
    "wildcard_copies": shader(f"""
        decl_var  INTERP_MODE_NONE none int[2] a
        decl_var  INTERP_MODE_NONE none int[2] b
        32 %1 = deref_var &a (function_temp int[2])
        32 %2 = deref_var &b (function_temp int[2])
        32 %3 = deref_array &(*%1)[1] (function_temp int)
        32 %4 = deref_array &(*%2)[1] (function_temp int)
        @store_deref (%3, %910) (wrmask=x, access=none)  // overwritten
        @store_deref (%4, %910) (wrmask=x, access=none)
        32 %5 = deref_array &(*%1)[*] (function_temp int)
        32 %6 = deref_array &(*%2)[*] (function_temp int)
        @copy_deref (%5, %6) (dst_access=none, src_access=none)
        32 %7 = @load_deref (%3) (access=none)
        {keep("%7")}"""),
    "a_copy_of_one_member_of_each_spares_the_others": shader(f"""
        decl_var  INTERP_MODE_NONE none Light[2] a
        decl_var  INTERP_MODE_NONE none int[2] b
        32 %1 = deref_var &a (function_temp Light[2])
        32 %2 = deref_array &(*%1)[0] (function_temp Light)
        32 %3 = deref_struct &%2->range (function_temp int)
        @store_deref (%3, %910) (wrmask=x, access=none)
        32 %4 = deref_array &(*%1)[*] (function_temp Light)
        32 %5 = deref_struct &%4->gain (function_temp int)
        32 %6 = deref_var &b (function_temp int[2])
        32 %7 = deref_array &(*%6)[*] (function_temp int)
        @copy_deref (%5, %7) (dst_access=none, src_access=none)
        32 %8 = @load_deref (%3) (access=none)
        {keep("%8")}"""),
    "a_cast_reads_other_parts": shader(f"""
        decl_var  INTERP_MODE_NONE none int[2] a
        32 %1 = deref_var &a (function_temp int[2])
        32 %2 = deref_array &(*%1)[1] (function_temp int)
        @store_deref (%2, %910) (wrmask=x, access=none)
        32 %3 = deref_array &(*%1)[0] (function_temp int)
        32 %4 = deref_cast (ivec2 *)%3 (function_temp ivec2)
        32x2 %5 = @load_deref (%4) (access=none)
        {keep("%5")}"""),
    "casts_of_one_descriptor": shader("""
        32 %1 = @vulkan_resource_index (%900) (desc_set=0, binding=0, desc_type=SSBO)
        32 %2 = @load_vulkan_descriptor (%1) (desc_type=SSBO)
        32 %3 = deref_cast (Data *)%2 (ssbo Data)  (ptr_stride=0, align_mul=0, align_offset=0)
        32 %4 = deref_struct &%3->sum (ssbo int)
        32 %5 = deref_struct &%3->count (ssbo int)
        @store_deref (%4, %910) (wrmask=x, access=none)  // overwritten
        @store_deref (%5, %910) (wrmask=x, access=none)
        32 %6 = deref_cast (Data *)%2 (ssbo Data)  (ptr_stride=0, align_mul=0, align_offset=0)
        32 %7 = deref_struct &%6->sum (ssbo int)
        @store_deref (%7, %911) (wrmask=x, access=none)"""),
    "calls_read_and_write_through_parameters": shader(
        f"""
        decl_var  INTERP_MODE_NONE none int result
        decl_var  INTERP_MODE_NONE none int argument
        32 %1 = deref_var &result (function_temp int)
        32 %2 = deref_var &argument (function_temp int)
        @store_deref (%1, %910) (wrmask=x, access=none)  // overwritten
        @store_deref (%2, %910) (wrmask=x, access=none)
        call identity %1, %2
        32 %3 = @load_deref (%1) (access=none)
        {keep("%3")}""",
        functions=function(
            "identity",
            """
            32 %0 = @load_param (param_idx=0)
            32 %1 = @load_param (param_idx=1)
            32 %2 = deref_cast (int *)%0 (function_temp int)
            32 %3 = deref_cast (int *)%1 (function_temp int)
            32 %4 = @load_deref (%3) (access=none)
            @store_deref (%2, %4) (wrmask=x, access=none)""",
            "(32, 32)",
        ),
    ),
    "registers": shader(f"""
        32 %1 = @decl_reg (num_components=2, num_array_elems=0, bit_size=32, divergent=1)
        32 %2 = @decl_reg (num_components=1, num_array_elems=4, bit_size=32, divergent=1)
        @store_reg (%920, %1) (base=0, wrmask=x, legacy_fsat=0)  // overwritten
        @store_reg (%920, %1) (base=0, wrmask=xy, legacy_fsat=0)
        @store_reg (%910, %2) (base=3, wrmask=x, legacy_fsat=0)
        32x2 %3 = @load_reg (%1) (base=0, legacy_fabs=0, legacy_fneg=0)
        32 %4 = @load_reg_indirect (%2, %911) (base=1, legacy_fabs=0, legacy_fneg=0)
        @store_reg (%910, %2) (base=0, wrmask=x, legacy_fsat=0)  // never_read
        32x2 %5 = iadd %3, %4.xx
        {keep("%5")}"""),
    "buffer_stores_of_other_sizes_combine": shader("""
        @store_ssbo (%940, %900, %900) (wrmask=xyzw, access=none)  // overwritten
        64 %1 = pack_64_2x32 %920
        @store_ssbo (%1, %900, %908) (wrmask=x, access=none)
        @store_ssbo (%910, %900, %904) (wrmask=x, access=none)
        @store_ssbo (%920, %900, %900) (wrmask=x, access=none)"""),
    "a_narrower_store_leaves_some": shader("""
        @store_ssbo (%910, %900, %900) (wrmask=x, access=none)
        16 %1 = u2u16 %911
        @store_ssbo (%1, %900, %900) (wrmask=x, access=none)"""),
    "another_buffer_may_be_the_same": shader("""
        @store_ssbo (%910, %900, %900) (wrmask=x, access=none)
        32 %1 = @load_ssbo (%901, %908) (access=none)
        @store_ssbo (%1, %900, %900) (wrmask=x, access=none)"""),
    "equal_unknown_offsets": shader("""
        32 %1 = ishl %910, %904
        32 %2 = ishl %910, %904
        @store_ssbo (%920, %900, %1) (wrmask=xy, access=none)  // overwritten
        @store_ssbo (%920, %900, %911) (wrmask=xy, access=none)
        @store_ssbo (%920, %900, %2) (wrmask=x, access=none)
        @store_ssbo (%920, %900, %1) (wrmask=y, access=none)"""),
    "base_and_offset_add_up": shader(f"""
        @store_shared (%910, %904) (base=4, wrmask=x)  // overwritten
        @store_shared (%911, %900) (base=8, wrmask=x)
        @store_shared (%911, %900) (base=12, wrmask=x)  // never_read
        {BARRIER}
        32x2 %1 = @load_shared (%900) (base=4)
        {keep("%1")}"""),
    "an_atomic_reads": shader("""
        @store_shared (%910, %900) (base=0, wrmask=x)
        32 %1 = @shared_atomic (%900, %901) (base=0, atomic_op=iadd)
        @store_shared (%1, %900) (base=0, wrmask=x)  // never_read"""),
    "the_next_stage_reads_shared_memory": shader(
        "@store_shared (%910, %900) (base=0, wrmask=x)", "VERTEX"
    ),
    "lowered_and_declared_shared_memory_overlap": shader(
        f"""{COUNTER}
        @store_deref (%1, %910) (wrmask=x, access=none)
        32 %2 = @load_shared (%900) (base=0)
        {keep("%2")}""",
        declarations=SHARED,
    ),
    "output_slots_and_components": shader(
        f"""
        @store_output (%920, %900) (wrmask=xy, {SLOT})  // overwritten
        @store_output (%920, %900) (wrmask=xy, {SLOT.replace("VAR0", "VAR1")})
        @store_output (%920, %900) (wrmask=xy, {SLOT} dualsrc)
        @store_output (%910, %900) (wrmask=x, {SLOT})
        @store_output (%910, %900) (wrmask=x, {SLOT.replace("component=0", "component=1")})""",
        "VERTEX",
    ),
    "lowered_outputs_are_emitted": shader(
        f"""
        @store_output (%940, %900) (wrmask=xyzw, {SLOT})
        @emit_vertex_with_counter (%900, %900) (stream_id=0)
        @store_output (%940, %900) (wrmask=xyzw, {SLOT})  // never_read""",
        "GEOMETRY",
    ),
    "control_outputs_cross_a_barrier": shader(
        f"""
        32 %1 = @load_invocation_id
        @store_per_vertex_output (%940, %1, %900) (wrmask=xyzw, {SLOT})
        {BARRIER}
        @store_per_vertex_output (%940, %1, %900) (wrmask=xyzw, {SLOT})  // overwritten
        @store_per_vertex_output (%940, %1, %900) (wrmask=xyzw, {SLOT})
        @store_per_vertex_output (%940, %910, %900) (wrmask=xyzw, {SLOT})""",
        "TESS_CTRL",
    ),
    "a_descriptor_that_is_computed_twice": shader("""
        64 %1 = @load_const_buf_base_addr_lvp (%901)
        @store_ssbo (%920, %1, %900) (wrmask=y, access=none)  // overwritten
        64 %2 = @load_const_buf_base_addr_lvp (%904)
        @store_ssbo (%910, %2, %904) (wrmask=x, access=none)
        64 %3 = @load_const_buf_base_addr_lvp (%901)
        @store_ssbo (%910, %3, %904) (wrmask=x, access=none)"""),
    "a_moving_buffer_is_not_overwritten": shader("""
        loop {
            32 %1 = phi b0: %900, b4: %2
            @store_ssbo (%910, %1, %900) (wrmask=x, access=none)
            1 %3 = ige %1, %911
            if %3 {
                break
            } else {
            }
            @store_ssbo (%910, %1, %904) (wrmask=x, access=none)
            32 %2 = iadd %1, %901
        }
        @store_ssbo (%911, %1, %904) (wrmask=x, access=none)"""),
}
