//! A slider that moves between round values.

use itertools::Itertools;
use leptos::prelude::*;

/// It is hidden while it has no value.
#[component]
pub fn Slider(
    #[prop(into)] label: Signal<String>,
    value: Memo<Option<f64>>,
    /// In ascending order.
    #[prop(into)]
    stops: Signal<Vec<f64>>,
    spell: fn(f64) -> String,
    #[prop(into)] on_change: Callback<f64>,
) -> impl IntoView {
    let text = Memo::new(move |_| value.get().map(spell));
    // One signal for both, since a browser cuts the value down to the maximum of the moment.
    let position = Memo::new(move |_| {
        let (value, stops) = (value.get().unwrap_or(0.0), stops.get());
        let nearest = stops
            .iter()
            .position_min_by(|one, other| (*one - value).abs().total_cmp(&(*other - value).abs()));
        (nearest.unwrap_or(0), stops.len().saturating_sub(1))
    });
    let slide = move |event: leptos::ev::Event| {
        let position = event_target_value(&event).parse::<usize>().ok();
        if let Some(value) = position.and_then(|at| stops.get_untracked().get(at).copied()) {
            on_change.run(value);
        }
    };
    view! {
        <div class="load-slider" hidden=move || text.read().is_none()>
            <p aria-hidden="true"><span>{move || label.get()}</span><b>{move || text.get()}</b></p>
            <input type="range" aria-label=label aria-valuetext=move || text.get() min="0"
                max=move || position.get().1.to_string() prop:value=move || position.get().0.to_string() on:input=slide />
        </div>
    }
}

/// Ten round values to each power of ten, and both ends.
pub fn round_values(least: f64, most: f64) -> Vec<f64> {
    const STEPS: [f64; 10] = [10.0, 12.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0, 60.0, 80.0];
    let all = (0..11).flat_map(|power| STEPS.map(|step| step * 10_f64.powi(power) / 100.0));
    [least].into_iter().chain(all.filter(|it| least < *it && *it < most)).chain([most]).collect()
}

pub fn whole_values(least: f64, most: f64) -> Vec<f64> {
    round_values(least, most).into_iter().map(f64::round).dedup().collect()
}
