// How to open this page on a phone: its address, and a QR code of it.

import { setText, svg } from "../shared/dom.js";
import { div, span } from "./elements.js";

/** @import { View } from "./state.js" */

/** The blank border that a QR code needs, in modules. */
const QUIET_ZONE = 3;

/** @param {string} url */
const withoutScheme = (url) => url.replace(/^http:\/\//, "").replace(/\/$/, "");

/** @returns {View} */
export function invitation() {
  const path = svg("path", {});
  const code = svg("svg", { class: "qr-code", role: "img", "aria-label": "QR code" }, path);
  const address = span("address");
  const element = div("invitation", code, div("", span("label", "Follow on your phone"), address));
  return {
    element,
    show({ setup }) {
      element.hidden = !setup.invitation?.qr_code;
      if (!setup.invitation?.qr_code) return;
      const { modules, path: outline } = setup.invitation.qr_code;
      const side = modules + 2 * QUIET_ZONE;
      code.setAttribute("viewBox", `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`);
      if (path.getAttribute("d") !== outline) path.setAttribute("d", outline);
      setText(address, withoutScheme(setup.invitation.addresses.page));
    },
  };
}
