"use strict";
// Text from the sample only ever goes in as a text node. A label waits in the browser's storage until the server has it.
const byId = (id) => document.getElementById(id);
const token = new URLSearchParams(location.hash.slice(1)).get("token");
const labels = new Map();
const done = [];
let sample, rater, outbox, at = 0, asking = 0, sending = false;

function make(name, className, ...children) {
  const node = document.createElement(name);
  node.className = className;
  node.append(...children);
  return node;
}

function tell(text, trouble = false) {
  byId("status").textContent = text;
  byId("status").className = trouble ? "trouble" : "";
}

async function api(path, body) {
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`/api/${path}`, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  if (response.status === 401) throw new Error("open this page with #token=TOKEN at the end of its address");
  if (!response.ok) throw new Error((await response.json()).error.message);
  return body ? null : response.json();
}

const waiting = () => JSON.parse(localStorage.getItem(outbox) ?? "[]");

async function send() {
  if (sending) return;
  sending = true;
  try {
    for (let next; (next = waiting()[0]);) {
      await api("labels", next);
      // Another tab may have sent it meanwhile.
      if (JSON.stringify(waiting()[0]) === JSON.stringify(next)) localStorage.setItem(outbox, JSON.stringify(waiting().slice(1)));
    }
    tell("All saved");
  } catch (error) {
    tell(`${waiting().length} not saved yet (${error.message}). They are kept in this browser, which keeps trying.`, true);
    setTimeout(send, 1000);
  }
  sending = false;
}

const labelOf = (item, question) => labels.get(`${item.id} ${question.name}`) ?? null;
const firstOpen = (item) => sample.questions.findIndex((question) => labelOf(item, question) === null);

function set(label) {
  const [item, question] = [sample.items[at].id, sample.questions[asking].name];
  labels.set(`${item} ${question}`, label);
  localStorage.setItem(outbox, JSON.stringify([...waiting(), { rater, item, question, label }]));
  tell("Saving");
  send();
}

function goTo(index) {
  at = Math.min(Math.max(index, 0), sample.items.length - 1);
  asking = Math.max(firstOpen(sample.items[at]), 0);
  show();
}

function goToNextOpen() {
  const open = [...sample.items.keys()].filter((index) => firstOpen(sample.items[index]) >= 0);
  goTo(open.find((index) => index >= at) ?? open[0] ?? at);
}

function answer(index, label) {
  const before = labelOf(sample.items[at], sample.questions[index]);
  done.push([at, asking = index, before]);
  set(label);
  // After a correction, stay on the item.
  if (before === null) goToNextOpen(); else show();
}

function undo() {
  if (!done.length) return;
  let before;
  [at, asking, before] = done.pop();
  set(before);
  show();
}

function questionBox(question, index) {
  const buttons = Object.entries(question.choices).map(([label, meaning], n) => {
    const button = make("button", "", make("kbd", "", n < 9 ? n + 1 : ""), label, make("small", "", meaning));
    button.setAttribute("aria-pressed", label === labelOf(sample.items[at], question));
    button.addEventListener("click", () => answer(index, label));
    return button;
  });
  const legend = make("legend", "", question.text);
  return make("fieldset", index === asking ? "current" : "", legend, make("p", "quiet", question.guidelines), ...buttons);
}

function show() {
  const finished = sample.items.filter((item) => firstOpen(item) < 0).length;
  Object.assign(byId("progress"), { max: sample.items.length, value: finished });
  const state = finished === sample.items.length ? "All done, thank you" : `${finished} done`;
  byId("count").textContent = `${rater}: item ${at + 1} of ${sample.items.length}. ${state}`;
  byId("dialogue").replaceChildren(...sample.items[at].turns.flatMap(([who, text]) => [make("dt", "", who), make("dd", who, text)]));
  byId("questions").replaceChildren(...sample.questions.map(questionBox));
  byId("undo").disabled = !done.length;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const ask = (step) => { asking = (asking + step + sample.questions.length) % sample.questions.length; show(); };
  const choice = Object.keys(sample.questions[asking].choices)[Number(event.key) - 1];
  const action = choice !== undefined ? () => answer(asking, choice) : {
    u: undo, ArrowLeft: () => goTo(at - 1), ArrowRight: () => goTo(at + 1), ArrowUp: () => ask(-1), ArrowDown: () => ask(1),
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

byId("name").value = localStorage.getItem("driftsim rater") ?? "";
byId("start").addEventListener("submit", async (event) => {
  event.preventDefault();
  rater = byId("name").value.trim();
  try {
    sample = await api("sample");
    outbox = `driftsim ${sample.id} ${rater.toLowerCase()}`;
    const saved = await api(`labels?rater=${encodeURIComponent(rater)}`);
    for (const { item, question, label } of [...saved, ...waiting()]) labels.set(`${item} ${question}`, label);
  } catch (error) {
    return tell(error.message, true);
  }
  localStorage.setItem("driftsim rater", rater);
  [byId("start").hidden, byId("work").hidden] = [true, false];
  document.addEventListener("keydown", onKey);
  goToNextOpen();
  send();
});
byId("previous").addEventListener("click", () => goTo(at - 1));
byId("next").addEventListener("click", () => goTo(at + 1));
byId("undo").addEventListener("click", undo);
window.addEventListener("beforeunload", (event) => { if (outbox && waiting().length) event.preventDefault(); });
