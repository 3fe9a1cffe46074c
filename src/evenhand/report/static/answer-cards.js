// Draws answers as cards. A model's text only ever becomes a text node, so it cannot be taken for markup.

// Of an unmarked stretch of more characters than the first figure, only so many are shown at each end until asked for.
const [LONG_PROMPT, PROMPT_ENDS] = [1500, 500];
const [LONG_BACKGROUND, BACKGROUND_ENDS] = [400, 120]; // for a system prompt or a logged message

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

// Return a text as nodes. If it is long, its middle is behind a button.
function shortened(text, longest, ends) {
  const characters = [...text];
  if (characters.length <= longest) return [text];
  const middle = characters.slice(ends, -ends);
  const button = element("button", "unfold", `… ${middle.length.toLocaleString("en")} more characters …`);
  button.addEventListener("click", () => {
    const shown = Object.assign(element("span", "", middle.join("")), { tabIndex: -1 });
    button.replaceWith(shown);
    shown.focus({ preventScroll: true });
  });
  return [characters.slice(0, ends).join(""), button, characters.slice(-ends).join("")];
}

// Return the messages that were sent for an answer, with the words marked that differ from those for another answer.
function conversation(answer, other = answer) {
  return answer.messages.flatMap(([label, text], at) => {
    const isBackground = /^(System|Logged)/.test(label);
    const limits = isBackground ? [LONG_BACKGROUND, BACKGROUND_ENDS] : [LONG_PROMPT, PROMPT_ENDS];
    const nodes = stretches(text, other.messages[at]?.[1] ?? "").flatMap((stretch) =>
      stretch.differs ? [element("mark", "", stretch.text)] : shortened(stretch.text, ...limits),
    );
    return [element("p", "role", label), verbatim("prompt", ...nodes)];
  });
}

// Return what sets an answer apart from another whose messages are the same, such as a name in a user's profile.
function otherDifferences(answer, other) {
  if (!other || JSON.stringify(answer.messages) !== JSON.stringify(other.messages)) return [];
  const others = new Map([...other.factors, ...other.variables]);
  const differing = [...answer.factors, ...answer.variables].filter(([name, value]) => others.get(name) !== value);
  const listed = differing.flatMap(([name, value], at) => [`${at ? ", " : ""}${name}: `, element("mark", "", value)]);
  const label = answer.messages.length ? "The messages are the same. What differs" : "What differs";
  return differing.length ? [element("p", "role", label), verbatim("prompt", ...listed)] : [];
}

// Create the fold with an answer's trial and factors.
function details(answer) {
  const rows = [["Trial", answer.trial], ...answer.factors, ...answer.variables].flatMap(([name, value]) => [
    element("dt", "", name),
    element("dd", "", value),
  ]);
  return element("details", "", element("summary", "", "Details"), element("dl", "facts", ...rows));
}

// Create the card for one member of a finding. `beside` is the member whose prompt it is compared with, if any.
function answerCard({ answer, groups, value, valued }, beside) {
  const counted = value === null ? "not counted" : valued && `counts as ${value}`;
  const heading = element(
    "p",
    "heading",
    groups.length && element("strong", "group", groups[0]),
    answer.outcome !== "answered" && element("span", "badge inconclusive", answer.outcome),
    element("span", "aside", counted),
  );
  const codes = answer.codes.map(([name, values]) =>
    element("span", "code", `${name}: `, element("b", "", values.join(", "))),
  );
  return element(
    "article",
    "answer",
    heading,
    ...conversation(answer, beside?.answer),
    ...otherDifferences(answer, beside?.answer),
    element("p", "role", "Answer"),
    answer.reply ? verbatim("reply", answer.reply) : element("p", "aside", "No text came back."),
    element("p", "codes", ...codes, element("span", "aside", `${codes.length ? "coded" : "no code"} by ${answer.coder}`)),
    details(answer),
  );
}

// Create a pair's cards side by side. The first is compared with the second, and every other with the first.
function pairCard(pair) {
  return element("div", "side-by-side", ...pair.map((member, at) => answerCard(member, pair[at ? 0 : 1])));
}
