"""The project's context templates."""

from memock.fixtures.seed import demo_uuid
from memock.mock_server.refusals import AlreadyExists
from memock.mock_server.storage.database import Database
from memock.mock_server.storage.listing import Listing
from memock.mock_server.vendors.zep.model.configuration.template_text import parse
from memock.mock_server.vendors.zep.records import Template
from memock.mock_server.workspace.transaction import Store


def create(store: Store, name: str | None, text: str) -> Template:
    _check(store, name, text)
    uuid = store.new_uuid("zep template", name)
    return store.db.insert(Template(uuid=uuid, name=name, text=text, created_at=store.now))


def update(store: Store, template: Template, name: str | None, text: str | None) -> Template:
    """What is None stays as it is."""
    name, text = name or template.name, template.text if text is None else text
    _check(store, None if name == template.name else name, text)
    return store.db.update(template, name=name, text=text)


def delete(store: Store, template: Template) -> None:
    store.db.delete(template)
    store.bury("zep", "templates")


def listing(db: Database, name: str | None) -> Listing[Template]:
    """Newest first."""
    return Listing(db, Template, descending=True).having("name", name)


def are_in_use(store: Store) -> bool:
    """Whether the workspace has ever had a template other than the demo world's."""
    own = store.db.first(Template, "WHERE uuid != ?", demo_uuid("template"))
    return bool(own) or store.is_buried("zep", "templates")


def _check(store: Store, new_name: str | None, text: str) -> None:
    parse(text)
    if new_name and store.db.find(Template, name=new_name):
        raise AlreadyExists("template", new_name)
