"use strict";
// This only chooses among pictures that the workbench drew. It computes nothing.
const all = (within, selector) => [...within.querySelectorAll(selector)];
const FRAME_LASTS = 350; // Milliseconds.

function animate(showing) {
  const { pictures, still, reels } = JSON.parse(showing.querySelector("script").textContent);
  const images = all(showing, ".panes img"), words = all(showing, ".words span");
  const rows = all(showing, ".reel"), play = showing.querySelector(".play");
  const sliders = rows.map(row => row.querySelector("input"));
  let timer = 0;
  still.forEach((place, pane) => { pictures[place] = images[pane].src; });

  function show(chosen) {
    sliders.forEach((slider, reel) => {
      if (reel !== chosen) slider.value = slider.defaultValue;
      const { label } = reels[reel][slider.value];
      rows[reel].querySelector("output").textContent = label;
      slider.setAttribute("aria-valuetext", label);
    });
    const frame = reels[chosen][sliders[chosen].value];
    images.forEach((image, pane) => {
      image.src = pictures[frame.pictures[pane]];
      image.alt = words[pane].textContent = frame.descriptions[pane];
    });
    showing.querySelector(".readout").textContent = frame.readout;
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    play?.setAttribute("aria-pressed", "false");
  }

  sliders.forEach((slider, reel) => slider.addEventListener("input", () => { pause(); show(reel); }));
  play?.addEventListener("click", () => {
    if (timer) return pause();
    const [slider] = sliders;
    if (slider.value === slider.max) slider.value = 0;
    show(0);
    play.setAttribute("aria-pressed", "true");
    timer = setInterval(() => {
      slider.stepUp();
      show(0);
      if (slider.value === slider.max) pause();
    }, FRAME_LASTS);
  });
  // Paper has no sliders to say which frame it shows, so it gets the scene as written.
  addEventListener("beforeprint", () => { pause(); sliders[0].value = sliders[0].defaultValue; show(0); });
  all(showing, "[hidden]").forEach(part => { part.hidden = false; });
  show(0);
}

function navigate(bar) {
  const places = all(document, "header, .step"), list = bar.querySelector("select");
  const [back, on] = all(bar, "button");
  let arrivedAt = null; // The last steps may be too short to reach the top, so a jump outranks the scrolling.

  function mark(place) {
    list.selectedIndex = place;
    back.disabled = place === 0;
    on.disabled = place === places.length - 1;
  }

  function go(place) {
    if (!places[place]) return;
    places[place].scrollIntoView();
    arrivedAt = scrollY;
    mark(place);
  }

  function follow() {
    if (scrollY === arrivedAt) return;
    arrivedAt = null;
    const passed = places.filter(one => one.getBoundingClientRect().top < innerHeight / 3).length;
    mark(scrollY ? Math.max(0, passed - 1) : 0);
  }

  back.addEventListener("click", () => go(list.selectedIndex - 1));
  on.addEventListener("click", () => go(list.selectedIndex + 1));
  list.addEventListener("change", () => go(list.selectedIndex));
  addEventListener("scroll", follow, { passive: true });
  addEventListener("keydown", event => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key], { target } = event;
    if (event.key === "Escape") target.blur?.();
    if (!by || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (target.matches?.("input")) { // It has its own use for the arrows, while it can be seen.
      const { top, bottom } = target.getBoundingClientRect();
      if (bottom > 0 && top < innerHeight) return;
    }
    event.preventDefault();
    go(list.selectedIndex + by);
    places[list.selectedIndex].focus({ preventScroll: true });
  });
  bar.hidden = false;
  follow();
}

all(document, ".showing").filter(one => one.querySelector("script")).forEach(animate);
navigate(document.querySelector(".bar"));

let openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint = all(document, ".answer:not([open])");
  openedToPrint.forEach(answer => { answer.open = true; });
});
addEventListener("afterprint", () => openedToPrint.forEach(answer => { answer.open = false; }));
