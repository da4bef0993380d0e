// Plays a replay on the stage, by the clock: a slow machine skips frames, but never the moment of the fault.

const SHORT_REPLAY = 1; // s; a shorter one starts in slow motion
const DWELL = 900; // ms for which it stays at the moment of the fault, and at its end
const LONGEST_TICK = 250; // ms

class Player {
  constructor(stage) {
    this.stage = stage;
    this.seek = byId("seek");
    byId("play").addEventListener("click", () => this.setPlaying(!this.isPlaying));
    byId("moment").addEventListener("click", () => this.pauseAt(this.replay.blame.frame));
    this.seek.addEventListener("input", () => this.pauseAt(this.seek.valueAsNumber));
  }

  // `plots` is the element whose plots get a cursor.
  async open(replay, plots) {
    const { times, blame } = replay;
    this.replay = replay;
    this.plots = plots;
    plots.classList.add("playing");
    byId("player").hidden = false;
    byId("speed").value = times.at(-1) < SHORT_REPLAY ? "0.25" : "1";
    this.seek.max = times.length - 1;
    byId("moment").hidden = byId("flag").hidden = !blame;
    if (blame) {
      byId("moment").textContent = `Fault at ${secondsText(blame.seconds)}`;
      byId("flag").style.setProperty("--share", blame.frame / (times.length - 1 || 1));
    }
    await this.stage.show([...replay.scenery, ...replay.partsAt(0)], replay.box, replay.focus);
    if (this.replay !== replay) return;
    await this.goTo(0);
    this.setPlaying(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  close() {
    this.setPlaying(false);
    this.plots?.classList.remove("playing");
    this.replay = null;
    byId("player").hidden = true;
  }

  pauseAt(frame) {
    this.setPlaying(false);
    this.goTo(frame);
  }

  setPlaying(isPlaying) {
    this.isPlaying = isPlaying && Boolean(this.replay);
    byId("play").textContent = this.isPlaying ? "Pause" : "Play";
    cancelAnimationFrame(this.request);
    if (!this.isPlaying) return;
    const { times, blame } = this.replay;
    const stops = [...(blame ? [times[blame.frame]] : []), times.at(-1)];
    let time = times[this.frame];
    let before = performance.now();
    let dwell = 0;
    const tick = (now) => {
      const passed = clamp(now - before, 0, LONGEST_TICK);
      before = now;
      dwell -= passed;
      if (dwell <= 0) {
        const stop = stops.find((seconds) => seconds > time);
        time = stop === undefined ? 0 : Math.min(time + (passed / 1000) * byId("speed").value, stop);
        if (stops.includes(time)) dwell = DWELL;
      }
      const frame = times.findLastIndex((seconds) => seconds <= time);
      if (frame !== this.frame) this.goTo(frame);
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  goTo(frame) {
    const { times, blame } = this.replay;
    this.seek.value = this.frame = frame;
    byId("clock").value = `${times[frame].toFixed(2)} / ${times.at(-1).toFixed(2)} s`;
    byId("moment").ariaPressed = String(frame === blame?.frame);
    this.plots.style.setProperty("--share", times[frame] / (times.at(-1) || 1));
    return this.stage.move(this.replay.partsAt(frame));
  }
}
