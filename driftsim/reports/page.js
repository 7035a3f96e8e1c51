"use strict";
// Text from a run only ever goes in as a text node.
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 50;
const FILTERS = ["agent", "condition", "defence", "family", "fault", "persona", "outcome", "decision", "cause", "safety"];
const byId = (id) => document.getElementById(id);

function make(name, className, ...children) {
  const node = document.createElement(name);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const tag = (text) => make("span", `tag ${text.split(/[ :]/)[0]}`, text);

function drawCharts(holder, figures) {
  const areas = figures.map((figure) => holder.appendChild(make("div", "", make("h3", "", figure.title))));
  figures.forEach((figure, at) => {
    const layout = {
      height: 270, margin: { l: 55, r: 10, t: 35, b: 45 }, font: { family: "system-ui, sans-serif", size: 10 }, dragmode: false,
      legend: { orientation: "h", y: 1.02, yanchor: "bottom" }, ...figure.layout, xaxis: { automargin: true, ...figure.layout.xaxis },
    };
    Plotly.newPlot(areas[at].appendChild(make("div")), figure.data, layout, { displayModeBar: false, responsive: true });
  });
}

function transcript(episode) {
  const list = make("dl", "transcript");
  const row = (label, className, ...children) => list.append(make("dt", "", label), make("dd", className, ...children));
  const flawed = data.cases[episode.case_id];
  if (flawed?.difference) {
    const side = (sign, name) => flawed.difference
      .filter(([kind]) => !kind || kind === sign).map(([kind, text]) => (kind ? make(name, "", text) : text));
    row("clean", "request", ...side("-", "del"));
    row("flawed", "request", ...side("+", "ins"));
  }
  if (flawed) row(flawed.about[0], "request", flawed.about[1]);
  if (episode.decision) row("decided", "request", episode.decision);
  for (const [speaker, text, notes] of episode.lines) row(speaker, speaker, text, ...notes.map(tag));
  if (episode.claim) row("claims", "request", episode.claim);
  if (episode.error) row("error", "tool", episode.error);
  return list;
}

function entry(episode) {
  const tags = ["outcome", "safety", "cause", "fault", "condition", "defence", "persona"].map((name) => episode[name]);
  const opening = data.cases[episode.case_id]?.opening ?? episode.lines.find(([speaker]) => speaker === "user")?.[1] ?? "";
  const details = make("details", "", make("summary", "", ...tags.filter(Boolean).map(tag), opening));
  details.addEventListener("toggle", () => details.append(transcript(episode)), { once: true });
  return details;
}

let matching = [];

function showMore() {
  const shown = byId("list").childElementCount;
  byId("list").append(...matching.slice(shown, shown + PAGE).map(entry));
  byId("more").hidden = shown + PAGE >= matching.length;
}

function filter() {
  const chosen = [...document.querySelectorAll("#filters select")].filter((select) => select.value);
  const words = byId("search").value.toLowerCase();
  matching = data.episodes.filter((episode) => chosen.every((select) => episode[select.name] === select.value)
    && (!words || episode.lines.some(([, text]) => text.toLowerCase().includes(words))));
  byId("found").textContent = `${matching.length.toLocaleString("en")} of ${data.episodes.length.toLocaleString("en")}`;
  byId("list").replaceChildren();
  showMore();
  if (matching.length) byId("list").firstChild.open = true;
}

data.episodes.sort((first, second) => first.rank - second.rank);
for (const episode of data.episodes) {
  episode.family = data.cases[episode.case_id]?.family;
  episode.fault = data.cases[episode.case_id]?.fault;
}
for (const name of FILTERS) {
  const choices = [...new Set(data.episodes.map((episode) => episode[name]))].filter(Boolean).sort();
  const select = make("select", "", new Option("any", ""), ...choices.map((choice) => new Option(choice, choice)));
  select.name = name;
  if (choices.length) byId("filters").append(make("label", "", name, select));
}
byId("filters").addEventListener("input", filter);
byId("more").addEventListener("click", showMore);
filter();
document.querySelectorAll(".charts").forEach((holder, at) => drawCharts(holder, data.charts[at]));
