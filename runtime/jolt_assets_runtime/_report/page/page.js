// Connects the index, the findings and the plots to the view.

async function readScene(section) {
  if (!section?.dataset.scene) return null;
  const scene = await readJson(section.dataset.scene);
  // Shapes would hide the model that they enclose.
  const isSheer = scene.layers.some((layer) => layer.role === "source");
  const parts = (await readParts(scene.layers)).map((part) => ({ ...part, isSheer }));
  return { ...scene, parts, box: boundsOf(parts) };
}

// A click on a finding's text stands for its first button, unless it is being shown or the text is being selected.
function buttonMeant(target) {
  const card = target.closest(".finding:not(.chosen)");
  return target.closest("button") ?? (getSelection().isCollapsed ? card?.querySelector("button") : null);
}

function start() {
  document.body.classList.add("scripted");
  const viewer = new Viewer();
  const plots = new Plots();
  new Index((section) => {
    const scene = readScene(section);
    plots.open(section, scene);
    viewer.open(section, scene);
  });
  document.querySelector("main").addEventListener("click", ({ target, detail: clicks }) => {
    const button = clicks > 1 ? null : buttonMeant(target);
    if (button?.dataset.film) viewer.replay(button);
    else if (button?.dataset.highlight) button.ariaPressed === "true" ? viewer.showAll() : viewer.highlight(button);
  });
}

// An older browser keeps the plain page, with every file's findings.
if (window.DecompressionStream) start();
