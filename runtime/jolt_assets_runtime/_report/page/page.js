// Shows one file at a time, and connects its findings to the stage.

const LEAST_FOCUS = 0.12; // of the asset's size, so that a small fault is seen with its surroundings

const sections = [...document.querySelectorAll("main > section")];
const links = [...document.querySelectorAll("#index a")];
const stage = new Stage();
const player = new Player(stage);
let open = null; // the section on show, and the promise of its scene
let latestRequest = 0;

// Runs one change of the view. `isStale` tells it that a later one has begun while it waited for data.
async function change(action) {
  const request = ++latestRequest;
  const isStale = () => request !== latestRequest;
  player.close();
  document.body.ariaBusy = "true";
  try {
    const scene = await open.scene;
    if (scene && !isStale()) await action(scene, isStale);
  } finally {
    if (!isStale()) document.body.ariaBusy = "false";
  }
}

function caption(text, card) {
  byId("caption").hidden = !text;
  byId("caption").firstElementChild.textContent = text;
  for (const other of document.querySelectorAll(".chosen")) other.classList.remove("chosen");
  for (const button of document.querySelectorAll("[data-highlight][aria-pressed=true]")) button.ariaPressed = "false";
  card?.classList.add("chosen");
}

function showAll(keepDirection) {
  caption("");
  return change(({ parts, box }) => stage.show(parts, box, box, keepDirection));
}

function highlight(button) {
  return change(async ({ parts, box, highlights }, isStale) => {
    const { record, layers, caption: words } = highlights[button.dataset.highlight];
    const details = await readParts(layers);
    if (isStale()) return;
    const isMeant = (part) => part.pointer === record || (record && part.body === record && part.role !== "joint");
    // A solid turns red, and its guides keep their look. With no solid, the guides turn red.
    const hasSolid = parts.some((part) => isMeant(part) && ROLES[part.role].color);
    const roleOf = (part) => {
      if (!isMeant(part) || details.length) return "faded";
      return hasSolid && !ROLES[part.role].color ? part.role : "fault";
    };
    const shown = parts.filter((part) => isMeant(part) || ROLES[part.role].color).map((part) => ({ ...part, role: roleOf(part) }));
    const subject = details.length ? details : parts.filter(isMeant);
    const size = Math.max(...box[0].map((low, axis) => box[1][axis] - low));
    const solids = subject.filter((part) => part.triangles.length);
    const others = solids.length > 1 ? `, and ${solids.length - 1} more` : "";
    caption(words || `Showing the ${(solids[0] ?? subject[0]).label}${others}.`, button.closest(".finding"));
    button.ariaPressed = "true";
    await stage.show([...shown, ...details], boundsOf(details, box), widened(boundsOf(subject), 1.35, LEAST_FOCUS * size), true);
  });
}

function replay(button) {
  return change(async ({ parts, films, highlights }, isStale) => {
    const film = films[button.dataset.film];
    const card = button.closest(".finding");
    const faults = await readParts(highlights[card?.querySelector("[data-highlight]")?.dataset.highlight]?.layers ?? []);
    const loaded = await readReplay(film, parts, faults.map((part) => ({ ...part, triangles: [] })));
    if (isStale()) return;
    const plot = button.closest("figure")?.querySelector(".plot");
    const curve = film.curves[plot ? plot.dataset.plot.split(" ")[1] : 0];
    const cropped = loaded.isCropped ? " Only the nearest scenery is drawn." : "";
    caption(`${film.title}${curve && film.curves.length > 1 ? `, with a plot of ${curve.title}` : ""}.${cropped}`, card);
    await player.open(loaded, film, curve);
  });
}

async function readScene(section) {
  if (!section.dataset.scene) return null;
  const scene = await readJson(section.dataset.scene);
  const parts = await readParts(scene.layers);
  return { ...scene, parts, box: boundsOf(parts) };
}

async function plot(element) {
  const { section, scene } = open;
  const { films } = (await scene) ?? {};
  if (!section.contains(element) || !element.offsetWidth) return;
  const [film, curve] = element.dataset.plot.split(" ");
  await drawPlot(element, films[film], films[film].curves[curve]);
}

// A plot is drawn when it scrolls into sight, and again when its size changes.
const plotSizes = new ResizeObserver((entries) => entries.forEach(({ target }) => plot(target)));
const plotSightings = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && plotSizes.observe(target)),
  { rootMargin: "200px" },
);

function openFile() {
  const section = sections.find((one) => `#${one.id}` === location.hash) ?? sections[0];
  if (section === open?.section) return;
  plotSizes.disconnect();
  plotSightings.disconnect();
  for (const element of open?.section.querySelectorAll("[data-plot]") ?? []) Plotly.purge(element);
  sections.forEach((one, n) => {
    one.hidden = one !== section;
    links[n].ariaCurrent = one === section ? "page" : null;
  });
  const view = section.querySelector(".view");
  view?.append(byId("viewer"));
  byId("viewer").hidden = !view;
  open = { section, scene: readScene(section) };
  for (const element of section.querySelectorAll("[data-plot]")) plotSightings.observe(element);
  showAll(false);
}

function onClick({ target }) {
  const card = target.closest(".finding");
  const button = target.closest("button") ?? (getSelection().isCollapsed ? card?.querySelector("button") : null);
  if (button?.dataset.highlight) button.ariaPressed === "true" ? showAll(true) : highlight(button);
  else if (button?.dataset.film) replay(button);
  else return;
  byId("viewer").scrollIntoView({ block: "nearest" });
}

function filterIndex() {
  const wanted = byId("filter").value.trim().toLowerCase();
  sections.forEach((section, n) => {
    const words = [links[n], ...section.querySelectorAll("h2, .head code")].map((element) => element.textContent);
    links[n].parentElement.hidden = !words.join("\n").toLowerCase().includes(wanted);
  });
}

// An older browser keeps the plain page, with every file's findings.
if (window.DecompressionStream) {
  document.body.classList.add("scripted");
  document.querySelector("main").addEventListener("click", onClick);
  byId("clear").addEventListener("click", () => showAll(true));
  byId("filter").addEventListener("input", filterIndex);
  addEventListener("keydown", ({ key }) => key === "Escape" && !byId("caption").hidden && showAll(true));
  addEventListener("hashchange", () => {
    openFile();
    open.section.querySelector("h2").focus({ preventScroll: true });
    scrollTo(0, 0);
  });
  openFile();
}
