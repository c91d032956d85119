//! From bytes of a string's content to bytes of its spelling, across quotes and escapes.

use crate::dynamo::syntax::Span;

/// Where the bytes `inner` of a well-formed string's content are in its `spelling`.
pub fn span_in_string(spelling: &str, inner: &Span) -> Span {
    let quotes = match spelling.as_bytes() {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => 3,
        [b'"' | b'\'', ..] => 1,
        _ => 0,
    };
    let end = spelling.len() - quotes;
    // A line break straight after the opening quotes is not content.
    let mut at = quotes + usize::from(spelling[quotes..].starts_with('\n'));
    let (mut decoded, mut found) = (0, end..end);
    while let Some((spelled, content)) = unit(&spelling[at..end], spelling.starts_with('"')) {
        if (decoded..decoded + content).contains(&inner.start) {
            found = at..at;
        }
        if content > 0 && decoded < inner.end && found.start <= at {
            found.end = at + spelled;
        }
        (at, decoded) = (at + spelled, decoded + content);
    }
    found
}

/// The bytes that the next character or escape takes in the spelling, and in the content.
fn unit(rest: &str, has_escapes: bool) -> Option<(usize, usize)> {
    let Some(escape) = rest.strip_prefix('\\').filter(|_| has_escapes) else {
        return rest.chars().next().map(|letter| (letter.len_utf8(), letter.len_utf8()));
    };
    let digits = match escape.chars().next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        ' ' | '\t' | '\n' => {
            return Some((rest.len() - escape.trim_start_matches([' ', '\t', '\n']).len(), 0));
        }
        _ => return Some((2, 1)),
    };
    let code = u32::from_str_radix(escape.get(1..=digits)?, 16).ok()?;
    Some((2 + digits, char::from_u32(code)?.len_utf8()))
}
