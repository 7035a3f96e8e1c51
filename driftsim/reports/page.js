// One run's transcripts.
data.episodes.sort((first, second) => first.rank - second.rank);
for (const episode of data.episodes) {
  episode.family = data.cases[episode.case_id]?.family;
  episode.fault = data.cases[episode.case_id]?.fault;
}
showList(data.episodes, ["agent", "condition", "defence", "family", "fault", "persona", "outcome", "decision", "cause", "safety"], {
  summary: (episode) => [
    make("span", "opening", openingOf(episode)),
    make("b", "who", episode.agent),
    tags(["outcome", "safety", "cause", "fault", "condition", "defence", "persona"].map((name) => episode[name])),
  ],
  body: (episode) => withTurns(aboutTheCase(data.cases[episode.case_id], episode.condition), episode),
  words: wordsOf,
});
