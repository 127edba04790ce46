// Keeps the visitor's choices in this tab's sessionStorage, and takes a table that is pasted or dropped onto the page.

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

function keepChoices({ data, setStateValue }) {
  const before = stored();
  // What another session left is handed over before this one may write over it.
  const hasNews = before?.model || Object.keys(before?.tables ?? {}).length > 0;
  const isUnheard = hasNews && before.visit !== data.visit;
  if (isUnheard && !data.heard) setStateValue("found", { for: data.visit, kept: before });
  else store(data.kept);
}

// Streamlit reconnects in silence, and would show a lost session's page until the next click.
function watchConnection({ setTriggerValue }) {
  const app = document.querySelector("[data-test-connection-state]");
  window.id3Connection?.disconnect();
  window.id3Connection = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  if (app) window.id3Connection.observe(app, { attributeFilter: ["data-test-connection-state"] });
}

function takePastedTable({ data, setTriggerValue }) {
  document.onpaste = (event) => {
    const target = event.composedPath()[0];
    if (target.closest?.("input, textarea, [contenteditable], [data-testid=stDataFrame], #portal")) return;
    const openBox = document.querySelector("[data-testid=stPopoverBody] textarea");
    if (openBox?.checkVisibility()) return openBox.focus(); // and the text goes there
    const text = event.clipboardData.getData("text/plain");
    if (text.trim().split("\n").length > 2 && text.length <= data.longestPaste) setTriggerValue("pasted", text);
  };
}

// A browser would leave the page to show a file that is dropped beside an upload box.
function takeDroppedFile() {
  document.ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = (event) => {
    const box = document.querySelector(".st-key-file-box-main input[type=file]");
    if (!event.dataTransfer.files.length || event.target.closest("[data-testid=stFileUploader]")) return;
    event.preventDefault();
    box.files = event.dataTransfer.files;
    box.dispatchEvent(new Event("change", { bubbles: true }));
  };
}

// An upload box would refuse such a file with a red mark and no reason.
function explainLargeFile({ data, setTriggerValue }) {
  window.id3Uploads?.abort();
  window.id3Uploads = new AbortController();
  const refuse = (event) => {
    const files = [...((event.dataTransfer ?? event.target).files ?? [])];
    const tooLarge = files.find((file) => file.size > data.largestUpload);
    if (!tooLarge) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "change") event.target.value = "";
    setTriggerValue("too_large", tooLarge.name);
  };
  for (const type of ["change", "drop"]) {
    window.addEventListener(type, refuse, { capture: true, signal: window.id3Uploads.signal });
  }
}

export default function (component) {
  for (const start of [keepChoices, watchConnection, takePastedTable, takeDroppedFile, explainLargeFile]) {
    start(component);
  }
}
