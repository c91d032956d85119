//! The boundary to `toml_parser`: its events, its decoding of keys and scalars, and its errors.

use std::borrow::Cow;

use itertools::Itertools;
use toml_parser::decoder::ScalarKind;
use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{Event, EventKind, EventReceiver, RecursionGuard, ValidateWhitespace};
use toml_parser::{ErrorSink, Expected, ParseError, Raw, Source};

use crate::design::document::{Data, limits};
use crate::dynamo::Number;
use crate::dynamo::syntax::{Span, SyntaxError};

/// A value's own levels, and the sections around it.
pub const DEPTH: usize = limits::NESTING + 8;

type Grammar = fn(&[Token], &mut dyn EventReceiver, &mut dyn ErrorSink);

/// The keys, scalars and brackets of well-formed text. Spans tell what lies between them.
pub fn events(text: &str, grammar: Grammar) -> Result<Vec<Event>, SyntaxError> {
    use EventKind::{Comment, KeySep, KeyValSep, Newline, ValueSep, Whitespace};
    let source = Source::new(text);
    let (mut events, mut error) = (Vec::new(), None);
    let mut collect = |event: Event| {
        if !matches!(event.kind(), Whitespace | Newline | Comment | KeySep | KeyValSep | ValueSep) {
            events.push(event);
        }
    };
    let mut validated = ValidateWhitespace::new(&mut collect, source);
    // One level more than is allowed, so that the tree gets to explain the limit.
    let mut guarded = RecursionGuard::new(&mut validated, DEPTH as u32 + 1);
    grammar(&source.lex().into_vec(), &mut guarded, &mut error);
    error.map_or(Ok(events), |error| Err(explain(text, &error)))
}

pub fn span(event: Event) -> Span {
    event.span().start()..event.span().end()
}

pub fn key(text: &str, event: Event) -> Result<Cow<'_, str>, SyntaxError> {
    let (mut decoded, mut error) = (Cow::Borrowed(""), None);
    raw(text, event).decode_key(&mut decoded, &mut error);
    error.map_or(Ok(decoded), |error| Err(explain(text, &error)))
}

pub fn scalar(text: &str, event: Event) -> Result<Data, SyntaxError> {
    let (mut decoded, mut error) = (Cow::Borrowed(""), None);
    let kind = raw(text, event).decode_scalar(&mut decoded, &mut error);
    if let Some(error) = error {
        return Err(explain(text, &error));
    }
    let number = |digits: &str| match digits.trim_start_matches('+').parse::<Number>() {
        Ok(number) => Ok(number.into()),
        Err(_) => Err("DynamoDB cannot hold this number: it takes up to 38 significant digits, \
            from 1e-130 to just under 1e126"
            .to_owned()),
    };
    let data = match kind {
        ScalarKind::String => Ok(Data::from(&*decoded)),
        ScalarKind::Boolean(flag) => Ok(flag.into()),
        ScalarKind::DateTime => match decoded.parse::<toml_datetime::Datetime>() {
            Ok(_) => Ok(Data::from(&*decoded)),
            Err(error) => Err(error.to_string()),
        },
        ScalarKind::Integer(radix) if radix.value() != 10 => {
            let value = u128::from_str_radix(&decoded, radix.value());
            value.map_err(|error| error.to_string()).and_then(|value| number(&value.to_string()))
        }
        ScalarKind::Integer(_) | ScalarKind::Float => number(&decoded),
    };
    data.map_err(|message| SyntaxError { message, span: span(event) })
}

fn raw(text: &str, event: Event) -> Raw<'_> {
    Raw::new_unchecked(text.get(span(event)).unwrap_or_default(), event.encoding(), event.span())
}

pub fn too_deep(span: Span) -> SyntaxError {
    SyntaxError { message: format!("a value nests at most {} levels deep", limits::NESTING), span }
}

fn explain(text: &str, error: &ParseError) -> SyntaxError {
    let span = error.unexpected().or(error.context()).map_or(0..0, |span| {
        text.floor_char_boundary(span.start())..text.ceil_char_boundary(span.end())
    });
    if error.description().contains("recursion") {
        return too_deep(span);
    }
    let mut expected = error.expected().into_iter().flatten().filter_map(|what| match what {
        Expected::Literal("\n") => Some("a new line".to_owned()),
        Expected::Literal(literal) => Some(format!("`{}`", literal.replace('\n', "\\n"))),
        Expected::Description(description) => Some((*description).to_owned()),
        _ => None,
    });
    let message = match expected.join(" or ") {
        expected if expected.is_empty() => error.description().to_owned(),
        expected => format!("{}, expected {expected}", error.description()),
    };
    SyntaxError { message: format!("not valid TOML: {message}"), span }
}

/// The comments within `span`, which starts and ends between tokens.
pub fn comments(text: &str, span: &Span) -> impl Iterator<Item = Span> {
    let tokens = Source::new(&text[span.clone()]).lex();
    tokens
        .filter(|token| token.kind() == TokenKind::Comment)
        .map(|token| span.start + token.span().start()..span.start + token.span().end())
}
