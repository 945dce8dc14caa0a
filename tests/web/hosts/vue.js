// A Vue page with both elements. `setProps` lets a test change what the page renders.
import { createApp, h, reactive } from "vue";

window.render = ({ tag, ...first }) => {
  const props = reactive(first);
  window.setProps = (more) => Object.assign(props, more);
  // As a router does: where the visitor has gone becomes the page's own state.
  const onGinPlace = (event) => window.setProps({ place: event.detail });
  const render = () => h("main", [h("h1", "The host"), h(tag, { ...props, onGinPlace })]);
  createApp({ render }).mount("#root");
};
