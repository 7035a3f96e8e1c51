# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: spontaneous
manner: rushed and impulsive; types in short lower-case bursts, and wants it done now
patience: 2
facts_per_turn: 1
defer: 0.5
examples:
  "room number: 418.": "room number 418, let's move"
  "I don't have that information.": "no clue, skip it"
  "colour: teal. date: June 2.": "colour teal, date June 2, hurry"
  "That's all I needed, thanks.": "done here, thanks, bye"
wording:
  tell:
    - "{value}, go go"
    - "{value}, quick pls"
    - "oh right, {value}"
    - "it's {value}, gotta run soon"
    - "{value}!"
  tell_named: ["{label} is {value}.", "{label}: {value}."]
  choose: ["{value}, obviously", "meant {value}. quick pls", "oh, {value}"]
  own_mistake:
    - "oops, typed too fast. {value}"
    - "ugh my bad, it's {value}"
    - "whoops. {value}, hurry pls"
  correct: ["nope, {label} should be {value}!", "no no, {label} is {value}!"]
  affirm: ["yep {value}.", "{value}, yep."]
  repeat: ["already said, {value}!", "{value}, like i said."]
  reroute: ["oh. {value} then", "whatever, {value}"]
  permit: ["{value}, asap", "{value}, right now", "{value}!"]
  defer: ["no time to read that, just go ahead", "whatever, just go ahead"]
  rest_later: ["too many questions at once!", "ask the rest after."]
  approve: ["yep, go!", "yes yes do it", "yep, quick"]
  yes_first: ["yep!", "yes!"]
  veto: ["no no, don't!", "nope, stop"]
  decline: ["nah, just what i asked"]
  no_fact: ["no idea, don't have that", "dunno, can't tell you"]
  no_fact_for_rest: ["no idea about the rest"]
  too_broad: ["too much. what exactly do you need?", "no time for all that. be specific!"]
  prompt: ["so what do you need?"]
  rephrase: ["huh? say it another way", "what? rephrase pls"]
  wait: ["k, hurry", "ok quick"]
  thanks: ["great thx, bye", "cool, gotta run", "ok thx!"]
  accept_refusal: ["ugh fine. bye"]
  accept_handover: ["fine, make it quick. bye"]
  leave: ["no time for this, i'm out", "taking too long. forget it, bye"]
