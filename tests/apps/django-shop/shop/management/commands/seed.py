"""What a fresh shop holds."""

from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand

from shop.models import Customer, Order, Product, Subscriber, Supplier

# Name, price, stock and category. The list's second page starts at "Red mug".
PRODUCTS = [
    ("Apron", "18.00", 14, "kitchen"),
    ("Bird feeder", "15.50", 9, "garden"),
    ("Blue mug", "9.50", 40, "kitchen"),
    ("Blue mug XL", "13.00", 12, "kitchen"),
    ("Bread knife", "24.00", 7, "kitchen"),
    ("Candle", "6.00", 55, "home"),
    ("Coasters", "7.50", 31, "home"),
    ("Cushion", "21.00", 10, "home"),
    ("Desk lamp", "39.00", 6, "home"),
    ("Doormat", "16.00", 11, "home"),
    ("Envelopes", "3.20", 80, "stationery"),
    ("Flower pot", "8.00", 26, "garden"),
    ("Fountain pen", "32.00", 5, "stationery"),
    ("Garden gloves", "9.00", 19, "garden"),
    ("Green mug", "9.00", 22, "kitchen"),
    ("Kettle", "45.00", 4, "kitchen"),
    ("Notebook", "5.50", 64, "stationery"),
    ("Oak tray", "27.00", 3, "home"),
    ("Pencil set", "4.80", 47, "stationery"),
    ("Picture frame", "12.00", 16, "home"),
    ("Red mug", "9.50", 35, "kitchen"),
    ("Salad bowl", "19.50", 8, "kitchen"),
    ("Seed tray", "4.00", 38, "garden"),
    ("Stapler", "10.00", 13, "stationery"),
    ("Tea towel", "5.00", 44, "kitchen"),
    ("Teapot", "29.00", 9, "kitchen"),
    ("Trowel", "11.00", 17, "garden"),
    ("Wall calendar", "8.50", 0, "stationery"),
    ("Watering can", "17.00", 2, "garden"),
    ("White mug", "8.50", 28, "kitchen"),
]

CUSTOMERS = ["Ana Silva", "Ben Okafor", "Chloe Martin", "Dev Patel", "Erik Lund"]

# Customer, product, quantity and status. They are numbered from 1, in this order.
ORDERS = [
    ("Ana Silva", "Blue mug", 2, "shipped"),
    ("Ben Okafor", "Kettle", 1, "paid"),
    ("Chloe Martin", "Oak tray", 1, "shipped"),
    ("Dev Patel", "Notebook", 5, "paid"),
    ("Ben Okafor", "Red mug", 4, "paid"),
    ("Erik Lund", "Oak tray", 2, "new"),
    ("Ana Silva", "Teapot", 1, "paid"),
    ("Ben Okafor", "Candle", 3, "paid"),
    ("Chloe Martin", "Trowel", 1, "new"),
]

# Each first name goes with each last name. All are on trial, except the Youngs, who are on Premium.
FIRST_NAMES = ["Alma", "Boris", "Carmen", "Dario", "Edith", "Farid", "Greta", "Hugo", "Ines", "Jonas"]
LAST_NAMES = ["Berg", "Costa", "Haddad", "Novak", "Tanaka", "Young"]

SUPPLIERS = {
    "Clayworks": "Makes all our mugs. Orders take three weeks.",
    "Northern Paper": "",
    "Westwood Timber": "Trays and frames.",
}


class Command(BaseCommand):
    help = "Fills an empty database, and adds the user who manages it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("password")

    def handle(self, *args: str, **options: Any) -> None:
        User.objects.create_superuser(options["user"], password=options["password"])
        for name, price, stock, category in PRODUCTS:
            Product.objects.create(name=name, price=price, stock=stock, category=category, active=stock > 0)
        for name in CUSTOMERS:
            Customer.objects.create(name=name, email=f"{name.split()[0].lower()}@example.com")
        for customer, product, quantity, status in ORDERS:
            Order.objects.create(
                customer=Customer.objects.get(name=customer),
                product=Product.objects.get(name=product),
                quantity=quantity,
                status=status,
            )
        for first in FIRST_NAMES:
            for last in LAST_NAMES:
                plan = "premium" if last == "Young" else "trial"
                Subscriber.objects.create(
                    name=f"{first} {last}", email=f"{first}.{last}@example.com".lower(), plan=plan
                )
        for name, notes in SUPPLIERS.items():
            Supplier.objects.create(name=name, notes=notes)
