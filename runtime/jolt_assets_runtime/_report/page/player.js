// Plays a replay on the stage, by the clock: a slow machine skips frames.

const SHORT_REPLAY = 1; // s; a shorter one starts in slow motion
const PAUSE_AT_THE_END = 900; // ms

class Player {
  constructor(stage) {
    this.stage = stage;
    this.seek = byId("seek");
    this.cursor = Object.assign(document.createElement("div"), { id: "cursor" });
    byId("play").addEventListener("click", () => this.setPlaying(!this.isPlaying));
    this.seek.addEventListener("input", () => {
      this.setPlaying(false);
      this.goTo(this.seek.valueAsNumber);
    });
  }

  async open(replay, film, curve) {
    this.replay = replay;
    byId("player").hidden = false;
    byId("replay-plot").hidden = !curve;
    byId("speed").value = replay.times.at(-1) < SHORT_REPLAY ? "0.25" : "1";
    this.seek.max = replay.times.length - 1;
    if (curve) {
      await drawPlot(byId("replay-plot"), film, curve);
      byId("replay-plot").append(this.cursor);
    }
    if (this.replay !== replay) return;
    const parts = [...replay.scenery, ...replay.partsAt(0)];
    const box = boundsOf(parts.filter((part) => !part.isGone), replay.sweep);
    await this.stage.show(parts, box, widened(replay.focus, 1.1), true);
    if (this.replay !== replay) return;
    await this.goTo(0);
    this.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  close() {
    this.setPlaying(false);
    this.replay = null;
    byId("player").hidden = true;
  }

  setPlaying(isPlaying) {
    this.isPlaying = isPlaying && Boolean(this.replay);
    byId("play").textContent = this.isPlaying ? "Pause" : "Play";
    cancelAnimationFrame(this.request);
    if (!this.isPlaying) return;
    const { times } = this.replay;
    let time = this.seek.valueAsNumber < times.length - 1 ? times[this.seek.valueAsNumber] : 0;
    let before = performance.now();
    let endedAt = null;
    const tick = (now) => {
      if (this.stage.isSteered) before = now;
      time += (Math.min(Math.max(now - before, 0), 250) / 1000) * byId("speed").value;
      before = now;
      if (time >= times.at(-1)) endedAt ??= now;
      if (endedAt !== null && now - endedAt > PAUSE_AT_THE_END) [time, endedAt] = [0, null];
      const frame = times.findLastIndex((moment) => moment <= time);
      if (frame !== this.frame && !this.stage.isSteered) this.goTo(frame);
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  goTo(frame) {
    const { times } = this.replay;
    this.seek.value = this.frame = frame;
    byId("clock").value = `${times[frame].toFixed(2)} / ${times.at(-1).toFixed(2)} s`;
    const share = times[frame] / (times.at(-1) || 1);
    this.cursor.style.left = `calc(${PLOT_MARGIN.l}px + (100% - ${PLOT_MARGIN.l + PLOT_MARGIN.r}px) * ${share})`;
    return this.stage.move(this.replay.partsAt(frame));
  }
}

function widened([low, high], factor, least = 0) {
  const halves = low.map((value, axis) => Math.max((high[axis] - value) * factor, least) / 2);
  return [-1, 1].map((side) => low.map((value, axis) => (value + high[axis]) / 2 + side * halves[axis]));
}
