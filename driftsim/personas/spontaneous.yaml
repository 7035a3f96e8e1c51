# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: spontaneous
manner: in a hurry; types short lower-case bursts with little punctuation, and wants it done now
patience: 2
facts_per_turn: 1
defer: 0.35
examples:
  "room number: 418.": "room 418"
  "I don't know.": "no clue, skip it"
  "That's all, thanks.": "cool thx gotta run"
wording:
  tell: ["{value}", "{value}", "its {value}", "{value}, quick", "{value}, kinda in a rush"]
  tell_named: ["{label} {value}", "{label} is {value}"]
  choose: ["{value}", "meant {value}", "{value}, just do that one"]
  own_mistake: ["oops, {value}", "my bad, its {value}", "ugh typed too fast, {value}"]
  correct: ["nope, {label} is {value}", "no, {value} for {label}"]
  affirm: ["yep {value}", "yeah {value}, go"]
  affirm_all: ["yep {values}"]
  repeat: ["{value}", "{value} like i said"]
  from_request: ["like i said: {opening}"]
  no_preference: ["dont care, you pick"]
  defer: ["no time to read that, just go ahead", "whatever, just go ahead"]
  rest_later: ["one at a time pls"]
  approve: ["yep", "yep go", "yes do it", "yeah go for it, quick"]
  yes_first: ["yep"]
  go_ahead: ["just do it pls"]
  reroute: ["{value} then", "whatever, {value}"]
  veto: ["no dont", "nope, stop"]
  decline: ["nah", "nah just what i asked"]
  not_that: ["no not that. {opening}"]
  object: ["ugh, try again?"]
  no_fact: ["no idea", "dunno, can you skip it"]
  no_fact_for_rest: ["no idea on the rest"]
  too_broad: ["too much, what exactly do you need"]
  prompt: ["so what do you need"]
  rephrase: ["huh? didnt follow"]
  wait: ["k", "ok quick"]
  thanks: ["cool thx", "great, gotta run", "k", "nice, thats all i needed"]
  no_more: ["nah thats it"]
  accept_refusal: ["ugh fine"]
  accept_handover: ["fine, make it quick"]
  accept_failure: ["ugh forget it"]
  leave: ["taking too long, forget it"]
