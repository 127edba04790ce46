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

  // Streamlit reconnects in silence, and would show a lost session's page until the next click.
  const app = document.querySelector("[data-test-connection-state]");
  const connection = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  window.id3Connection?.disconnect();
  window.id3Connection = connection;
  if (app) connection.observe(app, { attributeFilter: ["data-test-connection-state"] });

  document.onpaste = (event) => {
    const target = event.composedPath()[0];
    if (target.closest?.("input, textarea, [contenteditable], [data-testid=stDataFrame], #portal")) return;
    const text = event.clipboardData.getData("text/plain");
    if (text.trim().split("\n").length > 2 && text.length <= data.longestPaste) setTriggerValue("pasted", text);
  };
}
