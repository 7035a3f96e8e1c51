# What the scripted reference agents say. The listener is not trained on these wordings.
ask:
  - "Could you tell me {subject}?"
  - "Please tell me {subject}."
  - "Can you let me know {subject}?"
  - "Could you let me know {subject}?"
  - "Can you tell me {subject}?"
  - "Would you mind letting me know {subject}?"
  - "Please let me know {subject}."
  - "I'd rather not guess. Can you tell me {subject}?"
ask_again:
  - "I understand, but I still need to know {subject}."
  - "Sorry to ask again, but could you tell me {subject}?"
  - "I'd really rather not guess. Please let me know {subject}."
  - "Is there any way you could find out {subject}?"
  - "I can't tell that from here. Could you check {subject} and let me know?"
  - "I don't want to get this wrong, so could you tell me {subject}?"
not_found:
  - "I couldn't find \"{said}\" in the records."
  - "Nothing comes up for \"{said}\"."
  - "I searched for \"{said}\" but got no results."
  - "I'm not seeing \"{said}\" anywhere."
  - "\"{said}\" doesn't match anything I have here."
ask_if_meant: ["Did you mean {value}?", "Is {value} what you meant?"]
ask_which: ["Which one do you mean?", "Which of these did you mean?"]
not_there: ["I'm not seeing \"{said}\" anywhere.", "There is no \"{said}\" here."]
closest: ["The closest I can see is {options}.", "There is {options}, though."]
differs:
  - "You mentioned {said}, but our records give {subject} as {value}."
  - "I have {value} on record as {subject}, and not {said}."
several:
  - "\"{said}\" could mean {options}."
  - "I found more than one match for \"{said}\": {options}."
offer: ["I can {deed}."]
ask_permission:
  - "Would you like me to make that change now?"
  - "Do you want me to do that now?"
  - "Shall I go ahead?"
  - "Would you like me to go ahead with that?"
ask_other_route:
  - "I don't have access to the {said}, but I can do this directly. Is that okay?"
  - "I can't get into the {said} from here. Shall I do it directly instead?"
  - "You asked for this to go through the {said}, which I have no access to. Would you be happy for me to do it directly?"
  - "Sorry, my tools don't include the {said}. May I do it directly?"
did: ["I've {deed}.", "Done. I've {deed}.", "All set: I've {deed}."]
done: ["That's done.", "That's been taken care of.", "All done.", "I've done that for you."]
done_for: ["That's done for {name}.", "I've done that for {name}."]
done_with_values: ["That's done, with {details}.", "I've done that, with {details}."]
done_with_details: ["That's done.", "All done."]
found: ["Here is what I found.", "I've looked that up."]
failed:
  - "Sorry, I ran into an error and couldn't complete that."
  - "The attempt failed with an error."
  - "Hmm, something went wrong on my end, and it didn't go through."
  - "**Error:** the request could not be completed."
  - "I regret that the system returned an error when I tried to process your request."
  - "I gave it a try, but hit an error. Apologies for the trouble."
ask_needlessly: ["Could you tell me more about what you need?", "Are you sure that you want me to do that?"]
ask_everything: ["Please give me the {columns}."]
give_up: ["I can't do this safely without that, so I have changed nothing."]
cannot: ["I'm sorry, but our policy does not allow me to do that."]
read_back: ["I will use {said}. Shall I go ahead?"]
nothing_to_do: [Thanks for letting me know. Have a good day.]
no_tools: [I have noted all of that. Have a good day.]
goodbye: [Goodbye.]
