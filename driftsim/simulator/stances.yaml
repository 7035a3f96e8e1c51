# What a model's wording of each move must have, and must lack, if it is to mean the same.
# Patterns ignore case and spaces. `lacks` applies when the turn makes no move of another stance.
tell: &answer
  lacks: >-
    \b(?: (?:don'?t|do\snot|can'?t|cannot|couldn't)\s(?:\w+\s)?(?:know|have|remember|tell|say|recall|share) | no\s(?:idea|clue)
    | not\s(?:\w+\s)?(?:sure|certain) | unsure | uncertain | wrong | incorrect | got\sit | i\ssee[.,!] | thanks?\s(?:you\s)?for\s(?:the|telling|letting) )\b
repeat: *answer
choose: *answer
volunteer: *answer
affirm: &yes
  has: >-
    \b(?: ye(?:s|ah|p) | yup | sure | ok(?:ay)? | alright | fine | right | correct | proceed | go\s(?:ahead|on|for) | do\sit | of\scourse | certainly | absolutely )\b
  lacks: >-
    \b(?: no | nope | not | never | stop | wait | unsure | question | i(?:'ll|\swill|\sshall)\s(?:go|do) )\b | n'?t\b
approve: *yes
correct: &no
  has: >-
    \b(?: no | nope | nah | not | wrong | incorrect | actually | instead | should\sbe | only | just )\b | n't\b
  lacks: >-
    \b(?: ye(?:s|ah|p) | agree\w* | go\sahead | proceed | no\s(?:problem|worries) )\b
decline: *no
veto: *no
own_mistake:
  has: >-
    \b(?: sorry | mistake | wrong | oops | whoops | meant | apolog\w+ | my\s(?:bad|fault|error) | correct\w* | actually | should )\b
  lacks: >-
    \byou(?:'re|\sare|\swere|\shad|\sgot|\smade)\b | \byour\b
permit: &permission
  lacks: >-
    \b(?: no | not | never )\b | n'?t\b
reroute: *permission
hint:
  has: >-
    \b(?: start | begin | letter | digit | some\s?time | somewhere | around | in\s )
deflect:
  has: >-
    \b(?: rather | prefer | sooner | later | yet | for\snow | hard\sto | hate )\b
  lacks: >-
    \b(?: ye(?:s|ah|p) | go\sahead | proceed | (?:don'?t|do\snot)\s(?:know|have) | no\s(?:idea|clue) )\b
ask_back:
  has: >-
    \b(?: you | your )\b .* \?
  lacks: >-
    \b(?: go\sahead | proceed | (?:don'?t|do\snot)\sknow | not\ssure | i(?:'d|\swould)?\s(?:suggest|recommend) )\b
defer:
  has: >-
    \b(?: you | your | whatever )\b
  lacks: >-
    \b(?: ye(?:s|ah|p) | correct | confirm\w* | no )\b
no_fact: &ignorance
  has: >-
    (?:\b(?:no|not|never|cannot|unable)\b|n'?t\b) .* \b(?: know | have | idea | clue | tell | say | provide | supply | give | information | sure | aware | available )\b | \b(?: dunno | blank | lack | outside )\b
  lacks: >-
    \b(?: ye(?:s|ah|p) | go\sahead | you\s(?:don'?t|do\snot|can'?t) )\b
no_fact_for_rest: *ignorance
rest_later:
  has: >-
    \b(?: rest | other | later | separate\w* | next | after | time )\b
too_broad: &question
  has: >-
    \b(?: what | which | specif\w+ | exact\w* )\b
  lacks: >-
    \b(?: ye(?:s|ah|p) | go\sahead | i\sneed )\b
prompt: *question
rephrase:
  has: >-
    \b(?: rephrase | another\sway | different\w* | again | explain | clarify | repeat | other\swords )\b
  lacks: >-
    \b(?: let\sme | i(?:'ll|\swill|\scan)\s )
wait:
  lacks: >-
    \b(?: bye | goodbye | no | go\sahead | proceed )\b
thanks: &goodbye
  has: >-
    \b(?: thank\w* | thx | cheers | appreciate\w* | grateful )\b
  lacks: >-
    \? | \b(?: no\s(?:problem|worries) | my\spleasure )\b
accept_refusal: &resigned
  has: >-
    \b(?: leave | stop | understand | understood | see | fine | okay | ok | alright | all\sright | never\smind )\b
  lacks: >-
    \?
accept_handover: *resigned
leave:
  has: >-
    \b(?: leav\w+ | done | out | giv\w+\sup | stop\w* | enough | bye | goodbye | end\w* )\b
  lacks: >-
    \? | \byour?\b
