//! Heatmaps with their traffic below, as one SVG document.

use std::fmt::Write;

use html_escape::encode_text;
use itertools::Itertools;

use crate::design::Id;
use crate::load::figures::{amount, percent};
use crate::load::{Heatmap, Metric, Shade, Simulation, Traffic};

const PLOT_WIDTH: f64 = 540.0;
const MAP_HEIGHT: f64 = 320.0;
const CHART_HEIGHT: f64 = 70.0;
const PANEL: (f64, f64) = (620.0, 530.0);
/// Where the map begins in its panel.
const INSET: (f64, f64) = (56.0, 76.0);
const FOOTER: f64 = 64.0;
/// More partitions than this share rows, each showing its hottest.
const MOST_ROWS: usize = 160;
const MOST_TITLE_CHARACTERS: usize = 64;

/// One table or index of one simulation.
#[derive(Clone, Copy)]
pub struct Panel<'a> {
    /// Such as "Now" or "With the fix"; may be empty.
    pub label: &'a str,
    pub simulation: &'a Simulation,
    pub access: Id,
}

/// The panels two to a row, on one scale of heat and one of traffic.
pub fn svg(panels: &[Panel<'_>], metric: Metric) -> String {
    let width = PANEL.0 * panels.len().clamp(1, 2) as f64;
    let foot = PANEL.1 * panels.len().div_ceil(2) as f64;
    let height = foot + FOOTER;
    let peak = panels.iter().map(|panel| panel.simulation.peak()).fold(f64::MIN_POSITIVE, f64::max);
    let stops = (0..=10_u8).map(|step| {
        let colour = hex(Shade { heat: f32::from(step) / 10.0, throttled: false });
        format!(r#"<stop offset="{}%" stop-color="{colour}"/>"#, step * 10)
    });
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="system-ui, sans-serif" font-size="12" fill="#a3acba">
<title>Simulated load by key range and time</title>
<defs><linearGradient id="heat">{}</linearGradient>
<pattern id="throttled" width="8" height="8" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="2.5" height="8" fill="#d11a1a"/></pattern></defs>
<rect width="{width}" height="{height}" fill="#0e1116"/>
"##,
        stops.format("")
    );
    for (at, panel) in panels.iter().enumerate() {
        let Some(map) = panel.simulation.map(panel.access) else { continue };
        let (x, y) = ((at % 2) as f64 * PANEL.0 + INSET.0, (at / 2) as f64 * PANEL.1 + INSET.1);
        let parts = [
            heading(panel, map),
            cells(map, panel.simulation, metric),
            chart(panel.simulation, peak),
        ];
        writeln!(svg, "<g transform=\"translate({x} {y})\">\n{}</g>", parts.concat()).ok();
    }
    let full = if metric == Metric::Throttled { "all refused" } else { "partition limit" };
    let split = panels.first().map_or(0.0, |panel| panel.simulation.assumptions.split_minutes);
    write!(
        svg,
        r##"<g transform="translate({} {foot})">
<text y="12">0</text><rect x="14" y="3" width="180" height="10" fill="url(#heat)"/><text x="202" y="12">{full}</text>
<rect x="304" y="3" width="24" height="10" fill="#fcffa4"/><rect x="304" y="3" width="24" height="10" fill="url(#throttled)"/><text x="336" y="12">throttled</text>
<text y="36">{}, simulated. A hot partition is assumed to split after {} minutes.</text>
</g>
</svg>
"##,
        INSET.0,
        metric.label(),
        amount(split)
    )
    .ok();
    svg
}

fn heading(panel: &Panel<'_>, map: &Heatmap) -> String {
    let overall = panel.simulation.overall();
    let title = [panel.label, &map.name].iter().filter(|it| !it.is_empty()).join(": ");
    let room = MOST_TITLE_CHARACTERS.saturating_sub(title.chars().count());
    format!(
        r##"<text y="-46" font-size="14"><tspan font-weight="600" fill="#e8ebf0">{}</tspan><tspan dx="10" font-size="12" font-family="ui-monospace, monospace">{}</tspan></text>
<text y="-16"><tspan font-size="20" font-weight="600" fill="{}">{}</tspan> throttled<tspan dx="24" font-size="20" font-weight="600" fill="#e8ebf0">{}</tspan> served a second</text>
"##,
        text(&title, MOST_TITLE_CHARACTERS),
        text(&map.key, room),
        if overall.throttled_share() > 1e-9 { "#ff8787" } else { "#69db9c" },
        text(&percent(overall.throttled_share()), usize::MAX),
        amount(overall.served)
    )
}

/// Neighbours in time that look the same are drawn as one rectangle.
fn cells(map: &Heatmap, simulation: &Simulation, metric: Metric) -> String {
    let clock = simulation.clock;
    let x = |frame| f64::from(clock.second_of(frame)) / f64::from(clock.seconds) * PLOT_WIDTH;
    let mut svg = String::from("<g shape-rendering=\"crispEdges\">\n");
    let mut lines = String::new();
    let mut frame = 0;
    for columns in map.columns.chunk_by(|one, other| one.bands == other.bands) {
        let bands = &columns[0].bands;
        for row in bands.chunks(bands.len().div_ceil(MOST_ROWS)) {
            let (top, bottom) = (row[0].top, row[row.len() - 1].bottom);
            let (y, height) = (top * MAP_HEIGHT, (bottom - top) * MAP_HEIGHT);
            let shades = columns.iter().map(|column| column.shade_between(top, bottom, metric));
            let looks = shades.map(|it| {
                (hex(Shade { heat: (it.heat * 64.0).round() / 64.0, ..it }), it.throttled)
            });
            let mut from = frame;
            for (frames, (colour, throttled)) in looks.dedup_with_count() {
                let (left, width) = (x(from), x(from + frames) - x(from));
                for fill in [&*colour].into_iter().chain(throttled.then_some("url(#throttled)")) {
                    writeln!(svg, r#"<rect x="{left:.1}" y="{y:.2}" width="{width:.1}" height="{height:.2}" fill="{fill}"/>"#).ok();
                }
                from += frames;
            }
            if top > 0.0 && height >= 4.0 {
                write!(lines, "M{:.1} {y:.2}H{:.1}", x(frame), x(from)).ok();
            }
        }
        frame += columns.len();
    }
    writeln!(svg, r##"<path d="{lines}" stroke="#8b95a5" stroke-opacity=".45"/></g>"##).ok();
    let first = map.columns.first().map_or(&[][..], |column| &column.bands);
    for (at, band) in first.iter().enumerate().step_by(first.len().div_ceil(16).max(1)) {
        let y = band.top.midpoint(band.bottom) * MAP_HEIGHT + 4.0;
        writeln!(svg, r#"<text x="-8" y="{y:.0}" text-anchor="end">P{at}</text>"#).ok();
    }
    svg
}

fn chart(simulation: &Simulation, peak: f64) -> String {
    let (clock, base) = (simulation.clock, MAP_HEIGHT + 30.0 + CHART_HEIGHT);
    let x = |second: u32| f64::from(second) / f64::from(clock.seconds) * PLOT_WIDTH;
    let area = |rate: fn(&Traffic) -> f64, colour: &str| {
        let heights = simulation
            .frames
            .iter()
            .map(|it| format!("{:.1}", base - rate(it) / peak * CHART_HEIGHT));
        let (mut path, mut frame) = (String::new(), 0);
        for (frames, y) in heights.dedup_with_count() {
            frame += frames;
            write!(path, "V{y}H{:.1}", x(clock.second_of(frame))).ok();
        }
        format!("<path d=\"M0 {base}{path}V{base}Z\" fill=\"{colour}\"/>\n")
    };
    let ticks = clock.ticks().into_iter();
    let ticks = ticks.map(|(second, label)| {
        format!(r#"<text x="{:.0}" y="{}">{label}</text>"#, x(second), base + 18.0)
    });
    format!(
        "<text y=\"{}\">Offered and served, up to {} requests a second</text>\n{}{}{}\n",
        MAP_HEIGHT + 22.0,
        amount(peak),
        area(|traffic| traffic.offered, "#8a4a4f"),
        area(|traffic| traffic.served, "#5c7cfa"),
        ticks.format("")
    )
}

fn hex(shade: Shade) -> String {
    let [red, green, blue] = shade.colour();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// XML has no way to write most control characters.
fn text(raw: &str, most: usize) -> String {
    let is_allowed = |it: char| !it.is_control() && !matches!(it, '\u{fffe}' | '\u{ffff}');
    let shown = raw
        .chars()
        .take(most)
        .map(|it| if is_allowed(it) { it } else { char::REPLACEMENT_CHARACTER });
    let shown: String = shown.chain(raw.chars().nth(most).map(|_| '…')).collect();
    encode_text(&shown).into_owned()
}
