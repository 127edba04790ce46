// Starts the explorer as a Streamlit component. This runs again whenever its data changes.

// Leaving a tab unmounts the component, so what must outlast that is kept on the page.
const memories = (globalThis[Symbol.for("id3 explorer")] ??= new Map());
const mounted = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  if (!memories.has(data.key)) memories.set(data.key, {});
  if (!mounted.has(parentElement)) {
    mounted.set(parentElement, { explorer: new Explorer(parentElement, memories.get(data.key)) });
  }
  const instance = mounted.get(parentElement);
  const { explorer } = instance;
  explorer.onChange = ({ fingerprint, selected, wanted }) => setTriggerValue("view", { fingerprint, selected, wanted });
  explorer.element.style.setProperty("--height", data.height ? `${data.height}px` : "var(--tree-height)");
  if (instance.tree !== data.tree || instance.view !== data.view) {
    explorer.show(JSON.parse(data.tree), data.view, data.selected);
  }
  if (data.selections > explorer.view.selections) explorer.follow(data.selected, data.selections);
  Object.assign(instance, data);
  return () => {
    explorer.destroy();
    mounted.delete(parentElement);
  };
}
