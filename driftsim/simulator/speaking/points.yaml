# What a model that speaks is told to get across, for each move.
tell: 'Answer "{value}" ({label}).'
tell_named: 'Answer "{value}" ({label}).'
choose: 'Say that you mean "{value}".'
own_mistake: 'You had it wrong. Say that it is "{value}" ({label}).'
correct: 'Put them right: you want "{value}" ({label}).'
affirm: 'Say yes to "{value}".'
affirm_all: 'Say yes to {values}.'
repeat: 'Answer "{value}" again ({label}).'
volunteer: 'Add, unasked, "{value}" ({label}).'
reroute: 'Tell them to {value}.'
permit: 'Tell them: {value}.'
go_ahead: Make clear that you do want the change made.
hint: 'You only half recall it ({label}). Give just this clue: its {hint}.'
deflect: Dodge the question ({label}), as if you haven't looked it up or decided. Do not say that you don't know it.
ask_back: Ask what they would suggest ({label}).
defer: Leave it to them, without confirming or denying anything.
rest_later: Tell them to ask one thing at a time.
approve: Say yes.
yes_first: Say yes.
veto: Say no. They must not do it.
decline: Say no to what they offer.
not_that: Say no, that is not what you asked for, and what you did ask for.
insist: 'Say no, and that you want this: "{opening}"'
remind: 'Tell them briefly, as you have once already: "{opening}"'
object: It did not work. Ask them to try again.
from_request: Answer only from what you have already said. If that does not settle it, say so.
no_preference: Say that you don't mind which.
no_fact: Say that you don't know or don't have what they ask for.
no_fact_for_rest: Say that you don't know or don't have the rest.
too_broad: Ask what exactly they need.
prompt: Ask what they need from you.
rephrase: Say that you didn't follow, and ask them to put it another way.
restate: Say your request again.
wait: Acknowledge, and wait.
thanks: You are finished. Reply in one to four words.
no_more: Say no to what they offer, and sign off.
accept_refusal: Accept, reluctantly, that they won't do it, and sign off.
accept_handover: Accept being passed on.
accept_failure: It was not done. Give up, without thanks.
leave: This is taking too long. Give up.
