"""One short conversation with the deployment whose URL is the argument."""

import sys

from zep_cloud import AddMessage
from zep_cloud.client import Zep

zep = Zep(base_url=f"{sys.argv[1]}/api/v4")
ada = zep.user.create(first_name="Ada")
thread = zep.thread.create(user_uuid=ada.uuid_)
zep.thread.add_messages(thread.uuid_, messages=[AddMessage(role="user", content="I'm vegetarian")])
assert "vegetarian" in zep.thread.get_context(thread.uuid_).context
for edge in zep.graph.search_edges(ada.graph_uuid, query="What should I cook?"):
    print(edge.fact)
