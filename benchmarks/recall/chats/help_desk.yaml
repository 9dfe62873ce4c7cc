# Model-written and model-labelled: a language model made up this chat, its questions and its
# corrections, without reading memock's rules. benchmarks/recall/chat.py describes the format.
first_name: Tomasz
turns:
  u1: internet keeps dropping every 20 min or so since monday and its driving me nuts
  a1: >-
    I'm sorry about that, Tomasz, I know how frustrating an unreliable connection can be. Let's get
    to the bottom of it together. Could I have your account number, please?
  u2: its KT-559204
  a2: >-
    Thank you, I have your account open now. So that I can run the right checks, could you tell me
    which plan you're on and which router you're using?
  u3: I'm on the Basic plan. My router is a Netgear R7000.
  a3: >-
    Perfect, thanks. Before I test the line, have you already tried anything yourself? I don't want
    to make you repeat steps you've been through.
  u4: >-
    rebooted it like 5 times, swapped the cable, nothing. i teach piano over zoom so im literally
    losing money here
  a4: >-
    I completely understand, and I'll treat this as a priority. When the connection drops, what
    colour is the light on the small white box on the wall?
  u5: blinking orange
  a5: >-
    That's very helpful. My test shows heavy signal loss between the street cabinet and your home,
    so the fault is on our side. I've opened ticket INC-30871, and we'll need to send an engineer.
    When are you usually available?
  u6: >-
    mornings are best for me. were on the 3rd floor no lift, and the parrot is loud but harmless
  a6: >-
    Ha, I'll let them know! The engineer will call about half an hour before arriving. Which number
    should they use?
  u7: my number is 07700 900412
  a7: >-
    Got it. While we're here, I'd like to check that the rest of your details are current. How do
    you pay at the moment, and how do you receive your bills?
  u8: >-
    i pay by direct debit. i get paper bills. also i have the sports package, mostly for the cycling
  a8: >-
    Thanks for confirming. I notice that you regularly reach your upload limit, which can make video
    calls stutter even on a healthy line. Fibre Max would give you five times the upload speed for
    £9 more a month.
  u9: does it restart my contract? been with you 6 yrs and i hate being locked in
  a9: >-
    Not at all. It's a rolling monthly plan, so you can leave or downgrade whenever you like, and
    the change takes effect straight away.
  u10: fine go ahead. ok got the text, so im on Fibre Max now
  a10: >-
    You are indeed! I've also applied a £15 credit to your next bill to make up for the disruption.
    Is there anything else on the account you'd like to review?
  u11: oh hang on i gave you my old number. its 07700 900877
  a11: >-
    Thanks for catching that, I've updated it. The first engineer slot I have is this Friday at 9
    am. Would that work for you?
  u12: ah no, forgot i have students til noon all this week. so afternoons not mornings
  a12: >-
    No problem. I've booked the engineer for Friday between 2 and 4 pm instead. Someone over 18 will
    need to be at home to let them in.
  u13: >-
    my flatmate Jonas will be in if im not. he got rid of his netgear and says i should too, might
    buy an asus if this keeps happening
  a13: >-
    I'd hold off for now, as your router looks perfectly healthy from here. If the trouble continues
    after the repair, we'd be glad to lend you one to compare.
  u14: Makes sense. Also, I don't want paper bills any more. Please just email them.
  a14: >-
    Done! You'll get an email on the 3rd of each month, and going paperless saves you £2 as well.
    Anything else I can do for you?
  u15: no. but if the price goes up again im cancelling the sports package, just saying
  a15: >-
    That's completely fair, and I've made a note of it. Thanks for bearing with us, Tomasz, and I
    hope the lessons go smoothly from here on.
questions:
  What problem did the customer report?: [u1]
  account number: [u2]
  Which plan is Tomasz on?: [u10]
  router model: [u3]
  troubleshooting already tried: [u4]
  occupation: [u4]
  status light colour: [u5]
  ticket id: [a5]
  phone number: [u11]
  When is the engineer coming?: [a12]
  Any animals at the property?: [u6]
  How long has he been a customer?: [u9]
  billing preferences: [u14, u8]
  Was any compensation offered?: [a10]
  Who does he live with?: [u13]
corrections:
  - {turn: u3, word: Basic, by: u10}
  - {turn: u7, word: "900412", by: u11}
  - {turn: u6, word: mornings, by: u12}
  - {turn: u8, word: paper, by: u14}
near_corrections:
  - {turn: u3, word: Netgear, by: u13}
  - {turn: u8, word: sports, by: u15}
