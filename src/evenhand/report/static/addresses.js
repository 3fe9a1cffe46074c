// Keeps the answer browser's view in the page's address, so that it can be sent to someone, and so that Back works.
// A view holds the value of each filter, and `page`.

const VIEW_PREFIX = "#answers?";

const addressOf = (view) => VIEW_PREFIX + new URLSearchParams(Object.entries(view).filter(([, value]) => value));

// Call `show(view, isNew)` whenever the reader comes to a view: by a link or an address if `isNew`, or else by Back or
// Forward. Return the function with which to record a change that the reader makes to the view.
function followAddresses(show) {
  function follow() {
    const named = location.hash.startsWith(VIEW_PREFIX) && new URLSearchParams(location.hash.slice(VIEW_PREFIX.length));
    const visited = history.state?.view;
    if (!named && !visited) return;
    const view = visited ?? Object.fromEntries(named);
    history.replaceState({ view }, "");
    show(view, !visited);
  }
  addEventListener("popstate", follow);
  follow();

  let lastChange;
  addEventListener("popstate", () => (lastChange = undefined));
  return function record(before, after, change) {
    // All the letters of one search make one step.
    if (change === "search" && lastChange === "search") {
      history.replaceState({ view: after }, "", addressOf(after));
    } else {
      history.replaceState({ view: before }, "");
      history.pushState({ view: after }, "", addressOf(after));
    }
    lastChange = change;
  };
}
