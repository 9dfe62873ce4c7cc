# Model-written and model-labelled: a language model made up this chat, its questions and its
# corrections, without reading memock's rules. benchmarks/recall/chat.py describes the format.
first_name: Margaret
turns:
  u1: >-
    Good morning. I would like to go over my booking to Lisbon, reference QX7R2M. I am going for my
    goddaughter's wedding.
  a1: >-
    Good morning, Margaret, and what a lovely reason to travel. I have the booking here, with the
    return left open. Do you know when you would like to come home?
  u2: I am flying back on 18 May. I prefer morning departures, as I dislike driving in the dark.
  a2: >-
    There is a flight at 09:40 that day, and I have put you on it. Do you have a seating preference?
  u3: A window seat, please. I have also always ordered the vegetarian meal.
  a3: Both are noted. How much luggage will you be taking?
  u4: >-
    I will be checking one suitcase. My viola comes into the cabin with me, since I am playing at
    the ceremony.
  a4: >-
    That is fine, provided the case is no longer than 85 cm. Could you confirm your contact details
    in case of disruption?
  u5: My mobile number is 07700 900412, and my email is m.ashworth@example.com.
  a5: Thank you. Your profile also has a field for a corporate discount. Does that apply to you?
  u6: I work for Halden Publishing, as an editor. I believe there is an agreement with you.
  a6: >-
    I can see a corporate profile linked to your name, although it is marked as inactive. Shall I
    ask them to reactivate it?
  u7: >-
    Oh, how silly of me. Force of habit after twenty years. I left Halden in January and am now with
    Corvid Press.
  a7: >-
    They have an agreement with us too, so you will receive 8% off any extras. For the outbound
    flight I can offer 14A. It lasts just under three hours.
  u8: >-
    That long? On reflection, an aisle seat would be wiser. I had a knee replacement last autumn and
    need to get up and stretch.
  a8: >-
    You are now in 14C. Would you like assistance at the airport, and will anyone be travelling with
    you?
  u9: >-
    No assistance, thank you. My husband, Colin, is on a separate booking. He is no longer
    vegetarian, so I shall remind him to change his meal.
  a9: He can do that online up to a day before departure. How will you be getting to the airport?
  u10: >-
    We live in Harrogate and will drive over to Manchester. Incidentally, I have just had a message
    from the bride's mother: there is a family lunch on the 19th. Could we move my return to 21 May?
  a10: >-
    Certainly. The same flight is available, and the fare difference is £46. I have charged it to
    your saved card and sent a text to confirm.
  u11: >-
    Nothing has arrived. Ah, I see that I transposed two digits earlier. It should be 07700 900421.
  a11: I have corrected that and sent the message again. Will you be reachable while abroad?
  u12: >-
    Yes. For the week that I am in Portugal, please use guest.desk@example.com instead, as the hotel
    will print things for me.
  a12: I have added that for the dates of your trip only. Is there anything else to adjust?
  u13: >-
    I have been thinking about the presents, and they will never fit. It will have to be two
    suitcases after all.
  a13: >-
    The second bag is £35 each way before your discount, and each may weigh up to 23 kg. It has
    been added.
  u14: >-
    Thank you. If we were to move to Edinburgh, as Colin keeps suggesting, would you have a direct
    service from there?
  a14: >-
    We do, on Tuesdays and Saturdays in summer. For this trip, you leave from Terminal 2, and the
    bag drop closes an hour before departure.
  u15: That is all very clear. You have been most helpful.
  a15: It was a pleasure, Margaret. I hope the performance goes beautifully.
questions:
  booking reference: [u1]
  Why is she going to Portugal?: [u1]
  return date: [u10]
  What time of day does she like to travel?: [u2]
  seat preference: [u8, a8]
  dietary requirements: [u3]
  Does the user play a musical instrument?: [u4]
  phone number: [u11]
  Who is Margaret's current employer?: [u7]
  medical history: [u8]
  spouse name: [u9]
  Where does she live?: [u10]
  How many bags is she checking in?: [u13, a13]
  How much did the date change cost?: [a10]
  departure terminal: [a14]
corrections:
  - {turn: u6, word: Halden, by: u7}
  - {turn: u3, word: window, by: u8}
  - {turn: u2, word: "18", by: u10}
  - {turn: u5, word: "900412", by: u11}
  - {turn: u4, word: one, by: u13}
near_corrections:
  - {turn: u3, word: vegetarian, by: u9}
  - {turn: u5, word: m.ashworth, by: u12}
  - {turn: u10, word: Harrogate, by: u14}
