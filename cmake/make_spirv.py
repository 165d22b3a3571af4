#!/usr/bin/env python3
"""Compiles a file of kernels to SPIR-V: for each kernel named, one module with sub-groups and one without.

Each kernel is a module of its own, so that a driver compiles them side by side, and one may fail without the others.
"""

import argparse
import re
import struct
import subprocess
import sys
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OWN = ROOT / "kernels/gpu/opencl"
BLOCK_SIZE = 128  # kBlockSize
# Intel's GPU compiler gives out the registers of a kernel and of all that it calls at once, which takes minutes for
# large ones. With calls on a stack it takes seconds. Its option for that holds for a whole process, and so would also
# burden the kernels that only trace rays, which are smaller than this.
STACK_CALL_BYTES = 256 * 1024
# fmt: off
FLAGS = [
    "-x", "hip", "--offload=spirv64", "--cuda-device-only", "-nogpulib", "-nogpuinc", "-nostdinc", "-fuse-cuid=none",
    "-std=c++20", "-O2", "-ffp-contract=off", "-fno-exceptions", "-fno-vectorize", "-fno-slp-vectorize",
    "-Wall", "-Wextra", "-Wno-missing-field-initializers", "-Wno-pass-failed", f"-I{OWN}/std", f"-I{ROOT}",
    "-emit-llvm", "-S",
]
# fmt: on
# Leaves one kernel, with the support in line. LLVM's SPIR-V back end fails on some switches.
CLEANING = "sroa,sccp,early-cse,instsimplify,simplifycfg,lower-switch,adce"
PASSES = f"internalize,globaldce,always-inline,function({CLEANING}),globaldce"


@dataclass(frozen=True)
class Variant:
    name: str
    version: str
    flags: tuple[str, ...]
    capabilities: frozenset[int]


# Addresses, Linkage, Kernel, Int64, Int64Atomics, Int16, GenericPointer and Int8. Float64 is not among them.
BASIC = frozenset({4, 5, 6, 11, 12, 22, 38, 39})
VARIANTS = [
    Variant("single", "1.2", (), BASIC),
    # Groups, GroupNonUniform, GroupNonUniformBallot and GroupNonUniformShuffle.
    Variant("groups", "1.3", ("-DGLINT_SUB_GROUPS",), BASIC | {18, 61, 64, 65}),
]


def run(*command: str | Path, given: bytes = b"") -> bytes:
    done = subprocess.run(command, input=given, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed with status {done.returncode}")
    return done.stdout


def front_end(*command: str | Path) -> str:
    """LLVM's text, less the global by which HIP tells files apart."""
    return re.sub(r"(?m)^@(llvm.compiler.used|__hip_cuid_) = .*$", "", run(*command, "-o", "-").decode())


def adapted(ir: str) -> str:
    """Says in LLVM's text what C++ has no way to say."""
    ir = re.sub(
        r"= fdiv float (\S+), ([^\s,]+).*", r"= call spir_func float @glint_exact_quotient(float \1, float \2)", ir
    )
    if " fdiv " in ir:
        sys.exit("a division of something else than two floats is left")
    ir = re.sub(r"call (?:noundef )?i32 @llvm.bitreverse.i32", "call spir_func i32 @glint_reverse_bits", ir)
    ir += (
        "declare spir_func float @glint_exact_quotient(float, float)\ndeclare spir_func i32 @glint_reverse_bits(i32)\n"
    )
    # Clang makes a global of a local struct of constants, and OpenCL 3.0 promises only constant memory for those.
    ir = re.sub(
        r"(?m)^.*@__const.*$", lambda line: line[0].replace("addrspace(1)", "addrspace(2)").replace(".p1.", ".p2."), ir
    )
    # Drivers choose their registers and sub-groups by the size of the work-group.
    ir = re.sub(r"(?m)^(define .*spir_kernel .*) \{$", r"\1 !reqd_work_group_size !9999999 {", ir)
    return ir + f"!9999999 = !{{i32 {BLOCK_SIZE}, i32 1, i32 1}}\n"


def with_one_alignment(copy: re.Match[str]) -> str:
    """Before SPIR-V 1.4 a copy has one alignment for both ends, and LLVM writes the destination's."""
    alignments = [int(number) for number in re.findall(r" align (\d+)", copy[0])]
    return re.sub(r" align \d+", f" align {min(alignments) if len(alignments) == 2 else 1}", copy[0])


def instructions(module: bytes) -> Iterator[tuple[int, tuple[int, ...]]]:
    words = struct.unpack(f"<{len(module) // 4}I", module)
    at = 5
    while at < len(words):
        count = words[at] >> 16
        yield words[at] & 0xFFFF, words[at + 1 : at + count]
        at += count


def text_of(words: tuple[int, ...]) -> str:
    return struct.pack(f"<{len(words)}I", *words).partition(b"\0")[0].decode()


def passes_bytes_by_value(module: bytes) -> bool:
    """Whether a function takes or returns a struct of a few numbers of which one is a byte.

    For Xe2 cards, Intel's compiler 2.40 puts those in registers, and then may never finish widening the byte.
    """
    by_value: set[int] = set()
    numbers: dict[int, int] = {}
    suspect: set[int] = set()
    for code, operands in instructions(module):
        if code == 71 and operands[1:] in ((38, 2), (38, 3)):  # OpDecorate with FuncParamAttr ByVal or Sret
            by_value.add(operands[0])
        elif code in (21, 22):  # OpTypeInt and OpTypeFloat
            numbers[operands[0]] = operands[1]
        elif code == 30:  # OpTypeStruct
            bits = [numbers.get(member, 128) for member in operands[1:]]
            if 8 in bits and sum(bits) <= 128:
                suspect.add(operands[0])
        elif code == 32 and operands[2] in suspect:  # OpTypePointer
            suspect.add(operands[0])
        elif code == 54 and operands[0] in suspect:  # OpFunction
            return True
        elif code == 55 and operands[0] in suspect and operands[1] in by_value:  # OpFunctionParameter
            return True
    return False


def find_problems(module: bytes, variant: Variant) -> list[str]:
    """What is valid SPIR-V, and yet more than glint asks of a device."""
    problems = []
    contraction_is_off = False
    for code, operands in instructions(module):
        if code == 17 and operands[0] not in variant.capabilities:  # OpCapability
            problems.append(f"it needs capability {operands[0]}")
        elif code == 10:  # OpExtension
            problems.append(f"it needs {text_of(operands)}")
        elif code == 59 and operands[2] == 5:  # OpVariable in CrossWorkgroup
            problems.append("it has a global variable")
        elif code == 71 and operands[1] == 41 and operands[-1] == 1:  # OpDecorate with LinkageAttributes Import
            if not text_of(operands[2:]).startswith("__spirv_BuiltIn"):
                problems.append(f"it imports {text_of(operands[2:])}")
        elif code == 16 and operands[1] == 31:  # OpExecutionMode ContractionOff
            contraction_is_off = True
    if passes_bytes_by_value(module):
        problems.append("a call passes a small struct with a byte or bool by value; make that member a uint32_t")
    return problems + ([] if contraction_is_off else ["it lets the driver fuse multiplications"])


def with_stack_calls(module: bytes) -> tuple[bytes, int, int]:
    """Adds decorations, and says where they lie. Before SPIR-V 1.4 they are only for Intel's GPU compiler."""
    start, notes = 20, b""
    parts = list(instructions(module))
    for code, operands in parts:
        if 19 <= code <= 39:  # The types follow the decorations.
            break
        start += 4 + 4 * len(operands)
    for code, operands in parts:
        if code == 54 and operands[2] & 2:  # OpFunction with DontInline gets OpDecorate with UserSemantic.
            notes += struct.pack("<3I20s", 8 << 16 | 71, operands[1], 5635, b"igc-force-stackcall")
    return module[:start] + notes + module[start:], start, len(notes)


def make_module(linked: bytes, kernel: str, variant: Variant, tools: Path, validator: str) -> bytes:
    code = run(tools / "opt", "-S", f"-passes={PASSES}", f"-internalize-public-api-list={kernel}", given=linked)
    code = re.sub(r"call void @llvm\.mem(cpy|move).*", with_one_alignment, code.decode()).encode()
    target = f"-mtriple=spirv64v{variant.version}-unknown-unknown"
    module = run(tools / "llc", "-O0", target, "-filetype=obj", "-o", "-", given=code)
    run(validator, "--target-env", f"spv{variant.version}", "-", given=module)
    if problems := find_problems(module, variant):
        sys.exit(f"the kernel {kernel}: {'; '.join(problems)}")
    return module


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clang", required=True, help="LLVM's other tools must lie beside it")
    parser.add_argument("--validator", required=True, help="spirv-val")
    parser.add_argument("--werror", action="store_true")
    parser.add_argument("--output", required=True, type=Path, help="a folder")
    parser.add_argument("source", type=Path)
    parser.add_argument("kernels", nargs="+")
    options = parser.parse_args()

    clang = [options.clang, *FLAGS, *["-Werror"] * options.werror]
    tools = Path(options.clang).resolve().parent
    stem = options.output / options.source.stem
    first_output = options.output / f"{options.kernels[0]}.{VARIANTS[0].name}.z"
    # The driver passes no -MD on to a device's compiler.
    dependencies = ["-dependency-file", f"{stem}.d", "-MT", str(first_output).replace(" ", "\\ ")]
    ir = front_end(*clang, *(f"-Xclang={word}" for word in dependencies), options.source)
    whole = run(tools / "llvm-as", given=adapted(ir).encode())
    for variant in VARIANTS:
        support = Path(f"{stem}.{variant.name}.ll")
        support.write_text(front_end(*clang, *variant.flags, "-Xclang", "-disable-llvm-passes", OWN / "support.cpp"))
        linked = run(tools / "llvm-link", "--only-needed", "-", support, given=whole)
        for kernel in options.kernels:
            module = make_module(linked, kernel, variant, tools, options.validator)
            noted, start, length = with_stack_calls(module) if len(module) > STACK_CALL_BYTES else (module, 0, 0)
            name = options.output / f"{kernel}.{variant.name}"
            Path(f"{name}.spv").write_bytes(module)
            Path(f"{name}.intel").write_bytes(noted)
            Path(f"{name}.z").write_bytes(struct.pack("<3I", len(noted), start, length) + zlib.compress(noted))


if __name__ == "__main__":
    main()
