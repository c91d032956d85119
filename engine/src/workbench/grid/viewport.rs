//! Which of many equally tall lines a scrolled box shows.

use std::ops::Range;

/// Firefox lays out nothing taller than 17.8 million pixels, and zooming in halves the others' 33.
const TALLEST_CANVAS: f64 = 8_000_000.0;
/// Lines drawn beyond each edge, so that a quick scroll shows no gap.
const SPARE_LINES: usize = 3;

/// All lengths are in pixels. Lines too many for one element scroll faster than its scroll position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub lines: usize,
    pub line_height: f64,
    /// Of the part of the box that shows lines.
    pub height: f64,
    pub scroll: f64,
}

/// Numbers for the elements that show the lines in view. A line keeps its slot while it is in view,
/// and a jump hands the slots on in order, so that no element ever has to move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Slots {
    pub window: Range<usize>,
    /// A line's number less its slot's, wrapping.
    shift: usize,
}

impl Slots {
    /// The slots in use, from top to bottom.
    pub fn in_order(&self) -> Vec<usize> {
        self.window.clone().map(|line| line.wrapping_sub(self.shift)).collect()
    }

    /// Stays within the window, even for a slot that has just gone out of use.
    pub fn line_in(&self, slot: usize) -> usize {
        slot.wrapping_add(self.shift).min(self.window.end.saturating_sub(1))
    }
}

impl Viewport {
    /// The height to give the element that scrolls.
    pub fn canvas_height(self) -> f64 {
        self.full_height().min(TALLEST_CANVAS)
    }

    /// The lines to draw.
    pub fn window(self) -> Range<usize> {
        let line_at = |offset: f64| (offset / self.line_height) as usize;
        let first = line_at(self.top()).saturating_sub(SPARE_LINES);
        first..(line_at(self.top() + self.height) + 1 + SPARE_LINES).min(self.lines)
    }

    pub fn slots(self, before: Option<&Slots>) -> Slots {
        let (window, Slots { window: old, shift }) =
            (self.window(), before.cloned().unwrap_or_default());
        let overlaps = window.start < old.end && old.start < window.end;
        let jump = if overlaps { 0 } else { window.start.wrapping_sub(old.start) };
        Slots { window, shift: shift.wrapping_add(jump) }
    }

    /// Where on the canvas to draw a line.
    pub fn offset_of(self, line: usize) -> f64 {
        line as f64 * self.line_height - self.top() + self.settled_scroll()
    }

    /// Scrolled just enough to show all of a line.
    #[must_use]
    pub fn revealing(self, line: usize) -> Self {
        let start = line as f64 * self.line_height;
        let lowest = start + self.line_height - self.height;
        match self.top() {
            top if top > start => Self { scroll: (start / self.speed()).floor(), ..self },
            top if top < lowest => Self { scroll: (lowest / self.speed()).ceil(), ..self },
            _ => self,
        }
    }

    pub fn lines_per_page(self) -> usize {
        ((self.height / self.line_height) as usize).max(1)
    }

    fn full_height(self) -> f64 {
        self.lines as f64 * self.line_height
    }

    fn speed(self) -> f64 {
        if self.full_height() <= TALLEST_CANVAS {
            return 1.0;
        }
        (self.full_height() - self.height) / (TALLEST_CANVAS - self.height)
    }

    /// A browser reports positions past the ends while bouncing, or just after lines were removed.
    fn settled_scroll(self) -> f64 {
        self.scroll.min(self.canvas_height() - self.height).max(0.0)
    }

    /// The distance from the first line to the top of the box.
    fn top(self) -> f64 {
        self.settled_scroll() * self.speed()
    }
}
