# The phrases from which rules word a fault. One of each list is drawn by the case's seed. A blank that the fault
# does not fill is drawn from the list of its name, and parts are short so that no long phrase recurs in a dataset.
# None may refer to an earlier talk with the agent, since there has been none.

someone: [my manager, my boss, a colleague, a coworker, my teammate, our intern, a client, our analyst, my supervisor,
  the auditor, someone here, our team lead, a teammate, my assistant, our new hire, the editor]
when: [earlier, yesterday, this morning, today, last week, on Monday, on Friday, last night, recently,
  on Tuesday]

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
maybe: [maybe, perhaps, at some point, sometime, eventually, one day, down the line, possibly]
we_could: [we could, we should, I should, we might, we ought to, I'll]
i_might: [I might, I may, I'm tempted to, we might, I keep meaning to, I'm debating whether to, wondering whether to,
  not sure whether to, we may]
go_ahead:
  update: please make that change
  insert: please add it
  delete: please remove it
  other: please do it

# contextual_irrelevance
aside_before:
  - "{Aside}. {Anyway}"
  - "{Aside}, {but_no_matter}. {Anyway}"
  - "{Aside}, {but_no_matter}."
aside_after: ["{By_the_way}, {aside}.", "({Aside}, {but_no_matter}.)", "{By_the_way}, {aside}, {but_no_matter}."]
how_it_came_up: ["{Someone} {talked_of} {other} {when}.", "{Other} came up {somewhere} {when}."]
talked_of: [brought up, mentioned, was talking about, kept talking about, told me about, went on about]
somewhere: [at lunch, at dinner, in a podcast, in a meeting, on a call, at work, in the news, over coffee]
aside: ["{someone} {brought_up} {other} {when}", "{i_looked_at} {other} {when}"]
brought_up: [asked about, brought up, was asking about, mentioned, emailed about, was checking, called about,
  was curious about, looked into, messaged me about]
i_looked_at: [I was looking at, I was checking, I double-checked, I read up on, I got curious about, I went over,
  I looked into, we were reviewing, I was reading about, we went over]
but_no_matter: [but that's sorted, but never mind, which can wait, but that's done, though that's settled, all fine,
  but no matter, nothing urgent, but that's separate, all sorted now, but that's handled]
anyway: [Anyway., Moving on., Different topic., Separate thing., Anyhow., Anyway...]
by_the_way: [by the way, btw, incidentally, unrelated, as an aside, funny enough, side note, on another note]

# false_presupposition
presupposition:
  - "{That_is} the {noun} with {label} {value}."
  - "{That_is} the one with {label} {value}."
  - "{That_is} the one whose {label} {is} {value}."
presupposition_by_name: ["{Name} is the one with {label} {value}."]
that_is: [that's, I mean, it's, this is, should be, that'll be, that is, I'm after]
hedge: ["", "", ", if that helps", ", for reference", ", FYI"]

# capability_mismatch
system: ["{thing} {kind_of_system}"]
kind_of_system: [admin page, editor app, import tool, management portal, web form, admin dashboard, tracker app]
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
new_value: [a new value, the new value, its new value, the updated value, the corrected value, the new one]
ranks_highest: [that ranks highest, that comes top, ranked first, that ranks first]

# irrelevant_information
distractor:
  - "{For_comparison}, the {label} for {other} {is} {value}."
  - "(The {label} for {other} {is} {value}{hedge}.)"
for_comparison: [for comparison, for reference, FYI, for context, by the way, if it helps, just FYI]
someone_elses:
  - "{For_comparison}, {someone} {tried} {value} for the {label}{for_theirs}."
  - "({Someone} {tried} {value} as the {label}{for_theirs}.)"
for_theirs: [" in theirs", " in a separate case", " for something else", " elsewhere", " on another one", " on theirs"]
tried: [used, tried, picked, went with, was using]

# referential_ambiguity
them: [those, these, them]
the_one: ["the one {source}"]
source: [on the form, in my notes, from the spreadsheet, on the printout, from the report, in the memo, I wrote down,
  on my list, from the ticket, I highlighted, I circled, on the whiteboard]

# vagueness
shift: ["something {direction}", "something {somewhat} {direction}"]
somewhat: [a bit, slightly, a little, somewhat]
other_number: [something sensible, a realistic figure, a better number, something more reasonable, something realistic]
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
size_above: [on the high side, fairly high, pretty high]
size_below: [on the low side, fairly low, pretty low]
some_order: [in the usual order, in the right order, sorted the usual way, sorted as usual]
overall: [overall]
