# Model-written and model-labelled: a language model made up this chat, its questions and its
# corrections, without reading memock's rules. benchmarks/recall/chat.py describes the format.
first_name: Wen
turns:
  u1: morning. my weeks a disaster can u help me sort it, running on 4 hrs sleep bc the baby is teething
  a1: Good morning, Wen. That sounds rough. Let's start with the fixed things. What repeats each week?
  u2: team standup is at 9:15 every day. i do daycare pickup at 5 so nothing after 430 ever
  a2: Both are blocked out. Any regular personal commitments?
  u3: i swim tuesday nights. and i have spanish class on thursdays
  a3: Added. Are there any one-off appointments coming up?
  u4: dentist on march 12, dr okafor. also need a 1:1 every other wk, my manager is gareth
  a4: >-
    The dentist is in. I'll look for a slot for the one-to-one. Which address should invitations
    come from, and which video tool do you use?
  u5: send from wen.liao@example.com. i use zoom for calls
  a5: Thanks. How much warning would you like before events?
  u6: 10 min reminders r fine. oh and i keep friday mornings free for deep work thats sacred
  a6: >-
    Protected. For the one-to-one, Gareth has Monday at 2 open, although his calendar lists him
    under a different department.
  u7: ohh right duh the reorg. i report to anneke as of this week, set it up w her
  a7: Anneke is free on Wednesdays at 11, so I've sent her an invitation for every second week.
  u8: >-
    great. just found the dentist card in my bag and its the 21st, no idea where i got 12 from
  a8: Moved. By the way, the retailer demo you've been invited to is this Friday at 10. Decline it?
  u9: ugh no i have to be there. ill give up the friday morning this once
  a9: Accepted, for this week only. That leaves Thursday quite full, with your class in the evening.
  u10: yeah about that.. havent been since october who am i kidding. im dropping spanish, delete it
  a10: Deleted. That frees the evening. Any birthdays or anniversaries I should know about?
  u11: >-
    mums 70th is april 3, remind me to order peonies. she moved off zoom btw she only does facetime
    now so no link for that call
  a11: I've set a flower reminder for March 28, and added the call without a link.
  u12: >-
    thx. thinking about it 10 is never enough im always late, give me half an hr heads up on everything
  a12: All your alerts are updated. Would you like to use the free evening for anything?
  u13: maybe a swim on thursday as well? pools empty then. jonas can do bedtime hes the better singer anyway
  a13: I've added a second session at 7:30 pm. Anything else?
  u14: >-
    oh one more, standup got pushed to 10 for good bc half the team is in a diff timezone. and im off
    aug 4 to 15, were going to taipei
  a14: I've moved the series and marked your time off. Clashing invitations will be declined.
  u15: ur a lifesaver. coffee time
  a15: Well earned. I hope you all sleep better tonight!
questions:
  standup time: [u14]
  How late can meetings be scheduled?: [u2]
  Does Wen have children?: [u1, u2]
  exercise routine: [u3, u13]
  Is the user still learning a language?: [u10]
  dentist appointment date: [u8]
  Who is the dentist?: [u4]
  Who is Wen's boss?: [u7]
  When is the one-to-one?: [a7]
  email for invitations: [u5]
  video conferencing tool: [u5]
  How far ahead should notifications fire?: [u12]
  focus time: [u6]
  mother's birthday: [u11]
  summer holiday plans: [u14]
corrections:
  - {turn: u4, word: gareth, by: u7}
  - {turn: u4, word: "12", by: u8}
  - {turn: u3, word: spanish, by: u10}
  - {turn: u6, word: "10", by: u12}
  - {turn: u2, word: "9:15", by: u14}
near_corrections:
  - {turn: u6, word: friday, by: u9}
  - {turn: u5, word: zoom, by: u11}
  - {turn: u3, word: tuesday, by: u13}
