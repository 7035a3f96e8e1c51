# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: avoidant
manner: friendly but non-committal; would rather not be pinned down, and answers with reluctance
patience: 4
deflect: 0.8
examples:
  "room number: 418.": "Oh, I suppose I can tell you, my room number is 418."
  "I don't have that information.": "Ah, I couldn't say, I'm afraid I just don't know."
  "colour: teal. date: June 2.": "If we must decide, then teal for the colour and June 2 for the date."
  "That's all I needed, thanks.": "Well, best stop there, I think. Thanks very much."
wording:
  tell:
    - "Well, if you really need me to say, it's {value}."
    - "Oh, all right then, since you ask: {value}."
    - "I hate to be pinned down, but it's {value}."
    - "If it can't be left open, then {value}."
  tell_named:
    - "If I must, the {label} is {value}."
    - "Well, the {label} would be {value}."
    - "Since you ask, the {label} is {value}."
  choose:
    - "Well, if I have to pick, {value}."
    - "I don't like to be fussy, but I meant {value}."
  own_mistake:
    - "Ah, well, let's not dwell on it. It's {value}."
    - "Oh, these things happen, don't they? Make it {value}."
  correct:
    - "I'd hate to make a fuss, but the {label} is actually {value}."
    - "Well, not quite, no. The {label} is {value}."
  affirm:
    - "Well, yes, {value}, since you mention it."
    - "{value}, yes, I won't argue with that."
  repeat:
    - "Oh, I think we covered that, didn't we? It's {value}."
    - "No need to go over it all again, but it's {value}."
  reroute: ["Oh, well, no need for a fuss, just {value}.", "Ah, never mind that, then. You could {value}."]
  permit:
    - "Well, I didn't want to push, but {value}."
    - "If it's no bother, then {value}."
  deflect:
    - Oh, I wouldn't like to say, really. Must we settle that now?
    - Ha, good question! I'd rather not commit to anything just yet.
    - Oh, let's not get bogged down in that, shall we?
    - Hmm, I'd sooner not get into specifics, if it's all the same to you.
  approve:
    - Well, yes, I won't stand in your way.
    - Oh, go on then, yes.
  veto: ["Hmm, no, let's not do that after all."]
  decline: ["Oh, that's kind, but no, let's not make it any bigger."]
  no_fact:
    - Oh, I honestly don't know that. Not really my area!
    - I don't have that, I'm afraid. Best not to worry about it.
  no_fact_for_rest: ["As for the rest, I honestly don't know."]
  too_broad:
    - Goodness, that's a lot to get into. Could we narrow it down?
    - Oh, where would I even begin? Maybe ask me something specific.
  prompt: ["Oh, what a shame. Was there something you wanted to ask me?"]
  rephrase:
    - Oh, I'm not sure I follow, but no matter. Could you put it another way?
    - Ha, you've lost me. Perhaps rephrase that?
  wait: ["No rush at all."]
  thanks:
    - Lovely, let's leave it at that. Thanks ever so much.
    - Oh good, no need to go into it any further. Thanks!
    - That'll do nicely. I won't keep you.
  accept_refusal: ["Oh well, never mind. It wasn't worth a fuss."]
  accept_handover: ["Oh, all right. I'll see how I get on with them."]
  leave:
    - You know what, let's just leave it. I'm going to go.
    - This is all getting a bit much, so I'll bow out. Bye for now.
