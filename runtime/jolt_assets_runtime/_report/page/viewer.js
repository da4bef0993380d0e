// What the stage shows of a file: all of it, a finding's highlight, or a replay.

const LEAST_FOCUS = 0.12; // of the asset's size, so that a small fault is seen with its surroundings
const ROOM_AROUND = 8; // times a fault's size, or a metre: the most that is seen with it, however large the asset
const GAP = 8; // px, as in the style of .view
const CROPPED = "Only the nearest scenery is drawn.";

class Viewer {
  constructor() {
    this.stage = new Stage();
    this.player = new Player(this.stage);
    this.latestRequest = 0;
    byId("clear").addEventListener("click", () => this.leave());
    addEventListener("keydown", ({ key }) => key === "Escape" && !byId("caption").hidden && this.leave());
  }

  // `scene` is the promise of the section's data.
  open(section, scene) {
    const view = section?.querySelector(".view");
    view?.append(byId("viewer"));
    byId("viewer").hidden = !view;
    this.scene = scene;
    this.stage.reset();
    this.showAll();
  }

  // Runs one change of the view, for a finding's card or for none.
  // `isStale` tells the action that a later one has begun while it waited for data.
  async change(card, action) {
    const request = ++this.latestRequest;
    const isStale = () => request !== this.latestRequest;
    this.player.close();
    document.querySelector(".chosen")?.classList.remove("chosen");
    document.querySelector("[data-highlight][aria-pressed=true]")?.setAttribute("aria-pressed", false);
    card?.classList.add("chosen");
    document.body.ariaBusy = "true";
    try {
      const scene = await this.scene;
      if (scene && !isStale()) await action(scene, isStale);
    } finally {
      if (!isStale()) document.body.ariaBusy = "false";
    }
  }

  caption(...sentences) {
    byId("caption").hidden = !document.body.classList.toggle("captioned", sentences.length > 0);
    byId("caption").firstElementChild.textContent = sentences.filter(Boolean).join(" ");
  }

  // The caption and the player vanish, so the keyboard goes back to the button that opened them.
  leave() {
    if (document.activeElement.closest("#caption, #player")) this.opener.focus({ preventScroll: true });
    this.showAll();
  }

  showAll() {
    this.caption();
    return this.change(null, ({ parts, box }) => this.stage.show(parts, box, box));
  }

  highlight(button) {
    this.opener = button;
    const card = button.closest(".finding");
    return this.change(card, async ({ parts, box, highlights, blames }, isStale) => {
      const highlight = highlights[card.dataset.finding];
      const { record, layers, caption, look } = highlight;
      const extras = await readParts(layers);
      if (isStale()) return;
      const details = extras.filter((part) => part.role === "fault");
      const { culprits = [record], obstacles, originals = [], meets } = blames[card.dataset.finding] ?? highlight;
      const marked = painted(parts, culprits, [...obstacles, ...originals], details.length > 0);
      const shown = marked.flatMap((part) => (part.isBlamed ? part : isSolid(part) ? faded(part) : []));
      const subject = boundsOf(details.length ? details : [...parts.filter((part) => isAmong(part, culprits)), ...extras]);
      const focus = widened(subject, 1.35, Math.min(LEAST_FOCUS * sizeOf(box), Math.max(ROOM_AROUND * sizeOf(subject), 1)));
      const whole = boundsOf(extras, box);
      const room = Stage.room(whole, focus);
      this.caption(caption, shown.some((part) => part.role === "obstacle") && meets, sizeOf(room) < sizeOf(whole) && CROPPED);
      button.ariaPressed = "true";
      if (look) this.stage.orbit.face(look);
      bringTogether(card);
      await this.stage.show([...shown, ...extras], room, focus);
    });
  }

  replay(button) {
    this.opener = button;
    const card = button.closest(".finding");
    const figure = button.closest("figure");
    return this.change(card, async ({ parts, films, highlights, blames }, isStale) => {
      const film = films[button.dataset.film];
      const number = card?.dataset.finding;
      const replay = await readReplay(film, parts, blames[number], await readParts(highlights[number]?.layers ?? []));
      if (isStale()) return;
      this.caption(blames[number]?.atFault || `${film.title}.`, blames[number]?.meets, replay.isCropped && CROPPED);
      if (blames[number]?.look) this.stage.orbit.face(blames[number].look);
      const opening = this.player.open(replay, card ?? figure ?? button.closest("section").querySelector(".plots") ?? button);
      bringTogether(card ?? figure ?? button);
      await opening;
    });
  }
}

// Scrolls so that the view, which sticks to the window's top, and an element are both in sight.
// Beside the view it moves no more than it must. Otherwise it comes right under the view, with nothing between them.
function bringTogether(element) {
  const [view, own] = [byId("viewer"), element].map((one) => one.getBoundingClientRect());
  const toSeeBothEnds = Math.max(Math.max(own.bottom, view.bottom) + GAP - innerHeight, 0);
  scrollBy(0, own.left >= view.right ? Math.min(toSeeBothEnds, own.top - GAP) : own.top - view.height - 2 * GAP);
}
