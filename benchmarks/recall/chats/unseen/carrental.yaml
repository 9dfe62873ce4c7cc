# Model-written and model-labelled: a language model made up this chat, its questions and its
# corrections, without reading memock's rules. benchmarks/recall/chat.py describes the format.
first_name: Mateo
turns:
  u1: Hi need a car in Portland from june 6, going down the coast to shoot lighthouses for a magazine
  a1: That sounds like a great assignment, Mateo. Where would you like to pick up, and for how long?
  u2: Pickup at the airport. Ill have it for 5 days
  a2: Got it. What kind of car do you have in mind, and is there a budget?
  u3: I want a compact. has to be automatic i never learned stick. My budget is $400 all in
  a3: >-
    I have a Corolla at $52 a day. Can I take a phone number and the state that issued your license?
  u4: cell is 415 555 0142, license is california
  a4: Thanks. Will anyone else be driving?
  u5: ya my brother Luis is the second driver hes 31
  a5: That's $12 a day extra. Would you like our damage waiver?
  u6: No im covered thru my amex, thats the card im paying with
  a6: >-
    Understood. Just so you know, the trunk holds about two large bags. Will that be enough for your
    equipment?
  u7: >-
    Hmm no. 3 hard cases plus tripods plus luggage.. ok forget the compact gimme an suv
  a7: >-
    I have a RAV4 at $74 a day. With the extra driver and the airport surcharge, that would take you
    over your budget.
  u8: Its fine just heard back from the editor i can go up to 650. whats the surcharge tho
  a8: It's 11% at the airport. There's none at our downtown branch on Pine Street.
  u9: 11%!! downtown then, ill take the train in
  a9: Switched. That branch opens at 7:30 am. Would you like any extras?
  u10: >-
    phone mount if u have one. And no smoker cars please i get migranes. if the amex gives u trouble i
    could switch to debit
  a10: >-
    The mount is free, and all our cars are smoke-free. The card went through with a $200 hold. I
    just need your brother's license details.
  u11: >-
    So funny story he literally just texted, cant get the time off. take Luis off its just me driving
  a11: Sorry to hear that. I've removed him and the daily fee. Do you want text reminders?
  u12: >-
    Sure. u can also put down my studio line 415 555 0177 as a backup, signal is garbage on the coast
  a12: Both numbers are on file. Would you like to keep the Toyota, or see other models?
  u13: >-
    Keep it. my wife switched from automatic to a manual last yr and wont shut up about it lol. do i
    bring it back full or what
  a13: >-
    Yes, please return it with a full tank, or we charge $7 a gallon. Mileage is unlimited, and your
    confirmation number is PDX-90415.
  u14: oh and i miscounted its 7 days not 5. what if i need to cancel, weather could kill the shoot
  a14: Extended, and still within budget. Cancellation is free until 48 hours before pickup.
  u15: Cool thx
  a15: You're welcome, Mateo. I hope you get good light!
questions:
  rental start date: [u1]
  What is the purpose of the trip?: [u1]
  How long does he need the car?: [u14]
  pickup location: [u9, a8]
  vehicle class: [u7, a7]
  transmission preference: [u3]
  How much is he willing to spend?: [u8]
  phone numbers: [u4, u12]
  Which state issued his license?: [u4]
  Is there an additional driver?: [u11]
  insurance: [u6]
  Does Mateo have any health issues?: [u10]
  Is he married?: [u13]
  confirmation number: [a13]
  cancellation policy: [a14]
corrections:
  - {turn: u3, word: compact, by: u7}
  - {turn: u3, word: "400", by: u8}
  - {turn: u2, word: airport, by: u9}
  - {turn: u5, word: Luis, by: u11}
  - {turn: u2, word: "5", by: u14}
near_corrections:
  - {turn: u6, word: amex, by: u10}
  - {turn: u4, word: "0142", by: u12}
  - {turn: u3, word: automatic, by: u13}
