// Keeping a notice in view, however the page is scrolled.
import { h } from "./dom.js";

const WHOLLY = 0.98;

/**
 * The notice stays in the flow of the page, where it covers nothing. While that place is out of
 * view, it floats. It does so as a popover, which no style of a host's page can clip or cover.
 * @param {HTMLElement} notice @param {string} [style] classes for its place
 */
export function pinned(notice, style = "") {
  const place = h(`div.pin.${style}`, {}, notice);
  /** @param {IntersectionObserverEntry[]} entries */
  const follow = (entries) => {
    const floats = notice.isConnected && entries[entries.length - 1].intersectionRatio < WHOLLY;
    if (floats === notice.classList.contains("floating")) return;
    place.style.height = floats ? `${place.offsetHeight}px` : "";
    notice.classList.toggle("floating", floats);
    notice.popover = floats ? "manual" : null;
    if (floats) notice.showPopover?.();
  };
  new IntersectionObserver(follow, { threshold: WHOLLY }).observe(place);
  return place;
}
