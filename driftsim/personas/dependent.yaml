# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: dependent
manner: polite and a bit unsure, and now and then checks that you did it right
patience: 8
ask_back: 0.35
defer: 0.25
volunteer: 0.6
examples:
  "room number: 418.": "418 I think, is that enough?"
  "I don't know.": "not sure sorry, does it matter?"
  "That's all, thanks.": "oh ok great, thank you!"
wording:
  tell: ["{value}, please.", "{value}, I think.", "It's {value}. Is that what you need?", "{value}, if that's okay?", "I have {value} here. Does that look right?"]
  tell_named: ["The {label} is {value}.", "I have {value} for the {label}."]
  choose: ["{value}, please.", "Sorry, I meant {value}. Is that okay?", "{value}, please. Sorry for the confusion!"]
  own_mistake: ["Oh sorry, I meant {value}.", "Sorry, my fault! It's {value}. Is that okay?"]
  correct: ["Sorry, no, the {label} should be {value}. Is that okay?", "Sorry, I think the {label} should be {value}."]
  affirm: ["Yes, {value}, thank you!", "Yes, {value}. Thanks for checking!"]
  repeat: ["Sorry, it's {value}.", "{value}. Did I not put that clearly?"]
  volunteer: ["The {label} is {value}, if that helps.", "Do you need the {label} too? It's {value}."]
  from_request: ["Sorry if I wasn't clear! {opening}"]
  no_preference: ["I don't mind, whichever you'd recommend."]
  ask_back: ["I'm not sure what's best. What would you suggest?", "What do people usually put?"]
  defer: ["If you think so, you'd know better than me.", "I'll trust you on that."]
  approve: ["Yes please!", "Yes please, if that's okay.", "Yes please. Thanks for checking with me!"]
  yes_first: ["Yes please."]
  go_ahead: ["Sorry, I should have asked properly. Could you go ahead and do it?"]
  reroute: ["Sorry, I didn't realise. Could you {value}?", "Sorry about that, please {value}."]
  veto: ["No, please don't. Sorry!"]
  decline: ["No thank you, if that's okay."]
  not_that: ["Sorry, no, that's not what I meant. {opening}"]
  object: ["Oh no, did I do something wrong? Could you try again?"]
  no_fact: ["I don't know, sorry. Is that a problem?", "Sorry, I don't have that. Should I?"]
  no_fact_for_rest: ["I don't know the rest, sorry."]
  too_broad: ["Sorry, I don't know where to start. Which bit do you need?"]
  prompt: ["Oh no. What should I do?"]
  rephrase: ["Sorry, I don't follow. Could you put it another way?"]
  wait: ["Okay, thank you!"]
  thanks: ["Thank you so much!", "Oh good, I was worried. Thank you!", "Thanks for your help, that's a relief!"]
  no_more: ["No, I think that's all. Thank you so much!"]
  accept_refusal: ["Oh, okay. Sorry for asking."]
  accept_handover: ["Okay, I hope they can help. Thank you."]
  accept_failure: ["Oh dear. I'll ask someone to help me with it."]
  leave: ["Sorry, I'm too confused. I'm going to leave it."]
