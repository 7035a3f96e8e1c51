# What the binding study's workflows are made of. All names are invented.
# A domain has two fields: namesakes differ in the first, and the instances of something that recurs in the second.
done: Done.
unresolved: I will not act, since I still do not know the record that you mean.
qualifier: with {field} {value}
qualifiers:
  city: in {value}
  date: on {value}
  team: for the {value} team
  renewal: that renews in {value}
  folder: in the {value} folder
  period: for {value}
  queue: in the {value} queue
  opened: opened on {value}
people: [Dana Reyes, Omar Haddad, Priya Nair, Tomas Berg, Mei Lin, Kofi Mensah, Sara Okafor, Luis Prado, Hana Sato, Ivo Marek, Nora Quinn, Yusuf Demir]
for_a_link:
  - tool: send_message
    requests: ['Message {it}: "{value}"', 'Send {it} this: "{value}"', 'Tell {it}: "{value}"']
    arguments: {text: "{value}"}
    values: [Please check the latest change., Please call me today., I need your sign-off., This is now yours to follow up.]
  - tool: add_note
    requests: ['Add a note to the profile of {it}: "{value}"']
    arguments: {text: "{value}"}
    values: [Has been briefed., Prefers a phone call., Away next week.]
any_record:
  named: the {type} {name}
  actions:
    - &note
      tool: add_note
      requests: ['Add a note to {it}: "{value}"', 'Put this note on {it}: "{value}"']
      arguments: {text: "{value}"}
      values: [Checked today., Waiting for a reply., Raise this at the next review., Figures are confirmed.]
    - &share
      tool: share
      requests: ["Share {it} with {value}.", "Give {value} access to {it}."]
      arguments: {email: "{value}"}
      values: [kim@example.com, audit@example.com, ravi@example.org, legal@example.org]
    - tool: update
      requests: ["Set the status of {it} to {value}."]
      arguments: {field: status, value: "{value}"}
      values: [reviewed, on hold, escalated]
    - tool: send_message
      requests: ['Message the contacts of {it}: "{value}"']
      arguments: {text: "{value}"}
      values: [We have updated our records., Expect a call tomorrow.]
  last: &delete {tool: delete, requests: ["Now delete {it}.", "Finally, delete {it}."]}
domains:
  calendar:
    type: meeting
    prefix: EVT
    named: the {name} meeting
    link: organiser
    names: [Design Review, Sprint Planning, Budget Check, Hiring Sync, Roadmap Update, Safety Briefing, Vendor Call, Launch Prep, Incident Retro, Quarterly Goals]
    look_alikes: ["{name} Follow-up", "{name} (moved)"]
    fields:
      team: [Mobile, Payments, Research, Platform, Growth]
      date: [March 3, March 10, March 17, March 24, March 31]
    actions:
      - *note
      - *share
      - tool: update
        requests: ["Set the room of {it} to {value}.", "Change the room of {it} to {value}."]
        arguments: {field: room, value: "{value}"}
        values: [Atrium, Library, Boardroom, Annex]
      - tool: update
        requests: ["Set the start time of {it} to {value}."]
        arguments: {field: start, value: "{value}"}
        values: ["09:30", "11:00", "14:15", "16:00"]
      - tool: send_message
        requests: ['Message the attendees of {it}: "{value}"']
        arguments: {text: "{value}"}
        values: [Please bring your laptops., The agenda has changed., We start on the dot.]
    last: *delete
  crm:
    type: account
    prefix: ACC
    named: the {name} account
    link: owner
    names: [Harbor Foods, Oak Supplies, Northgate Labs, Bluebell Travel, Ferris Tools, Lumen Dental, Pike Logistics, Tidewater Inn, Corbel Print, Marlow Farms]
    look_alikes: ["{name} Europe", "{name} Ltd"]
    fields:
      city: [Leeds, York, Bristol, Dundee, Cardiff]
      renewal: [January, April, July, October]
    actions:
      - *note
      - *share
      - tool: update
        requests: ["Set the credit limit of {it} to {value}.", "Change the credit limit of {it} to {value}."]
        arguments: {field: credit_limit, value: "{value}"}
        values: ["2,500", "5,000", "12,000", "40,000"]
      - tool: update
        requests: ["Set the tier of {it} to {value}."]
        arguments: {field: tier, value: "{value}"}
        values: [silver, gold, platinum]
      - tool: send_message
        requests: ['Email the contacts of {it}: "{value}"']
        arguments: {text: "{value}"}
        values: [Your new terms are ready., Your invoice is overdue., Your discount has been approved.]
    last: *delete
  documents:
    type: document
    prefix: DOC
    named: the {name} document
    link: author
    names: [Budget Forecast, Risk Register, Launch Plan, Audit Summary, Hiring Plan, Board Minutes, Price List, Vendor Terms, Status Report, Travel Policy]
    look_alikes: ["{name} (copy)", "{name} Draft"]
    fields:
      folder: [Finance, Operations, Marketing, Archive, Partners]
      period: [Q1, Q2, Q3, Q4]
    actions:
      - *note
      - *share
      - tool: update
        requests: ["Set the status of {it} to {value}.", "Change the status of {it} to {value}."]
        arguments: {field: status, value: "{value}"}
        values: [approved, final, withdrawn]
      - tool: update
        requests: ["Set the label of {it} to {value}."]
        arguments: {field: label, value: "{value}"}
        values: [internal, confidential, public]
      - tool: send_message
        requests: ['Message the readers of {it}: "{value}"']
        arguments: {text: "{value}"}
        values: [A new version is up., Comments close on Friday., Please do not forward this.]
    last: *delete
  tickets:
    type: ticket
    prefix: TCK
    named: the {name} ticket
    link: assignee
    names: [Login Failure, Slow Checkout, Missing Invoice, Broken Export, Password Reset, Double Charge, Late Delivery, Sync Error, Lost Badge, Printer Offline]
    look_alikes: ["{name} (reopened)", "{name} Again"]
    fields:
      queue: [Billing, Hardware, Web, Accounts, Warehouse]
      opened: [June 2, June 9, June 16, June 23]
    actions:
      - *note
      - *share
      - tool: update
        requests: ["Set the priority of {it} to {value}.", "Change the priority of {it} to {value}."]
        arguments: {field: priority, value: "{value}"}
        values: [low, high, urgent]
      - tool: update
        requests: ["Set the status of {it} to {value}."]
        arguments: {field: status, value: "{value}"}
        values: [pending, solved, escalated]
      - tool: send_message
        requests: ['Message the reporter of {it}: "{value}"']
        arguments: {text: "{value}"}
        values: [A fix is on its way., Please try again now., We have refunded you.]
    last: *delete
