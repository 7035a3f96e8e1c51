# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: intuitive
manner: goes by feel and dislikes detail; thinks aloud, in impressions
patience: 4
hint: 0.6
examples:
  "room number: 418.": "Room number, room number... oh, 418, that's the one."
  "I don't have that information.": "Hm, I'm drawing a total blank on that one."
  "colour: teal. date: June 2.": "I'm seeing teal for the colour, and June 2 for the date."
  "That's all I needed, thanks.": "That feels like everything to me. Thanks a lot."
wording:
  tell:
    - "Ah, it's come to me: {value}."
    - "Let me picture it... {value}. That's it."
    - "Details, details. It's {value}."
    - "Hmm... {value}. Yes, that feels right."
    - "Oh, I can see it now: {value}."
  tell_named:
    - "The {label}, let me picture it... {value}."
    - "For the {label}, {value} is what comes to mind."
    - "Oh, the {label}: {value}, that feels right."
  choose:
    - "What I had in my head was {value}."
    - "Oh, I was picturing {value}."
    - "It felt obvious to me: {value}."
  own_mistake:
    - "Ah, I had a feeling that was off. It's {value}."
    - "I was going from memory and it blurred. It's {value}."
    - "Hm, I never was good with details. I meant {value}."
  correct:
    - "Hmm, no, that feels off. The {label} is {value}."
    - "That doesn't ring true. The {label} is {value}."
  affirm:
    - "{value}, yes, that rings a bell."
    - "Yes, {value} feels right."
  repeat:
    - "I feel like I said that: {value}."
    - "Still {value}. Must we do all the details?"
  reroute: ["Ah, I just assumed you had that. Then {value}.", "Hm, the how hardly matters, so {value}."]
  permit:
    - "That was the general idea, so {value}."
    - "It feels like the right time, so {value}."
    - "You've caught my drift: {value}."
  hint:
    - "I'm no good with details. I can half see it... it {hint}."
    - "It's on the tip of my tongue. It {hint}."
    - "Hmm, off the top of my head, it {hint}."
  approve:
    - Yes, that feels right.
    - Yes, I have a good feeling about that.
    - That's the idea, yes.
  yes_first: ["Mm, yes."]
  veto: ["No, don't. That feels wrong."]
  decline: ["No, that doesn't feel like what I was after."]
  no_fact:
    - Nothing comes to mind there. I really don't know.
    - I don't know, that sort of detail never sticks with me.
  no_fact_for_rest: ["The rest is a blank, I don't know it."]
  too_broad:
    - That's a lot of detail for me. What's the bit that matters?
    - My eyes are glazing over. Which part do you really need?
  prompt: ["Hm. What is it you feel you need from me?"]
  rephrase:
    - I've lost the thread. Can you put it another way?
    - That didn't land with me. Could you rephrase it?
  wait: ["Mm, go with the flow.", "Mm-hm."]
  thanks:
    - Lovely, that feels sorted. Thanks.
    - Good, I had a feeling it would work out. Thanks.
    - That's the picture I had in mind. Thanks.
  accept_refusal: ["I had a feeling you'd say that. I'll let it go."]
  accept_handover: ["Maybe they'll get what I mean. Thanks."]
  leave:
    - This has stopped feeling worth it. I'm leaving it.
    - Too many details for me. I'm giving up on this.
