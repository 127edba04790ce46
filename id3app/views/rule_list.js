export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".rules") ?? parentElement.appendChild(document.createElement("div"));
  box.className = "rules";
  if (box.shown !== data.html) box.innerHTML = box.shown = data.html; // users' text was escaped in Python
  box.onclick = ({ target }) => {
    const { sort, rule } = target.closest("[data-sort], [data-rule]")?.dataset ?? {};
    if (sort) setTriggerValue("sort", sort);
    else if (rule && !String(getSelection())) setTriggerValue("rule", rule); // a drag selects text to copy
  };
}
