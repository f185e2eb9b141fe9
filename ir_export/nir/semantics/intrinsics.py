"""What the intrinsics that name no memory mean to the rules."""

from functools import lru_cache

from .opcodes import Meaning, shared_name, unknown, words

_IMAGE = "(bindless_image|image(_deref|_heap)?)"
_TEXELS = ("texel_read", "texel_write")

#: Loads of these, without operands, read a built-in input.
SYSTEM_VALUE = words(r"""
    frag_(coord(_z|_w|_w_rcp|_zw)?|size|invocation_count|shading_rate) (point|line|pixel)_coord
    front_face(_fsign)? vertex_id(_zero_base)? first_vertex is_indexed_draw base_(vertex|instance)
    (instance|draw|primitive|invocation|layer)_id view_index helper_invocation fully_covered
    sample_(id|id_no_per_sample|pos|pos_or_center|mask_in) patch_vertices_in num_vertices
    tess_(coord(_xy)?|level_(outer|inner)(_default)?) (local|global)_invocation_(id|index)
    (base_)?(workgroup|global_invocation)_id(_zero_base)? workgroup_(index|size) work_dim
    num_(work|sub)groups global_size subgroup_(size|invocation|id|(eq|ge|gt|le|lt)_mask)
    ray_(launch_(id|size)|(world|object)_(origin|direction)|t_m(in|ax)|hit_kind|flags) cull_mask
    ray_(object_to_world|world_to_object|geometry_index|instance_custom_index) shader_record_ptr
    user_clip_plane (aa_)?line_width viewport_\w+ blend_const_color_\w+ color[01] provoking_last
    barycentric_(coord_)?(pixel|centroid|sample|model)
""")

# Patterns for names; then their class, their effects, and what they do with derefs.
_KNOWN: list[tuple[str, str, tuple[str, ...], str]] = [
    (
        r"""
        vulkan_resource_(re)?index convert_alu_types nop deref_implicit_array_length
        (deref|addr)_mode_is is_sparse_texels_resident sparse_residency_code_and
        ballot_(bitfield_extract|bit_count_\w+|find_[lm]sb) inverse_ballot load_sample_pos_from_id
        load_barycentric_(coord_)?at_sample load_texture_(rect_)?scal(e|ing) cmat_length
        load_(scratch|constant|shared|global)_base_ptr
        load_const_buf_base_addr_lvp resource_intel mbcnt_amd deref_texture_src
        load_(reloc_const|inline_data|push_data|desc_set_address|simd_width|(fs|tess)_config)_intel
        load_(barycentric_optimize|alpha_reference|clamp_vertex_color|color[01])_amd
        byte_permute_amd is_subgroup_invocation_lt_amd load_(scalar|vector)_arg_amd
        load_(ring|streamout|cull|tcs|tess|gs|lshs|hs|esgs|lds_ngg|workgroup_num|sbt)_\w+_amd
        load_(merged_wave_info|packed_passthrough_primitive|initial_edgeflags|ordered_id)_amd
        load_(\w+_query_enabled|force_vrs_rates|rasterization_\w+|provoking_vtx\w*)_amd
        load_(sample_positions|num_vertices_per_primitive|clip_half_line_width|user_data)_amd
        """,
        "pure", (), "none",
    ),
    (
        # These read a descriptor, which may be unbound.
        rf"""
        load_vulkan_descriptor get_[su]s?bo_size deref_buffer_array_length load_ssbo_address
        ssbo_descriptor_amd {_IMAGE}_(size|samples|levels|format|order|descriptor_amd)
        is_null_descriptor
        """,
        "may_trap", (), "none",
    ),
    ("load_smem_amd", "may_trap", (), ""),
    (r"dd[xy](_fine|_coarse)? strict_wqm_coord_amd", "derivative", (), ""),
    ("load_barycentric_(coord_)?at_offset", "derivative", (), ""),
    (r"interp_deref_at_\w+", "derivative", (), "read"),
    (
        r"""
        ballot(_relaxed)? read_(first_)?invocation (first|last)_invocation elect as_uniform rotate
        (quad_)?vote_(any|all|feq|ieq) shuffle(_xor|_up|_down)?(_intel)? reduce (in|ex)clusive_scan
        quad_(broadcast|swap_\w+) (quad|masked)_swizzle_amd lane_permute_16_amd
        write_invocation_amd dpp16_shift_amd
        """,
        "subgroup", (), "",
    ),
    ("is_helper_invocation load_preamble", "read", (), ""),
    (
        r"""
        shader_clock end_primitive(_with_counter)? set_vertex_(and_primitive_)?count store_preamble
        alloc_vertices_and_primitives_amd overwrite_(vs|tes)_arguments_amd sendmsg_amd use
        gds_atomic_add_amd atomic_add_\w+_count_amd optimization_barrier_[sv]gpr_amd
        """,
        "effect", (), "",
    ),
    (
        r"""
        (scoped_|control_|group_memory_)?barrier memory_barrier(_\w+)?
        (begin|end)_invocation_interlock
        """,
        "effect", ("barrier",), "",
    ),
    (
        r"emit_vertex(_with_counter)? export_((vertex|primitive|row|dual_src_blend)_)?amd",
        "effect", ("emit_vertex",), "",
    ),
    ("demote(_if)?", "effect", ("demote",), ""),
    (
        r"""
        trace_ray execute_callable (report|ignore|accept)_ray_intersection terminate_ray
        launch_mesh_workgroups(_with_payload_deref)?
        """,
        "effect", ("shader_call",), "update",
    ),
    (
        "rq_(initialize|terminate|proceed|load|(generate|confirm)_intersection)",
        "effect", (), "update",
    ),
    (r"deref_atomic(_\w+)?", "effect", (), "update"),
    ("printf", "effect", (), "read"),
    (
        rf"""
        {_IMAGE}_((sparse_)?load|samples_identical|fragment_mask_load_amd)
        load_(typed_)?buffer_amd
        """,
        "read", ("texel_read",), "none",
    ),
    (f"{_IMAGE}_store store_buffer_amd", "effect", ("texel_write",), "none"),
    (rf"{_IMAGE}_atomic(_\w+)? atomic_counter_\w+", "effect", _TEXELS, "none"),
]  # fmt: skip


@lru_cache(maxsize=1 << 10)
def intrinsic_meaning(op: str) -> Meaning:
    for names, class_, effects, pointers in _KNOWN:
        if words(names).fullmatch(op):
            return Meaning(shared_name(op), class_, effects, pointers)
    return unknown(op)
