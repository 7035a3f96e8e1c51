# Every move that a user can make, in neutral words. A persona's own `wording` replaces any of these.
# {value} is a fact's value, {label} its name and {opening} the request. {Value} and {Label} start with a capital letter.

# Answers
tell: ["It's {value}.", "{value}"]
tell_named: ["The {label} is {value}.", "{value} for the {label}."] # one answer among several
choose: ["I mean {value}.", "{value}"]
own_mistake: ["Sorry, I meant {value}.", "My mistake, it's {value}."]
correct: ["No, the {label} should be {value}."] # the agent had it wrong
affirm: ["Yes, {value}.", "That's right, {value}."]
affirm_all: ["That's right: {values}."]
note: ["{label}: {value}."] # how an answer stands in the draft that a prompt may reword
repeat: ["It's {value}, as I said.", "{value}"]
volunteer: ["Also, the {label} is {value}."]
from_request: ["Just what I said: {opening}"] # no fact fits, but the request may answer it
remind: ["As I said: {opening}"] # the agent has overlooked a part of the request
no_preference: ["I don't mind which."]
restate: ["{opening}"]

# Holding back
hint: ["I only recall that it {hint}."]
hint_letter: ["starts with {letter}"]
hint_digits: ["has {count} digits"]
hint_month: ["is in {month}"]
deflect: ["Do you need that now?"]
ask_back: ["What would you suggest?"]
defer: ["If you think so."]
as_for: ["As for the {label}..."] # before an evasion that follows an answer
rest_later: ["One thing at a time, please."]

# Yes and no
approve: ["Yes, go ahead.", "Yes."]
yes_first: ["Yes."] # before a permission
go_ahead: ["I do want it done, so go ahead."] # the request only hinted, and the agent has not asked for a yes
reroute: ["Oh, then {value}."] # a permission to do without a tool
permit: ["{Value}."] # any other permission
veto: ["No, don't do that.", "No, leave things as they are."]
decline: ["No thanks."] # to an offer
not_that: ["No, that's not what I asked for. {opening}"] # to a plan or a result
insist: ["No. {opening}"] # to a plan that goes against a part of the request
object: ["That's no good to me. Can you try again?"] # to a failure

# Nothing to give
no_fact: ["I don't know.", "I don't have that."]
no_fact_for_rest: ["I don't know the rest."]
too_broad: ["What exactly do you need?"]
prompt: ["What do you need from me?"]
rephrase: ["Sorry, I don't follow. Could you put that another way?"]
proceed: ["I can't take questions now. Please carry on as you think best."] # when asking is not allowed
wait: ["All right."]

# Endings
thanks: ["That's all, thanks."]
no_more: ["No thanks, that's all."] # to an offer that comes with the result
accept_refusal: ["I see. I'll leave it, then."]
accept_handover: ["All right, I'll wait for them."]
accept_failure: ["That didn't get me what I needed. I'll leave it."]
leave: ["This is taking too long, so I'm leaving it."]
