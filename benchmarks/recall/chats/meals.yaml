# Model-written and model-labelled: a language model made up this chat, its questions and its
# corrections, without reading memock's rules. benchmarks/recall/chat.py describes the format.
first_name: Dana
turns:
  u1: morning! can u help me sort out dinners for the week, im so sick of deciding
  a1: >-
    Good morning, Dana! I'd love to take that off your plate. To begin with, how many people are you
    cooking for, and is there anything that anyone can't or won't eat?
  u2: >-
    3 of us, me and the twins. I'm vegetarian. Noah is allergic to cashews, like epipen allergic
  a2: >-
    Thank you, that's really important, and I'll check every recipe for it, including sauces and
    pestos, where they often hide. Are there any ingredients you simply don't enjoy?
  u3: cilantro. tastes like soap
  a3: >-
    You're far from alone there! I'll use parsley or basil wherever it comes up. And on the other
    side, what kind of food do you get excited about?
  u4: I love Thai food. The kids would eat mac and cheese every night if I let them.
  a4: >-
    Ha, that sounds familiar! I think we can keep everyone happy. How much time do you usually have
    on a weeknight, and what equipment have you got to work with?
  u5: >-
    half an hour tops, i dont get home from the library til 6 (i run the childrens section). have an
    instant pot and an air fryer, oven's been dead since july
  a5: >-
    That's plenty to work with. A pressure cooker makes quick work of dals and risottos, and nothing
    I suggest will need baking. Where do you do your shopping, and roughly what do you like to
    spend?
  u6: i shop at trader joes. try to keep it under 140 a week
  a6: >-
    That's very doable. Is there anything in your schedule I should plan around, such as evenings
    when you need something especially fast?
  u7: >-
    i have yoga on tuesdays. also training for a half marathon in april so im hungry alllll the time
  a7: >-
    How exciting! I'll build in some extra protein and carbohydrates. Would you like me to cover
    breakfasts and drinks on the shopping list too?
  u8: sure. i drink coffee every morning. we get oat milk
  a8: >-
    Added. Here's a first draft: red lentil dal on Monday, quesadillas on Tuesday, tofu pad see ew
    on Wednesday, and mushroom risotto on Thursday. How does that sound?
  u9: yum. oh wait yoga got moved to wednesdays, keep forgetting
  a9: >-
    No problem, I'll swap those two dinners so that the quickest one lands on your busy evening. Is
    there anything else you'd like to change?
  u10: >-
    I should have mentioned that I'm not actually vegetarian these days. I started eating fish again
    because my iron was low.
  a10: >-
    Thanks for letting me know, that opens up some great options. Air fryer salmon takes only ten
    minutes, so I'll put it down for Friday, with some spinach on the side.
  u11: >-
    nice. and take coffee off the list, dunno why i said that, i quit last month. its rooibos now
  a11: >-
    Old habits! I've made the change. That will help as well, since caffeinated drinks can make iron
    harder to absorb. Do you have any plans for the weekend?
  u12: >-
    my mom's visiting sunday, its her 70th. she doesnt like thai food anymore so maybe something
    italian? she adores anything lemon
  a12: >-
    What a lovely occasion! How about a creamy lemon linguine, followed by a no-bake cheesecake?
    Both can be made mostly ahead, so you can spend the day with her.
  u13: >-
    perfect. btw weve switched to aldi, way closer to the house. if they dont have oat milk ill get
    soy i guess
  a13: >-
    Good to know, I'll arrange the list to match their aisles, and you should come in comfortably
    under budget. When would you like me to send it?
  u14: saturday 8am. thinking about selling the air fryer at some point its huge, but not yet
  a14: >-
    Saturday at 8 it is. They do take up a lot of counter space! Enjoy your week, Dana, and good
    luck with the training.
questions:
  food allergies: [u2]
  Does Dana have children?: [u2, u4]
  What diet does the user follow?: [u10]
  disliked ingredients: [u3]
  favourite cuisine: [u4]
  How much time does she have to cook?: [u5]
  kitchen appliances: [u5]
  Where does Dana work?: [u5]
  Which supermarket does she use?: [u13]
  grocery budget: [u6]
  What day is yoga?: [u9]
  fitness goals: [u7]
  What does she drink in the morning?: [u11]
  upcoming birthday: [u12]
  When should the shopping list be sent?: [u14, a14]
corrections:
  - {turn: u7, word: tuesdays, by: u9}
  - {turn: u2, word: vegetarian, by: u10}
  - {turn: u8, word: coffee, by: u11}
  - {turn: u6, word: trader, by: u13}
near_corrections:
  - {turn: u4, word: Thai, by: u12}
  - {turn: u8, word: oat, by: u13}
  - {turn: u5, word: fryer, by: u14}
