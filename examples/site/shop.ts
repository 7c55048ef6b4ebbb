import { type Html, html } from "./html.ts";
import { badge } from "./layout.ts";
import { problem, type Reply, type Routes, tokenField, type Visit } from "./routes.ts";

interface Product {
  id: string;
  name: string;
  cents: number;
  about: string;
}

const PRODUCTS: Product[] = [
  { id: "notebook", name: "Dotted notebook", cents: 850, about: "A5, 120 pages, lies flat." },
  { id: "pen", name: "Fountain pen", cents: 2400, about: "Steel nib, refillable." },
  { id: "mug", name: "Stoneware mug", cents: 1200, about: "Holds 350 ml." },
  { id: "lamp", name: "Reading lamp", cents: 4900, about: "Warm light, with a dimmer." },
  { id: "tea", name: "Green tea", cents: 600, about: "100 g of loose leaves." },
  { id: "bag", name: "Canvas bag", cents: 1500, about: "Fits a laptop and lunch." },
];
const QUANTITIES = [1, 2, 3, 4, 5];
const CHECKOUT_FIELDS = [
  { label: "Full name", name: "name", autocomplete: "name" },
  { label: "Address", name: "address", autocomplete: "street-address" },
  { label: "Postcode", name: "postcode", autocomplete: "postal-code" },
  { label: "Card number", name: "card", autocomplete: "cc-number" },
  { label: "Expiry date", name: "expiry", autocomplete: "cc-exp" },
  { label: "Security code", name: "code", autocomplete: "cc-csc" },
];

const price = (cents: number): string => `€${(cents / 100).toFixed(2)}`;

function tile({ id, name, cents }: Product): Html {
  return html`<li class="card">
    ${badge("picture", name)}
    <h2><a href="/shop/products/${id}">${name}</a></h2>
    ${price(cents)}
  </li>`;
}

function catalogue({ url }: Visit): Reply {
  const query = url.searchParams.get("q") ?? "";
  const found = PRODUCTS.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
  return {
    title: "Corner shop",
    content: html`<div class="row spread">
        <h1>Corner shop</h1>
        <a href="/shop/basket">Basket</a>
      </div>
      <form role="search" action="/shop" class="row">
        <input
          class="grow"
          type="search"
          name="q"
          value="${query}"
          aria-label="Search products"
          placeholder="Search products"
        /><button>Search</button>
      </form>
      ${query === "" ? "" : html`<p>Results for “${query}”: ${found.length}</p>`}
      <ul class="grid">
        ${found.map(tile)}
      </ul>`,
  };
}

function productPage({ id, name, cents, about }: Product, token: string): Reply {
  return {
    title: name,
    content: html`<a href="/shop">Corner shop</a>
      <h1>${name}</h1>
      <div class="card">
        ${badge("picture", name)}
        <p>${about}</p>
        <h2>${price(cents)}</h2>
        <form method="post" action="/shop/basket" class="stack">
          ${tokenField(token)}<input type="hidden" name="product" value="${id}" />
          <div class="row">
            <label for="quantity">Quantity</label
            ><select id="quantity" name="quantity">
              ${QUANTITIES.map((count) => html`<option>${count}</option>`)}
            </select>
            <button>Add to basket</button>
          </div>
        </form>
      </div>`,
  };
}

export function shop(): Routes {
  const basket = new Map<Product, number>();
  const total = (): string =>
    price([...basket].reduce((sum, [{ cents }, count]) => sum + cents * count, 0));

  function basketPage(): Reply {
    const rows = [...basket].map(
      ([{ name, cents }, count]) =>
        html`<li class="card row spread">
          <span>${count} × ${name}</span><span>${price(cents * count)}</span>
        </li>`,
    );
    const summary = html`<ul class="stack">
        ${rows}
      </ul>
      <div class="row spread">
        <h2>Total ${total()}</h2>
        <a class="button" href="/shop/checkout">Go to checkout</a>
      </div>`;
    return {
      title: "Your basket",
      content: html`<a href="/shop">Corner shop</a>
        <h1>Your basket</h1>
        ${basket.size > 0 ? summary : html`<p>Your basket is empty.</p>`}`,
    };
  }

  function add({ body }: Visit): Reply {
    const product = PRODUCTS.find(({ id }) => id === body.product);
    const count = Number(body.quantity);
    if (!product || !QUANTITIES.includes(count)) return problem(400, "No such product or quantity");
    basket.set(product, (basket.get(product) ?? 0) + count);
    return { redirect: "/shop/basket" };
  }

  function checkout({ token }: Visit): Reply {
    if (basket.size === 0) return { redirect: "/shop/basket" };
    const fields = CHECKOUT_FIELDS.map(
      ({ label, name, autocomplete }) =>
        html`<label
          >${label}<input name="${name}" autocomplete="${autocomplete}" required
        /></label>`,
    );
    return {
      title: "Checkout",
      content: html`<h1>Checkout</h1>
        <p class="muted">Total ${total()}. Make up the details: nothing is charged.</p>
        <form method="post" action="/shop/checkout" class="card">
          ${tokenField(token)}
          <div class="grid">${fields}</div>
          <button>Pay</button>
        </form>`,
    };
  }

  function pay({ body }: Visit): Reply {
    if (basket.size === 0) return problem(400, "Your basket is empty");
    const missing = CHECKOUT_FIELDS.find(({ name }) => !body[name]);
    if (missing) return problem(400, `${missing.label} is missing`);
    basket.clear();
    return { redirect: "/shop/thanks" };
  }

  const routes: Routes = {
    "GET /shop": catalogue,
    "GET /shop/basket": basketPage,
    "POST /shop/basket": add,
    "GET /shop/checkout": checkout,
    "POST /shop/checkout": pay,
    "GET /shop/thanks": () => ({
      title: "Thank you",
      content: html`<h1>Thank you</h1>
        <p class="notice">Order placed</p>`,
    }),
  };
  for (const product of PRODUCTS) {
    routes[`GET /shop/products/${product.id}`] = ({ token }) => productPage(product, token);
  }
  return routes;
}
