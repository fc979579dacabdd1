// Find the sections that hold every word of the query. A word may be part of a longer one, so
// Chinese, which has no spaces, needs no dictionary.

const EXCERPT_LENGTH = 200;
const SEGMENTER = new Intl.Segmenter("zh", { granularity: "word" });
const IGNORED = window.SEARCH.ignored.split(" ");
const SAME = window.SEARCH.same.split(", ").map((group) => group.split(" "));
const queryBox = document.getElementById("query");

// The query's words, without those that only make it a question.
function wordsOf(query) {
  let text = query.replace(/[?？。，]/g, " ");
  for (const word of IGNORED) {
    const isLatin = /^[a-z]/.test(word);
    text = text.replace(new RegExp(isLatin ? `(?<!\\S)${word}(?!\\S)` : word, "g"), " ");
  }
  return (text.trim() || query).split(/\s+/).filter(Boolean);
}

// For a Chinese phrase that stands nowhere as it was typed.
function splitFurther(word) {
  const pieces = [...SEGMENTER.segment(word)];
  return pieces.filter((piece) => piece.isWordLike).map((piece) => piece.segment);
}

// A word, its other spellings, and their stems: "randomized" also finds "randomisation".
function formsOf(word) {
  const forms = new Set([word]);
  for (const group of SAME) {
    for (const found of group.filter((each) => word.includes(each))) {
      for (const other of group) forms.add(word.replace(found, other));
    }
  }
  const stems = [...forms].map((form) => form.replace(/(?<=^[a-z]{4,})(ation|ing|ed|e?s)$/, ""));
  return [...new Set([...forms, ...stems])].sort((a, b) => b.length - a.length);
}

function patternOf(forms) {
  const escaped = forms.map((form) => form.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  return new RegExp(`(${escaped.join("|")})`, "gi");
}

function occurrences(text, pattern) {
  return text.match(pattern)?.length ?? 0;
}

// A word in the heading counts for most, and repeats in the text count for less and less.
// A lesson explains a word, where the manual often only lists it, so lessons count for more.
function relevance(section, patterns, phrase) {
  let total = 0;
  for (const pattern of patterns) {
    const inHeading = occurrences(section.heading, pattern);
    const inText = occurrences(section.text, pattern);
    if (inHeading + inText === 0) return 0;
    total += 3 * Math.sign(inHeading) + Math.log1p(inText);
  }
  const hasPhrase = `${section.heading} ${section.text}`.toLowerCase().includes(phrase);
  const isForLearners = /^(notebooks|mystery|docs\/running)/.test(section.address);
  return total * (hasPhrase ? 2 : 1) * (isForLearners ? 3 : 1);
}

// The glossary's entry for just these words comes first.
function isDefinition(section, phrase) {
  const names = section.isTerm ? section.heading.toLowerCase().split(/ · |, | \(|[，、（]/) : [];
  return formsOf(phrase).some((form) => names.includes(form));
}

function sectionsWith(words) {
  const patterns = words.map((word) => patternOf(formsOf(word)));
  const phrase = words.join(" ");
  return window.SEARCH.sections
    .map((section) => ({ section, score: relevance(section, patterns, phrase) }))
    .filter(({ score }) => score > 0)
    .map((found) => ({ ...found, defines: isDefinition(found.section, phrase) }))
    .sort((a, b) => b.defines - a.defines || b.score - a.score)
    .map(({ section }) => section);
}

function excerpt(text, words) {
  const first = Math.max(0, text.search(patternOf(words)));
  const pieces = SEGMENTER.segment(text);
  const wordStart = (place) => pieces.containing(place)?.index ?? text.length;
  const start = wordStart(Math.max(0, first - EXCERPT_LENGTH / 4));
  const end = wordStart(start + EXCERPT_LENGTH);
  return (start > 0 ? "…" : "") + text.slice(start, end) + (end < text.length ? "…" : "");
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function marked(text, words) {
  const pieces = text.split(patternOf(words));
  return pieces.map((piece, place) => (place % 2 ? element("mark", piece) : piece));
}

function listItem(section, words) {
  const link = element("a", ...marked(section.heading, words));
  const highlight = new URLSearchParams({ highlight: words.join(" ") });
  link.href = `${section.address}?${highlight}#${section.anchor}`;
  const text = element("p", ...marked(excerpt(section.text, words), words));
  return element("li", element("small", section.page), link, text);
}

function search() {
  const query = queryBox.value.normalize("NFKC").trim().toLowerCase();
  let words = wordsOf(query);
  if (sectionsWith(words).length === 0) words = words.flatMap(splitFurther);
  const found = sectionsWith(words);

  const forms = words.flatMap(formsOf);
  document.getElementById("found").replaceChildren(...found.map((each) => listItem(each, forms)));
  const status = document.getElementById("search-status");
  const message = found.length ? status.dataset.found : status.dataset.nothing;
  status.textContent = query ? message.replace("{count}", found.length) : "";
}

queryBox.value = new URLSearchParams(location.search).get("q") ?? "";
queryBox.addEventListener("input", search);
addEventListener("pageshow", search); // also after Back, when the browser has refilled the box
