# Model-written and model-labelled: a language model made up this chat, its questions and its
# corrections, without reading memock's rules. benchmarks/recall/chat.py describes the format.
first_name: Priya
turns:
  u1: >-
    hi, ordered some hiking boots like 2 weeks ago and they finally came but the left sole is
    already peeling off??
  a1: >-
    I'm so sorry to hear that, Priya! That's definitely not the quality we aim for. I'd be happy to
    get this sorted for you. Could you give me your order number so I can pull up the details?
  u2: >-
    48213-B
  a2: >-
    Thanks, I've found it. The boots are the Ridgeline GTX in slate grey, and they cost £129. Since
    they arrived faulty, you can choose a replacement pair or your money back. If you'd like a
    replacement, which size should I send?
  u3: >-
    replacement pls. im a size 6. i need them for a trek in snowdonia on the 19th so its kinda
    urgent
  a3: >-
    Absolutely, that should leave us enough time. Just so we don't run into any delays, could you
    confirm where you'd like the new pair delivered?
  u4: My address is 14 Alder Road, Leeds. The buzzer is broken so the driver has to knock.
  a4: >-
    Got it, I've added a note for the driver. Our couriers also send a one-hour delivery window on
    the morning itself. What's the best way to reach you with that?
  u5: >-
    my email is priya.n@example.com. dont ring me, i work nights at the hospital and sleep til 2
  a5: >-
    Understood, no phone calls. Is there a day that suits you best? We deliver Monday to Saturday,
    and there's no extra charge for choosing a day on replacement orders.
  u6: thursday works best for me
  a6: >-
    Thursday it is. While I have you, I can see there's a waterproof jacket sitting in your basket.
    Would you like me to add it to the same shipment so that everything arrives together?
  u7: >-
    oh yeah lol forgot about that. i want the jacket in green. is the lining wool? wool brings me
    out in a rash
  a7: >-
    Good question! The lining is 100% recycled polyester, so you should be fine. The jacket comes to
    £84. How would you like to pay for it?
  u8: I pay with my Visa ending 4417. I'm also a Gold member, so shipping should be free.
  a8: >-
    You're quite right, and thank you for being a member. One thing worth mentioning before I
    confirm: a lot of customers find that the Ridgeline runs a little small, especially with thick
    socks.
  u9: hm they were pretty tight tbh. actually make that a 7
  a9: >-
    No problem at all, I've updated the replacement. For the faulty pair, I'll send you a prepaid
    label, and you have 30 days to drop the parcel at any post office.
  u10: k. if the visa gets declined ill use paypal instead but should be ok
  a10: >-
    That's fine, the payment has been authorised without any trouble. Let me just read the delivery
    details back to you: Alder Road, on Thursday. Does that all look right?
  u11: wait no sorry im an idiot, we moved last weekend. new adress is 3 Mill Lane, Otley
  a11: >-
    Not at all, it's easily done, and congratulations on the new place! I've changed it on your
    account. Is there anything else you'd like me to adjust?
  u12: ugh just saw my rota, cant do thursday anymore. saturday?
  a12: >-
    Saturday is available, so I've booked that for you. It still gives you a few days to break the
    boots in before you set off.
  u13: >-
    ty. my sister cancelled her gold membership btw, she says the points expire too fast. anyway
    shes the one looking after our beagle while im away
  a13: >-
    I'm sorry she felt that way, and I'll pass the feedback along. For what it's worth, you
    currently have 2,300 points, and they're valid until the end of next year.
  u14: >-
    One more thing: I've changed my mind about the green. I'd like the navy one. Might switch to my
    work email at some point too, not sure yet.
  a14: >-
    Navy is in stock, so I've swapped it over. Your return reference is RMA-7702, in case you need
    to get in touch again. Is there anything else I can help you with today?
  u15: nope thats it cheers
  a15: >-
    You're very welcome, Priya. Thanks for your patience, and I hope you have a wonderful trip!
questions:
  order number: [u2]
  What was wrong with the product?: [u1]
  shoe size: [u9]
  current shipping address: [u11]
  Where does Priya live?: [u11]
  How should we contact the customer?: [u5]
  What does she do for a living?: [u5]
  allergies: [u7]
  payment method: [u8]
  loyalty tier: [u8]
  Which day is the delivery?: [u12, a12]
  jacket colour: [u14, a14]
  Does the user have any pets?: [u13]
  Why does she need the boots urgently?: [u3]
  return reference: [a14]
corrections:
  - {turn: u3, word: "6", by: u9}
  - {turn: u4, word: Alder, by: u11}
  - {turn: u6, word: thursday, by: u12}
  - {turn: u7, word: green, by: u14}
near_corrections:
  - {turn: u8, word: Visa, by: u10}
  - {turn: u8, word: Gold, by: u13}
  - {turn: u5, word: priya.n, by: u14}
