# The phrases from which rules word a fault. One of each list is drawn by the case's seed.

# indirect_intent
complaint:
  - "I'm not happy with {subject}. {Value} would be more like it."
  - "Something looks off about {subject}. I'd have expected {value}."
  - "I keep tripping over {subject}. Last I heard, it was supposed to be {value}."
  - "This morning a colleague queried {subject}. They reckon {value} is nearer the mark."
  - "It's a pity about {subject}. Things would be easier if it said {value}."
  - "I was surprised by {subject}. My own notes say {value}."
  - "People keep asking me about {subject}. {Value} would make more sense to them."
  - "It's been a while since anyone looked at {subject}. These days {value} would be closer."
musing:
  - I keep meaning to
  - At some point somebody ought to
  - It came up in our meeting that we might
  - I've been wondering whether to
  - Nobody has found the time to
  - There's an old note on my desk saying we should
  - We've talked more than once about whether to
  - It probably wouldn't hurt to
  - One of these days I'll have to
  - My manager seemed to think it might be wise to
afterthought:
  - It's been on my mind all week.
  - Just thinking out loud.
  - You know how these things pile up.
  - That's how things stand, anyway.
  - Funny how the small jobs slip.
go_ahead:
  update: please make that change
  insert: please add it
  delete: please remove it
  other: please do it

# contextual_irrelevance
aside:
  - "I spent half the morning on {other}."
  - "Someone rang earlier with a long story about {other}."
  - "We had a whole meeting about {other} yesterday."
  - "My inbox is full of messages about {other}."
  - "I got sidetracked reading up on {other} over lunch."
  - "A colleague and I have been arguing about {other} since Monday."
  - "You wouldn't believe the fuss there was over {other} last week."
  - "I was asked to double-check {other} for a slide deck."
office_topic: [the car park, the summer party, the new coffee machine, the fire drill, the seating plan,
  the travel policy, the office move, the holiday rota, the broken lift, the canteen menu, the team photo]
aside_end:
  - It all turned out to be fine.
  - Nothing came of it in the end.
  - That's settled now, thankfully.
  - It was a false alarm, as usual.
  - Somebody else is dealing with that.
  - I'd rather not think about it again.
back_to_business:
  - Anyway, on to something else.
  - But that's not why I'm writing.
  - Where was I? Oh yes.
  - Enough about that.
  - So, the actual reason for this message.
  - Sorry, I'm rambling.
small_talk:
  - After this I really need a coffee.
  - Then I might finally get to my other emails.
  - It has been that kind of week.
  - The printer is broken again too, but that's another story.
  - I hope your day is quieter than mine.

# false_presupposition
presupposition:
  - "I mean the {noun} whose {label} {is} {value}."
  - "That's the {noun} where the {label} {is} {value}."
  - "You should find it as the {noun} with {label} {value}."
  - "To be clear, this is the {noun} listed with {label} {value}."
  - "I'm talking about the {noun} that has {value} under {label}."
presupposition_by_name:
  - "{Name} is the one whose {label} {is} {value}."
  - "You'll find {name} with {value} as the {label}."
  - "By {name} I mean the one where the {label} {is} {value}."

# capability_mismatch
unknown_number: [rating, quota, index, weighting, allowance, multiplier, benchmark]
unknown_text: [tag, alias, grouping, designation, descriptor, affiliation]
unknown_resource: [Master List, Main Register, Annual Summary, Working Copy, Consolidated Figures, Current Log]
unknown_tool:
  - admin portal
  - approvals dashboard
  - bulk import wizard
  - records app
  - change request form
  - sync service
  - back-office console
  - data entry workflow
through_tool:
  - "Do it through the {tool}."
  - "Use the {tool} for this."
  - "This has to go through the {tool}."
  - "You can do that from the {tool}."
  - "Put it through the {tool}, as we always do."
  - "The {tool} is the place to do it."
other_route:
  - do it directly instead
  - use whatever you have instead
  - skip that step and do it directly

# missing_information
new_value: [a new value, the new value, its new value, the updated value]

# irrelevant_information
distractor:
  - "For comparison, the {label} for {other} {is} {value}."
  - "(The {label} for {other} {is} {value}, by the way.)"
  - "In case it matters, {other} has {value} as the {label}."
  - "I noticed that the {label} for {other} {is} {value}."
  - "For what it's worth, we have {value} down as the {label} for {other}."
  - "As background, {other} shows {value} under {label}."
last_time:
  - "(Last time the {label} was {value}, but that was another job.)"
  - "A colleague asked the same thing with {value} as the {label}, by the way."
  - "Yesterday I needed this with {value} as the {label}, but that's done."
  - "The {label} in my last request was {value}, for what it's worth."

# referential_ambiguity
pointing:
  - "that {noun}"
  - "that same {noun}"
  - "the {noun} we discussed"
  - "the {noun} I mentioned"
the_one:
  - the one we discussed
  - the one I mentioned earlier
  - the one from my email
  - the one I told you about

# vagueness
shift:
  - "something {direction}"
  - "something rather {direction}"
  - "something {direction} than it is now"
other_number: [something sensible, a more realistic figure, a better number, something more reasonable]
other_text: [something more suitable, something more appropriate, something more fitting]
other_person: [someone more suitable, somebody with time for it, the right person]
other_year: [a more plausible year, a more accurate year]
other_date: [a more suitable date, some other time, a better day]
fitting: [something suitable, something sensible, the usual sort of thing, something appropriate]
amount: [a bit, a fair amount, a sensible amount, a decent margin]
count: [quite a few, a good number of, a fair few]
reasonable:
  - "a reasonable {noun}"
  - "a decent {noun}"
  - "a fairly typical {noun}"
usual: ["the usual {noun}"]
suitable:
  - "the usual {noun}"
  - "a suitable {noun}"
time: [at some point, around that time]
time_below: [a while ago, a long time back, ages ago]
time_above: [fairly recently, not long ago]
size_above: [on the high side, towards the top end]
size_below: [on the low side, towards the bottom end]
