"""Only stock ModelAdmin features, so that the pages are those of any Django site."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from shop.models import Customer, Order, Product, Subscriber, Supplier


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin[Product]):
    list_display = ("name", "price", "stock", "category", "active")
    list_filter = ("category", "active")
    list_per_page = 20
    search_fields = ("name",)


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin[Customer]):
    list_display = ("name", "email")
    search_fields = ("name", "email")


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin[Order]):
    actions = ("mark_shipped",)
    list_display = ("__str__", "customer", "product", "quantity", "status")
    list_filter = ("status",)
    search_fields = ("customer__name", "product__name")

    @admin.action(description="Mark selected orders as shipped")
    def mark_shipped(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        count = orders.update(status=Order.Status.SHIPPED)
        self.message_user(request, f"Marked {count} of the orders as shipped.")


@admin.register(Subscriber)
class SubscriberAdmin(admin.ModelAdmin[Subscriber]):
    list_display = ("name", "email", "plan")
    list_filter = ("plan",)
    list_per_page = 20
    search_fields = ("name", "email")


@admin.register(Supplier)
class SupplierAdmin(admin.ModelAdmin[Supplier]):
    search_fields = ("name",)
