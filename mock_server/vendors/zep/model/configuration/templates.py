"""The project's context templates."""

from memock.mock_server.vendor_api import AlreadyExists, Database, Listing, Transaction, demo_uuid
from memock.mock_server.vendors.zep.model.configuration.template_text import parse
from memock.mock_server.vendors.zep.records import Template


def create(tx: Transaction, name: str | None, text: str) -> Template:
    _check(tx, name, text)
    uuid = tx.new_uuid("zep template", name)
    return tx.db.insert(Template(uuid=uuid, name=name, text=text, created_at=tx.now))


def update(tx: Transaction, template: Template, name: str | None, text: str | None) -> Template:
    """What is None stays as it is."""
    name, text = name or template.name, template.text if text is None else text
    _check(tx, None if name == template.name else name, text)
    return tx.db.update(template, name=name, text=text)


def delete(tx: Transaction, template: Template) -> None:
    tx.db.delete(template)
    tx.bury("zep", "templates")


def listing(db: Database, name: str | None) -> Listing[Template]:
    """Newest first."""
    return Listing(db, Template, descending=True).having("name", name)


def are_in_use(tx: Transaction) -> bool:
    """Whether the workspace has ever had a template other than the demo world's."""
    own = tx.db.first(Template, "WHERE uuid != ?", demo_uuid("template"))
    return bool(own) or tx.is_buried("zep", "templates")


def _check(tx: Transaction, new_name: str | None, text: str) -> None:
    parse(text)
    if new_name and tx.db.find(Template, name=new_name):
        raise AlreadyExists("template", new_name)
