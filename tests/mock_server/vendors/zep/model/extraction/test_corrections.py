"""What a user takes back ends, and nothing else does."""

import pytest


def cases(table):
    return [[cell.strip() for cell in line.split("|")] for line in table.strip().splitlines()]


@pytest.mark.sampled(12)
@pytest.mark.parametrize(
    ("earlier", "later"),
    cases("""
I work at Acme | actually i left Acme, I'm at Globex now
I work at Acme | I quit my job last week
I work at Acme | actually I'm at Globex now
I work at Acme | new job! I've joined Globex
I work at Acme | My new employer is Globex
I work at Acme | I don't work there anymore
I work at Acme | no longer with Acme
I work at Acme | I'm an engineer at Globex
I live in Leeds | We moved, I'm in York now
I work at Acme | i switched jobs, now at Globex
I live in Leeds | i dont live in leeds any more im in york now
I live in Leeds | My city is York
I'm vegetarian | I've gone vegan
I prefer email | I prefer SMS now
I'm on the Starter plan | upgrade me to Pro
I'm on the Starter plan | And downgrade me to the couples plan
my email is a@example.com | my email's changed, it's b@example.com
my number is 07700 900412 | also new number, 07700 900456
I work at Acme | got laid off in november
im vegetarian | I should mention that I'm not actually vegetarian
I get paper bills | I don't want paper bills any more
thursday works best for me | cant do thursday anymore
thursday works best for me | Thursday doesn't work after all
were renting a car | ok scrap the car, we'll take trains
I want the jacket in green | I've changed my mind about the green
I drink coffee every morning | take coffee off the list
I smoke | I quit smoking
I have a Netflix subscription | I cancelled my Netflix subscription
we pay with the company amex | the amex got cancelled
I use Jira | we switched from Jira to Linear
I drive a Honda | I drive a Tesla now
I have 2 cats | I have 3 cats now
I'm on the Starter plan | we upgraded to Business in october
I'm on the Starter plan | im on pro now
my email is a@example.com | my email changed, it's b@example.com now
my email is a@example.com | Can you change my email to b@example.com?
my cell is 555 010 1234 | my new number is 555 010 9999
our budget is $5000 | my bonus came so budget is now 6500
my address is 14 Alder Road | new adress is 3 Mill Lane
I prefer aisle seats | actually I prefer window seats
"""),
)
def test_a_correction_ends_the_old_fact(ada, earlier, later):
    ada.says(earlier)
    [old] = ada.holding()
    ada.says(later)
    assert [e["fact"] for e in ada.search() if "invalid_at" in e] == [old]


@pytest.mark.sampled(6)
@pytest.mark.parametrize(
    ("earlier", "later", "revised"),
    cases("""
I work at Acme | sorry I meant Globex | Ada works at Globex
my exam is on Monday | prof moved the exam to Friday | Ada's exam is on Friday
account number is 7731905 | oops, 7731950 | Ada's account number is 7731950
im a size 6 | actually make that a 7 | Ada is a size 7
I have yoga on Tuesdays | oh wait yoga got moved to Fridays | Ada has yoga on Fridays
my number is 07700 900412 | oops, wrong one. its 07700 900877 | Ada's number is 07700 900877
mornings are best for me | afternoons, not mornings | afternoons are best for Ada
we're going in June | it has to be July | Ada and others are going in July
I have $8,000 to deposit | it is $6,000, not $8,000 | Ada has $6,000 to deposit
I want the jacket in green | can we do navy instead? | Ada wants the jacket in navy
I booked a table for 7pm | Could you move it to 8:30pm? | Ada booked a table for 8:30pm
my email is a@example.com | use b@example.com instead | Ada's email is b@example.com
"""),
)
def test_a_new_value_takes_the_place_of_the_old(ada, earlier, later, revised):
    ada.says(earlier)
    [old] = ada.holding()
    [message] = ada.says(later)["message_uuids"]
    edges = ada.edges()
    assert edges[old]["invalid_at"] == edges[revised]["valid_at"]
    assert (edges[revised]["episodes"], edges[revised].get("invalid_at")) == ([message], None)


@pytest.mark.sampled(12)
@pytest.mark.parametrize(
    ("earlier", "later"),
    cases("""
I live in Lisbon | If I lived in Rome I'd cycle
I live in Lisbon | I might move to Rome
I work at Acme | Sarah is my manager. I work for Sarah.
I work at Acme | I got laid off in 2009
I work at Acme | my brother got laid off
I work at Acme | I almost quit my job
I work at Acme | my brother called, got laid off
I work at Acme | I'm a bit lost at Heathrow
I work at Acme | I'm a volunteer at Oxfam
I work at Acme | I'm at Heathrow and the flight is actually delayed
I work at Acme | actually I joined Netflix last week
I work at Acme | I work for Oluwaseun, he is my boss
I live in Lisbon | actually I'm in Paris until Friday
I live in Lisbon | my sister called. moved to Porto
I live in Lisbon | I left Lisbon yesterday for a week's holiday
I have 2 kids | the kids are 5 and 7 now
I live with my son | I don't live in Lisbon anymore
my email is a@example.com | Bob changed his email to b@example.com
I have 2 kids | the kids are 5 now
I pay by visa | paypal is down now
I pay by visa | sorry, paypal is down
I use chrome | firefox is slow now
I'm on the Pro plan | I am not on the Basic plan
I'm on the Pro plan | I never upgraded to Premium
I'm allergic to tree nuts | actually I'm allergic to pine nuts
I like Italian food | I love Thai food. It's actually quite cheap here
I like jazz | I not only like jazz, I play it
I'm vegan | I'm not just vegan
my email is a@example.com | my email is down since 9am
my email is a@example.com | someone changed my email to b@example.com
my email is a@example.com | Can I change my email to b@example.com later?
my phone is 07700 900412 | my phone is an iPhone 15
my phone is 07700 900412 | my number is 12 in the queue
my card is 4417 | my card is 3 years old
my address is 14 Alder Road | my address is 10 minutes from the depot
My wife is Jane | My wife is Italian
I have a dog | I stopped the dog
I have yoga on Tuesdays | my yoga got cancelled this week
I love cats | I don't have a cat anymore
I'm allergic to cats | I got rid of the cat
I bought a car | I sold the car
I have a bike and a car | I sold the car
I have a red car. I rent a car on weekends | I sold the car
My sister drinks coffee | I don't drink coffee anymore
I have a gym membership | my sister cancelled her gym membership
I have a gym membership | if the price goes up im cancelling the gym membership
I have a gym membership | I have not cancelled the gym membership
I have a gym membership | Should I cancel my gym membership?
I want the cake | don't forget the cake
I use the app daily | I can't use the app anymore
I go to the gym | I stopped at the gym
I have yoga on Tuesday | actually make it Friday
I have yoga on Tuesday | the dentist got moved to Friday
My car is red | I'd like a blue shirt instead
thursday works best for me | please don't change it to friday
thursday works best for me | maybe make it friday
thursday works best for me | friday works too
thursday works best for me | sorry, friday works too
thursday works best for me | sorry, I'm away on friday
I want it at 6pm | it's 5pm now
I run 3 times a week | I run 5 miles now
I want 2 tickets | sorry, it's 48213
I speak English | I speak French now
I drive a Honda | I also drive a Tesla now
my work email is a@example.com | my email is now b@example.com
my email is a@example.com | Bob's email is now b@example.com
my email is a@example.com | He wrote "use b@example.com instead"
I'm on the Starter plan | I upgraded to an iPhone 15
I'm on the Starter plan | I'm on business in Paris
I'm on the Starter plan | I'm on team Bob
"""),
)
def test_what_only_looks_like_a_correction_ends_nothing(ada, earlier, later):
    ada.says(earlier)
    before = ada.holding()
    ada.says(later)
    assert before
    assert set(before) <= set(ada.holding())


def test_a_bare_value_corrects_what_the_assistant_just_said(ada):
    ada.says("I want delivery on Monday", "I want the call on Tuesday")
    ada.says("You are down for Tuesday.", role="assistant")
    ada.says("wait, make it Friday")
    assert {"Ada wants delivery on Monday", "Ada wants the call on Friday"} <= set(ada.holding())


def test_a_message_can_correct_itself_and_a_correction(ada):
    ada.says("I want the jacket in green. Actually make it blue.", "no wait, make it red")
    assert [f for f in ada.holding() if "jacket" in f] == ["Ada wants the jacket in red"]


def test_only_its_speaker_takes_a_fact_back(ada):
    ada.says("I drink coffee")
    ada.says("I don't take coffee anymore", name="Bob")
    ada.says("Scrap the coffee", role="assistant")
    assert "Ada drinks coffee" in ada.holding()


def test_a_correction_ends_nothing_that_began_after_it(ada):
    ada.says("I want the jacket in green", created_at="2024-06-01T00:00:00Z")
    ada.says("scrap the jacket", created_at="2024-01-01T00:00:00Z")
    assert "Ada wants the jacket in green" in ada.holding()
