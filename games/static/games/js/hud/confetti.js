import { animate } from "../lib/dom.js";

const PIECES = 36;

/** @param {HTMLElement} sheet */
export function confetti(sheet) {
  for (let index = 0; index < PIECES; index++) {
    const piece = document.createElement("i");
    piece.className = "confetti";
    piece.style.left = `${Math.random() * 100}%`;
    const drift = (Math.random() - 0.5) * 160;
    const fall = animate(
      piece,
      { transform: ["none", `translate(${drift}px, 105vh) rotate(${drift * 9}deg)`] },
      { duration: 1600 + Math.random() * 1200, delay: Math.random() * 600, easing: "ease-in" },
    );
    if (!fall) return;
    fall.onfinish = () => piece.remove();
    sheet.append(piece);
  }
}
