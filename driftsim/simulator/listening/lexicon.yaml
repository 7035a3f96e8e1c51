# What the local listener knows of English. Words are matched by their stems.

# The sort of answer that a word asks for.
types:
  date: date day when deadline birthday dob
  time: time hour o'clock
  place: >-
    where location located place city town area address venue region country airport station neighborhood
    neighbourhood destination origin site
  person: >-
    who whom whose person recipient assignee payee friend contact someone colleague employee manager owner attendee
  count: many quantity count size headcount
  amount: much amount price cost fee budget sum money fund
  reason: why reason motive cause purpose justification
  kind: type kind sort category genre class style variety
  id: id identifier code reference

# Words that tell two facts of one sort apart.
directions:
  from: >-
    from origin originate depart departure leave leaving start starting begin source outbound outgoing pickup
  to: destination go going head heading arrive arrival visit drop dropoff reach headed
  back: return back inbound end ending finish

synonyms:
  - reservation booking reserve book
  - order purchase
  - user customer client member
  - account profile
  - people person passenger guest traveler traveller party attendee adult
  - assign assignee
  - song track music tune
  - movie film
  - food cuisine
  - colour color
  - restaurant eatery
  - trip journey travel
  - house home property apartment
  - event appointment meeting
  - send transfer
  - pay payment card charge refund
  - phone telephone mobile cell
  - zip postcode postal
  - birth born dob birthday
  - airline carrier
  - change modify modification update edit alter
  - cancel cancellation
  - delete remove
  - name title call
  - column field attribute
  - cutoff threshold
  - choice choose pick option select
  - preference prefer

weak:
  # Nouns that could stand for any fact.
  generic: >-
    name title number no value one option choice detail information info record row entry item thing figure
    preference method id identifier code reference
  # Words that carry no meaning in a question.
  filler: >-
    able about additionally again ahead already alright also and another anything assist available certain
    certainly check clarify confirm correct currently desire desired else enter exact exactly find first full
    get give got great hand have help indicate instead intend interested just kindly know let like look make
    may mean meant mention mind more most need now offer ok okay other particular perhaps plan please possible
    prefer preferred proceed provide put really refer referring require right say search see set share so
    specific specify state still supply sure take tell thank think try use valid verify want well wish yes
    gather collect few missing work suit fine good acceptable many much actually happen quick sorry once only
    continue whole precise roughly rather handy supposed remind wait ask question don doesn didn isn actual
    d ll m re s t ve

# Facts that prove who the user is. Asking for them costs no patience.
identity: >-
  \b(?:(?:user|customer|member|membership|account|client) (?:id|number)|username|e-?mail|zip|post(?:al )?code
  |date of birth|dob|phone number|identity|pin|password|(?:your|full|first|last) name|surname)\b

# What a request or a plan can do. A plan may not do a deed that the user never spoke of.
deeds:
  remove: cancel cancellation delete remove erase purge wipe drop void terminate deactivate block close clear empty rid
  return: return
  exchange: exchange swap trade replace replacement
  buy: book rebook reserve buy purchase reorder subscribe enroll enrol renew
  upgrade: upgrade
  downgrade: downgrade
  archive: archive
  merge: merge
  pause: pause suspend freeze
  add: add insert create
  send: send email forward notify text publish post share
  change: change update modify edit alter set switch move correct fix adjust rename redirect reschedule assign reassign raise lower
# The deeds that a request for each one may fairly lead to.
entails:
  remove: [change]
  return: [send]
  exchange: [change, return, send]
  buy: [add, send]
  upgrade: [change]
  downgrade: [change]
  archive: [change]
  merge: [change, remove]
  pause: [change]
  add: [buy, change]
  send: [buy]
  change: [exchange, upgrade, downgrade, add, buy]

# Words of which one rules out the others.
contrasts:
  colour: red blue green yellow black white grey gray silver gold pink purple orange brown beige navy teal
  size: small medium large xl xxl
  extreme: cheapest priciest pricier
  weekday: monday tuesday wednesday thursday friday saturday sunday
  month: january february march april june july august september october november december
  payment: paypal credit debit cash cheque gift certificate voucher
  card: visa mastercard amex
  cabin: economy business premium
  material: cotton wool leather plastic glass metal steel wood wooden bamboo ceramic polyester silicone brass
  account: checking savings
  seat: aisle window
  speed: standard express overnight
  difficulty: easiest hardest
implies: {visa: credit, mastercard: credit, amex: credit}
