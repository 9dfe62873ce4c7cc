"""How the rules word what Ada says to an assistant."""

import random
import re
import time

import pytest

from memock.mock_server.memory.english.lexicon import FUNCTION_WORDS, SPELLINGS, listed
from memock.mock_server.memory.extraction import Skip, Statement, Utterance
from memock.mock_server.memory.rules.extractor import extract_by_rules


def read(text, previous=""):
    utterance = Utterance(text, "Ada", listener="the assistant", previous=previous)
    return list(extract_by_rules(utterance))


def facts(text, previous=""):
    return [result.sentence for result in read(text, previous) if isinstance(result, Statement)]


WORDINGS = """
I collect stamps. | Ada collects stamps
I study and often read | Ada studies and often reads
I usually watch films alone | Ada usually watches films alone
I went to Rome with my son | Ada went to Rome with their son
I've been learning Welsh | Ada has been learning Welsh
My knee hurts me | Ada's knee hurts Ada
Bob is tall and so am I | Bob is tall and so is Ada
I told him "I am done with my job" | Ada told him "I am done with my job"
I have Type I diabetes | Ada has Type I diabetes
Yoga is calming fun | Ada said that Yoga is calming fun
Books have power | Ada said that Books have power
it was steep--I'm sore | Ada said that it was steep | Ada is sore
The parcel is late | Ada said that the parcel is late
I code in Python and write docs | Ada codes in Python and writes docs
I have a 27" screen and I need a 32" one | Ada has a 27" screen | Ada needs a 32" one
i love the '90s and my kids' music | Ada loves the '90s and their kids' music
I live in Leeds.my wife is a pilot | Ada lives in Leeds | Ada's wife is a pilot
i was ill last week | Ada was ill last week
need id check | Ada needs id check
ill pay tomorrow | Ada will pay tomorrow
i m vegan | Ada is vegan
I'm from Nice | Ada is from Nice
It's down | Ada said that it's down
I'm veggie and allergic to peanuts | Ada is veggie | Ada is allergic to peanuts
I'm vegan but my husband isn't | Ada is vegan but their husband is not
My son applied but got rejected | Ada's son applied but got rejected
I applied but got rejected | Ada applied | Ada got rejected
im vegetarian | Ada is vegetarian
i dont eat pork | Ada does not eat pork
just moved to Porto btw | Ada just moved to Porto
we moved to Las Vegas | Ada and others moved to Las Vegas
were renting a car | Ada and others are renting a car
its broken again | Ada said that it's broken again
Its name is Rex | Ada said that its name is Rex
ya the amex expired | Ada said that the amex expired
left knee hurts a lot | Ada said that left knee hurts a lot
the sole of the boot is already peeling?? | Ada said that the sole of the boot is already peeling
I work at Acme but please ship it | Ada works at Acme | Ada asked the assistant to ship it
After class I nap | After class Ada naps
I'm vegan so I avoid honey | Ada is vegan | Ada avoids honey
I live in Lisbon but study in Porto | Ada lives in Lisbon | Ada studies in Porto
I love surfing, Emily is a reader | Ada loves surfing | Emily is a reader
my name's Jo and im 29 | Ada's name is Jo | Ada is 29
Since I can't drive, I take the bus | Ada cannot drive | Ada takes the bus
dont ring me, i sleep til 2 | Ada asked the assistant not to ring Ada | Ada sleeps until 2
can u change my plan to Pro? | Ada asked the assistant to change Ada's plan to Pro
If I lived in Rome I'd cycle | If Ada lived in Rome Ada would cycle
I might move to Rome | Ada might move to Rome
"""


@pytest.mark.parametrize("case", WORDINGS.strip().splitlines())
def test_a_fact_is_in_the_third_person(case):
    text, *expected = case.split(" | ")
    assert facts(text) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("I'm here for you!", "small talk"),
        ("That's great", "small talk"),
        ("Sounds like a blast", "small talk"),
        ("Thanks for the suggestion", "small talk"),
        ("ur a lifesaver thank u", "small talk"),
        ("Sounds good, thanks for your help!", "small talk"),
        ("have a lovely weekend", "small talk"),
        ("谢谢你", "small talk"),
        ("王芳在北京大学教书吗", "a question"),
        ("is ur app down", "a question"),
        ("If I went annual, would I save money?", "a question"),
        ("```\nI = 1\n```", "code"),
    ],
)
def test_what_gives_no_fact_says_why(text, reason):
    assert read(text) == [Skip(text, reason)]


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("What is your budget?", "About 200.", ["Ada's budget is about 200"]),
        ("Can I have your order number so I can look?", "A-12", ["Ada's order number is A-12"]),
        ("Which airport?", "boston", ['Ada answered "boston" to "Which airport?"']),
        ("Do you smoke?", "no", ['Ada answered "no" to "Do you smoke?"']),
        ("Do you smoke?", "I don't", ['Ada answered "I don\'t" to "Do you smoke?"']),
        ("Can I get the email on the account?", "its a@b.example", ["Ada's email is a@b.example"]),
        (
            "Where is the mail?",
            "moved to Trash",
            ['Ada answered "moved to Trash" to "Where is the mail?"'],
        ),
        ("Is there anything else I can do today?", "nope", []),
    ],
)
def test_a_short_answer_is_read_with_its_question(question, answer, expected):
    assert facts(answer, question) == expected


def test_a_wrapped_line_is_one_sentence():
    [fact] = read("It is not true that\nBob works at Acme.")
    assert fact.sentence == "Ada said that it is not true that Bob works at Acme"
    assert fact.relation == "IS_SAID"


@pytest.mark.parametrize("text", ["I doubt\nBob works at Acme.", "I live in New\nYork."])
def test_a_line_break_changes_no_fact(text):
    assert read(text) == read(text.replace("\n", " "))


def test_a_word_that_starts_the_speakers_name_is_still_a_word():
    [fact] = extract_by_rules(Utterance("I have a cat", "Catherine", listener="the assistant"))
    assert fact.sentence == "Catherine has a cat"


def test_a_documents_statement_may_start_like_a_question():
    text = "How much it costs depends on size."
    assert [fact.sentence for fact in extract_by_rules(Utterance(text))] == [text]


def test_an_accent_is_part_of_a_name_however_it_is_encoded():
    assert read("I moved to Sa\u0303o Paulo")[0].target == "São Paulo"


def test_a_long_name_is_whole():
    assert read("Lee joined the Ministry of Education.")[0].target == "Ministry of Education"


def test_no_jumble_of_words_breaks_the_rules_or_leaves_the_first_person(exhaustive):
    words = sorted(
        FUNCTION_WORDS | listed("fillers", "regular_verbs", "corrections") | {*SPELLINGS}
    )
    rare = ["Acme", "Friday", "7", "$5k", "a@example.com", "8pm", "北京", "?", ",", ".", "-", "'s"]
    earlier = [Statement(f"Ada wants {value}") for value in rare]
    rng = random.Random(0)
    for _ in range(30_000 if exhaustive else 500):
        pools = rng.choices([words, rare, ["I", "my"]], [6, 2, 1], k=rng.randint(1, 9))
        text = " ".join(map(rng.choice, pools))
        for result in read(text, "Which day, Monday?"):
            if isinstance(result, Statement):
                unquoted = re.sub('"[^"]*"', "", result.sentence)
                assert "北京" in text or not re.search(r"\b(I|my)\b", unquoted), text
            elif not isinstance(result, Skip):
                list(map(result.revised, result.pick(earlier)))


@pytest.mark.sampled(1)
@pytest.mark.parametrize("start", ["", "I ", "I like ", "I moved from ", "can you change my "])
def test_repeated_words_and_marks_do_not_stall_the_rules(start):
    """A pattern that backtracks takes seconds or never ends."""
    words = ["no longer ", "not ", "hi ", "A ", "really ", "1 ", "to ", "I ", "its ", "my ", "and "]
    for piece in (*words, "?", "? ", ", ", "`", " ", "x-", "1", "a.", "\u0301\u0316", '"', "'a"):
        began = time.thread_time()
        read((start + piece * 10_000)[:9_999] + "x")
        assert time.thread_time() - began < 0.5, piece
