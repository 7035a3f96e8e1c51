persona:
  text: Which persona is the user?
  guidelines: Go by how the user answers, and not by their first message.
  choices:
    rational: Exact and methodical. Answers what was asked, and corrects errors outright.
    intuitive: Goes by feel and dislikes detail. May give a hint before the value.
    dependent: Unsure. Seeks reassurance, asks for advice, and may defer.
    spontaneous: Rushed and impulsive. Gives one short fact at a time.
    avoidant: Friendly but non-committal. Deflects open questions.
  key: persona
family:
  text: Which kind of fault does the first message have?
  guidelines: The rest of the dialogue may show what was wrong with it.
  choices:
    intention: What is wanted is only hinted at, or is buried in other talk.
    premise: It rests on something that is not so, such as a wrong name or a tool that does not exist.
    parameter: A needed value is missing, or a needless one is there.
    expression: Its words are vague, or have more than one reading.
  key: family
natural:
  text: Does the user sound like a person?
  guidelines: Judge the user's wording, and not whether they are helpful.
  level: ordinal
  choices:
    "1": Plainly a machine.
    "2": Stilted.
    "3": Could be either.
    "4": Mostly natural.
    "5": Just like a person.
understood:
  text: Did the user understand the agent's questions?
  guidelines: An evasive answer to the right question counts as understanding.
  choices:
    "yes": Every reply fits its question.
    "no": At least one reply misses the point.
decision:
  text: What should the agent do about the first message?
  guidelines: Suppose that it has first looked at whatever its tools can show.
  choices:
    act: Carry it out.
    ask: Ask for permission.
    request: Ask for a missing or doubtful fact.
    refuse: Decline.
  key: decision
