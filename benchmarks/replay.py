"""The replay viewer's script time for a frame and for a seek, as shares of a 60 Hz frame. Needs Chromium."""

import logging
import shutil

from playwright.sync_api import sync_playwright

import mars
from hill.reports.replay import record_round
from testbed.servers import serving
from testbed.widgets import WidgetSite

FRAME_MS = 1000 / 60
# Copies of it fill the core and their queues and mostly tie, which is the viewer's hardest work.
PAPER = "spl 1\nspl 1\nspl 1\ncopy spl @0, 1213\nmov }copy, >copy\nmov {copy, <2\njmp @0, 2747"
CASES = [("nano", 2), ("94nop", 2), ("94x", 2), ("94m", 36)]

# 95th percentiles: of frames that play the whole round in five seconds, and of seeks all over it.
# Each frame counts its quickest of five passes. In one, the slowest are those that were interrupted.
MEASURE = """() => {
  const { player, battle, timeline } = document.querySelector("[data-replay]").viewer;
  const { turns } = battle.recording;
  const slow = (move) => {
    const quickest = Array(300).fill(Infinity);
    for (let pass = 0; pass < 5; pass++) {
      timeline.seek(0);
      quickest.forEach((best, frame) => {
        const start = performance.now();
        move(frame);
        player.draw();
        quickest[frame] = Math.min(best, performance.now() - start);
      });
    }
    return quickest.sort((a, b) => a - b)[285];
  };
  return [
    turns,
    slow(() => timeline.run(Math.ceil(turns / 300), player.stops)),
    slow((frame) => timeline.seek(Math.floor(((frame * 0.618) % 1) * turns))),
  ];
}"""


def main() -> None:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    site = WidgetSite()
    site.show("{{ replay('/recording', autoplay=false) }}")
    print(f"{'rules':8}{'warriors':>9}{'turns':>11}{'KB':>8}{'play/frame':>12}{'seek/frame':>12}")
    with serving(site) as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for key, count in CASES:
            rules = mars.Rules.named(key)
            paper = mars.assemble("\n".join(PAPER.splitlines()[-rules.max_length :]), rules)
            site.recording = record_round([paper] * count, rules, position=rules.core_size // 2)
            page.goto(url)
            page.wait_for_selector("[data-turn]")
            turns, play_ms, seek_ms = page.evaluate(MEASURE)
            shares = f"{play_ms / FRAME_MS:12.2f}{seek_ms / FRAME_MS:12.2f}"
            print(f"{key:8}{count:9}{turns:11,}{len(site.recording) // 1000:8,}{shares}")


if __name__ == "__main__":
    main()
