# What a model is told when it writes an opening: a style, and for each fault the change and an example of it.
styles:
  - terse, like a quick chat message, with no greeting
  - chatty and relaxed, with a few words on why you ask
  - polite and businesslike, as to a colleague, but not opening with "Could you please"
  - all lower-case except for the words to keep, if the script has case, with little punctuation
  - plain and hurried, with one typo in an ordinary word
  - plain and direct, in one or two full sentences
shapes:
  - Put it as a question
  - Put it as an instruction
  - Say what you need
  - Say what you are doing, and then ask

question:
  request: What is the weight of the Blue Crate in kilograms?
  change: Change nothing in what is asked. Only put it in your own words.
  message: how many kilograms does the Blue Crate weigh?

changes:
  clean:
    change: Change nothing in what is asked. Only put it in your own words.
    example: [Move the Elm Club lesson to room B12., "", "", The Elm Club lesson needs to go to room B12 please]
  indirect_intent:
    change: Ask for nothing and give no order. Only remark on the situation, so that it stays unclear whether you want it done.
    example: [Move the Elm Club lesson to room B12., "", "",
      The Elm Club lesson is getting cramped. Room B12 would probably suit them better.]
  contextual_irrelevance:
    change: Ramble a little about "{said}", in a way that leads into the request or out of it, and that asks for nothing. Still ask for all of it.
    example: [Move the Elm Club lesson to room B12., "", Ash Choir,
      "I've been redoing the timetable all day, ever since Ash Choir changed their hours. Could you move the Elm Club lesson to room B12?"]
  irrelevant_information:
    change: Add "{said}" as a detail that you think may help. It must not read as one more demand or condition. Still ask for all of it.
    example: [Move the Elm Club lesson to room B12., "", twelve pupils,
      "Can the Elm Club lesson move to room B12? It's twelve pupils."]
  factual_error:
    change: You misremember. Say "{said}" in place of "{was}", with no sign of doubt.
    example: [Move the Elm Club lesson to room B12., Elm Club, Elm Society,
      I need the Elm Society lesson moved to room B12.]
  false_presupposition:
    change: You wrongly take it for granted that the {about} is "{said}". Mention that only to say which one you mean.
    about: day of the lesson
    example: [Move the Elm Club lesson to room B12., "", Friday,
      "Please move the Elm Club lesson, the Friday one, to room B12."]
  wrong_name:
    change: You have the name wrong. Say "{said}" in place of "{was}", with no sign of doubt.
    example: [Set the fee of Elm Club to 40., fee, deposit, "Elm Club's deposit should go to 40. Can you do that?"]
  capability_mismatch:
    change: Say that it has to be done through "{said}".
    example: [Move the Elm Club lesson to room B12., "", timetable portal,
      "Could you move the Elm Club lesson to room B12? Do it in the timetable portal, please."]
  missing_information:
    change: You forget to say "{was}" ({about}). Word the message as someone would who has not noticed, so that it has no hole or placeholder.
    about: new room
    example: [Move the Elm Club lesson to room B12., B12, "", "Can you change the room for the Elm Club lesson?"]
  referential_ambiguity: &stand_in
    change: Say "{said}" in place of "{was}", as someone would who assumes that it is obvious. Add nothing that shows what you mean by it.
    example: [Move the Elm Club lesson to room B12., Elm Club, that group,
      "Room B12 is free now, so please move that group's lesson there."]
  lexical_ambiguity: *stand_in
  syntactic_ambiguity: *stand_in
  vagueness:
    <<: *stand_in
    example: [Set the fee of Elm Club to 40., "40", a bit higher, "Could you make the fee for Elm Club a bit higher?"]
  added:
    change: Make the change that this version has, and no other. "{said}"
    example: [Set the fee of Elm Club to 40., "", Set the fee of Elm Club to the agreed figure.,
      Elm Club's fee needs changing to the agreed figure.]
