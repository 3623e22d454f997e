"""The viewer in real Chromium, against the trace that it was fed."""

import json
import random
from collections import deque

import pytest
from playwright.sync_api import expect

import mars
from hill.reports.replay import record_round
from mars.instruction import FORM_COUNT
from mars.trace import split_origin, trace_round
from testbed import widgets

site = widgets.site

STONE = ";name Stone\nspl #0\nloop add #36, bomb\nmov bomb, @bomb\ndjn.f loop, <-9\nbomb dat >1, 0"
PAPER = ";name Paper\nspl 1\nspl 1\ncopy spl @0, 213\nmov }copy, >copy\njmp -2, {copy"
DWARF = ";name Dwarf\nadd #4, 3\nmov 2, @2\njmp -2\ndat 0, 0"
IMP = ";name Imp\nmov 0, 1"
DUCK = ";name Duck\njmp 0"
FUSE = ";name Fuse\ndjn 0, #20"
TINY = mars.Rules.named("tiny")

SHOWN_STATE = """turn => {
  const { player, battle } = document.querySelector("[data-replay]").viewer;
  player.seek(turn);
  const queues = battle.logs.map((log, w) => log.slice(battle.heads[w], battle.tails[w]));
  return JSON.stringify({ cells: [...battle.cells], queues, held: [...battle.held] });
}"""


def assembled(sources, rules):
    return [mars.assemble(source, rules) for source in sources]


def part(page, name):
    return page.locator(f"[data-part={name}]")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@pytest.fixture
def watch(page, site):
    def watch(warriors, rules=TINY, position=400, **options):
        site.recording = record_round(warriors, rules, 0, position, **options)
        site.show("{{ replay('/recording', autoplay=false) }}")
        page.goto(site.url)
        page.wait_for_selector("[data-turn]")

    return watch


def states_at(wanted, warriors, rules, position):
    """The core, queues and cells held before each wanted turn, straight from the trace."""
    trace = trace_round(warriors, rules, 0, position)
    size, core, owners, queues, states = rules.core_size, trace.core.copy(), {}, [], {}
    for index, (warrior, at) in enumerate(zip(warriors, trace.positions, strict=True)):
        owners |= {(at + line) % size: index for line in range(len(warrior.code))}
        queues.append(deque([(at + warrior.start) % size]))
    turns = {round(share * len(trace.turns)) for share in wanted}
    columns = (trace.turns[name].tolist() for name in ("warrior", "address", "queued", "changed"))
    for turn, row in enumerate([*zip(*columns, strict=True), None]):
        if turn in turns:
            held = [list(owners.values()).count(index) for index in range(len(warriors))]
            states[turn] = {"cells": core.ravel().tolist(), "queues": list(map(list, queues)), "held": held}
        if row is None:
            return states
        mover, address, queued, changed = row
        assert queues[mover].popleft() == address
        queues[mover].extend(target for target in queued if target >= 0)
        owners[address] = mover
        for slot, target in enumerate(changed):
            if target >= 0:
                core[target], owners[target] = trace.turns["cells"][turn, slot], mover
    return states


def random_warriors(count, rules):
    rng = random.Random(count)
    near = [offset % rules.core_size for offset in range(-300, 300, 7)]
    codes = (
        [mars.Instruction.from_form(rng.randrange(FORM_COUNT), *rng.choices(near, k=2)) for _ in range(4)]
        for _ in range(count)
    )
    split = mars.assemble("spl 0", rules).code
    return [mars.Warrior((*split, *code), rules.core_size) for code in codes]


@pytest.mark.parametrize(
    ("sources", "rules"),
    [
        ([STONE, PAPER], mars.Rules.named("nano")),
        ([PAPER, PAPER], mars.Rules.named("94nop")),
        ([PAPER, STONE], mars.Rules(55_440, 20_000, 10_000, 200)),
        ([STONE], TINY),
        (None, mars.Rules(max_cycles=1500, max_processes=64)),
    ],
    ids=["nano", "80,000 cycles", "big core", "alone", "melee of 36"],
)
def test_after_seeks_both_ways_the_viewer_shows_the_traces_state(page, watch, sources, rules):
    warriors = assembled(sources, rules) if sources else random_warriors(36, rules)
    position = rules.core_size // 2
    rng = random.Random(1)
    states = states_at([0, 1, *(rng.random() for _ in range(4))], warriors, rules, position)
    watch(warriors, rules, position)
    turns = sorted(states)
    for turn in [turns[-1], *rng.sample(turns, len(turns)), 0]:
        state = states[turn]
        assert json.loads(page.evaluate(SHOWN_STATE, turn)) == state
        expect(page.locator("[data-replay]")).to_have_attribute("data-turn", str(turn))
        counts = [text.replace(",", "").split() for text in page.locator(".counts").all_text_contents()]
        assert [int(words[0]) for words in counts] == list(map(len, state["queues"]))
        assert [int(words[3]) for words in counts] == state["held"]
        for line in page.locator(".listing code").all_text_contents():
            address, text = line.split(maxsplit=1)
            cell = mars.Instruction.from_form(*state["cells"][3 * int(address) :][:3])
            assert text.replace(" ", "") == cell.text(rules.core_size).replace(" ", "")


def test_a_seek_applies_only_the_turns_since_a_checkpoint(page, watch):
    rules = mars.Rules.named("94nop")
    watch(assembled([IMP, IMP], rules), rules, 4000)
    count_steps = """turn => {
      const { player, battle } = document.querySelector("[data-replay]").viewer;
      let steps = 0;
      battle.step = () => (steps++, Object.getPrototypeOf(battle).step.call(battle));
      player.seek(turn);
      return steps;
    }"""
    for turn in (159_999, 159_998, 50_001, 120_001):
        assert 0 < page.evaluate(count_steps, turn) < 4096


def test_the_picture_of_a_turn_does_not_depend_on_the_way_there(page, watch):
    def picture_after(*cycles):
        for cycle in cycles:
            part(page, "seek").fill(str(cycle))
            expect(part(page, "cycle")).to_have_value(str(cycle))
        return part(page, "map").evaluate("canvas => canvas.toDataURL()")

    watch(assembled([PAPER, PAPER], TINY))
    direct = picture_after(2500)
    assert picture_after(7000) != direct
    assert picture_after(10, 7900, 2500) == direct


def test_it_plays_to_the_end_and_names_the_winner(page, watch):
    watch(assembled([FUSE, DUCK], TINY))
    part(page, "speed").fill("5")
    button(page, "Play").click()
    expect(part(page, "status")).to_have_text("Duck wins")
    expect(part(page, "roster")).to_contain_text("died in cycle 21 at 001")
    button(page, "Step back").click()
    expect(part(page, "status")).to_have_text("Fuse moves next")


def test_breakpoints_stop_before_an_execution_and_after_a_change(page, watch):
    watch(assembled([IMP, DWARF], TINY))
    part(page, "speed").fill("10")
    part(page, "address").fill("30")
    button(page, "Stop before executing 30").click()
    part(page, "address").fill("483")
    button(page, "Stop after a change to 483").click()
    button(page, "Play").click()
    expect(part(page, "status")).to_have_text("Stopped: Imp is about to execute 030")
    expect(part(page, "cycle")).to_have_value("30")
    button(page, "Play").click()
    expect(part(page, "status")).to_have_text("Stopped: Dwarf changed 483")
    expect(part(page, "cycle")).to_have_value("59")  # the 20th bomb, at three cycles each


def test_a_melee_can_stop_at_a_death(page, watch):
    watch(assembled([DUCK, FUSE, DUCK], TINY))
    page.get_by_label("Stop when a warrior dies").check()
    button(page, "Play").click()
    expect(part(page, "status")).to_contain_text("Stopped: Fuse died at")
    button(page, "To the end").click()
    expect(part(page, "status")).to_have_text("A tie: 2 survive")


def test_cells_can_be_read_by_pointer_and_by_keyboard(page, watch):
    watch(assembled([DWARF, IMP], TINY))
    part(page, "map").hover(position={"x": 3, "y": 3})
    expect(part(page, "tip")).to_have_text("000 ADD.AB # 4, $ 3 loaded for Dwarf")
    page.mouse.move(0, 0)
    part(page, "map").focus()
    for key in ["ArrowLeft", *["ArrowRight"] * 4, ".", ".", ".", ","]:
        page.keyboard.press(key)
    expect(page.locator("[data-replay]")).to_have_attribute("data-turn", "2")
    expect(part(page, "spoken")).to_have_text("003 DAT.F $ 0, $ 4 written by Dwarf")


def test_a_click_on_a_graph_goes_to_that_cycle(page, watch):
    watch(assembled([DUCK, DUCK], TINY))
    page.locator(".u-over").first.click()
    expect(part(page, "cycle")).not_to_have_value("0")
    assert int(part(page, "cycle").input_value()) == pytest.approx(TINY.max_cycles / 2, rel=0.02)


def test_a_round_past_the_limit_is_cut_and_keeps_its_outcome(page, watch):
    watch(assembled([FUSE, DUCK], TINY), max_turns=11)
    button(page, "To the end").click()
    expect(part(page, "status")).to_have_text("Too long to show more. Duck wins")


def test_names_stay_text_and_fit_a_phone(page, watch):
    name = "<img src=x>" + "W" * 200
    page.set_viewport_size({"width": 340, "height": 700})
    watch(assembled([f";name {name}\njmp 0", IMP], TINY))
    expect(part(page, "status")).to_have_text(f"{name} moves next")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_failed_replay_says_why_and_can_be_tried_again(page, site):
    site.recording = record_round(assembled([IMP, DUCK], TINY), TINY)
    site.show("{{ replay('/recording', autoplay=false) }}")
    page.route("**/recording", lambda route: route.fulfill(status=503, json={"message": "Out."}), times=1)
    page.goto(site.url)
    expect(page.get_by_role("alert")).to_contain_text("Out.")
    button(page, "Try again").click()
    expect(part(page, "status")).to_have_text("Imp moves next")
    expect(page.get_by_role("alert")).to_be_hidden()


def watch_with_sources(watch, sources, rules=TINY):
    watch(assembled(sources, rules), rules, sources=[source.split("\n") for source in sources])


def test_every_cells_origin_and_every_deaths_writer_are_the_traces(page, watch):
    rules = mars.Rules(800, 1500, 64, 20)
    warriors = assembled([PAPER, STONE, DWARF, IMP], rules)
    trace = trace_round(warriors, rules, 0, 400)
    watch(warriors, rules)
    provenance = """([turn, address]) => {
      const { timeline, battle } = document.querySelector("[data-replay]").viewer;
      timeline.seek(turn);
      return JSON.stringify({ ...battle.provenance(address), origins: [...battle.origins] });
    }"""
    deaths = [death for death in trace.deaths() if death.written_turn is not None]
    for death in random.Random(1).sample(deaths, 12):
        shown = json.loads(page.evaluate(provenance, [death.turn, death.address]))
        assert shown["origins"] == (trace.origins_after(death.turn) % 2**16).tolist()
        assert (shown["writer"], split_origin(shown["writtenWith"])) == (death.written_by, death.written_with)
        assert shown["writtenIn"] == trace.turns["cycle"][death.written_turn]


def test_it_turns_to_the_dead_warrior_and_says_who_wrote_the_cell(page, watch):
    watch_with_sources(watch, [";name Sniper\nshoot mov bomb, 400\njmp 0\nbomb dat 1, 1 ; bang", DUCK])
    expect(page.locator(".listing [aria-current=true] .label")).to_have_text("shoot")
    button(page, "To the end").click()
    expect(page.locator(".roster .followed .killer")).to_have_text(
        "It ran Sniper\u2019s line 4 (bomb), copied there by Sniper in cycle 1 "
        "with Sniper\u2019s line 2 (shoot)."
    )
    expect(page.locator(".source-lines [aria-current=true] code")).to_have_text("bomb dat 1, 1 ; bang")


def test_a_break_stops_in_copies_of_its_instruction_too(page, watch):
    watch_with_sources(watch, [DUCK, ";name Imp\n;break\nmov 0, 1"])
    for address in (400, 401):
        button(page, "Play").click()
        expect(part(page, "status")).to_have_text(f"Stopped: Imp reached a ;break at {address}")
    page.get_by_label("Stop at each ;break").uncheck()
    part(page, "speed").fill("10")
    button(page, "Play").click()
    expect(part(page, "status")).to_have_text("A tie: both survive")


def test_pspace_follows_the_turn_and_is_shared_by_equal_pins(page, watch):
    sharer = "pin 7\njmp 0"
    watch(assembled(["pin 7\nstp.ab #5, #3\nstp.ab #9, #0\njmp 0", sharer, DUCK], TINY))
    cards = page.locator(".pspace")
    button(page, "To the end").click()
    expect(cards).to_have_text(["P-space [0]=9 [3]=5", "P-space [0]=-1 [3]=5", "P-space [0]=-1"])
    button(page, "To the start").click()
    expect(cards).to_have_text(["P-space [0]=-1"] * 3)
