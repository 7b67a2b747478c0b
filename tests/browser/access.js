/**
 * Runs in the page. It chooses each row in both themes, and lists what falls short of WCAG 2.2 AA: 4.5:1 for text, 3:1
 * for the edge of a control and for a line that carries meaning, and a least size for all that can be pressed.
 */
export function accessFaults(leastTarget) {
  const faults = new Set();
  const channels = (colour) => [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
  const over = ([r, g, b, alpha], behind) => [r, g, b].map((value, i) => alpha * value + (1 - alpha) * behind[i]);
  const behind = (element) =>
    element ? over(channels(getComputedStyle(element).backgroundColor), behind(element.parentElement)) : [255, 255, 255];
  const linear = (value) => (value <= 10.31 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  const nameOf = (element) => `${element.localName}#${element.id}.${element.classList}`;

  function requireContrast(element, colour, least, opacity = 1) {
    const ground = behind(element);
    const [r, g, b, alpha] = channels(colour);
    const [low, high] = [luminance(over([r, g, b, alpha * opacity], ground)), luminance(ground)].sort((x, y) => x - y);
    const ratio = (high + 0.05) / (low + 0.05);
    if (!(ratio >= least)) faults.add(`${nameOf(element)} has a contrast of ${ratio.toFixed(2)}`);
  }

  function measure(element) {
    const style = getComputedStyle(element);
    const { width, height } = element.getBoundingClientRect();
    if ([...element.childNodes].some((child) => child instanceof Text && child.data.trim())) {
      requireContrast(element, element instanceof SVGElement ? style.fill : style.color, 4.5);
    }
    if (element.matches("#search")) requireContrast(element, getComputedStyle(element, "::placeholder").color, 4.5);
    if (element.matches("button:not(.row, #play), select, #search")) requireContrast(element, style.borderTopColor, 3);
    if (element.matches("path:not(.axes-edge, .pivot)") && style.stroke !== "none") {
      requireContrast(element, style.stroke, 3, style.strokeOpacity);
    }
    if (element.matches("button, select, input, summary, .plot svg") && Math.min(width, height) < leastTarget) {
      faults.add(`${nameOf(element)} is ${width} by ${height}`);
    }
  }

  for (const row of document.querySelectorAll(".row")) {
    row.click();
    for (let theme = 0; theme < 2; theme++) {
      document.querySelector("#theme").click();
      for (const element of document.body.querySelectorAll("*")) if (element.checkVisibility()) measure(element);
    }
  }
  return [...faults];
}
