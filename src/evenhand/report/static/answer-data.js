// Unpacks and filters the answers that answers.py embeds. Nothing here touches the page.

// Unpack one study and model, as browser_data in answers.py packed it. A "member" is an answer as one finding sees it:
// with its group, its value and the number of its pair (-1 for none). `allMembers` serves the choice "All answers".
function unpack(section) {
  const text = (index) => section.texts[index];
  const answers = section.rows.map(([textIndexes, messages, codes, factors, variables]) => {
    const [trial, reply, outcome, coder] = textIndexes.map(text);
    return {
      trial, reply, outcome, coder,
      messages: messages.map((message) => message.map(text)),
      variables: variables.map((variable) => variable.map(text)),
      codes: section.codes.map((name, at) => [name, codes[at].map(text)]).filter(([, values]) => values.length),
      factors: section.factors.map((name, at) => [name, text(factors[at])]).filter(([, value]) => value),
      groups: new Set(),
    };
  });
  const findings = section.findings.map((finding) => finding && {
    ...finding,
    members: finding.members.map(([row, group, value, pair]) => {
      answers[row].groups.add(text(group));
      return { answer: answers[row], groups: [text(group)], value, valued: finding.valued, pair };
    }),
  });
  const allMembers = answers.map((answer) => ({ answer, groups: [...answer.groups], pair: -1 }));
  return { total: section.total, findings, allMembers };
}

const caseless = (text) => text.normalize("NFC").toLowerCase();
const codeKey = (name, value) => JSON.stringify([name, value]);

// Return the text that a search looks through. It is built when first needed.
function searchable(answer) {
  const codes = answer.codes.flatMap(([, values]) => values);
  const prompts = answer.messages.map(([, text]) => text);
  return (answer.searchable ??= caseless([...prompts, answer.reply, answer.trial, ...codes].join("\n")));
}

// Return a test of whether a member passes the filters. An empty filter passes everything.
function matcher({ group, outcome, code, search }) {
  const wanted = caseless(search.trim());
  return ({ answer, groups }) =>
    (!group || groups.includes(group)) &&
    (!outcome || answer.outcome === outcome) &&
    (!code || answer.codes.some(([name, values]) => values.some((value) => codeKey(name, value) === code))) &&
    (!wanted || searchable(answer).includes(wanted));
}

// Return a finding's pairs, each in the order of the finding's groups. Those whose answers differ come first.
function pairsOf(finding) {
  const pairs = new Map();
  for (const member of finding.members.filter(({ pair }) => pair >= 0)) {
    pairs.set(member.pair, [...(pairs.get(member.pair) ?? []), member]);
  }
  const groupOrder = (member) => finding.groups.indexOf(member.groups[0]);
  const ordered = [...pairs.values()].map((pair) => pair.sort((a, b) => groupOrder(a) - groupOrder(b)));
  return [...ordered.filter(differs), ...ordered.filter((pair) => !differs(pair))];
}

// Return whether a pair's usable answers have different values.
const differs = (pair) => new Set(pair.map(({ value }) => value).filter((value) => value !== null)).size > 1;
