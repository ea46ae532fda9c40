import { icon } from "../controls.js";
import { classes, h } from "../dom.js";
import { faceOf } from "../scene/face.js";
import { isThought, type Card } from "../scene/scene.js";

export function cardHeading(card: Card): HTMLElement {
  const face = faceOf(card);
  const className = classes("card-heading", { "is-on-path": isThought(card) && card.isOnPath });
  return h(
    "div",
    { class: className, "data-state": card.state },
    face.icon && icon(face.icon),
    h("span", { class: "heading-label" }, face.label),
    face.score && h("span", { class: "pill" }, `score ${face.score}`),
    face.tag && h("span", { class: "pill is-tag" }, face.tag),
  );
}
