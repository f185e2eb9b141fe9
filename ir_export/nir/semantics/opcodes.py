"""What NIR's ALU opcodes and texture operations mean to the rules."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..read.syntax import Form


class Meaning(NamedTuple):
    op: str
    class_: str
    effects: tuple[str, ...] = ()
    #: What it does with derefs: "" keeps their address; else `none`, `read` or `update`.
    pointers: str = ""
    result: str = ""  # `float`, `int` or `bool`, if it says.
    operands: str = ""


def words(text: str) -> re.Pattern[str]:
    """Matches any of these patterns, which white space parts."""
    return re.compile("|".join(text.split()))


_RENAMED = dict(
    pair.split(":")
    for pair in """
    idiv:sdiv imod:smod irem:srem ishl:shl ishr:sshr imin:smin imax:smax ffma:fma ffma_weak:fma
    ilt:slt ige:sge fneo:fne i2i:sconvert u2u:uconvert b2i:uconvert i2f:s2f f2i:f2s f2f:fconvert
    isign:ssign bcsel:select b8csel:select b16csel:select b32csel:select
    ffloor:floor fceil:ceil ftrunc:trunc fsin:sin fcos:cos fpow:pow fexp2:exp2 flog2:log2 fsqrt:sqrt
    frsq:inverse_sqrt tex:image_sample_implicit_lod txb:image_sample_implicit_lod txf:image_fetch
    txl:image_sample_explicit_lod txd:image_sample_explicit_lod tg4:image_gather
    deref_buffer_array_length:array_length
    """.split()  # noqa: SIM905
)
_KEPT = words("""
    iadd isub imul ineg udiv umod ushr iand ior ixor inot umin umax iabs u2f f2u
    fadd fsub fmul fdiv fneg ieq ine ult uge feq flt fge fequ fneu fltu fgeu
""")
# The rules give these names a meaning, which an opcode of NIR that has one of them may not share.
_RESERVED = words("""
    load store copy_memory deref copy extract insert construct shuffle select bitcast and or not
    [su](div|mod|rem|min|max|convert|lt|le|gt|ge|2f|shr|sign|clamp) shl f2[su]
    fconvert fma phi call branch
    i(add|sub|mul|neg|and|or|xor|not|abs|eq|ne) f(add|sub|mul|div|neg) f(eq|ne|lt|le|gt|ge)u?
""")
_COMPARISONS = r"[iu](?:lt|ge)|ieq|ine|f(?:lt|ge|eq)u?|fne[uo]"
_SIZED = re.compile(rf"({_COMPARISONS}|[iuf]2[iuf]|b2i)(?:1|8|16|32|64)")
_BOOLEAN = words(rf"""
    ({_COMPARISONS}|f(un)?ord|fisnormal|fisfinite|bitn?z)(8|16|32)? [if]2b(1|8|16|32)
    b(8|16|32)?(all_[fi]equal|any_[fi]nequal)\d+
""")
_FLOAT_TO_INT = words(r"f2[iu](\d+|mp)(_sat|_rtne)? frexp_exp pack_([su]norm|half)_\w+")
_INT_TO_FLOAT = words(r"[iub]2f(\d+|mp) unpack_([su]norm|half)_\w+ (bf|e4m3fn|e5m2)2f")
_FLOAT = words(r"""
    f(neg|sign|abs|rcp|rsq|sqrt|exp2|log2|trunc|ceil|floor|fract|round_even|quantize2f16|rexp_sig)
    f(add|sub|mulz?|mul_rtz|div|mod|rem|pow|fmaz?(_weak)?|madz?|lrp|canonicalize|csel(_g[te])?|copysign\w*)
    f(sin|cos|min|max|sat|clamp_pos)(_\w+)? f2f(\d+|mp)(_r\w+)? fsum\d fd(ot\d+|ph)(_replicated)?
    f(all_equal|any_nequal)\d+ s(lt|ge|eq|ne) ldexp\w* cube\w+
""")
_INTEGER = words(r"""
    i(neg|not|sign|abs|and|or|xor|add3|rem|shl|mad|madsh_mix16|csel_eqz|32csel_g[te]) isub imul amul
    [iu](add|sub)_sat iadd [iu](div|mod|min|max|shr|r?hadd|bfe|bitfield_extract) uro[lr] uclz shfr
    [iu]m(ul|ad)(24(_relaxed)?|_high|_low|_2x32_64|_32x16|_16x16|64_32) uabs_[iu]sub udiv_aligned_4
    uadd_carry usub_borrow uadd64_32 [iu]find_msb(_rev)? find_lsb bit_count bf[im] interleave
    bitfield_(reverse|select|insert) (extract|insert)_[iu](8|16) (i2i|u2u|b2i)(\d+|mp)
    (s|u|su)dot_\w+ (m|mq)?sad_\w+
""")
_TYPELESS = words(r"""
    mov vec\d+ b(8|16|32)?csel b2b\d+ (un)?pack_\w+ f2(bf|e4m3fn|e5m2)\w* bf(mul|fma|dot\w+)
    \w+dot\d_fadd (alignbyte|byte_perm)_amd (extr|[iu]lea|im(ad|sub)shl|bounds)_agx (prmt|lea)_nv
    (sh[lr][mg]|andg|imad24)_ir3 b32fcsel_mdg (f2[su]norm|[su]norm2f)_16_v3d u\w+_4x8_vc4
""")
_DERIVATIVE = words(r"fdd[xy]\w*")
_MAY_TRAP = frozenset({"udiv", "sdiv", "umod", "smod", "srem"})

_IMPLICIT_LOD = frozenset({"tex", "txb", "lod"})
_FETCH = words(r"txf(_ms\w*)? fragment_(mask_)?fetch_amd")
_TEXTURE = words(r"""
    txl txd txs tg4 query_levels texture_samples samples_identical lod_bias
    (sampler_)?descriptor_amd
""")
_NO_BUFFER = re.compile(r", (?:[123]D|Cube|Rect|2D-MSAA)$")


def own_name(op: str) -> str:
    return f"nir_{op}" if _RESERVED.fullmatch(op) else op


def shared_name(op: str) -> str:
    return _RENAMED.get(op) or own_name(op)


def unknown(op: str) -> Meaning:
    return Meaning(own_name(op), "effect", ("unknown",))


@lru_cache(maxsize=1 << 10)
def alu_meaning(op: str) -> Meaning:
    sized = _SIZED.fullmatch(op)
    stem = sized[1] if sized else op
    name = _RENAMED.get(stem) or (stem if _KEPT.fullmatch(stem) else own_name(op))
    class_ = "may_trap" if name in _MAY_TRAP else "pure"
    if _DERIVATIVE.fullmatch(op):
        class_, result, operands = "derivative", "float", "float"
    elif _BOOLEAN.fullmatch(op):
        result, operands = "bool", "float" if op[0] == "f" or "_f" in op else "int"
    elif _FLOAT_TO_INT.fullmatch(op):
        result, operands = "int", "float"
    elif _INT_TO_FLOAT.fullmatch(op):
        result, operands = "float", "int"
    elif _FLOAT.fullmatch(op):
        result = operands = "float"
    elif _INTEGER.fullmatch(op):
        result = operands = "int"
    elif _TYPELESS.fullmatch(op):
        result = operands = ""
    else:
        return unknown(op)
    return Meaning(name, class_, result=result, operands=operands)


def is_texture_op(op: str) -> bool:
    return op in _IMPLICIT_LOD or bool(_FETCH.fullmatch(op) or _TEXTURE.fullmatch(op))


def texture_meaning(form: Form) -> Meaning:
    result = "float" if form.type_name.startswith("float") else "int"
    meaning = Meaning(shared_name(form.op), "may_trap", pointers="none", result=result)
    if form.op in _IMPLICIT_LOD or "implicit lod" in form.detail:
        return meaning._replace(class_="derivative")
    if not _FETCH.fullmatch(form.op):
        return meaning if _TEXTURE.fullmatch(form.op) else unknown(form.op)
    if _NO_BUFFER.search(form.detail):
        return meaning
    # A texel buffer may be a view of what the shader writes, and older dumps do not say the kind.
    return meaning._replace(class_="read", effects=("texel_read",))
