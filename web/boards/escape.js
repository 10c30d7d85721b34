import { svg, write } from "../dom.js";
import { canvas } from "./geometry.js";

/** @returns {FamilyDrawing<any>} */
export function drawEscape() {
  const name = svg("text", { x: 500, y: 310, fill: "#fff", "font-size": 60 });
  return {
    element: canvas(1000, 620, 0, name),
    arrows: () => [],
    grip: { kind: "walk" },
    show({ frames, index }) {
      const { rooms, room } = frames[index].scene;
      write(name, rooms[room].name);
    },
  };
}
