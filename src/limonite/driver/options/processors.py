"""The processors that `-C target-cpu` can name.

Invariant: each has the stable features that `rustc --print cfg` gives it, by their Rust names.
"""

import re

from limonite.base.target_features import KNOWN_FEATURES

# Names that share their features, then an earlier processor and what these add to it.
_TABLE = """\
x86-64 athlon-fx athlon64 generic k8 opteron =
nocona athlon64-sse3 k8-sse3 opteron-sse3 = x86-64 +cmpxchg16b +sse3
core2 core_2_duo_ssse3 = nocona +ssse3
atom bonnell = core2 +movbe
penryn core_2_duo_sse4_1 = core2 +sse4.1
amdfam10 barcelona = nocona +lzcnt +popcnt +sse4a
btver1 = amdfam10 +ssse3
nehalem core_i7_sse4_2 corei7 x86-64-v2 = penryn +popcnt +sse4.2
westmere core_aes_pclmulqdq = nehalem +pclmulqdq
silvermont atom_sse4_2 slm = westmere +movbe +rdrand
sandybridge core_2nd_gen_avx corei7-avx = westmere +avx +xsaveopt
bdver1 = westmere +aes +avx +lzcnt +sse4a +xsave
ivybridge core-avx-i core_3rd_gen_avx = sandybridge +f16c +rdrand
x86-64-v3 = nehalem +avx2 +bmi1 +bmi2 +f16c +fma +lzcnt +movbe +xsave
goldmont atom_sse4_2_movbe goldmont-plus goldmont_plus = silvermont +aes +rdseed +sha +xsavec
    +xsaveopt +xsaves
bdver2 = bdver1 +bmi1 +f16c +fma +tbm
btver2 = bdver1 +bmi1 +f16c +movbe +xsaveopt
bdver3 = bdver2 +xsaveopt
tremont = goldmont +gfni
haswell core-avx2 core_4th_gen_avx core_4th_gen_avx_tsx = x86-64-v3 +pclmulqdq +rdrand +xsaveopt
broadwell core_5th_gen_avx core_5th_gen_avx_tsx = haswell +adx +rdseed
x86-64-v4 = x86-64-v3 +avx512bw +avx512cd +avx512dq +avx512vl
bdver4 = haswell +aes +sse4a +tbm
knl mic_avx512 = broadwell +aes +avx512cd
skylake = broadwell +aes +xsavec +xsaves
knm = knl +avx512vpopcntdq
znver1 znver2 = skylake +sha +sse4a
znver3 = znver1 +vaes +vpclmulqdq
skylake-avx512 skx skylake_avx512 = knl +avx512bw +avx512dq +avx512vl +xsavec +xsaves
cascadelake = skylake-avx512 +avx512vnni
alderlake gracemont meteorlake raptorlake = skylake +avxvnni +gfni +sha +vaes +vpclmulqdq
    +widekl
cooperlake = cascadelake +avx512bf16
cannonlake = skylake-avx512 +avx512ifma +avx512vbmi +sha
arrowlake grandridge sierraforest = alderlake +avxifma +avxneconvert +avxvnniint8
clearwaterforest pantherlake wildcatlake = skylake +avxifma +avxneconvert +avxvnni +avxvnniint16
    +avxvnniint8 +gfni +sha +sha512 +sm3 +sm4 +vaes +vpclmulqdq
arrowlake-s arrowlake_s lunarlake = clearwaterforest +widekl
icelake-client icelake-server icelake_client icelake_server rocketlake = cannonlake
    +avx512bitalg +avx512vbmi2 +avx512vnni +avx512vpopcntdq +gfni +vaes +vpclmulqdq
tigerlake = icelake-client +avx512vp2intersect
znver4 = icelake-client +avx512bf16 +sse4a
sapphirerapids emeraldrapids graniterapids graniterapids-d graniterapids_d = icelake-client
    +avx512bf16 +avx512fp16 +avxvnni
znver5 = znver4 +avx512vp2intersect +avxvnni
diamondrapids novalake = sapphirerapids +avxifma +avxneconvert +avxvnniint16 +avxvnniint8
    +sha512 +sm3 +sm4
"""


def known_processors() -> dict[str, list[str]]:
    """Each with its features, as `+name`. Those that they imply are left out."""
    found: dict[str, list[str]] = {}
    for entry in re.split(r"\n(?=\S)", _TABLE):
        names, _, words = entry.partition("=")
        features = [each for word in words.split() for each in found.get(word, [word])]
        found |= dict.fromkeys(names.split(), features)
    return found


def this_processor() -> tuple[str, list[str]]:
    """Also turns off what it lacks, since a virtual machine may hide a feature of its model."""
    from limonite.codegen.llvm.binding import host_processor
    from limonite.codegen.llvm.spelling import llvm_feature

    processor, has = host_processor()
    signs = {name: "+" if llvm_feature(name) in has else "-" for name in KNOWN_FEATURES}
    return processor, sorted([sign + name for name, sign in signs.items()])
