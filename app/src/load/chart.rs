//! Offered against served requests, under a heatmap and on its time axis.

use std::fmt::Write;

use keywright_engine::load::Traffic;
use keywright_engine::load::figures::{amount, elapsed};
use leptos::prelude::*;

use super::map::Playhead;
use super::stage::{Stage, Subject};
use super::zoom::Span;

/// `peak` is the top of the scale, which all panels share.
#[component]
pub fn Chart(subject: Memo<Option<Subject>>, peak: Memo<f64>) -> impl IntoView {
    let stage = Stage::current();
    let area_of = move |rate: fn(&Traffic) -> f64| {
        Memo::new(move |_| Some(area(&subject.get()?.simulation.frames, rate, peak.get())))
    };
    let (offered, served) = (area_of(|it| it.offered), area_of(|it| it.served));
    let ticks = Memo::new(move |_| {
        let (Some(clock), time) = (stage.playback.clock.get(), stage.zoom.get().time) else {
            return Vec::new();
        };
        let seconds = f64::from(clock.seconds);
        if time == Span::default() {
            clock.ticks().into_iter().map(|(at, label)| (f64::from(at) / seconds, label)).collect()
        } else {
            [0.0, 0.25, 0.5, 0.75].map(|at| (at, elapsed((time.at(at) * seconds) as u32))).to_vec()
        }
    });
    let tick = |(share, label): (f64, String)| {
        view! { <span style=format!("left:{}%", share * 100.0)>{label}</span> }
    };
    view! {
        <p class="load-chart-title muted">
            <span><i class="load-swatch offered"></i>"offered"</span>
            <span><i class="load-swatch served"></i>"served"</span>
            <span class="spacer"></span>
            {move || format!("peak {} requests a second", amount(peak.get()))}
        </p>
        <div class="load-chart load-window">
            <div class="load-track" style=move || stage.zoom.get().track()>
                <svg viewBox="0 0 1000 100" preserveAspectRatio="none" aria-hidden="true">
                    <path class="offered" d=move || offered.get() />
                    <path class="served" d=move || served.get() />
                </svg>
                <Playhead />
            </div>
        </div>
        <div class="load-ticks muted">{move || ticks.get().into_iter().map(tick).collect_view()}</div>
    }
}

/// An SVG path, 1,000 wide and 100 high, with a step for each frame.
fn area(frames: &[Traffic], rate: fn(&Traffic) -> f64, peak: f64) -> String {
    let mut path = String::from("M0 100");
    for (position, frame) in frames.iter().enumerate() {
        let top = 100.0 - 98.0 * rate(frame) / peak.max(f64::MIN_POSITIVE);
        let right = (position + 1) as f64 / frames.len() as f64 * 1000.0;
        write!(path, "V{top:.1}H{right:.1}").ok();
    }
    path + "V100Z"
}
