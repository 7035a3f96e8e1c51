"use strict";
// A rater's labels. Each waits in the browser's storage until the server has it.
const PATIENCE_MS = 4000, CHECK_MS = 1500;

function authorization() {
  let token = /[#&]token=(.*)/.exec(location.hash)?.[1];
  if (!token) return {};
  try { token = decodeURIComponent(token); } catch { /* It has a % of its own. */ }
  return { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` };
}

async function api(path, body) {
  const request = { headers: { "Content-Type": "application/json", ...authorization() }, signal: AbortSignal.timeout(PATIENCE_MS) };
  const response = await fetch(`/api/${path}`, { ...request, ...(body && { method: "POST", body: JSON.stringify(body) }) })
    .catch((error) => { throw new Error(error.name === "TimeoutError" ? "the server does not answer" : "the server cannot be reached"); });
  if (response.status === 401) throw new Error("add #token=TOKEN to the end of this page's address, with the token that you were given");
  if (response.ok) return body ? null : response.json();
  const said = await response.json().catch(() => null);
  throw Object.assign(new Error(said?.error?.message ?? `the server answered ${response.status}`), { status: response.status });
}

class Labels {
  // `changed` is called when there may be something new to show, with a notice if an undo was refused.
  constructor(sample, rater, changed) {
    Object.assign(this, { rater, changed, outbox: `driftsim ${sample.id} ${rater.toLowerCase()}`, known: new Map(), trouble: null });
  }

  get waiting() { return JSON.parse(localStorage.getItem(this.outbox) ?? "[]"); }

  of(item, question) { return this.known.get(`${item} ${question}`) ?? null; }

  set(item, question, label, undoes = null) {
    this.known.set(`${item} ${question}`, label);
    localStorage.setItem(this.outbox, JSON.stringify([...this.waiting, { rater: this.rater, item, question, label, undoes }]));
    this.keepInStep();
  }

  async load() {
    const saved = await api(`labels?rater=${encodeURIComponent(this.rater)}`);
    this.known = new Map([...saved, ...this.waiting].map(({ item, question, label }) => [`${item} ${question}`, label]));
  }

  async send() {
    for (let next; (next = this.waiting[0]);) {
      await api("labels", next).catch((error) => {
        if (error.status !== 409) throw error;
        this.changed("That label was changed in another tab, so it was not undone.");
      });
      // Another tab may have sent it meanwhile.
      if (JSON.stringify(this.waiting[0]) === JSON.stringify(next)) localStorage.setItem(this.outbox, JSON.stringify(this.waiting.slice(1)));
    }
  }

  // It also runs while the rater is idle, to learn of another tab's labels and of a server that has gone.
  async keepInStep() {
    if (this.busy) return;
    this.busy = true;
    clearTimeout(this.timer);
    try {
      // Two tabs that both sent what is waiting could put an older label after a newer one.
      await (navigator.locks ? navigator.locks.request(this.outbox, () => this.send()) : this.send());
      await this.load();
      this.trouble = null;
    } catch (error) {
      this.trouble = error.message;
    }
    this.busy = false;
    this.timer = setTimeout(() => this.keepInStep(), this.waiting.length && !this.trouble ? 0 : CHECK_MS);
    this.changed();
  }
}
