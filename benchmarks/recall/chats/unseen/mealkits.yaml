# Model-written and model-labelled: a language model made up this chat, its questions and its
# corrections, without reading memock's rules. benchmarks/recall/chat.py describes the format.
first_name: Noor
turns:
  u1: heyy so my box came yesterday and the ice packs were totally melted, had to toss the salmon 😭
  a1: >-
    Oh no, I'm sorry, Noor! You were right not to risk it. I've added an $18 credit. Was the box
    outside for long?
  u2: >-
    prob like 6 hrs? i get deliveries on mondays and im at the clinic all day, im a vet tech. also i
    live in tucson so its basically an oven
  a2: That would do it. Is there somewhere shadier the driver could leave it?
  u3: side porch is good. gate code is 2291
  a3: Saved. While I have your account open, shall we check that your plan still fits?
  u4: sure im on the 4 meals a week plan, its for me and my gf tess
  a4: Great. And are there any dietary needs or ingredients you'd like to avoid?
  u5: >-
    im pescatarian. allergic to cashews, like epipen allergic. oh and i hate mushrooms
  a5: >-
    I've set a strict allergen filter and noted the rest. How do you feel about heat, and how long
    do you like to spend cooking?
  u6: love spicy stuff!! nothing over 30 min tho im dead after work
  a6: >-
    Then you might like next week's harissa shrimp or the chili tofu noodles. Have you been getting
    through everything in the box?
  u7: honestly no we always end up wasting one. can we drop down to 3
  a7: >-
    Of course. That comes to $62.94 a week. We also deliver on Thursdays and Saturdays in your area,
    if either would help.
  u8: omg didnt know that, saturdays pls!! way better im actually home
  a8: >-
    All set. Would you like to see the full menu? There's a popular lemon chicken that your filters
    are hiding.
  u9: >-
    ooh ok so i know i said pescatarian but ive kinda been eating chicken again since summer, my iron
    was super low. u can take that filter off
  a9: Done, and no judgment here! Anything else to change in your filters?
  u10: add sesame to the allergies too, not as bad but my mouth gets itchy
  a10: Added. That removes the noodles, so I've put in a black bean skillet.
  u11: >-
    perf. oh can u do mild instead of spicy just for the next box, tess's mom is staying w us and she
    thinks ketchup is hot
  a11: Ha, certainly. The next box will be mild, and then you'll go back to your usual settings.
  u12: >-
    ty. wait tess is reading over my shoulder and says the landlord reset the gate, its 7730 now
  a12: >-
    Thanks, Tess! I've updated the driver's note. For your third meal I'd normally suggest the
    risotto, but it has porcini in it.
  u13: >-
    yknow what leave it in, i had some at a friends and turns out i dont mind mushrooms anymore?? who
    am i
  a13: >-
    A whole new person! It's in. You can edit each box until Tuesday at midnight. Anything else?
  u14: >-
    do u guys deliver to denver? might be moving there next yr if i get into vet school, big if lol
  a14: We do, and your account would move with you. Good luck with the application!
  u15: thanksss byee
  a15: Bye, Noor! Your case number is MK-33108 if you need it.
questions:
  What went wrong with the last box?: [u1]
  credit amount: [a1]
  delivery day: [u8]
  What does Noor do for a living?: [u2]
  Which city does the user live in?: [u2]
  gate code: [u12]
  Where should the driver leave the box?: [u3]
  How many meals per week?: [u7]
  partner name: [u4]
  food allergies: [u5, u10]
  Does she eat meat?: [u9]
  maximum cooking time: [u6]
  Is she okay with mushrooms?: [u13]
  weekly price: [a7]
  future study plans: [u14]
corrections:
  - {turn: u4, word: "4", by: u7}
  - {turn: u2, word: mondays, by: u8}
  - {turn: u5, word: pescatarian, by: u9}
  - {turn: u3, word: "2291", by: u12}
  - {turn: u5, word: mushrooms, by: u13}
near_corrections:
  - {turn: u5, word: cashews, by: u10}
  - {turn: u6, word: spicy, by: u11}
  - {turn: u2, word: tucson, by: u14}
