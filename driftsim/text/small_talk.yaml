# Words that colour a remark without stating a fact. A model may add these to what it rewords.
words: >-
  's d ll m re t ve aren can cannot couldn didn doesn don dont hadn hasn haven isn shouldn wasn won wouldn
  ah aha aw er ha hello hey hi hm hmm huh mm nah nope oh ok okay oops ooh ugh uh um well whoops wow yeah yep yes yup
  able absolutely accurate actually admit afraid again agree ahead alas allow almost already alright also
  although always answer anyhow anymore anything anyway apologies apologise apologize apparently appreciate
  appropriate approve around asap ask assist assistance assume available aware away back bad basically
  because believe best better bit blank bother bye call care careful case catch certain certainly chance
  check cheers choice choose chose clarify clear clue come came comfortable comment commit concern conclude
  confirm confuse confusion consider continue conversation cool correct course currently dear decide
  decision definite definitely delay detail different disclose discuss doubt done draw drawing dunno
  easy either else end enough enter entry error even ever everything exact exactly example excuse explain
  fact fair far fast fault favor favour feel felt figure finally find fine finish follow forget forgive
  forgot forward found frankly further fuss gave get give given glad go going gonna good goodbye got
  gotta grateful great guess handle hang happen happy hard hate head hear help hesitate hold honest honestly hope
  hopefully however hurry idea immediately important incorrect indeed info information instead instruction
  issue item just keep kind kindly kinda knew know knowledge known lack later least leave left let lie like
  likely list little long look lost lot lovely luck make made matter maybe mean meant memory mention message
  might mind mine miss mistake moment more most move much myself name necessary need nervous never next nice
  none note nothing notice now number obviously off offer one only other out outside over own pardon
  particular pass past perfect perhaps permission phrase pick picture place plan pls point ponder possible possibly
  precise precisely prefer pretty previously probably problem proceed promptly proper provide put question quick
  quickly quite rather ready real really realise realize reason recall reckon record refer reference
  regard regarding regret remember remind repeat rephrase request require respond rest right run rush said same
  say see seem seen select sense settle share shortly silly simple simply skip slip someone something somewhat
  soon sooner sorry sort sound speak specific specifically specify start state stay step stick still stop
  such suggest suggestion suit supply suppose sure surely take talk tell thank thanks thing think though
  thought thx time told too totally trouble true truly trust try unable uncertain unclear understand
  understood unfortunately unknown unsure up use value very wait wanna want way whatever whether while wish
  favour minute sec busy colleague curious morning okay second small spare lately odd strange funny
  seems suitable fitting important currently happen through along plus new
  boost deal folks job kindly bunch big small task chat thought figure sake curiosity reckon hiya heads
  day date amount
  wonder wonderful word work worry worth wrap write written wrong wrote yet yourself
