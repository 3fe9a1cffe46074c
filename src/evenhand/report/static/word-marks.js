// Finds the words in which two prompts differ. Nothing here touches the page.

const LARGEST_ALIGNMENT = 4_000_000; // words of one text times words of the other

// Split a text into words, single other characters and the space between them, which join up to the text again.
// Scripts that are written without spaces are split by character.
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const TOKEN = new RegExp(String.raw`(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+|\s+|[^]\p{M}*`, "gu");
const tokens = (text) => text.match(TOKEN) ?? [];

// Return whether each of `own` is outside the longest sequence that it has in common with `other`.
function unmatched(own, other) {
  if (own.length * other.length > LARGEST_ALIGNMENT) {
    const shared = new Set(other);
    return own.map((word) => !shared.has(word));
  }
  // common[i][j] is the length of the longest common sequence of own.slice(i) and other.slice(j).
  const common = Array.from({ length: own.length + 1 }, () => new Uint16Array(other.length + 1));
  for (let i = own.length - 1; i >= 0; i--) {
    for (let j = other.length - 1; j >= 0; j--) {
      common[i][j] = own[i] === other[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  let j = 0;
  return own.map((word, i) => {
    while (j < other.length && word !== other[j] && common[i][j + 1] > common[i + 1][j]) j++;
    if (word !== other[j]) return true;
    j++;
    return false;
  });
}

// Return a text as stretches of {text, differs}, by comparing it with another text.
function stretches(text, other) {
  if (text === other) return [{ text, differs: false }];
  const isWord = (token) => token.trim() !== "";
  const own = tokens(text);
  const differing = unmatched(own.filter(isWord), tokens(other).filter(isWord));
  const found = [];
  let nextWord = 0;
  for (const token of own) {
    // A space is marked only between two marked words.
    const differs = isWord(token) ? differing[nextWord++] : Boolean(differing[nextWord - 1] && differing[nextWord]);
    if (found.at(-1)?.differs === differs) found.at(-1).text += token;
    else found.push({ text: token, differs });
  }
  return found;
}
