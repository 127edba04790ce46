// Gathers the pieces of a file, and saves it once all have come.

// Streamlit may load this script anew for each piece, and may mount a piece twice.
const files = (window.id3Downloads ??= new Map());

export default function ({ data }) {
  const lineEnd = data.indexOf(10);
  const { file, name, index, count } = JSON.parse(new TextDecoder().decode(data.subarray(0, lineEnd)));
  if (!files.has(file)) files.set(file, new Array(count).fill(null));
  const pieces = files.get(file);
  if (pieces === "saved") return;
  pieces[index] = new Blob([data.subarray(lineEnd + 1)]);
  if (pieces.includes(null)) return;
  files.set(file, "saved");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(pieces, { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
