"use strict";
// A list that can be filtered, and whose state is in the address. Text from a run only ever goes in as a text node.
// The one exception is an agent's Markdown, which was rendered with all HTML in it escaped.
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 50;
const byId = (id) => document.getElementById(id);
const label = (name) => data.terms[name]?.[0] ?? name.replaceAll("_", " ");
const meaning = (name) => data.terms[name]?.[1] ?? "";

function make(name, className, ...children) {
  const node = document.createElement(name);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const tag = (text, shown = text) => Object.assign(make("span", `tag ${text.split(/[ :]/)[0]}`, shown), { title: meaning(text) });
const tags = (names) => make("span", "tags", ...names.filter(Boolean).map((name) => tag(name, label(name))));

function rowsIn(list) {
  return (name, className, ...children) => {
    list.append(make("dt", "", name), make("dd", className, ...children));
    return list.lastChild;
  };
}

function aboutTheCase(flawed, condition) {
  const list = make("dl", "transcript case"), row = rowsIn(list);
  if (flawed?.difference) {
    const side = (sign, name) => flawed.difference
      .filter(([kind]) => !kind || kind === sign).map(([kind, text]) => (kind ? make(name, "", text) : text));
    row("original", "request", ...side("-", "del"));
    row("sent", "request", ...side("+", "ins"));
  }
  if (flawed) row(flawed.about[0], "request", flawed.about[1]);
  const terms = [...(flawed?.fault?.split(" + ") ?? []), condition].filter(meaning);
  if (terms.length) row("", "quiet", terms.map((name) => `${label(name)}: ${meaning(name)}`).join("\n"));
  return list;
}

function withTurns(list, episode) {
  const row = rowsIn(list);
  if (episode.decision) row("decided", "request", episode.decision);
  for (const [speaker, text, notes, html] of episode.lines) {
    const words = html ? Object.assign(make("div", "markdown"), { innerHTML: html }) : text;
    row(speaker, speaker, words, ...notes.map((note) => tag(note)));
  }
  if (episode.claim) row("claims", "request", episode.claim);
  if (episode.error) row("error", "tool", episode.error);
  if (episode.cause) row("cause", "quiet", [label(episode.cause), meaning(episode.cause)].filter(Boolean).join(": "));
  row("id", "quiet", [`episode ${episode.id}`, episode.case_id && `case ${episode.case_id}`, `task ${episode.task_id}`].filter(Boolean).join(", "));
  return list;
}

const openingOf = (episode) => data.cases[episode.case_id]?.opening ?? episode.lines.find(([speaker]) => speaker === "user")?.[1] ?? "";
const wordsOf = (episode) => [episode.id, episode.case_id, episode.task_id, episode.agent, episode.error, ...episode.lines.map(([, text]) => text)];

// Each item has an id, and a field for each filter. `view` gives its summary, its body and its words.
function showList(items, filters, view) {
  const controls = () => [...byId("filters").querySelectorAll("select, input")];
  const texts = new Map();
  let matching = [], opened = null;

  function address(open) {
    const pairs = [...controls().map((control) => [control.name, control.value]), ["open", open]];
    return `#${new URLSearchParams(pairs.filter(([, value]) => value))}`;
  }

  function entry(item) {
    const details = make("details", "", make("summary", "", ...view.summary(item)));
    const fill = () => details.childElementCount === 1 && details.append(
      view.body(item), Object.assign(make("a", "quiet", "Link to this"), { href: `#open=${encodeURIComponent(item.id)}` }));
    details.firstChild.addEventListener("click", () => {
      fill();
      opened = !details.open ? item.id : opened === item.id ? null : opened;
      history.replaceState(null, "", address(opened));
    });
    if (item.id === (opened ?? matching[0].id)) {
      fill();
      details.open = true;
    }
    return details;
  }

  function showMore() {
    const shown = byId("list").childElementCount;
    byId("list").append(...matching.slice(shown, shown + PAGE).map(entry));
    byId("more").hidden = shown + PAGE >= matching.length;
  }

  function has(item, word) {
    if (!texts.has(item)) texts.set(item, view.words(item).join("\n").toLowerCase());
    return texts.get(item).includes(word);
  }

  function filter() {
    const chosen = controls().filter((control) => control.value && control.name !== "search");
    const words = (byId("search").value.toLowerCase().match(/"[^"]+"|\S+/g) ?? []).map((word) => word.replace(/^"(.+)"$/, "$1"));
    matching = items.filter((item) => chosen.every(({ name, value }) => item[name] === value) && words.every((word) => has(item, word)));
    byId("found").textContent = `${matching.length.toLocaleString("en")} of ${items.length.toLocaleString("en")}`;
    const at = matching.findIndex((item) => item.id === opened);
    if (at < 0 && opened) [opened, byId("found").textContent] = [null, `${byId("found").textContent}. The one in the address is not among them.`];
    if (at >= PAGE) matching.unshift(...matching.splice(at, 1));
    byId("list").replaceChildren();
    showMore();
  }

  function followTheAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    for (const control of controls()) control.value = given.get(control.name) ?? "";
    opened = given.get("open");
    filter();
    if (location.hash.length > 1) (opened ? byId("list").querySelector("[open]") : byId("transcripts")).scrollIntoView();
  }

  for (const name of filters) {
    const choices = [...new Set(items.map((item) => item[name]))].filter(Boolean).sort();
    const options = choices.map((choice) => new Option(name === "agent" ? choice : label(choice), choice));
    const select = Object.assign(make("select", "", new Option("any", ""), ...options), { name });
    if (choices.length) byId("filters").append(make("label", "", name, select));
  }
  byId("filters").addEventListener("input", () => {
    opened = null;
    history.replaceState(null, "", address());
    filter();
  });
  byId("more").addEventListener("click", showMore);
  window.addEventListener("hashchange", followTheAddress);
  history.scrollRestoration = location.hash.length > 1 ? "manual" : "auto";
  followTheAddress();
}
