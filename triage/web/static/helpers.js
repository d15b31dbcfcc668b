// Keys, drafts and line numbers. Every job also works without this.
"use strict";

document.documentElement.classList.add("with-keys");

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const inList = event.target.matches("#review select");
  if (inList && event.key === "Enter" && event.target.value) {
    event.preventDefault();
    event.target.form.requestSubmit();
  }
  if (inList && event.key === "Escape") event.target.blur();
  if (event.target.matches("input, textarea, select") || !/^\w$/.test(event.key)) return;
  const control = document.querySelector(`[data-key="${event.key}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("select")) control.focus();
  else control.click();
});

// A draft belongs to its tab, and outlives Back and a new sign-in.
if (document.querySelector("[data-saved]")) {
  sessionStorage.removeItem(sessionStorage.getItem("submitted"));
  sessionStorage.removeItem("submitted");
}

const box = document.querySelector("textarea[data-draft]");
if (box) {
  const key = `draft ${box.dataset.draft}`;
  const base = box.form.elements.base;
  const served = { text: box.defaultValue, base: base.value };
  const numbers = document.querySelector(".numbers");
  const notice = document.getElementById("restored");
  let leavingByForm = false;

  const grow = () => {
    const rows = box.value.split("\n").length + 3;
    while (numbers.children.length < rows) numbers.append(document.createElement("span"));
    box.rows = numbers.children.length + 1;
  };
  const keep = () => sessionStorage.setItem(key, JSON.stringify({ text: box.value, base: base.value }));
  // With its own base, an old draft cannot be saved over a newer text unseen.
  const show = (state) => {
    box.value = state.text;
    base.value = state.base;
    grow();
  };

  const draft = JSON.parse(sessionStorage.getItem(key));
  if ("posted" in box.dataset && performance.getEntriesByType("navigation")[0].type === "navigate") keep();
  else if (draft && draft.text.trim() !== served.text.trim()) {
    show(draft);
    notice.hidden = false;
  }
  notice.querySelector("button").addEventListener("click", () => {
    show(served);
    sessionStorage.removeItem(key);
    notice.hidden = true;
  });
  box.addEventListener("input", () => {
    grow();
    keep();
  });
  box.form.addEventListener("submit", () => {
    leavingByForm = true;
    sessionStorage.setItem("submitted", key);
  });
  window.addEventListener("beforeunload", (event) => {
    if (!leavingByForm && box.value !== served.text) event.preventDefault();
  });
}
