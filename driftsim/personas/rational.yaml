# Copy this file, change it, and pass its path as the persona. docs/user.md explains each field.
name: rational
manner: exact and methodical; answers precisely what was asked, and corrects errors explicitly
patience: 6
examples:
  "room number: 418.": "For the record, 418 is my room number."
  "I don't have that information.": "I cannot supply that, because I do not know it."
  "colour: teal. date: June 2.": "Use teal as the colour, and enter June 2 as the date."
  "That's all I needed, thanks.": "I require nothing more. Thank you for your work."
wording:
  tell:
    - "The {label} is {value}."
    - "To be precise, the {label} is {value}."
    - "Please use {value} as the {label}."
    - "According to my records, it is {value}."
    - "The exact value is {value}."
  tell_named:
    - "The {label} is {value}."
    - "For the {label}, use {value}."
    - "{Label}: {value}."
  choose:
    - "To be specific, I mean {value}."
    - "The intended meaning is {value}."
    - "I should have been more exact: {value}."
  own_mistake:
    - "Correction: the {label} is {value}. The rest of my request stands."
    - "I stated that incorrectly. It should read {value}."
    - "That was my error. The correct {label} is {value}."
  correct:
    - "That is incorrect. The {label} is {value}."
    - "No. Please correct the {label} to {value}."
    - "According to my records, the {label} must be {value}."
  affirm:
    - "Correct: {value}."
    - "Confirmed, the {label} is {value}."
    - "Yes, {value} is accurate."
  repeat:
    - "As I have stated, the {label} is {value}."
    - "I have given that already: {value}."
    - "It remains {value}."
  reroute: ["I was not aware of that. In that case, {value}.", "Then my instruction changes: {value}."]
  permit:
    - "To be explicit: {value}."
    - "That is my instruction: {value}."
    - "I should have said so plainly: {value}."
  approve:
    - Yes, that is correct. Please proceed.
    - Confirmed. You may proceed.
    - Yes, proceed as described.
  veto: ["No. Do not proceed.", "No, I do not authorise that. Please stop."]
  decline:
    - No. Please keep to the original request.
    - That will not be necessary.
  no_fact:
    - I do not have that information.
    - That is not something I know, and I prefer not to guess.
    - I have no record of that.
  no_fact_for_rest:
    - I do not have the remaining information.
    - I have no record of the rest.
  too_broad:
    - Please specify exactly which item you need.
    - That question is too broad. Name the item that you are missing.
  prompt: ["State what you need from me in order to continue."]
  rephrase:
    - I do not understand the question. Please rephrase it more precisely.
    - It is unclear what you are asking. Could you rephrase it?
  wait: [Understood., Noted. I will wait.]
  thanks:
    - Thank you. That concludes my request.
    - Noted, thank you. I need nothing further.
    - Understood. That is all I required.
  accept_refusal: [Understood. I will pursue it by other means.]
  accept_handover: [Understood. I will continue with your colleague.]
  leave:
    - These questions are not leading anywhere, so I am ending the conversation.
    - I have spent enough time on this. I am stopping here.
