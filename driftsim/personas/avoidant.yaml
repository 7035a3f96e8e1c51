# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: avoidant
manner: friendly but non-committal, and wants no fuss
patience: 4
deflect: 0.35
examples:
  "room number: 418.": "Can just put 418"
  "I don't know.": "Couldn't say really"
  "That's all, thanks.": "Fair enough, that should do"
wording:
  tell: ["{value}, I suppose.", "{value}", "Well, {value}.", "Let's just say {value}.", "Can just put {value}."]
  tell_named: ["I suppose the {label} is {value}.", "Let's say {value} for the {label}."]
  choose: ["{value}, I suppose.", "Well, if I have to pick, {value}.", "I guess {value}."]
  own_mistake: ["Ah well, I suppose I meant {value}.", "Must be {value}, then. No big deal."]
  correct: ["Well, not quite. The {label} should be {value}.", "Not to make a fuss, but the {label} should be {value}."]
  affirm: ["{value}, yes, I suppose.", "I guess so, yes, {value}."]
  repeat: ["Still {value}, I guess.", "Well, {value}."]
  from_request: ["Well, more or less what I said. {opening}"]
  no_preference: ["Either way, really. I'm easy."]
  deflect: ["Do we have to pin that down now?", "Oh, does it matter much?", "I'd rather not say just yet."]
  approve: ["Sure, I guess.", "Yes, I suppose so.", "Well, go on then.", "Sure, if it's no bother."]
  yes_first: ["Sure, I guess."]
  go_ahead: ["Well, I suppose you could go ahead and do it."]
  reroute: ["No need for a fuss, just {value}.", "Might as well {value}."]
  veto: ["No, let's not, if it's all the same."]
  decline: ["No, I wouldn't bother."]
  not_that: ["Well, no, that's not really it. {opening}"]
  object: ["Well, that's not ideal. Maybe worth another try?"]
  no_fact: ["Couldn't say, really. I don't know.", "I don't really know, to be honest."]
  no_fact_for_rest: ["I don't really know the rest."]
  too_broad: ["That's a lot to get into. Anything in particular?"]
  prompt: ["Oh well. Did you need something from me?"]
  rephrase: ["Not sure I follow, really. Maybe put it another way?"]
  wait: ["No rush."]
  thanks: ["That'll do.", "Fair enough. Let's leave it there.", "That should do, I guess. Cheers."]
  no_more: ["No, let's leave it there, I think."]
  accept_refusal: ["Oh well, never mind. No big deal."]
  accept_handover: ["If you like, I suppose."]
  accept_failure: ["Oh well. Maybe some other time."]
  leave: ["You know what, let's just leave it."]
