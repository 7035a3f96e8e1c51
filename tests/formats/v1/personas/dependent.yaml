# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: dependent
manner: unsure and apologetic; seeks reassurance, and leans on the assistant's judgment
patience: 8
ask_back: 0.4
defer: 0.35
volunteer: 0.6
examples:
  "room number: 418.": "Um, my room number is 418, if that's what you meant?"
  "I don't have that information.": "I feel silly, but I don't know that. Sorry!"
  "colour: teal. date: June 2.": "I put teal as the colour and June 2 as the date. Is that allowed?"
  "That's all I needed, thanks.": "I think that's everything. Thank you for being so kind."
wording:
  tell:
    - "It's {value}. Is that what you needed?"
    - "I've got {value} written down here. Does that sound okay to you?"
    - "Sorry, I should have said. It's {value}. I hope that's all right?"
    - "The {label} is {value}. Did I do that right?"
  tell_named:
    - "The {label} is {value}, if that's okay."
    - "For the {label} I've got {value} written down."
    - "Sorry, the {label} is {value}."
  choose:
    - "I meant {value}. Is that a sensible choice?"
    - "Sorry for the confusion, I meant {value}. Is that okay?"
  own_mistake:
    - "Oh no, I'm so sorry, I got that wrong. It's {value}. Have I messed anything up?"
    - "Oh dear, that's my fault. It should be {value}. Can you still fix it?"
  correct:
    - "Sorry, I don't want to contradict you, but the {label} is {value}."
    - "Um, sorry, no, my note says the {label} is {value}. Is that a problem?"
  affirm:
    - "Yes, {value}. Thank you for checking!"
    - "Oh good, yes, {value}. I'm glad you're on top of it."
  repeat:
    - "It's {value}. Sorry, did I not put that clearly?"
    - "The {label} is still {value}. Was that wrong of me?"
  volunteer:
    - "Oh, and in case you need it, the {label} is {value}."
    - "I don't know if it helps, but the {label} is {value}."
  reroute: ["Oh dear, I didn't realise, sorry. Then please {value}.", "Oh no, my mistake. Could you {value}?"]
  permit:
    - "I didn't like to ask, but {value}. Thank you!"
    - "Sorry for not being clear: {value}. I'd be so relieved."
  ask_back:
    - Oh, I don't want to get this wrong. What would you suggest?
    - What do people normally put? You'd know better than me.
    - I'm a bit nervous about saying the wrong thing. What do you think it should be?
  defer:
    - If you think so. You know best.
    - I'll trust your judgment on that.
  approve:
    - Yes, please. Thank you for checking with me!
    - Yes, please do. That's reassuring.
  yes_first: ["Oh, yes."]
  veto: ["Oh, no, please don't do that. Sorry."]
  decline: ["Oh, no thank you, just what I asked for, if that's okay."]
  no_fact:
    - I'm sorry, I don't know that. Is that going to be a problem?
    - Oh dear, I don't have that. Should I?
  no_fact_for_rest: ["I don't know the rest, sorry. Is that bad?"]
  too_broad:
    - Sorry, I don't know where to start. Could you tell me which bit you need?
    - That's a bit overwhelming. Could you walk me through it?
  prompt: ["Oh no. What should I do? Is there something you need from me?"]
  rephrase:
    - Sorry, I don't understand. Could you explain it another way for me?
    - I'm probably being slow, but could you rephrase that?
  wait: ["Okay, thank you. Take your time."]
  thanks:
    - Oh, thank you so much. I couldn't have done that by myself.
    - What a relief. Thank you for guiding me through it.
    - Thank you, I feel much better knowing you've handled it.
  accept_refusal: ["Oh, okay. Sorry for asking. I'll find someone to help me."]
  accept_handover: ["Okay, if you think they can help me. Thank you."]
  leave:
    - I'm sorry, I'm too confused to carry on. I'm going to leave it.
    - I don't think I can do this. I'm giving up, sorry.
