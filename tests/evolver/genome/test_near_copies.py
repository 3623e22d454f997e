from random import Random

import pytest

import mars
from evolver.designs import designs_for
from evolver.genome.near_copies import Fingerprint

NANO_CLEAR = "spl #{}, <{}\nmov.i {{{}, <{}\nmov.i >{}, <{}\nmov.i <{}, {{{}\ndjn.f {}, <{}"
SCANNER = """\
scan    add.f  steps, probe
probe   sne.i  {0}, {1}
        djn.f  scan, <{2}
        mov.ab probe, aim
        slt.ab #20, aim
        jmp    scan
wipe    mov.i  bomb, >aim
        mov.i  bomb, }}aim
        djn.b  wipe, #{3}
        jmn.b  scan, scan
        spl    #0, {{{4}
        mov.i  steps, <aim
        jmp    -1, >{5}
{padding}
steps   dat    {6}, {6}
bomb    spl    #1, }}{7}
aim     dat    0, {8}
"""
DECOY = "mul.x #17, @-400\ndiv.ba *9, 333\nseq.b <5, >600\n" * 5


def is_near_copy(one, other, rules):
    ours, theirs = (Fingerprint.of(mars.assemble(source, mars.Rules.named(rules))) for source in (one, other))
    assert ours.is_near_copy_of(theirs) == theirs.is_near_copy_of(ours)
    return ours.is_near_copy_of(theirs)


def scanner(rng, padding=""):
    return SCANNER.format(*rng.sample(range(200, 7800), 9), padding=padding)


@pytest.mark.parametrize("seed", range(20))
def test_on_nano_the_constants_decide(seed):
    rng = Random(seed)
    constants = rng.sample(range(6, 74), 20)
    original, retuned = constants[:10], constants[:10]
    for index in rng.sample(range(10), 3):
        retuned[index] = constants[10 + index]
    assert is_near_copy(NANO_CLEAR.format(*original), NANO_CLEAR.format(*retuned), "nano")
    assert not is_near_copy(NANO_CLEAR.format(*original), NANO_CLEAR.format(*constants[10:]), "nano")


@pytest.mark.parametrize("seed", range(10))
def test_new_constants_decoys_and_padding_do_not_hide_a_long_copy(seed):
    rng = Random(seed)
    padding = "dat 0, 0\n" * rng.randint(1, 20)
    original = scanner(rng) + padding + DECOY
    copy = f"{padding}{DECOY}jmp 0\n{scanner(rng, padding)}end scan"
    assert is_near_copy(original, copy, "94nop")


def test_a_shared_quickscan_or_imp_makes_no_copy():
    quickscan = "".join(f"seq.i {400 * step}, {400 * step + 100}\njmp go, <{step}\n" for step in range(1, 16))
    paper = "spl 1\nspl 1\nspl @0, 2200\nmov.i }-1, >-1\nmov.i {-2, <1\njmz.a @0, 3100\n"
    assert not is_near_copy(f"{quickscan}go\n{scanner(Random(1))}", f"{quickscan}go\n{paper}", "94nop")
    assert not is_near_copy("mov.i 0, 1", f"spl 2\nmov.i 0, 1\n{scanner(Random(1))}", "94nop")


def test_the_same_code_is_a_copy_however_short():
    assert is_near_copy("mov.i 0, 1", "dat 0, 0\nimp mov.i imp, imp+1\nend imp", "nano")


def test_designs_that_share_a_quickscan_are_no_variants_but_a_mutant_is_one():
    rules = mars.Rules.named("94nop")
    scanning, breeding = (designs_for(rules)[name] for name in ("booted-oneshot", "bombing-paper-and-stone"))
    mutant = scanning.replace("djn.f   look", "jmp.f   look")
    oneshot, paper, variant = (
        Fingerprint.of(mars.assemble(each, rules)) for each in (scanning, breeding, mutant)
    )
    assert oneshot != variant
    assert oneshot.is_variant_of(variant)
    assert not oneshot.is_variant_of(paper)
