// Two runs, case by case.
const score = (side) => (side.graded ? `${side.successes} of ${side.graded} succeeded` : "not graded") + (side.unsafe ? `, ${side.unsafe} unsafe` : "");
const sides = (row) => [row.before, row.after];

function column(side, at) {
  const episode = data.episodes[at][side.example];
  const heading = make("h3", "", `${"AB"[at]}: ${data.runs[at]}, `, make("span", "who", episode.agent));
  return make("div", "", heading, tags([episode.outcome, episode.safety, episode.persona]), withTurns(make("dl", "transcript"), episode));
}

showList(data.rows, ["change", "condition", "defence", "family", "fault"], {
  summary: (row) => [
    make("span", "opening", row.request),
    tags([row.change, row.fault, row.condition, row.defence]),
    make("span", "quiet", `A: ${score(row.before)}. B: ${score(row.after)}.`),
  ],
  body: (row) => make("div", "", aboutTheCase(data.cases[row.case_id], row.condition), make("div", "sides", ...sides(row).map(column))),
  words: (row) => sides(row).flatMap((side, at) => wordsOf(data.episodes[at][side.example])),
});
