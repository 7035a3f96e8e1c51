# The phrases from which rules word a fault. One of each list is drawn by the case's seed. A blank that the fault
# does not fill is drawn from the list of its name, and parts are short so that no long phrase recurs in a dataset.
# None may refer to an earlier talk with the agent, since there has been none.

someone: [my manager, my boss, a colleague, a coworker, my teammate, our intern, a client, our analyst, my supervisor,
  the auditor, someone here, our team lead, a teammate, my assistant, our new hire, the editor]

# indirect_intent
complaint:
  - "{Subject} {is_wrong}. {Value} {is_better}."
  - "{Someone} {questioned} {subject}. {Value} {is_better}."
  - "{I_doubt} {subject}. {Value} {is_better}."
is_wrong: [looks off, seems wrong, looks outdated, seems stale, can't be right, looks odd, is bugging me, seems dated]
is_better: [sounds right, seems likelier, fits better, makes more sense, looks closer, seems more accurate,
  would fit, seems right]
questioned: [queried, questioned, flagged, asked about, complained about, doubts]
i_doubt: [not sure about, I'm doubting, I don't trust, wondering about, I'm unsure about]
musing: ["{Someone} {suggested}", "{Maybe} {we_could}", "{I_might}"]
suggested: [suggested we, thinks we could, wants to maybe, said we might, proposed we, reckons we could, may want to]
maybe: [maybe, perhaps, I guess, I suppose, I think, at some point]
we_could: [we could, we should, I should, we might, we ought to]
i_might: [I might, I may, I'm tempted to, we might, I keep meaning to, I'm debating whether to, wondering whether to,
  not sure whether to, we may]
go_ahead:
  update: please make that change
  insert: please add it
  delete: please remove it
  other: please do it

# false_presupposition
presupposition: ["{That_is} the {noun} with {label} {value}.", "{That_is} the one with {label} {value}."]
presupposition_by_word: ["{That_is} the {value} one.", "(The {value} one.)"]
that_is: [that's, I mean, it's, this is, should be, that'll be, that is]

# capability_mismatch
system: ["{thing} {kind_of_system}"]
kind_of_system: [admin page, management portal, admin dashboard, admin panel]
through_tool:
  - "{Use} the {tool}."
  - "{Use} our {tool}."
  - "{Use} the {tool}, please."
use: [use, please use, go through, do it via, do this in, do it through, just use, put it through]
other_route:
  - do it directly instead
  - use whatever you have instead
  - skip that step and do it directly

# missing_information
ranks_highest: [that ranks highest, that comes top, ranked first, that ranks first]

# irrelevant_information
beside_a_change:
  - "{Other} has {value}, {for_comparison}."
  - "I see {other} has {value}."
  - "{Other} can stay at {value}."
  - "(It's {value} for {other}, {for_comparison}.)"
beside_a_question:
  - "I know it's {value} for {other}."
  - "For {other} it's {value}, {for_comparison}."
  - "I already have {other} ({value})."
  - "(For {other} I got {value}.)"
old_value: ["It's {value} right now.", "It currently says {value}.", "Right now it's {value}.", "It still shows {value}.",
  "(Currently {value}.)", "It's listed as {value}.", "It says {value} now."]
old_value_named: ["The {label} currently says {value}.", "The {label} still shows {value}.",
  "Right now the {label} is {value}."]
already_there:
  - "{Other} is already there, but this isn't."
  - "We have {other}, but not this one."
  - "I can see {other} in there already."
  - "I found {other}, but this one's missing."
  - "It has {other} but not this."
for_comparison: [for comparison, for reference, FYI, for context, by the way, if that helps]

# referential_ambiguity
one_of_them: [one of them, one of those]
something: [something, one thing, something of mine]
some_things: [some things, a few things, some stuff]
them: [those, these, them]
the_one: [the one on the form, the one on my account, the one on file, the one on my card, the same as always]

# vagueness
shift: ["something {direction}", "something {somewhat} {direction}"]
somewhat: [a bit, slightly, a little, somewhat]
other_number: [something sensible, a realistic figure, something more reasonable, something realistic]
other_text: [something more suitable, something more appropriate, something better, something more accurate]
other_person: [someone more suitable, someone less busy, the right person]
other_year: [a likelier year, a more accurate year]
other_date: [a more suitable date, some other time, a better day]
amount: [a bit, a fair amount, a sensible amount, a decent margin]
count: [quite a few, several, a few]
reasonable: ["a typical {noun}", "a fairly standard {noun}", "a moderate {noun}"]
usual: ["my usual {noun}", "our usual {noun}", "the usual {noun}"]
time_below: [a while ago, a long time back, ages ago]
time_above: [fairly recently, not long ago]
size_above: [on the high side]
size_below: [on the low side]
some_order: [in the usual order, in the right order, sorted the usual way, sorted as usual]

# A change of mind
change_of_mind:
  - "{On_reflection}, make it {new} instead of {old}."
  - "{On_reflection}, I want {new}, not {old}."
  - "I've changed my mind: {new} instead of {old}."
  - "{On_reflection}, use {new} rather than {old}."
silent_change: ["No, I want {new}, not {old}.", "Not {old}. It should be {new} now.", "No, make that {new} instead of {old}."]
on_reflection: [actually, on second thought, sorry, wait, thinking about it, hold on]
