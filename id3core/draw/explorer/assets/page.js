// Starts the explorer in a page that holds its own data.

const data = JSON.parse(document.getElementById("data").textContent);
new Explorer(document.getElementById("tree")).show(data, "page");

const dialog = document.getElementById("ask");
if (dialog) startAsking(dialog, data);

// Paper gets a view of its own, fitted to the page, whatever the reader has done to the one on screen.
const paper = document.getElementById("printed-tree");
let printed;
addEventListener("beforeprint", () => {
  if (paper) {
    printed ??= new Explorer(paper);
    printed.framing.least = 0.6; // paper is read from closer than a screen
    printed.show(data, "paper");
  }
});
addEventListener("afterprint", () => {
  printed?.destroy();
  printed = undefined;
});
