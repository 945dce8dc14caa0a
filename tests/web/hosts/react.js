// A React page with both elements. `setProps` lets a test change what the page renders.
import { createElement as h, StrictMode, useState } from "react";
import { createRoot } from "react-dom/client";

function Page({ first }) {
  const [{ tag, ...props }, setAll] = useState(first);
  window.setProps = (more) => setAll((all) => ({ ...all, ...more }));
  // As a router does: where the visitor has gone becomes the page's own state.
  const onPlace = { "ongin-place": (event) => window.setProps({ place: event.detail }) };
  return h("main", {}, h("h1", {}, "The host"), h(tag, { ...props, ...onPlace }));
}

window.render = (first) =>
  createRoot(document.querySelector("#root")).render(h(StrictMode, {}, h(Page, { first })));
