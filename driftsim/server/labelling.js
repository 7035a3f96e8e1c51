"use strict";
// Text from the sample only ever goes in as a text node. The buttons are made once, and never move under the pointer.
const DOUBLE_CLICK_MS = 400, NEXT_DIGIT_MS = 700;
const byId = (id) => document.getElementById(id);
const done = [];
let sample, labels, at = -1, asking = 0, typed = "", typing, clickedOn, lastClick = { timeStamp: -Infinity };

function make(name, className, ...children) {
  const node = document.createElement(name);
  node.className = className;
  node.append(...children);
  return node;
}

const labelOf = (item, question) => labels.of(item.id, question.name);
const firstOpen = (item) => sample.questions.findIndex((question) => labelOf(item, question) === null);
const boxes = () => [...byId("questions").children];

// A choice that is a number is typed as that number. Words are counted, or lettered if they stand among numbers.
function keysOf(question) {
  const choices = sample.order[question.name], isNumber = (choice) => /^[+-]?\d+(\.\d+)?$/.test(choice);
  const letters = [..."abcdefghijklmnopqrstvwxyz"];
  const keyOf = (choice, n) => (isNumber(choice) ? choice.replace("+", "") : choices.some(isNumber) ? letters.shift() ?? "" : `${n + 1}`);
  return choices.map((choice, n) => ({ choice, key: keyOf(choice, n) }));
}

function tell(text, trouble) {
  if (byId("status").textContent !== text) byId("status").textContent = text;
  byId("status").className = trouble ? "trouble" : "";
}

function show() {
  const finished = sample.items.filter((item) => firstOpen(item) < 0).length, unsaved = labels.waiting.length;
  Object.assign(byId("progress"), { max: sample.items.length, value: finished });
  const state = finished < sample.items.length ? `${finished} done` : unsaved ? "Answered, but not saved yet" : "All done, thank you";
  byId("count").textContent = `${labels.rater}: item ${at + 1} of ${sample.items.length}. ${state}`;
  byId("undo").setAttribute("aria-disabled", !done.length);
  boxes().forEach((box, index) => {
    box.classList.toggle("current", index === asking);
    for (const button of box.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", button.value === labelOf(sample.items[at], sample.questions[index]));
    }
  });
  if (typed) tell(`Typing ${typed}`);
  else if (!labels.trouble) tell(unsaved ? "Saving" : "All saved");
  else if (unsaved) tell(`${unsaved} not saved yet: ${labels.trouble}. They are kept in this browser, which keeps trying.`, true);
  else tell(`Not connected: ${labels.trouble}. New labels will wait in this browser.`, true);
}

function mark(index, follow) {
  [asking, typed] = [index, ""];
  show();
  if (follow) boxes()[index]?.scrollIntoView({ block: "nearest" });
  if (byId("questions").contains(document.activeElement)) boxes()[index]?.focus({ preventScroll: true });
}

function goTo(index, question) {
  const next = Math.min(Math.max(index, 0), sample.items.length - 1), moves = next !== at;
  at = next;
  if (moves) {
    byId("dialogue").replaceChildren(...sample.items[at].turns.flatMap(([who, text]) => [make("dt", "", who), make("dd", who, text)]));
    byId("dialogue").scrollTop = 0;
    window.scrollTo(0, 0);
  }
  mark(question ?? Math.max(firstOpen(sample.items[at]), 0), false);
}

// With nothing left, no question is marked, so that a further key overwrites nothing.
function goToNextOpen() {
  const open = [...sample.items.keys()].filter((index) => firstOpen(sample.items[index]) >= 0);
  goTo(open.find((index) => index >= at) ?? open[0] ?? at, open.length ? undefined : -1);
}

function answer(index, label, byKey) {
  const [item, question] = [sample.items[at], sample.questions[index]], before = labelOf(item, question);
  byId("notice").textContent = "";
  if (label !== before) {
    done.push({ at, index, before, label });
    labels.set(item.id, question.name, label);
  }
  const isLast = index === sample.questions.length - 1;
  if (before === null && firstOpen(item) >= 0) mark(firstOpen(item), byKey);
  else if (before === null || (isLast && byKey)) goToNextOpen();
  else mark(isLast ? -1 : index + 1, byKey);
}

function undo() {
  if (!done.length) return;
  const last = done.pop();
  labels.set(sample.items[last.at].id, sample.questions[last.index].name, last.before, last.label);
  goTo(last.at, last.index);
}

// The first click may have brought up the next dialogue, which the second must not label.
function dropSecondClick(event) {
  if (event.target.closest("header, form") && !lastClick.target?.closest("fieldset")) return;
  const near = Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY) < 12;
  const isQuick = event.detail === 1 && near && event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS;
  const again = event.detail > 1 || (isQuick && at !== clickedOn);
  [lastClick, clickedOn] = [event, at];
  if (again) event.stopPropagation();
}

function questionBox(question, index) {
  const buttons = keysOf(question).map(({ choice, key }) => {
    const explained = question.choices[choice];
    const button = make("button", explained ? "explained" : "", ...(key === choice ? [] : [make("kbd", "", key)]), choice, make("small", "", explained));
    button.value = choice;
    button.addEventListener("click", (event) => answer(index, choice, !event.detail));
    return button;
  });
  const box = make("fieldset", "", make("legend", "", question.text), make("p", "quiet", question.guidelines), ...buttons);
  return Object.assign(box, { tabIndex: -1 });
}

// "1" may be the start of "10", so it waits a moment for a second digit.
function finishTyping() {
  clearTimeout(typing);
  const found = typed && keysOf(sample.questions[asking]).find(({ key }) => key === typed);
  typed = "";
  if (found) answer(asking, found.choice, true); else show();
}

function type(character) {
  const fitting = (start) => (asking < 0 ? [] : keysOf(sample.questions[asking]).filter(({ key }) => key.startsWith(start)));
  if (typed && !fitting(typed + character).length) finishTyping();
  const fits = fitting(typed + character);
  if (!fits.length) return false;
  clearTimeout(typing);
  typed += character;
  if (fits.every(({ key }) => key === typed)) finishTyping();
  else if (fits.some(({ key }) => key === typed)) typing = setTimeout(finishTyping, NEXT_DIGIT_MS);
  show();
  return true;
}

function onKey(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const step = (by) => mark((Math.max(asking + by, -1) + sample.questions.length) % sample.questions.length, true);
  const action = {
    u: undo, ArrowLeft: () => goTo(at - 1), ArrowRight: () => goTo(at + 1), ArrowUp: () => step(-1), ArrowDown: () => step(1),
    Enter: typed && (() => {}),
  }[event.key];
  if (action) {
    finishTyping();
    action();
  }
  if (action || (event.key.length === 1 && type(event.key))) event.preventDefault();
}

function changed(notice) {
  if (notice) byId("notice").textContent = notice;
  if (at >= 0) show();
}

async function start() {
  const rater = byId("name").value.trim();
  try {
    sample = await api("sample");
    await (labels = new Labels(sample, rater, changed)).load();
  } catch (error) {
    return tell(`Cannot start: ${error.message}.`, true);
  }
  localStorage.setItem("driftsim rater", rater);
  [byId("start").hidden, byId("work").hidden] = [true, false];
  byId("questions").replaceChildren(...sample.questions.map(questionBox));
  document.addEventListener("keydown", onKey);
  goToNextOpen();
  labels.keepInStep();
}

byId("name").value = localStorage.getItem("driftsim rater") ?? "";
byId("start").addEventListener("submit", (event) => { event.preventDefault(); start(); });
window.addEventListener("hashchange", () => { if (at < 0 && byId("status").className) start(); });
document.addEventListener("click", dropSecondClick, true);
document.addEventListener("pointerdown", () => typed && finishTyping(), true);
byId("previous").addEventListener("click", () => goTo(at - 1));
byId("next").addEventListener("click", () => goTo(at + 1));
byId("undo").addEventListener("click", undo);
window.addEventListener("beforeunload", (event) => { if (labels?.waiting.length) event.preventDefault(); });
