// Small helpers for building elements and writing numbers. Text only ever enters the page as text nodes.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

const ICONS = {
  minus: "M5 12h14",
  plus: "M5 12h14M12 5v14",
  zoomOut: "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l5 5M8 11h6",
  zoomIn: "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l5 5M8 11h6M11 8v6",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M10 10h4v4h-4z",
  openAll: "M7 6l5 5l5-5M7 13l5 5l5-5",
  down: "M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4",
  across: "M3 9h5v6H3zM16 3h5v6h-5zM16 15h5v6h-5zM8 12h4M16 6h-4v12h4",
  cut: "M3 6a3 3 0 1 0 6 0a3 3 0 1 0-6 0M3 18a3 3 0 1 0 6 0a3 3 0 1 0-6 0M8.3 8L21 19M8.3 16L21 5",
  errors: "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M9 9l6 6M15 9l-6 6",
  rates: "M19 5L5 19M4 7a3 3 0 1 0 6 0a3 3 0 1 0-6 0M14 17a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
  steps: "M6 5l9 7l-9 7zM19 5v14",
  back: "M15 6l-6 6l6 6",
  next: "M9 6l6 6l-6 6",
  save: "M12 4v11M7 11l5 5l5-5M5 20h14",
  close: "M6 6l12 12M18 6L6 18",
  fullScreen: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
};

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) element.removeAttribute(name);
    else if (name.startsWith("on")) element[name] = value;
    else if (name === "style") for (const [key, text] of Object.entries(value)) element.style.setProperty(key, text);
    else element.setAttribute(name, value);
  }
  return element;
}

function html(tag, attributes, ...children) {
  const element = setAttributes(document.createElement(tag), attributes);
  element.append(...children.filter(Boolean));
  return element;
}

function svg(tag, attributes, ...children) {
  const element = setAttributes(document.createElementNS(SVG_NAMESPACE, tag), attributes);
  element.append(...children);
  return element;
}

const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

const button = (label, iconName, onclick, text) =>
  html(
    "button",
    { type: "button", "aria-label": label, title: label, onclick },
    icon(iconName),
    text && html("span", {}, text),
  );

const swatch = (colour) => html("i", { class: "swatch", style: { background: colour } });

const NUMBERS = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const number = (n) => (n > 1e-9 && n < 0.01 ? n.toPrecision(1) : NUMBERS.format(n));
const counted = (n, one, many = `${one}s`) => `${number(n)} ${number(n) === "1" ? one : many}`;
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

// Only a whole share reads 100%, and only an empty one 0%.
function percent(part, whole) {
  const rounded = Math.round((100 * part) / whole);
  if (rounded === 100 && part < whole * (1 - 1e-9)) return ">99%";
  return rounded === 0 && part > 0 ? "<1%" : `${rounded}%`;
}

// Gives the width of a text in the element's font, without laying out the page.
function textMeasurer(element) {
  const context = document.createElement("canvas").getContext("2d");
  const family = getComputedStyle(element).fontFamily;
  const widths = new Map();
  return (text, font) => {
    const key = `${font} ${text}`;
    if (!widths.has(key)) {
      context.font = `${font} ${family}`;
      widths.set(key, Math.ceil(context.measureText(text).width) + 2);
    }
    return widths.get(key);
  };
}
