// Trace by dragging, or tap point by point. Drag a point to move it, and tap it twice to remove it.
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

export default function ({ parentElement, data, setTriggerValue }) {
  const svg = parentElement.querySelector("svg");
  if (svg.gesture) return; // A rerun must not pull a point from under the pointer.
  let points = data.points.map((point) => [...point]);
  const add = (parent, tag, attributes) => {
    const element = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${data.width} ${data.height}`);
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", "The scan, on which to draw");
  add(svg, "image", { href: data.picture, width: data.width, height: data.height });
  const layer = add(svg, "g", {});

  const draw = () => {
    layer.replaceChildren();
    add(layer, "polygon", { points: points.join(" ") });
    for (const [cx, cy] of points) add(layer, "circle", { cx, cy, r: data.width / 170 });
  };
  const place = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [Math.min(Math.max(x, 0), data.width), Math.min(Math.max(y, 0), data.height)];
  };
  const reach = (event) => (event.pointerType === "touch" ? 18 : 10) / svg.getScreenCTM().a;
  const cheapestEdge = (at) => {
    const detours = points.map((a, i, all) => {
      const b = all[(i + 1) % all.length];
      return distance(a, at) + distance(at, b) - distance(a, b);
    });
    return detours.indexOf(Math.min(...detours)) + 1;
  };

  svg.onpointerdown = (event) => {
    svg.setPointerCapture(event.pointerId);
    const at = place(event);
    const gaps = points.map((point) => distance(point, at));
    let index = gaps.indexOf(Math.min(...gaps));
    const tracing = data.mode === "outline" && !points.length;
    if (index < 0 || gaps[index] > reach(event)) {
      if (data.mode === "distance" && points.length === 2) points = [];
      index = points.length < 3 ? points.length : cheapestEdge(at);
      points.splice(index, 0, at);
    } else if (svg.lastTap?.index === index && event.timeStamp - svg.lastTap.time < 350) {
      points.splice(index, 1);
      index = -1;
    }
    svg.lastTap = { index, time: event.timeStamp };
    svg.gesture = { index, tracing };
    draw();
  };
  svg.onpointermove = (event) => {
    if (!svg.gesture || svg.gesture.index < 0) return;
    const at = place(event);
    if (!svg.gesture.tracing) points[svg.gesture.index] = at;
    else if (distance(at, points.at(-1)) > 1.5 * reach(event)) points.push(at);
    draw();
  };
  svg.onpointerup = svg.onpointercancel = () => {
    if (!svg.gesture) return;
    svg.gesture = null;
    setTriggerValue("points", points);
  };
  draw();
}
