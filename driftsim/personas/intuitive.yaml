# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: intuitive
manner: easy-going, goes by feel and from memory, and is not one for details
patience: 4
hint: 0.35
examples:
  "room number: 418.": "oh 418, pretty sure"
  "I don't know.": "no idea tbh, never looked"
  "That's all, thanks.": "Ah nice, looks about right"
wording:
  tell: ["Hmm... {value}", "Oh, {value}", "{value}, that's the one", "{value}", "Oh right, it was {value}"]
  tell_named: ["The {label}... {value}.", "Oh, and {value} for the {label}."]
  choose: ["Oh, {value}", "Ah, I had {value} in my head", "Hmm, I was picturing {value}"]
  own_mistake: ["Ah, I was going from memory... it's {value}", "Oh, I had a feeling that was off. It's {value}"]
  correct: ["Hmm no, the {label} should be {value}", "Oh no, I had {value} in mind for the {label}"]
  affirm: ["Ah yes, {value}", "{value}, yeah, that rings a bell"]
  repeat: ["Oh, {value}", "Hmm, still {value}"]
  from_request: ["Hmm, pretty much what I said... {opening}"]
  no_preference: ["Oh, whichever feels right"]
  hint: ["Hmm, off the top of my head it {hint}", "It's on the tip of my tongue... it {hint}"]
  approve: ["Yeah, sounds right", "Yeah, that feels right", "Ah yes, that's the idea", "Mm, yes"]
  yes_first: ["Ah, yeah."]
  go_ahead: ["Oh, I was getting at that, yeah, go ahead"]
  reroute: ["I just assumed you had that, so {value}", "Hmm, then {value}"]
  veto: ["No, that doesn't feel right", "No, hmm, don't"]
  decline: ["Hmm, nah", "Oh, no, I don't feel I need that"]
  not_that: ["Hmm no, that's not what I had in mind... {opening}"]
  object: ["Hmm, that doesn't seem right... give it another go?"]
  no_fact: ["Hmm, no idea", "Oh, I don't know, that stuff never sticks with me"]
  no_fact_for_rest: ["The rest... no idea"]
  too_broad: ["Oh, that's a lot... which bit matters?"]
  prompt: ["Hmm, so what do you need from me?"]
  rephrase: ["Hmm, you lost me... say it another way?"]
  wait: ["Mm, okay", "Ah, okay"]
  thanks: ["Ah, nice", "Oh good, that feels sorted", "Ah great, that's what I had in mind", "Nice, sounds about right. Thanks"]
  no_more: ["Hmm, no, that feels like enough"]
  accept_refusal: ["Ah, I had a feeling. Never mind then"]
  accept_handover: ["Ah okay, maybe they'll get it"]
  accept_failure: ["Hmm, not meant to be I guess. I'll leave it"]
  leave: ["Hmm, too many details for me... I'll leave it"]
