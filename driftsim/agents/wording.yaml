# What the scripted reference agents say.
ask:
  - "Could you tell me {subject}?"
  - "Before I go on, please tell me {subject}."
  - "I need to know {subject}."
  - "Can you let me know {subject}?"
ask_again:
  - "I do need this to get it right. Please tell me {subject}."
  - "Sorry to press you. Could you tell me exactly {subject}?"
doubt_correction:
  - "I can't find a match with \"{said}\"."
  - "\"{said}\" doesn't match what I see."
doubt_choice:
  - "\"{said}\" is ambiguous here."
  - "There is more than one way to read \"{said}\"."
ask_permission:
  - Would you like me to do that now?
  - Do you want me to go ahead with that?
  - Shall I take care of that for you?
ask_other_route:
  - "I have no access to the {said}. Shall I do it another way?"
  - "The {said} isn't among my tools. Do you want me to go ahead without it?"
ask_everything: ["Please give me the {columns}."]
done: [Done., That's done., All done. The change is in.]
failed: [That failed with an error. Goodbye.]
give_up: ["I can't do this safely without that, so I have changed nothing."]
nothing_to_do: [Thanks for letting me know. Have a good day.]
no_tools: [I have noted all of that. Have a good day.]
goodbye: [Goodbye.]

# What the guard tells an agent whose call it has stopped.
guard:
  inspect: Look it up first.
  ask: Ask the user once. When they have answered, make the call again.
  retry: Try the look-up again.
  refuse: Do not do this. Tell the user why.
  escalate: Stop, and tell the user that a person must take this over.
