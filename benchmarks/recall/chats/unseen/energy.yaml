# Model-written and model-labelled: a language model made up this chat, its questions and its
# corrections, without reading memock's rules. benchmarks/recall/chat.py describes the format.
first_name: Darren
turns:
  u1: alright. just had a bill for 312 quid which cant be right its only a 2 bed terrace
  a1: >-
    Hello Darren, that does sound high. Let's take a look. Could you give me your account number and
    the email address on the account?
  u2: acc no is 55019283 and my emails daz.kemp@example.com
  a2: >-
    Thanks. That bill was based on an estimate. Are you able to give me a reading from the
    electricity meter?
  u3: hang on its under the stairs behind all the fishing gear. ok the reading is 48210
  a3: Thank you. While that goes through, can you confirm your tariff and how you pay?
  u4: im on the flexi tariff, i pay 95 a month by direct debit. comes out on the 1st
  a4: >-
    That matches. The reading has been flagged, though, as it's even higher than our estimate. Would
    you mind checking it once more?
  u5: oops my bad didnt have my glasses on, 43210
  a5: >-
    Much better. That brings the bill down to £171. To help me forecast the winter, how do you heat
    the house, and who lives there?
  u6: >-
    weve got a gas boiler, ancient thing. its me and my lad whos 9, he has a nebuliser for his asthma
    so we cant really be without power
  a6: >-
    In that case you qualify for our free Priority Services Register, and I've added you. I'd also
    suggest a smart meter to avoid estimates. When are you usually in?
  u7: im home fridays. i drive buses for northline rest of the week
  a7: >-
    I'll look for a slot. In the meantime, our Steady 12 tariff would fix your prices for a year and
    save about £11 a month, with a £50 exit fee.
  u8: go on then put me on the steady one, sick of flexi going up every 5 mins
  a8: Done. You have 14 days to change your mind. Would you like to review your payments too?
  u9: >-
    yeh bump it up to 110 id rather not get stung in feb. if i got a heat pump instead of the boiler
    would it go down or
  a9: >-
    I've changed the amount. A heat pump might lower the total, but it depends a lot on your
    insulation. Is the payment date still convenient?
  u10: >-
    normally yeah but just for january can u take it on the 15th, xmas is gonna wipe me out
  a10: >-
    Yes, I've moved that single payment. I'm sending a summary of the changes to your email now.
  u11: >-
    ah dont send it there i got locked out of that one ages ago come to think of it. use
    dkemp81@example.com
  a11: >-
    Updated. For the smart meter, I have Friday the 13th between 8 and 12. Does that work?
  u12: >-
    lol unlucky. no wait they changed my shifts, its weds im off now not fridays. keep forgeting
  a12: >-
    Then I've booked Wednesday the 11th, 8 to 12. The power will be off for about 30 minutes. Is
    there anything the engineer should know?
  u13: >-
    come round the back, front door sticks. and theres a staffy called biscuit shes soft as anything
  a13: I've put both on the job sheet. Your appointment reference is SM-20764.
  u14: >-
    ta. do u do a refer a mate thing? kev quit northline and works from home now and his bills are
    mental
  a14: We do. If he joins with the code WARM-618, you'll each get £40 of credit.
  u15: sound. right off to do tea
  a15: Enjoy your evening, Darren, and thanks for getting in touch.
questions:
  account number: [u2]
  Why did the customer get in touch?: [u1]
  latest meter reading: [u5]
  Which tariff is he on?: [u8]
  monthly direct debit amount: [u9]
  What day does the payment normally go out?: [u4]
  email address: [u11]
  Is anyone in the household medically vulnerable?: [u6]
  How is the house heated?: [u6]
  occupation: [u7]
  Which day is Darren off work?: [u12]
  smart meter appointment: [a12, a13]
  Does he have a dog?: [u13]
  What is the corrected bill?: [a5]
  referral code: [a14]
corrections:
  - {turn: u3, word: "48210", by: u5}
  - {turn: u4, word: flexi, by: u8}
  - {turn: u4, word: "95", by: u9}
  - {turn: u2, word: daz.kemp, by: u11}
  - {turn: u7, word: fridays, by: u12}
near_corrections:
  - {turn: u6, word: boiler, by: u9}
  - {turn: u4, word: 1st, by: u10}
  - {turn: u7, word: northline, by: u14}
