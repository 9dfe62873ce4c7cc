from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import requests

IDS = ["a", "A", "user 42", "a/b", "a%2Fb", "会话", "'; DROP TABLE zep_thread; --", "\0", "x" * 900]


def read(mock, name):
    escaped = quote(name, safe="")
    replies = mock.zep(escaped), mock.emergence(escaped), mock.emergence("m", escaped)
    assert [reply.status_code for reply in replies] == [200] * 3
    assert replies[1].json()["name"] == name
    return [reply.content for reply in replies]


def everything(mock):
    fixed = [mock.zep(), mock.zep("sessionId"), mock.emergence(), mock.emergence(auth=None)]
    return [r.content for r in fixed] + [body for n in range(20) for body in read(mock, str(n))]


def test_a_seed_gives_the_same_bytes_in_another_process_on_another_day(start, serve):
    later = serve(
        "--seed=5",
        "--generate",
        prelude="import time_machine; time_machine.travel(2_500_000_000).start()",
        TZ="Asia/Kathmandu",
        PYTHONHASHSEED="1",
    )
    assert later.get("/_memock/health").json()["now"].startswith("2049-")
    assert everything(later) == everything(start(seed=5, generate=True))


def test_another_seed_gives_other_data(start):
    one, two = start(seed=1), start(seed=2)
    assert one.zep().json()["facts"] != two.zep().json()["facts"]
    assert one.emergence().json()["content"] != two.emergence().json()["content"]


def test_generate_answers_any_id_in_any_order_with_the_same_content(start):
    one, two = start(generate=True), start(generate=True)
    forwards = {name: read(one, name) for name in IDS}
    assert {name: read(two, name) for name in reversed(IDS)} == forwards
    assert {name: read(one, name) for name in IDS} == forwards
    assert len({bodies[0] for bodies in forwards.values()}) == len(IDS)


def test_first_reads_that_race_all_get_the_same_session(start):
    url = f"{start(generate=True).url}/w/new/api/v2/sessions/raced/memory"
    with ThreadPoolExecutor(16) as pool:
        replies = list(
            pool.map(lambda _: requests.get(url, headers={"Authorization": "Api-Key k"}), range(32))
        )
    assert {(reply.status_code, reply.content) for reply in replies} == {(200, replies[0].content)}
