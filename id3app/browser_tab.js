// Keeps the visitor's choices in this tab's sessionStorage, and takes a table that is pasted onto the page.

const STORE = "id3-choices";

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(STORE));
  } catch {
    return null; // The browser may forbid storage. Then nothing is kept.
  }
}

function store(kept) {
  try {
    sessionStorage.setItem(STORE, kept);
  } catch {
    // Forbidden or full. The page works without it.
  }
}

export default function ({ data, setStateValue, setTriggerValue }) {
  const before = stored();
  // What another session left is handed over before this one may write over it.
  const isUnheard = before && before.visit !== data.visit && Object.keys(before.tables ?? {}).length > 0;
  if (isUnheard && !data.heard) setStateValue("found", { for: data.visit, kept: before });
  else store(data.kept);

  document.onpaste = (event) => {
    const target = event.composedPath()[0];
    if (target.closest?.("input, textarea, [contenteditable], [data-testid=stDataFrame], #portal")) return;
    const text = event.clipboardData.getData("text/plain");
    if (text.trim().split("\n").length > 2 && text.length <= data.longestPaste) setTriggerValue("pasted", text);
  };
}
