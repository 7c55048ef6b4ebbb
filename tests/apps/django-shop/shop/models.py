"""The shop's records. Names are unique, so that a test can name a record as a person would."""

from django.db import models


class Product(models.Model):
    class Category(models.TextChoices):
        KITCHEN = "kitchen"
        HOME = "home"
        GARDEN = "garden"
        STATIONERY = "stationery"

    name = models.CharField(max_length=100, unique=True)
    price = models.DecimalField(max_digits=8, decimal_places=2)
    stock = models.PositiveIntegerField(default=0)
    category = models.CharField(max_length=20, choices=Category.choices)
    active = models.BooleanField(default=True)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Customer(models.Model):
    name = models.CharField(max_length=100, unique=True)
    email = models.EmailField()

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Order(models.Model):
    class Status(models.TextChoices):
        NEW = "new"
        PAID = "paid"
        SHIPPED = "shipped"

    customer = models.ForeignKey(Customer, on_delete=models.CASCADE)
    product = models.ForeignKey(Product, on_delete=models.CASCADE)
    quantity = models.PositiveIntegerField(default=1)
    status = models.CharField(max_length=20, choices=Status.choices, default=Status.NEW)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"Order {self.pk}"


class Subscriber(models.Model):
    class Plan(models.TextChoices):
        TRIAL = "trial"
        STANDARD = "standard"
        PREMIUM = "premium"

    name = models.CharField(max_length=100, unique=True)
    email = models.EmailField()
    plan = models.CharField(max_length=20, choices=Plan.choices)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Supplier(models.Model):
    name = models.CharField(max_length=100, unique=True)
    notes = models.TextField(blank=True)
    contract = models.FileField(blank=True)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name
