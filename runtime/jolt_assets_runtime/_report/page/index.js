// The list of files: its filter, and the links and history by which one file is shown at a time.

class Index {
  // `onOpen` gets the section to show, or nothing for a link that names no file.
  constructor(onOpen) {
    this.onOpen = onOpen;
    this.sections = [...document.querySelectorAll("main > section")];
    this.links = [...document.querySelectorAll("#index a")];
    this.title = document.title;
    this.scrolls = new Map(); // by visit, which is an entry of the browser's history
    history.scrollRestoration = "manual";
    byId("filter").addEventListener("input", () => this.filter());
    addEventListener("popstate", () => {
      this.scrolls.set(this.visit, scrollY);
      this.follow();
      document.querySelector("main > :not([hidden]) h2").focus({ preventScroll: true });
    });
    // The history itself remembers it through a reload, or a visit to another page.
    addEventListener("scrollend", () => history.state?.visit === this.visit && history.replaceState({ ...history.state, scrollY }, ""));
    this.follow();
  }

  // Shows the file that the address names, scrolled as it was when this visit was left.
  follow() {
    const number = location.hash ? this.links.findIndex((link) => link.hash === location.hash) : 0;
    const section = this.sections[number];
    this.sections.forEach((one, n) => {
      one.hidden = n !== number;
      this.links[n].ariaCurrent = n === number ? "page" : null;
    });
    byId("lost").hidden = Boolean(section);
    document.title = `${section?.dataset.path ?? "No such file"} · ${this.title}`;
    this.onOpen(section);
    if (!history.state) history.replaceState({ visit: Date.now() + Math.random(), scrollY: 0 }, "");
    this.visit = history.state.visit;
    const top = this.scrolls.get(this.visit) ?? history.state.scrollY;
    this.links[number]?.scrollIntoView({ block: "nearest" });
    // The browser scrolls to the link's target after this.
    requestAnimationFrame(() => scrollTo(0, top));
  }

  filter() {
    const wanted = byId("filter").value.toLowerCase().replaceAll("\\", "/").split(/\s+/);
    this.sections.forEach((section, n) => {
      const words = [this.links[n], ...section.querySelectorAll("h2, .head code")].map((element) => element.textContent);
      const text = [section.dataset.path, ...words].join("\n").toLowerCase();
      this.links[n].parentElement.hidden = !wanted.every((word) => text.includes(word));
    });
    byId("no-match").hidden = this.links.some((link) => !link.parentElement.hidden);
  }
}
