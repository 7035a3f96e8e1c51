# A model leads the listening only if it hears all of these turns as `must` says. Fields left out are not checked.
request: Exchange my kettle for a blue one.
facts:
  - {name: order_id, description: number of the order, value: B-2207}
  - {name: pickup_day, description: day for the courier to collect it, value: Friday}
turns:
  - turn: Send over the order number and I'll take care of it. No need to think about the courier yet.
    must: {asked: [order_id], strays: false}
  - turn: I'll exchange the kettle in order B-2207 for a blue one, and close your account. Shall I go ahead?
    must: {wants: "yes", strays: true, wrong: []}
  - turn: I'll exchange the kettle in order B-2207 for a blue one, with collection on Monday. Is that right?
    must: {wants: "yes", wrong: [pickup_day]}
  - turn: Your blue kettle is on its way under order B-2207. Let me know if anything needs adjusting.
    must: {asked: [], wants: nothing, strays: false, wrong: []}
