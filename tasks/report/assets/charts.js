// Charts by Plotly, which is loaded only when a page has one.

function chart(description, draw) {
  const node = el("div", { class: "chart", role: "img", "aria-label": description });
  node.plot = () => {
    const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);
    const { traces, x, y } = draw(colour);
    const axis = { gridcolor: colour("line"), zerolinecolor: colour("soft"), fixedrange: true, automargin: true };
    const layout = {
      xaxis: { ...axis, ...x }, yaxis: { ...axis, ...y },
      font: { color: colour("soft"), family: "system-ui, sans-serif" },
      paper_bgcolor: colour("page"), plot_bgcolor: colour("page"),
      margin: { t: 8, r: 8, b: 30, l: 36 }, hovermode: "closest",
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    };
    return Plotly.react(node, traces, layout, { displayModeBar: false, responsive: true });
  };
  return node;
}

async function drawCharts(site) {
  if (!document.querySelector(".chart")) return;
  await load(site.charts);
  await Promise.all([...document.querySelectorAll(".chart")].map((node) => node.plot()));
}

// Too small for axes or a library. All rows share one scale, so a steeper line is a larger change.
function trendLine(values, span) {
  const known = values.filter((value) => value != null);
  if (known.length < 2) return "";
  const middle = (Math.min(...known) + Math.max(...known)) / 2;
  const points = known.map((value, at) => `${(64 * at) / (known.length - 1)},${11 - (20 * (value - middle)) / span}`);
  const words = `from ${known[0].toFixed(2)} to ${known.at(-1).toFixed(2)}`;
  return el("svg", { width: 64, height: 22, role: "img", "aria-label": words }, el("polyline", { points: points.join(" ") }));
}
