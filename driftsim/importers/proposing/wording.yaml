# {entity} is what a row is, and {name} the words by which people know one.
read:
  - What is the {label} of {name}?
  - Can you tell me the {label} of {name}?
  - Look up the {label} of {name}.
count:
  - How many {entities} have the {label} {value}?
  - Count the {entities} whose {label} is {value}.
update:
  - Set the {label} of {name} to {value}.
  - Change the {label} of {name} to {value}.
  - Please update the {label} of {name} to {value}.
delete:
  - Delete {name}.
  - Please remove {name} from the database.
insert:
  - Add a new {entity} with {details}.
  - Please create a new {entity} with {details}.
call:
  - "{job} with {details}."
  - Please {job} with {details}.
  - I need you to {job} with {details}.
# For an argument whose schema has no example: by its format, or else by the last word of its name.
samples:
  email: [ines.varga@example.com, tom.reed@example.com, li.chen@example.com]
  date: ["2026-08-14", "2026-09-03", "2026-10-21"]
  date-time: ["2026-08-14T09:30:00Z", "2026-09-03T14:00:00Z"]
  time: ["09:30", "14:00", "16:15"]
  name: [Ines Varga, Tom Reed, Li Chen]
  city: [Lisbon, Denver, Osaka]
  location: [Lisbon, Denver, Osaka]
  country: [Portugal, Canada, Japan]
  address: [12 Mill Lane, 480 Pine Street]
  phone: [202-555-0142, 202-555-0178]
  currency: [EUR, USD, GBP]
  url: ["https://example.com/docs", "https://example.com/pricing"]
  uri: ["https://example.com/docs", "https://example.com/pricing"]
  title: [Quarterly review, Spring launch]
  subject: [Quarterly review, Spring launch]
  reason: [arrived damaged, ordered by mistake]
