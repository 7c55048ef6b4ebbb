"""Lets a test read and change the database without going through the site."""

import json
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session
from django.core.management.base import BaseCommand
from django.db.models import Manager, Model
from django.db.models.fields.files import FieldFile

from shop.models import Customer, Order, Product, Subscriber, Supplier

USER_FIELDS = [
    *("first_name", "last_name", "email", "password"),
    *("is_active", "is_staff", "is_superuser", "groups", "user_permissions"),
]

# For each table: its model, the field that names a record, and the fields in a snapshot.
TABLES: dict[str, tuple[type[Model], str, list[str]]] = {
    "products": (Product, "name", ["price", "stock", "category", "active"]),
    "customers": (Customer, "name", ["email"]),
    "orders": (Order, "id", ["customer", "product", "quantity", "status"]),
    "subscribers": (Subscriber, "name", ["email", "plan"]),
    "suppliers": (Supplier, "name", ["notes", "contract"]),
    "users": (User, "username", USER_FIELDS),
    "groups": (Group, "name", ["permissions"]),
}


def stored(value: object) -> object:
    if isinstance(value, Manager):
        return sorted(str(related) for related in value.all())
    if isinstance(value, FieldFile):
        return f"{value.name}, {value.size} bytes" if value else None
    return value


def snapshot(table: str) -> dict[str, dict[str, object]]:
    model, key, fields = TABLES[table]
    return {
        str(getattr(record, key)): {field: stored(getattr(record, field)) for field in fields}
        for record in model._default_manager.all()
    }


def find(table: str, name: str) -> Model:
    model, key, _ = TABLES[table]
    return model._default_manager.get(**{key: name})


def change(record: Model, fields: dict[str, object]) -> None:
    for field, value in fields.items():
        setattr(record, field, value)
    # Naming the fields makes a misspelt one an error.
    record.save(update_fields=fields)


class Command(BaseCommand):
    help = "Prints every record as JSON, changes or deletes one, or logs everyone out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("verb", choices=["dump", "change", "delete", "expire-logins"])
        parser.add_argument("table", nargs="?", choices=TABLES)
        parser.add_argument("name", nargs="?")
        parser.add_argument("fields", nargs="?", type=json.loads)

    def handle(self, *args: str, **options: Any) -> None:
        match options["verb"]:
            case "dump":
                # A price becomes its digits, and a related record its name.
                self.stdout.write(json.dumps({table: snapshot(table) for table in TABLES}, default=str))
            case "change":
                change(find(options["table"], options["name"]), options["fields"])
            case "delete":
                find(options["table"], options["name"]).delete()
            case "expire-logins":
                Session.objects.all().delete()
