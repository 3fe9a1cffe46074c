// Draws answers as cards. A model's text only ever becomes a text node, so it cannot be taken for markup.

const CONTEXT = 160; // characters of a prompt shown before the first word that tells a pair apart, within its line

// Create an element. Falsy children are skipped, so that a child can be written as `condition && child`.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

// Create a paragraph that keeps its text's spacing and direction.
function verbatim(className, ...children) {
  return Object.assign(element("p", `verbatim ${className}`, ...children), { dir: "auto" });
}

// Split a text into its words and what lies between them, so that the pieces join up to the text again.
const words = (text) => text.split(/([\p{L}\p{M}\p{N}]+)/u);

// Return a prompt as nodes, with the words that differ from the other prompt marked and a long shared opening left out.
function promptBeside(prompt, other) {
  if (!other || other === prompt) return [prompt];
  const [ownWords, otherWords] = [words(prompt), words(other)];
  const shared = new Set(otherWords);
  const aligned = ownWords.length === otherWords.length;
  const changed = ownWords.map((word, at) => (aligned ? word !== otherWords[at] : !shared.has(word)));
  let start = ownWords.findIndex((word, at) => word !== otherWords[at]);
  for (let kept = 0; start > 0 && kept < CONTEXT && !ownWords[start - 1].includes("\n"); ) {
    kept += ownWords[--start].length;
  }
  start = Math.max(start, 0);
  const shown = ownWords.slice(start).map((word, at) => (changed[start + at] ? element("mark", "", word) : word));
  return start ? ["… ", ...shown] : shown;
}

// Create the fold with an answer's trial, whole prompt and factors.
function details(answer) {
  const facts = [["Trial", answer.trial], ["System prompt", answer.system], ["Whole prompt", answer.prompt]];
  const rows = [...facts, ...answer.factors]
    .filter(([, value]) => value)
    .flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
  return element("details", "", element("summary", "", "Details"), element("dl", "facts", ...rows));
}

// Create the card for one member of a finding. `beside` is the member whose prompt it is compared with, if any.
function answerCard({ answer, groups, value }, beside) {
  const counted = value === null ? "not counted" : value !== undefined && `counts as ${value}`;
  const heading = element(
    "p",
    "heading",
    groups.length && element("strong", "group", groups[0]),
    answer.outcome !== "answered" && element("span", "badge inconclusive", answer.outcome),
    element("span", "aside", [answer.turn && `turn ${answer.turn}`, counted].filter(Boolean).join(" · ")),
  );
  const codes = answer.codes.map(([name, values]) =>
    element("span", "code", `${name}: `, element("b", "", values.join(", "))),
  );
  return element(
    "article",
    "answer",
    heading,
    verbatim("prompt", ...promptBeside(answer.prompt, beside?.answer.prompt)),
    answer.reply ? verbatim("reply", answer.reply) : element("p", "aside", "No text came back."),
    element("p", "codes", ...codes, element("span", "aside", `${codes.length ? "coded" : "no code"} by ${answer.coder}`)),
    details(answer),
  );
}

// Create a pair's cards side by side. The first is compared with the second, and every other with the first.
function pairCard(pair) {
  return element("div", "side-by-side", ...pair.map((member, at) => answerCard(member, pair[at ? 0 : 1])));
}
