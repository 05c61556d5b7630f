// Making elements, and loading data. Users' text is only ever added as text.

export const one = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const view = one("#view");

export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (value != null && value !== false) node.setAttribute(key, value);
  }
  node.append(...children.flat(2).filter((child) => child != null && child !== false));
  return node;
}

const siteTop = new URL("..", document.currentScript.src);
const loading = new Map();
window.provide = (data) => { document.currentScript.provided = data; };

export function load(path) {
  if (!loading.has(path)) {
    loading.set(path, new Promise((resolve, reject) => {
      const script = el("script", { src: new URL(path, siteTop) });
      script.onload = () => resolve(script.provided);
      script.onerror = () => { loading.delete(path); reject(new Error(path)); };
      document.head.append(script);
    }));
  }
  return loading.get(path);
}
