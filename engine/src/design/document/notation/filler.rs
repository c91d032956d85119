//! The text between values: spaces, line breaks, comments and commas.

use crate::dynamo::syntax::Span;

const SPACE: [char; 2] = [' ', '\t'];

/// Whether `text` is only spaces, line breaks and comments.
pub fn is_filler(text: &str) -> bool {
    let is_allowed = |letter: char| letter == '\t' || !letter.is_ascii_control();
    text.split('\n')
        .map(|line| line.trim_start_matches(SPACE))
        .all(|line| line.is_empty() || (line.starts_with('#') && line.chars().all(is_allowed)))
}

/// Whether `text` is filler that would not comment out what follows it.
pub fn can_precede(text: &str) -> bool {
    is_filler(text) && !ends_in_comment(text)
}

pub fn is_equals(text: &str) -> bool {
    text.trim_matches(SPACE) == "="
}

/// Whether `text` is a line's `=`, a row's `,`, or the nothing after a last row.
pub fn is_separator(text: &str) -> bool {
    text.is_empty() || is_equals(text) || text.strip_suffix(',').is_some_and(can_precede)
}

fn ends_in_comment(filler: &str) -> bool {
    filler.rsplit('\n').next().is_some_and(|line| line.contains('#'))
}

/// What surrounds one element of an inline list or table.
#[derive(Clone, Copy, Debug)]
pub struct Padding<'a> {
    pub above: &'a str,
    /// Up to and including its comma. Empty if it has none.
    pub separator: &'a str,
    /// The rest of its line, if the line ends there.
    pub after: &'a str,
}

/// Divides the text inside the brackets at `whole` among `elements`, and returns what is left over.
pub fn split<'a>(text: &'a str, whole: &Span, elements: &[Span]) -> (Vec<Padding<'a>>, &'a str) {
    let starts = elements.iter().map(|element| element.start);
    let mut ends = starts.chain([whole.end - 1]);
    let mut rest = &text[whole.start + 1..ends.next().unwrap_or(whole.end - 1)];
    let mut paddings = Vec::with_capacity(elements.len());
    for (element, end) in elements.iter().zip(ends) {
        let gap = &text[element.end..end];
        let (separator, tail) = gap.split_at(comma_end(gap));
        let (after, next) = tail.split_at(tail.find('\n').unwrap_or(0));
        paddings.push(Padding { above: rest, separator, after });
        rest = next;
    }
    (paddings, rest)
}

/// Just past the comma that is in no comment, or zero.
fn comma_end(gap: &str) -> usize {
    let mut start = 0;
    for line in gap.split_inclusive('\n') {
        if let Some(rest) = line.trim_start_matches(SPACE).strip_prefix(',') {
            return start + line.len() - rest.len();
        }
        start += line.len();
    }
    0
}

/// The reverse of [`split`], for elements that may have changed: adds any comma or line break
/// that they now need.
pub fn join<'a>(
    out: &mut String,
    elements: impl Iterator<Item = (Padding<'a>, String)>,
    below: &str,
) {
    let mut elements = elements.peekable();
    while let Some((padding, text)) = elements.next() {
        let next = elements.peek().map(|(next, _)| next.above);
        let is_usable =
            padding.separator.ends_with(',') || (padding.separator.is_empty() && next.is_none());
        let separator = if is_usable { padding.separator } else { "," };
        out.extend([padding.above, &text, separator, padding.after]);
        if ends_in_comment(padding.after) && !next.unwrap_or(below).starts_with('\n') {
            out.push('\n');
        }
    }
    out.extend([below, if ends_in_comment(below) { "\n" } else { "" }]);
}
