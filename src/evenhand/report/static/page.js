"use strict";

// Open the folds around the target of a link, as not every browser does that itself.
function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  let fold;
  while ((fold = target?.closest("details:not([open])"))) {
    fold.open = true;
    target.scrollIntoView();
  }
}
addEventListener("hashchange", revealTarget);
revealTarget();

// Folded parts that belong on paper are opened for printing, in browsers whose styles cannot do it.
addEventListener("beforeprint", () => {
  const isShort = document.querySelector("#print-all:not(:checked)");
  const folded = [...document.querySelectorAll(`${isShort ? ".alerts" : ""} details.printed:not([open])`)];
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
