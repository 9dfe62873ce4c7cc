# Model-written and model-labelled: a language model made up this chat, its questions and its
# corrections, without reading memock's rules. benchmarks/recall/chat.py describes the format.
first_name: Marcus
turns:
  u1: >-
    Hi! I'm planning a trip to Portugal for our tenth wedding anniversary and could use some help.
  a1: >-
    Congratulations on ten years, Marcus! Portugal is a wonderful choice, with great food, beautiful
    coastline and very walkable cities. To get started, who will be travelling, and do you have
    dates in mind?
  u2: me, my wife Elena and our 4 year old. we're going in june
  a2: >-
    Lovely! Early summer is warm without being overwhelming, although it does get busy, so it pays
    to book ahead. Which airport would you be leaving from?
  u3: boston
  a3: >-
    Great, there are nonstop flights to Lisbon that take about six and a half hours. Do you have a
    rough budget, and any airline or seating preferences I should keep in mind?
  u4: >-
    our budget is $5000 all in. i always take the aisle, im 6'4 and my knees cant handle anything
    else. got like 80k miles with delta if that helps
  a4: >-
    That's very workable, and the miles could cover at least one of the tickets. For accommodation,
    would you rather have a hotel with breakfast and a front desk, or something with a kitchen and
    more room to spread out?
  u5: >-
    We want to stay in a hotel. Elena has celiac disease, so they need to take that seriously at
    breakfast.
  a5: >-
    Of course. I'd suggest the Casa do Largo in Chiado, which has family rooms at around 190 euros a
    night and a very good reputation for handling dietary needs. How were you thinking of getting
    around?
  u6: were renting a car. i can only drive automatic tho
  a6: >-
    Noted! Those are less common in Europe, so I'll reserve one early. Now for the fun part: what do
    you all enjoy doing when you're away?
  u7: >-
    i love surfing, elena is more of a museums and old churches person and the kid is obsessed w
    sharks rn
  a7: >-
    Then you're in luck. The Oceanário is one of the biggest aquariums in Europe, Belém has enough
    monuments for a full day, and Ericeira has excellent waves less than an hour away. How long
    would you like to stay?
  u8: we're staying 10 nights. sorry brb someone at the door
  a8: No rush at all! Take your time, and I'll sketch out a first itinerary in the meantime.
  u9: ok back. so elena just texted, she cant get june off. its gonna have to be september
  a9: >-
    That's no problem, and it may even work in your favour, since the sea is warmer and the crowds
    have thinned. Shall I keep everything else as it is?
  u10: >-
    ya. if flights are way cheaper out of newark we could leave from there instead but id rather not
  a10: >-
    I checked, and the difference is only about $40 a person, so I wouldn't bother. I should mention
    that parking in the old town is scarce and the streets are extremely narrow.
  u11: yikes ok scrap the car, we'll just take trains
  a11: >-
    A wise decision. The rail network is cheap and reliable, and young children ride free. Are
    everyone's travel documents up to date?
  u12: >-
    mine expires in november i think?? need to renew that. oh and good news my bonus came thru so
    budget is now 6500
  a12: >-
    That's great news! Please do renew your passport soon, as it must be valid for three months
    beyond your departure. With the extra room, is there anything you'd like to upgrade?
  u13: >-
    On second thought, an apartment would suit us better than a hotel. That way we can cook for
    ourselves.
  a13: >-
    That makes a lot of sense. I've found a two-bedroom flat in Estrela, right across from a park
    with a playground, and it can be cancelled for free up to a week before you arrive.
  u14: >-
    perfect. my brother gave up surfing so im borrowing his board. maybe we stretch it to 14 nights,
    dunno, depends on work
  a14: >-
    Sounds good. I'll leave the length as it is until you hear more. Would you like me to plan
    something special for the anniversary itself?
  u15: yes!! a sunset boat ride, but its a suprise so dont put it in the shared itinerary
  a15: >-
    My lips are sealed! I'll send that booking to you separately, and the rest of the plan will be
    with you shortly.
questions:
  destination: [u1]
  What is the occasion for the trip?: [u1]
  Who is Marcus travelling with?: [u2]
  departure airport: [u3]
  travel dates: [u9]
  What is the user's budget?: [u12]
  seat preference: [u4]
  frequent flyer program: [u4]
  dietary restrictions: [u5]
  Where do they want to stay?: [u13, a13]
  How will they get around?: [u11]
  hobbies and interests: [u7]
  When does his passport expire?: [u12]
  How long is the trip?: [u8]
  What must be kept secret from his wife?: [u15]
corrections:
  - {turn: u2, word: june, by: u9}
  - {turn: u6, word: car, by: u11}
  - {turn: u4, word: "5000", by: u12}
  - {turn: u5, word: hotel, by: u13}
near_corrections:
  - {turn: u3, word: boston, by: u10}
  - {turn: u7, word: surfing, by: u14}
  - {turn: u8, word: "10", by: u14}
