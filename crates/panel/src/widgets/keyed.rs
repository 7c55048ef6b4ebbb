//! Replacing elements, where Leptos would update them in place.

use leptos::prelude::*;

/// Draws its children as new elements whenever `value` changes, so that they inherit no focus and no open fold.
#[component]
pub(crate) fn Keyed<T, V, ValueFn, ChildrenFn>(value: ValueFn, children: ChildrenFn) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    V: IntoView + 'static,
    ValueFn: Fn() -> T + Send + Sync + 'static,
    ChildrenFn: Fn(T) -> V + Clone + Send + 'static,
{
    let value = Memo::new(move |_| value());
    move || {
        let (value, children) = (value.get(), children.clone());
        // Leptos never reuses the elements of a closure that it replaces.
        move || untrack(|| children(value.clone()))
    }
}
