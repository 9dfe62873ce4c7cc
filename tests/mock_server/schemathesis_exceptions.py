"""The only failures that schemathesis may set aside, each for its reason."""

import re

import schemathesis


def is_taken_id(failure, case, response):
    """Before v4, Zep refuses a taken id with 400, where schemathesis expects 409."""
    return (
        failure.title == "Schema-valid request rejected"
        and case.path
        in ("/api/v2/users", "/api/v2/sessions", "/api/v2/threads", "/api/v2/graph/create")
        and re.match(r"bad request: \w+ already exists with ", response.json()["message"])
    )


def is_made_up_cursor(failure, case, response):
    """A v4 cursor is any string by its schema, but only one that the server gave out is valid."""
    return (
        failure.title == "Schema-valid request rejected"
        and case.path.startswith("/api/v4/")
        and response.json()["error"].get("param") == "cursor"
    )


def is_word_in_place_of_an_id(failure, case, response):
    """Zep has /sessions/search beside /sessions/{id}, so other methods reach the id "search"."""
    overlapping = r"/api/v[24]/(sessions|graph|users|threads|graphs)/(search|create|list|lookup)"
    return failure.title in ("Allow header mismatch", "Wrong response to undeclared method") and (
        re.fullmatch(rf"{overlapping}|.*/episodes/list", case.path)
    )


memory_names, deleted_by_post = {}, set()


@schemathesis.hook
def after_call(context, case, response):
    if response.status_code == 200 and case.method.upper() == "POST":
        if case.path == "/utils/context-packs/{name}/memories":
            memory_names[response.json()["id"]] = response.json()["name"]
        elif case.path.endswith("/permanent-delete"):
            deleted_by_post.add(memory_names.get(response.json()["id"]))


def is_memory_deleted_by_post(failure, case, response):
    """Emergence deletes a memory with a POST, and schemathesis knows only DELETE."""
    return (
        failure.title == "Created resource not found"
        and case.path.endswith("/memories/{memory_name}")
        and response.json()["error"]["details"]["resource_id"] in deleted_by_post
    )


@schemathesis.hook
def filter_failure(context, failure, case, response):
    exceptions = (
        is_taken_id,
        is_made_up_cursor,
        is_word_in_place_of_an_id,
        is_memory_deleted_by_post,
    )
    return not any(applies(failure, case, response) for applies in exceptions)
