//! One heatmap, which zooms and explains its cells, by pointer and by keyboard.

use keywright_engine::load::Heatmap;
use leptos::{ev, html, prelude::*};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{MouseEvent, ResizeObserver};

use super::paint;
use super::stage::{Stage, Subject};
use super::zoom::{Point, Span, Zoom};
use crate::controls::phrase;

/// A shorter drag, as a share of the view, is a click.
const LEAST_DRAG: f64 = 0.02;
const KEYS: &str = "Arrow keys choose a cell, plus and minus zoom, and 0 shows everything.";

/// What the pointer or the keyboard is on.
#[derive(Clone, Copy)]
struct Probe {
    stage: Stage,
    subject: Memo<Option<Subject>>,
    plot: NodeRef<html::Div>,
    point: RwSignal<Option<Point>>,
    is_pinned: RwSignal<bool>,
    drag: RwSignal<Option<(Point, Point)>>,
}

#[derive(Clone, PartialEq)]
struct Tip {
    heading: String,
    lines: Vec<String>,
    cell_style: String,
    tip_style: String,
}

#[component]
pub fn Map(subject: Memo<Option<Subject>>) -> impl IntoView {
    let stage = Stage::current();
    let (heat, cover) = (NodeRef::<html::Canvas>::new(), NodeRef::<html::Canvas>::new());
    let plot = NodeRef::<html::Div>::new();
    let (point, is_pinned, drag) = (RwSignal::new(None), RwSignal::new(false), RwSignal::new(None));
    let probe = Probe { stage, subject, plot, point, is_pinned, drag };
    let (height, keys) = (watch_height(plot), Memo::new(move |_| stage.zoom.get().keys));
    let picture =
        Memo::new(move |_| Some((subject.get()?, stage.metric.get(), keys.get(), height.get())));
    Effect::new(move || {
        let (Some(heat), Some(cover)) = (heat.get(), cover.get()) else { return };
        let Some((subject, metric, keys, height)) = picture.get() else { return };
        if let Some(map) = subject.map().filter(|_| height > 0) {
            let _ = paint::paint([&heat, &cover], map, metric, keys, height);
        }
    });
    let borders = Memo::new(move |_| Some(paint::borders(subject.get()?.map()?, keys.get())));
    let name =
        Memo::new(move |_| Some(format!("Heatmap of {}. {KEYS}", subject.get()?.map()?.name)));
    let tip = Memo::new(move |_| probe.tip());
    let show_tip = |Tip { heading, lines, cell_style, tip_style }: Tip| {
        view! {
            <div class="load-cell" style=cell_style></div>
            <div class="load-tip" style=tip_style>
                <strong>{heading}</strong>
                {lines.iter().map(|line| view! { <p>{phrase(line)}</p> }).collect_view()}
            </div>
        }
    };
    let selection = move || {
        let (from, to) = drag.get()?;
        let style = stage.zoom.get().place(Zoom::between(from, to));
        Some(view! { <div class="load-selection" style=style></div> })
    };
    view! {
        <div class="load-map" node_ref=plot tabindex="0" role="application" aria-label=move || name.get()
            on:pointerdown=move |event| probe.press(&event)
            on:pointermove=move |event| probe.hover(&event)
            on:pointerup=move |event| probe.release(&event)
            on:pointercancel=move |_| drag.set(None)
            on:pointerleave=move |_| if !is_pinned.get_untracked() { point.set(None) }
            on:dblclick=move |_| probe.zoom_to(Zoom::default())
            on:blur=move |_| probe.clear()
            on:keydown=move |event| probe.press_key(&event)>
            <div class="load-window">
                <div class="load-track" style=move || stage.zoom.get().track()>
                    <canvas node_ref=heat></canvas>
                    <div class="load-hatch"></div>
                    <canvas node_ref=cover></canvas>
                    <svg class="load-borders" viewBox="0 0 1000 1000" preserveAspectRatio="none" aria-hidden="true">
                        <path d=move || borders.get() />
                    </svg>
                    <Playhead />
                </div>
            </div>
            {selection}
            <div aria-live="polite">{move || tip.get().map(show_tip)}</div>
        </div>
    }
}

/// A line at the present moment, and a veil over what is still to come.
#[component]
pub fn Playhead() -> impl IntoView {
    let playback = Stage::current().playback;
    let style = Memo::new(move |_| {
        let seconds = playback.clock.get().map_or(1, |clock| clock.seconds);
        format!("transform:translateX({:.3}%)", playback.second.get() / f64::from(seconds) * 100.0)
    });
    view! { <div class="load-playhead" class:veiled=move || !playback.shows_all.get() style=move || style.get()></div> }
}

impl Probe {
    fn tip(self) -> Option<Tip> {
        let (point, subject, zoom) =
            (self.point.get()?, self.subject.get()?, self.stage.zoom.get());
        let (frame, band, area) = cell_at(subject.map()?, point)?;
        let explanation =
            subject.simulation.explain(subject.access, frame, band, self.stage.metric.get())?;
        let (top, bottom) =
            (area.keys.start.max(zoom.keys.start), area.keys.at(1.0).min(zoom.keys.at(1.0)));
        // Shifted by its own share of the way, the tip stays over the map however wide it is.
        let across = zoom.time.share(point.time).clamp(0.0, 1.0) * 100.0;
        let down = zoom.keys.share(point.key).clamp(0.0, 1.0) * 100.0;
        let lift = if down > 50.0 { "calc(-100% - 14px)" } else { "18px" };
        Some(Tip {
            heading: explanation.heading,
            lines: explanation.lines,
            cell_style: zoom.place(Zoom { keys: Span::between(top, bottom), ..area }),
            tip_style: format!("left:{across}%;top:{down}%;transform:translate(-{across}%,{lift})"),
        })
    }

    fn under(self, event: &MouseEvent) -> Option<Point> {
        let bounds = self.plot.get_untracked()?.get_bounding_client_rect();
        Some(self.stage.zoom.get_untracked().point(
            (f64::from(event.client_x()) - bounds.left()) / bounds.width(),
            (f64::from(event.client_y()) - bounds.top()) / bounds.height(),
        ))
    }

    fn press(self, event: &ev::PointerEvent) {
        let Some(plot) = self.plot.get_untracked().filter(|_| event.button() == 0) else { return };
        let _ = plot.set_pointer_capture(event.pointer_id());
        self.drag.set(self.under(event).map(|point| (point, point)));
    }

    fn hover(self, event: &MouseEvent) {
        let point = self.under(event);
        if let Some((from, _)) = self.drag.get_untracked() {
            self.drag.set(point.map(|to| (from, to)));
        } else if !self.is_pinned.get_untracked() {
            self.point.set(point);
        }
    }

    /// A drag zooms, along one axis only if it follows that axis. A click pins the tip or frees it.
    fn release(self, event: &MouseEvent) {
        let Some(((from, _), to)) = self.drag.get_untracked().zip(self.under(event)) else {
            return;
        };
        self.drag.set(None);
        let (old, drawn) = (self.stage.zoom.get_untracked(), Zoom::between(from, to));
        let either = |old: Span, drawn: Span| {
            if drawn.length > old.length * LEAST_DRAG { drawn } else { old }
        };
        let new = Zoom { time: either(old.time, drawn.time), keys: either(old.keys, drawn.keys) };
        if new == old {
            self.point.set(Some(to));
            self.is_pinned.update(|is_pinned| *is_pinned = !*is_pinned);
        } else {
            self.clear();
            self.zoom_to(new);
        }
    }

    fn press_key(self, event: &ev::KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let (zoom, point) = (self.stage.zoom.get_untracked(), self.point.get_untracked());
        let centre = point.unwrap_or(zoom.point(0.5, 0.5));
        let stride = if event.shift_key() { 10 } else { 1 };
        match event.key().as_str() {
            "ArrowLeft" => self.step(-stride, 0),
            "ArrowRight" => self.step(stride, 0),
            "ArrowUp" => self.step(0, -stride),
            "ArrowDown" => self.step(0, stride),
            "Enter" => self.step(0, 0),
            "+" | "=" => self.zoom_to(zoom.scaled(0.5, centre)),
            "-" => self.zoom_to(zoom.scaled(2.0, centre)),
            "0" | "Backspace" => self.zoom_to(Zoom::default()),
            "Escape" if point.is_some() => self.clear(),
            _ => return,
        }
        event.prevent_default();
    }

    /// The first step lands on the hottest cell.
    fn step(self, frames: isize, bands: isize) {
        let Some(subject) = self.subject.get_untracked() else { return };
        let Some(map) = subject.map() else { return };
        let target = match self.point.get_untracked() {
            None => {
                map.hottest(self.stage.metric.get_untracked()).map(|(frame, band, _)| (frame, band))
            }
            Some(point) => cell_at(map, point).map(|(frame, _, _)| {
                let frame = frame.saturating_add_signed(frames).min(map.columns.len() - 1);
                let column = &map.columns[frame];
                let band = column.band_at(point.key).saturating_add_signed(bands);
                (frame, band.min(column.bands.len() - 1))
            }),
        };
        let Some(area) = target.and_then(|(frame, band)| area_of(map, frame, band)) else { return };
        let point = area.point(0.5, 0.5);
        self.point.set(Some(point));
        self.is_pinned.set(true);
        self.zoom_to(self.stage.zoom.get_untracked().showing(point));
    }

    /// The map also loses the focus when it is removed.
    fn clear(self) {
        self.point.try_set(None);
        self.is_pinned.try_set(false);
    }

    fn zoom_to(self, zoom: Zoom) {
        self.stage.change(|it| it.zoom = zoom.bounded());
    }
}

/// The frame, the band and the area of a cell.
fn cell_at(map: &Heatmap, point: Point) -> Option<(usize, usize, Zoom)> {
    let frames = map.columns.len();
    let frame = ((point.time * frames as f64) as usize).min(frames.checked_sub(1)?);
    let band = map.columns[frame].band_at(point.key);
    Some((frame, band, area_of(map, frame, band)?))
}

fn area_of(map: &Heatmap, frame: usize, band: usize) -> Option<Zoom> {
    let (band, length) = (map.columns.get(frame)?.bands.get(band)?, 1.0 / map.columns.len() as f64);
    let time = Span { start: frame as f64 * length, length };
    Some(Zoom { time, keys: Span::between(band.top, band.bottom) })
}

/// In CSS pixels.
fn watch_height(element: NodeRef<html::Div>) -> RwSignal<usize> {
    let height = RwSignal::new(0_usize);
    let resized = Closure::<dyn Fn()>::new(move || {
        if let Some(element) = element.try_get_untracked().flatten() {
            height.try_set(element.client_height().max(0) as usize);
        }
    });
    if let Ok(observer) = ResizeObserver::new(resized.as_ref().unchecked_ref()) {
        let watch = StoredValue::new_local((observer, resized));
        element.on_load(move |element| watch.read_value().0.observe(&element));
        on_cleanup(move || {
            watch.try_with_value(|(observer, _)| observer.disconnect());
        });
    }
    height
}
