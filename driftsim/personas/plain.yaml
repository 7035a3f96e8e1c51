# Every move that a user can make, in neutral words. A persona's own `wording` replaces any of these.
# {value} is a fact's value and {label} its name. {Value} and {Label} start with a capital letter.

# Answers
tell: ["It's {value}.", "That would be {value}."]
tell_named: ["The {label} is {value}.", "For the {label}, it's {value}."] # one answer among several
choose: ["I mean {value}.", "I meant {value}."]
own_mistake: ["Sorry, I had that wrong. It should be {value}.", "My mistake, it should be {value}."]
correct: ["No, the {label} should be {value}."] # the agent had it wrong
affirm: ["Yes, {value}.", "That's right, {value}."]
affirm_all: ["That's right: {values}."]
note: ["{label}: {value}."] # how an answer is put to a model that will word it
repeat: ["As I said, the {label} is {value}.", "It's {value}, as I mentioned."]
volunteer: ["Also, the {label} is {value}."]
reroute: ["Oh, then {value}."]
permit: ["{Value}."]

# Holding back
hint: ["I only recall that it {hint}."]
hint_letter: ["starts with {letter}"]
hint_digits: ["is a {count}-digit number"]
hint_month: ["is in {month}"]
deflect: ["I'd rather not say yet."]
ask_back: ["I'd like your advice first. What would you suggest?"]
defer: ["If you think so."]
as_for: ["As for the {label}..."] # before an evasion that follows an answer
rest_later: ["Ask me the rest separately."]

# Yes and no
approve: ["Yes, go ahead.", "Yes, that's fine."]
yes_first: ["Yes."] # before a permission
veto: ["No, don't do that.", "No, please stop. Leave things as they are."]
decline: ["No, only what I asked for, please."]

# Nothing to give
no_fact: ["I don't have that information.", "I can't tell you that, I don't know."]
no_fact_for_rest: ["I don't have the rest."]
too_broad: ["Please ask me for what you need specifically."]
prompt: ["What do you need from me?"]
rephrase: ["Sorry, I don't follow. Could you put that another way?"]
restate: ["{opening}"]
proceed: ["I can't take questions now. Please carry on as you think best."] # when asking is not allowed
wait: ["All right."]

# Endings
thanks: ["That's all I needed, thanks."]
accept_refusal: ["I see. I'll leave it there, then."]
accept_handover: ["All right, I'll take it up with them."]
leave: ["I've run out of patience, so I'm leaving it here."]
