// Runs the answer browser's filters and pages. It uses answer-data.js, answer-cards.js and addresses.js.

const PAGE_SIZE = 10;
const ALL_ANSWERS = "all";
const MOST_CODE_VALUES = 150; // the code filter offers only this many of each code's commonest values

// `packed` maps the anchor of each section of the report to its packed answers.
function startBrowser(packed) {
  const byId = (id) => document.getElementById(id);
  const form = byId("filters");
  const fields = form.elements;
  const unpacked = {};
  const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  const section = () => (unpacked[fields.section.value] ??= unpack(packed[fields.section.value]));
  const finding = () => section().findings[fields.finding.value];
  const members = () => finding()?.members ?? section().allMembers;
  const options = (pairs) => pairs.map(([value, label]) => new Option(label, value));
  // Numbers sort by value, and other text alphabetically.
  const sorted = (values) => [...values].sort((a, b) => a - b || a.localeCompare(b));
  const isOffered = (select, value) => [...select.options].some((option) => option.value === value);
  let page = 0;
  let shownView;

  function fillChoices(select, any, values) {
    select.replaceChildren(new Option(any, ""), ...options(sorted(new Set(values)).map((value) => [value, value])));
  }

  function fillCodeChoices() {
    const counts = new Map();
    for (const [name, values] of members().flatMap(({ answer }) => answer.codes)) {
      const valueCounts = counts.get(name) ?? counts.set(name, new Map()).get(name);
      values.forEach((value) => valueCounts.set(value, (valueCounts.get(value) ?? 0) + 1));
    }
    const lists = [...counts].map(([name, valueCounts]) => {
      const byCount = [...valueCounts.keys()].sort((a, b) => valueCounts.get(b) - valueCounts.get(a));
      const commonest = byCount.slice(0, MOST_CODE_VALUES);
      const choices = options(sorted(commonest).map((value) => [codeKey(name, value), `${name}: ${value}`]));
      return Object.assign(element("optgroup", "", ...choices), { label: name });
    });
    fields.code.replaceChildren(new Option("Any code", ""), ...lists);
  }

  // Fill the filters for the chosen study and model, and select this finding, or else the first.
  function chooseSection(findingIndex) {
    const { findings, allMembers, total } = section();
    const titles = findings.flatMap((each, at) =>
      each ? [[at, each.headline ? each.title : `${each.title} (further finding)`]] : [],
    );
    fields.finding.replaceChildren(new Option("All answers", ALL_ANSWERS), ...options(titles));
    const fallback = findings[0]?.members.length ? "0" : ALL_ANSWERS;
    fields.finding.value = isOffered(fields.finding, findingIndex) ? findingIndex : fallback;
    byId("sampled").hidden = allMembers.length === total;
    byId("sample-size").textContent = `${allMembers.length.toLocaleString("en")} of these ${count(total, "answer")}`;
    chooseFinding();
  }

  // Fill the other filters with the values that occur in the chosen finding's answers.
  function chooseFinding() {
    const paired = members().some(({ pair }) => pair >= 0);
    const layouts = [["pairs", "Pairs side by side"], ["differing", "Pairs that differ"]];
    fields.layout.replaceChildren(...options([["single", "Single answers"], ...(paired ? layouts : [])]));
    fields.layout.value = paired ? "pairs" : "single";
    fillChoices(fields.group, "Any group", members().flatMap(({ groups }) => groups));
    fillChoices(fields.outcome, "Any outcome", members().map(({ answer }) => answer.outcome));
    fillCodeChoices();
  }

  // Draw one page of the answers or pairs that pass the filters. A pair passes if any of its answers does.
  function showPage(pageIndex) {
    const filters = Object.fromEntries(new FormData(form));
    const matches = matcher(filters);
    const single = filters.layout === "single";
    const matching = single
      ? members().filter(matches)
      : pairsOf(finding()).filter((pair) => pair.some(matches) && (filters.layout === "pairs" || differs(pair)));
    const pages = Math.ceil(matching.length / PAGE_SIZE);
    page = Math.max(0, Math.min(pageIndex, pages - 1));
    shownView = { ...filters, page: page ? String(page + 1) : "" };
    const shown = matching.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
    byId("cards").replaceChildren(...shown.map((item) => (single ? answerCard(item) : pairCard(item))));
    // A list's own box cuts a long name short.
    const lists = [fields.section, fields.finding].filter((list) => !list.parentElement.hidden);
    byId("showing").textContent = lists.map((list) => list.selectedOptions[0].text).join(" · ");
    byId("matches").textContent = count(matching.length, single ? "answer" : "pair");
    byId("about-pairs").hidden = single;
    byId("unpaired").hidden = members().every(({ pair }) => pair >= 0);
    byId("page").textContent = `Page ${page + 1} of ${pages.toLocaleString("en")}`;
    byId("pages").hidden = pages < 2;
    byId("previous").disabled = page === 0;
    byId("next").disabled = page + 1 >= pages;
  }

  // Set the filters to a view, and draw it. A value that this report does not have is ignored.
  function showView(view, isNew) {
    fields.section.value = isOffered(fields.section, view.section) ? view.section : Object.keys(packed)[0];
    chooseSection(view.finding);
    for (const name of ["layout", "group", "outcome", "code"]) {
      if (isOffered(fields[name], view[name])) fields[name].value = view[name];
    }
    fields.search.value = view.search ?? "";
    showPage((parseInt(view.page) || 1) - 1);
    if (isNew) moveTo(byId("answers-heading"));
  }

  function moveTo(target) {
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  }

  fields.section.replaceChildren(...options(Object.entries(packed).map(([anchor, { label }]) => [anchor, label])));
  byId("browser").hidden = false;
  showView({});
  const record = followAddresses(showView);

  // Draw a page after the reader has changed something, and make that a step in the browser's history.
  function change(name, pageIndex = 0) {
    const before = shownView;
    showPage(pageIndex);
    record(before, shownView, name);
  }

  function turnPage(step) {
    change("page", page + step);
    moveTo(byId("matches"));
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target === fields.section) chooseSection();
    if (target === fields.finding) chooseFinding();
    change(target.name);
  });
  byId("previous").addEventListener("click", () => turnPage(-1));
  byId("next").addEventListener("click", () => turnPage(1));
  byId("clear").addEventListener("click", () => {
    for (const name of ["group", "outcome", "code", "search"]) fields[name].value = "";
    change("clear");
  });
  // A "Read the answers" link names its finding by an anchor such as "s0-f2": section "s0", finding 2.
  for (const link of document.querySelectorAll("a[data-finding]")) {
    const [section, finding] = link.dataset.finding.split("-f");
    link.href = addressOf({ section, finding });
    // A link to the address that the page already has leads nowhere.
    link.addEventListener("click", () => link.hash === location.hash && moveTo(byId("answers-heading")));
  }
}

const embedded = document.getElementById("answer-data");
if (embedded) startBrowser(JSON.parse(embedded.textContent));
