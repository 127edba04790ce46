// Starts the explorer in a page that holds its own data.

new Explorer(document.getElementById("tree")).show(JSON.parse(document.getElementById("data").textContent), "page");
