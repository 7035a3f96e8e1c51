# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: rational
manner: exact and to the point; answers just what was asked, with no fuss
patience: 6
examples:
  "room number: 418.": "418."
  "I don't know.": "Don't have that."
  "That's all, thanks.": "Good, thanks."
wording:
  tell: ["{value}.", "{value}.", "It's {value}.", "{value}", "That would be {value}."]
  tell_named: ["The {label} is {value}.", "For the {label}, use {value}."]
  choose: ["{value}.", "I mean {value}.", "I was referring to {value}."]
  own_mistake: ["My mistake. It's {value}.", "I meant {value}.", "I had that wrong. It should be {value}."]
  correct: ["No, the {label} should be {value}.", "That's not right. The {label} should be {value}."]
  affirm: ["Correct, {value}.", "Yes, {value} is correct."]
  repeat: ["{value}.", "As I said, {value}."]
  from_request: ["As I wrote: {opening}"]
  no_preference: ["I have no preference.", "Either is acceptable."]
  approve: ["Yes.", "Yes, proceed.", "Yes, that's correct.", "Confirmed.", "Correct. Go ahead with that."]
  go_ahead: ["I do want that done. Please proceed."]
  reroute: ["In that case, {value}.", "Then {value}."]
  veto: ["No. Do not proceed.", "No, I do not approve that."]
  decline: ["No, that is not necessary.", "No, thank you."]
  not_that: ["No, that is not what I asked for. {opening}"]
  object: ["Can you try it again?"]
  no_fact: ["I don't have that information.", "I do not know.", "I don't have a record of that."]
  no_fact_for_rest: ["I don't have the other details."]
  too_broad: ["Which detail do you need, specifically?"]
  prompt: ["What do you need from me to continue?"]
  rephrase: ["I didn't follow that. Could you rephrase it?", "I don't follow. Please rephrase the question."]
  wait: [Understood., "All right."]
  thanks: ["Thank you.", "Good.", "Good, that's all I needed.", "OK, that's everything."]
  no_more: ["No, that is all I needed.", "No need. Thank you."]
  accept_refusal: ["Understood. I will find another way."]
  accept_handover: ["Understood. I will wait for them."]
  accept_failure: ["OK. I'll have to try elsewhere."]
  leave: ["This is not getting anywhere, so I will stop here."]
