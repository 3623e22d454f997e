import dataclasses
import os
import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import mars
from mars.engine.forms import hot_forms, representative
from mars.engine.layout import QUEUE_SPAN
from mars.instruction import FORM_COUNT, Instruction
from mars.rules import MAX_CORE_SIZE
from mars.trace import trace_round
from testbed.servers import wait_until
from tests.support.generated import random_instruction, random_rules, random_warrior

NANO = mars.Rules.named("nano")
IMP = mars.assemble("mov 0, 1", NANO)
BOMBER = mars.assemble("spl #0, <-9\nmov 3, <-3\ndjn.f -1, {-20", NANO)


def assemble_all(rules, *sources):
    return [mars.assemble(source, rules) for source in sources]


@pytest.mark.parametrize("count", [1, 2, 2, 3, 7, 36])
def test_the_tuned_path_agrees_with_the_generic_one_on_any_number_of_threads(count):
    rng = random.Random(count)
    for _ in range(150):
        rules = random_rules(rng, count)
        warriors = [random_warrior(rng, rules) for _ in range(count)]
        setting = {"rounds": rng.choice([1, 30, 200]), "position": rng.randrange(10, 10**9)}
        setting["permute"] = count == 2 and rng.random() < 0.5
        expected = mars.fight(warriors, rules, **setting, threads=1, generic=True)
        assert mars.fight(warriors, rules, **setting, threads=rng.choice([1, 2, 5])) == expected
        assert [sum(row) for row in expected.tallies] == [setting["rounds"]] * count


@pytest.mark.parametrize("count", [2, 3])
def test_every_handler_agrees_with_the_generic_path_in_every_seat(count):
    rng = random.Random(count)
    rules = mars.Rules(core_size=13, max_cycles=12, max_processes=3, max_length=3)

    def warrior(form):
        first = Instruction.from_form(form, rng.randrange(13), rng.randrange(13))
        return mars.Warrior((first, random_instruction(rng, 13), random_instruction(rng, 13)), 13)

    for form in hot_forms() * 4:
        warriors = [warrior(form) for _ in range(count)]
        setting = {"rounds": 16, "position": rng.randrange(10, 10**9), "threads": 1}
        assert mars.fight(warriors, rules, **setting) == mars.fight(warriors, rules, **setting, generic=True)


@pytest.mark.parametrize("size", [20, MAX_CORE_SIZE])
@pytest.mark.parametrize(
    ("code", "copied"),
    [
        ("mov.i 1, -1\ndat -2, 0", (-2, 0)),  # to the last cell
        ("mov.i -1, 1\ndat 7, 7", (0, 0)),  # from the last cell
        ("mov.i #-1, -1", (-1, -1)),
        ("mov.x 1, -1\ndat -1, -2", (-2, -1)),
        ("djn.f 0, -1", (-1, -1)),
    ],
)
def test_fields_keep_their_values_across_the_end_of_the_core(size, code, copied):
    rules = mars.Rules(core_size=size, max_cycles=1, max_length=2)
    [turn] = trace_round([mars.assemble(code, rules)], rules).turns
    assert turn["cells"][2, 1:].tolist() == [value % size for value in copied]


def test_forms_that_share_code_do_the_same():
    rng = random.Random(1)
    rules = mars.Rules(core_size=5, max_cycles=1, max_length=5)

    def effect(form, fields, rest):
        code = (Instruction.from_form(form, *fields), *rest)
        [turn] = trace_round([mars.Warrior(code, 5)], rules).turns
        return turn["queued"].tolist(), turn["changed"].tolist(), turn["cells"][:, 1:].tolist()

    for form in range(FORM_COUNT):
        for _ in range(3 if representative(form) != form else 0):
            setting = (rng.randrange(5), rng.randrange(5)), [random_instruction(rng, 5) for _ in range(4)]
            assert effect(form, *setting) == effect(representative(form), *setting)


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("spare_cycles", [0, 1])
def test_a_round_longer_than_the_queue_buffer_ends_on_the_right_turn(count, spare_cycles):
    lifetime = 4 * 50_000 + 4 + 1  # the inner loop four times, the outer one, and the DAT
    assert count * lifetime > QUEUE_SPAN
    rules = mars.Rules(core_size=50_000, max_cycles=lifetime - 1 + spare_cycles)
    warriors = assemble_all(rules, "djn 0, #0\ndjn -1, #4", *["spl 0\njmp -1"] * (count - 1))
    assert mars.fight(warriors, rules, position=9000).tallies[0][count] == spare_cycles


def test_pspace_carries_over_between_rounds_whatever_the_threads():
    rules = mars.Rules(max_cycles=5000)
    dies_in_round_seven = "ldp.ab #1, n\nadd #1, n\nstp.b n, #1\nseq #7, n\njmp 0\nn dat 0, 0"
    warriors = assemble_all(rules, dies_in_round_seven, "jmp 0")
    assert mars.fight(warriors, rules, 500, 4000, threads=4).tallies == [[0, 499, 1], [1, 499, 0]]


@pytest.mark.parametrize(("pin", "losses"), [(7, 3), (8, 0), (None, 0)])
def test_only_equal_pins_share_pspace(pin, losses):
    rules = mars.Rules(max_cycles=50)
    writer, reader = assemble_all(rules, "pin 7\nstp.ab #1, #5\njmp 0", "nop 0\nldp.ab #5, 1\njmz 0, #0")
    result = mars.fight([writer, dataclasses.replace(reader, pin=pin)], rules, 3, 4000)
    assert result.tallies[1][2] == losses


def test_all_placements_do_not_depend_on_the_position():
    results = [mars.fight([IMP, BOMBER], NANO, position=position, permute=True) for position in (5, 77, None)]
    assert results[0] == results[1] == results[2]
    assert sum(results[0].tallies[0]) == 142


@pytest.mark.parametrize("permute", [False, True])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_long_match_played_out_of_order_has_the_same_totals(permute, threads):
    rules = dataclasses.replace(NANO, max_cycles=30)
    setting = [BOMBER, BOMBER], rules, 150_001, 77, permute
    expected = mars.fight(*setting, generic=True)
    assert min(expected.tallies[0]) > 1000
    assert mars.fight(*setting, threads=threads) == expected


def test_without_a_position_the_placements_vary():
    assert len({trace_round([IMP, BOMBER], NANO).positions[1] for _ in range(20)}) > 1


def test_the_fixed_series_is_pmars_s():
    assert mars.fight([IMP, BOMBER], NANO, 300, fixed_series=True).tallies == [[0, 45, 255], [255, 45, 0]]


def test_a_crowded_melee_is_placed_as_in_pmars():
    assert mars.fight([IMP, BOMBER] * 7, NANO, 40, position=33).tallies[:2] == [
        [0, 2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 37],
        [6, 0, 3, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0, 0, 27],
    ]


def test_callers_share_the_waiting_threads_and_few_remain():
    def fight(threads):
        return mars.fight([IMP, BOMBER], NANO, 3000, 77, threads=threads)

    with ThreadPoolExecutor(4) as callers:
        assert list(callers.map(fight, [2, 40, 3, 9] * 10)) == [fight(1)] * 40
    wait_until(lambda: sum(each.name == "mars" for each in threading.enumerate()) < mars.usable_cores() + 4)


FIGHTS_AROUND_A_FORK = """
import os, threading, mars
rules = mars.Rules.named("nano")
imps = [mars.assemble("mov 0, 1", rules)] * 2
before = mars.fight(imps, rules, 900, 40, threads=2)
if not os.fork():
    os._exit(mars.fight(imps, rules, 900, 40, threads=2) != before)
assert os.wait()[1] == 0
playing = threading.Event()
endless = dict(rounds=2**31 - 1, threads=2, progress=lambda _: playing.set())
threading.Thread(target=mars.fight, args=(imps, rules), kwargs=endless, daemon=True).start()
playing.wait()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_waiting_threads_hang_neither_a_forked_child_nor_the_end_of_a_program():
    mars.warm_up()
    subprocess.run([sys.executable, "-c", FIGHTS_AROUND_A_FORK], check=True, timeout=60)


INTERRUPTED_AT_EACH_CALL = """
import itertools, sys, time
from mars.engine.threads import share_out
for step in itertools.count():
    share_out(lambda: False, [lambda: False] * 2, lambda: None)  # so that a thread is waiting
    steps = itertools.count()
    def interrupt(*_):
        if next(steps) == step:
            raise KeyboardInterrupt
    try:
        sys.setprofile(interrupt)
        share_out(lambda: False, [lambda: time.sleep(0.002)], lambda: None)
        sys.setprofile(None)
        break
    except KeyboardInterrupt:
        pass
assert step > 10
"""


def test_ctrl_c_ends_a_fight_on_two_threads_wherever_it_strikes():
    subprocess.run([sys.executable, "-c", INTERRUPTED_AT_EACH_CALL], check=True, timeout=20)


def test_progress_counts_up_and_can_stop_a_match():
    seen = []

    def stop_on_third_call(rounds):
        seen.append(rounds)
        if len(seen) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mars.fight([IMP, BOMBER], NANO, rounds=2**31 - 1, progress=stop_on_third_call)
    assert 0 < seen[0] <= seen[1] <= seen[2]
    assert sum(mars.fight([IMP, BOMBER], NANO, rounds=9).tallies[0]) == 9


@pytest.mark.parametrize(
    ("warriors", "setting", "complaint"),
    [
        ([], {}, "1 to 36 warriors"),
        ([IMP] * 17, {}, "do not fit"),
        ([IMP] * 3, {"permute": True}, "only by two"),
        ([IMP] * 2, {"rounds": -1}, "rounds must be"),
        ([IMP] * 2, {"rounds": 2**64 + 1}, "rounds must be"),
        ([IMP] * 2, {"position": 4}, "position must be"),
        ([IMP] * 2, {"position": 2**40}, "position must be"),
        ([IMP] * 2, {"position": 9, "fixed_series": True}, "not both"),
        ([IMP] * 2, {"threads": 0}, "threads must be"),
        ([IMP, mars.assemble("jmp -1", mars.Rules())], {}, "assembled for a core of 8000"),
        ([IMP, mars.Warrior(IMP.code * 6, 80)], {}, "index 1 is longer"),
        ([IMP, mars.Warrior((IMP.code[0]._replace(a=80),), 80)], {}, "does not fit this core"),
        ([IMP, mars.Warrior((IMP.code[0]._replace(b=-1),), 80)], {}, "does not fit this core"),
        ([IMP, mars.Warrior((IMP.code[0]._replace(opcode=19),), 80)], {}, "does not fit this core"),
    ],
)
def test_what_the_kernel_cannot_play_is_refused(warriors, setting, complaint):
    with pytest.raises(mars.RulesError, match=complaint):
        mars.fight(warriors, NANO, **setting)


def test_the_handlers_for_limits_agree_with_the_generic_path():
    rng = random.Random(5)
    for form in hot_forms()[:120] * 4:
        count, limits = rng.choice([2, 2, 3]), [rng.choice([1, 2, 3, 5, 6, 15, 30]) for _ in "rw"]
        rules = mars.Rules(30, 40, 5, 4, read_limit=limits[0], write_limit=limits[1])
        warriors = [random_warrior(rng, rules) for _ in range(count)]
        first = Instruction.from_form(form, rng.randrange(30), rng.randrange(30))
        warriors[0] = mars.Warrior((first, *warriors[0].code[1:]), 30)
        setting = {"rounds": 16, "position": rng.randrange(10, 10**9), "details": True}
        assert mars.fight(warriors, rules, **setting) == mars.fight(warriors, rules, **setting, generic=True)


@pytest.mark.parametrize("limit", [1, 3, 257, 21_845, MAX_CORE_SIZE])
def test_a_limit_folds_every_distance_in_the_largest_core(limit):
    rules = mars.Rules(MAX_CORE_SIZE, 1, read_limit=limit, write_limit=limit if limit < MAX_CORE_SIZE else 5)
    for distance in (0, 1, limit // 2, limit // 2 + 1, limit - 1, 43_690, MAX_CORE_SIZE - 1):
        [turn] = trace_round([mars.assemble(f"jmp {distance}", rules)], rules).turns
        folded = distance % limit
        assert turn["queued"][0] == (folded if folded <= limit // 2 else folded - limit) % MAX_CORE_SIZE
